//! Makes a finished program run in a part of a memory, which other ranks share. pkg/guest/partition has the rest.
//!
//! Pointers keep their values. Each access compares its address with the size that the program believes its memory to
//! have, and adds the part's base. So a wild pointer traps as it would in a memory of its own.

use common::Result;
use common::edit::{Additions, Code, Edit, Move, encoded, rebuild};
use common::memory::{Access, Locals, MAX_PAGES, Operand, access_operands, range_operands};
use common::outline::Outline;
use wasm_encoder::reencode::{Reencode, utils};
use wasm_encoder::{BlockType, ConstExpr, ExportKind, ImportSection, InstructionSink, MemoryType, ValType};
use wasmparser::{FunctionBody, Operator, Payload};

const PAGE_SHIFT: i64 = 16;
/// An address that is aligned for any access, and lies in the last page, which the shared memory never has.
const OUTSIDE: i32 = -16;

/// The indices of the globals that the program gains. JavaScript sets the first three before any code runs.
struct Globals {
    base: u32,
    /// In bytes, as is the limit. Only an access's first byte is compared with it, so parts lie a page apart.
    size: u32,
    limit: u32,
    /// Set once the program has asked for more than its limit.
    starved: u32,
}

/// How far beyond its address an instruction reaches.
#[derive(Clone, Copy)]
enum Reach {
    Bytes(u64),
    /// As far as the local says.
    Length(u32),
}

impl Globals {
    /// Pushes the place in the shared memory of the address in a local.
    fn relocate(&self, code: &mut InstructionSink, address: u32, reach: Reach) {
        code.local_get(address).global_get(self.base).i32_add().i32_const(OUTSIDE);
        code.local_get(address).i64_extend_i32_u();
        match reach {
            Reach::Bytes(bytes) => code.i64_const(bytes as i64),
            Reach::Length(local) => code.local_get(local).i64_extend_i32_u(),
        };
        code.i64_add().global_get(self.size).i64_le_u().select();
    }

    /// Takes the operands off the stack, and puts them back with their addresses relocated.
    fn operands(
        &self,
        code: &mut InstructionSink,
        locals: &mut Locals,
        operands: &[Operand],
        offset: Option<u64>,
    ) {
        let mut scratch = |slot: usize| match operands[slot] {
            Operand::Value(kind) => locals.scratch(slot, kind),
            _ => locals.scratch(slot, ValType::I32),
        };
        for slot in (0..operands.len()).rev() {
            code.local_set(scratch(slot));
        }
        let reach =
            offset.map_or(Reach::Length(scratch(operands.len() - 1)), |offset| Reach::Bytes(offset + 1));
        for (slot, operand) in operands.iter().enumerate() {
            match operand {
                Operand::Address => self.relocate(code, scratch(slot), reach),
                _ => _ = code.local_get(scratch(slot)),
            }
        }
    }

    fn pages(&self, code: &mut InstructionSink) {
        code.global_get(self.size).i64_const(PAGE_SHIFT).i64_shr_u().i32_wrap_i64();
    }

    fn grow(&self, code: &mut InstructionSink, wanted: u32) {
        code.i64_extend_i32_u().i64_const(PAGE_SHIFT).i64_shl().global_get(self.size).i64_add();
        code.local_tee(wanted).global_get(self.limit).i64_le_u().if_(BlockType::Result(ValType::I32));
        self.pages(code);
        code.local_get(wanted).global_set(self.size);
        code.else_().i32_const(1).global_set(self.starved).i32_const(-1).end();
    }

    fn function(&self, wasm: &[u8], body: &FunctionBody, parameters: usize) -> Result<(Vec<u8>, Vec<Move>)> {
        let (mut locals, mut operators) = (Locals::of(body, parameters)?, body.get_operators_reader()?);
        let (mut code, mut moves) = (Vec::new(), vec![[0, operators.original_position() as u32]]);
        while !operators.eof() {
            let (operator, start) = operators.read_with_offset()?;
            let (end, sink) = (operators.original_position(), &mut InstructionSink::new(&mut code));
            let (operands, offset) = match access_operands(&operator) {
                [] => (range_operands(&operator), None),
                operands => (operands, Some(Access::read(&wasm[start..end])?.offset)),
            };
            let copied = match operator {
                Operator::MemorySize { .. } => {
                    self.pages(sink);
                    end
                }
                Operator::MemoryGrow { .. } => {
                    self.grow(sink, locals.scratch(0, ValType::I64));
                    end
                }
                _ if operands.is_empty() => {
                    code.extend_from_slice(&wasm[start..end]);
                    continue;
                }
                _ => {
                    self.operands(sink, &mut locals, operands, offset);
                    start
                }
            };
            moves.push([code.len() as u32, copied as u32]);
            code.extend_from_slice(&wasm[copied..end]);
        }
        Ok(locals.before(body, &[], &code, moves))
    }
}

struct Shared;

impl Reencode for Shared {
    type Error = std::convert::Infallible;

    fn memory_type(&mut self, memory: wasmparser::MemoryType) -> MemoryType {
        MemoryType { shared: true, maximum: Some(MAX_PAGES), ..utils::memory_type(self, memory) }
    }
}

/// The program's start function loads its data. That becomes an export, to be called once the globals are set.
pub fn program(wasm: &[u8]) -> Result<(Vec<u8>, Vec<Move>)> {
    let outline = Outline::of(wasm)?;
    let mut additions = Additions::to(&outline);
    let globals = Globals {
        base: additions.global("partition.base", ValType::I32, &ConstExpr::i32_const(0)),
        size: additions.global("partition.size", ValType::I64, &ConstExpr::i64_const(0)),
        limit: additions.global("partition.limit", ValType::I64, &ConstExpr::i64_const(0)),
        starved: additions.global("partition.starved", ValType::I32, &ConstExpr::i32_const(0)),
    };
    additions.export("partition.load", ExportKind::Func, outline.start.ok_or("it has no start function")?);
    let mut code = Code::new(outline.bodies().len());
    for (index, body) in outline.bodies() {
        let (bytes, moves) = globals.function(wasm, body, outline.signature(index).params().len())?;
        code.push(&bytes, moves);
    }
    let (relocated, code_offset) = rebuild(wasm, &code, &additions, |payload| match payload {
        Payload::StartSection { .. } => Ok(Edit::Remove),
        Payload::ImportSection(imports) => {
            let mut section = ImportSection::new();
            Shared.parse_import_section(&mut section, imports)?;
            Ok(Edit::Replace(encoded(&section)))
        }
        _ => Ok(Edit::Keep),
    })?;
    Ok((relocated, code.moves_from(code_offset)))
}
