//! What each function's frame takes of the stack: no less than engines' baseline compilers use. Optimised frames can
//! be larger, so a limit must leave room.

use common::Result;
use wasmparser::{
    FuncValidator, FunctionBody, Parser, ValType, ValidPayload, Validator, ValidatorResources, WasmFeatures,
};

/// The return address, and whatever else a frame has beside its values.
const FIXED_BYTES: u64 = 64;

fn size_of(kind: Option<ValType>) -> u64 {
    match kind {
        Some(ValType::I32 | ValType::F32) => 4,
        Some(ValType::V128) => 16,
        _ => 8,
    }
}

/// The parameters, the locals, and the operand stack at its highest.
fn frame(mut validator: FuncValidator<ValidatorResources>, body: &FunctionBody) -> Result<u64> {
    validator.read_locals(&mut body.get_binary_reader())?;
    let locals: u64 = (0..validator.len_locals()).map(|local| size_of(validator.get_local_type(local))).sum();
    // For each operand, the bytes of the stack up to and with it.
    let (mut totals, mut highest) = (Vec::<u64>::new(), 0);
    let mut operators = body.get_operators_reader()?;
    while !operators.eof() {
        let (operator, offset) = operators.read_with_offset()?;
        validator.op(offset, &operator)?;
        let height = validator.operand_stack_height() as usize;
        // No instruction that is metered replaces more than the top value.
        totals.truncate(height.saturating_sub(1));
        for depth in (0..height - totals.len()).rev() {
            let total = totals.last().unwrap_or(&0) + size_of(validator.get_operand_type(depth).flatten());
            totals.push(total);
            highest = highest.max(total);
        }
    }
    Ok(FIXED_BYTES + locals + highest)
}

/// In the order of the code section.
pub fn sizes(wasm: &[u8]) -> Result<Vec<u64>> {
    let (mut validator, mut sizes) = (Validator::new_with_features(WasmFeatures::all()), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        if let ValidPayload::Func(function, body) = validator.payload(&payload?)? {
            sizes.push(frame(function.into_validator(Default::default()), &body)?);
        }
    }
    Ok(sizes)
}
