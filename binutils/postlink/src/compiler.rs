//! Makes the compiler's module fit to be run many times in one instance, as pkg/cc/instance.ts does.
//!
//! A wasm memory cannot shrink, so each run would start its heap where the last one ended. Instead the size that the
//! code sees is a global, and the memory grows only when that passes it. Every global is exported, to be reset.

use common::Result;
use common::edit::{HEADER_BYTES, encoded, extended};
use common::outline::Outline;
use memchr::memmem::Finder;
use std::borrow::Cow;
use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{
    BlockType, ConstExpr, Encode, ExportKind, GlobalType, Instruction, InstructionSink, MemoryType, ValType,
};
use wasmparser::{FunctionBody, Operator, Parser, Payload};

/// More than the module gains. It is too large to be copied again as it grows.
const SPARE_BYTES: usize = 4096;

/// The two globals that the module gains. `wanted` has a meaning only while the memory grows.
#[derive(Clone, Copy)]
struct Pages {
    used: u32,
    wanted: u32,
}

/// The memory cannot grow past `max_pages`.
pub fn reusable(wasm: &[u8], max_pages: u64) -> Result<Vec<u8>> {
    let outline = Outline::of(wasm)?;
    let pages = Pages { used: outline.globals, wanted: outline.globals + 1 };
    let mut output = Vec::with_capacity(wasm.len() + SPARE_BYTES);
    output.extend(&wasm[..HEADER_BYTES]);
    let mut first_pages = 0;
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else { continue };
        output.push(id);
        match payload {
            Payload::MemorySection(memories) => {
                let memory = memories.into_iter().next().ok_or("it has no memory")??;
                first_pages = memory.initial;
                let maximum = Some(max_pages.max(first_pages));
                let limited = MemoryType { maximum, ..RoundtripReencoder.memory_type(memory) };
                encoded(&[limited][..]).encode(&mut output);
            }
            Payload::GlobalSection(_) => {
                let kind = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
                let global = [encoded(&kind), encoded(&ConstExpr::i32_const(first_pages as i32))].concat();
                extended(&wasm[range], &[global.clone(), global])?.encode(&mut output);
            }
            Payload::ExportSection(_) => {
                let export = |index: u32| {
                    let name = if index == pages.used { "used_pages" } else { &format!("global_{index}") };
                    [encoded(name), encoded(&ExportKind::Global), encoded(&index)].concat()
                };
                let exports: Vec<_> = (0..=pages.used).map(export).collect();
                extended(&wasm[range], &exports)?.encode(&mut output);
            }
            Payload::CodeSectionStart { .. } => write_code(&outline, pages, &mut output)?,
            _ => wasm[range].encode(&mut output),
        }
    }
    Ok(output)
}

fn write_code(outline: &Outline, pages: Pages, output: &mut Vec<u8>) -> Result<()> {
    // To read every instruction would take longer than a build. The C library asks for the size wherever it grows.
    let size = encoded(&Instruction::MemorySize(0));
    let size = Finder::new(&size);
    let mut bodies = Vec::new();
    for (_, body) in outline.bodies() {
        let bytes = body.as_bytes();
        bodies.push(if size.find(bytes).is_some() {
            Cow::Owned(rewritten(body, pages)?)
        } else {
            bytes.into()
        });
    }
    let count = encoded(&bodies.len());
    let length: usize = bodies.iter().map(|body| encoded(&body.len()).len() + body.len()).sum();
    (count.len() + length).encode(output);
    output.extend(count);
    bodies.iter().for_each(|body| body.encode(output));
    Ok(())
}

fn rewritten(body: &FunctionBody, pages: Pages) -> Result<Vec<u8>> {
    let (bytes, start) = (body.as_bytes(), body.range().start);
    let mut operators = body.get_operators_reader()?;
    let mut code = bytes[..operators.original_position() - start].to_vec();
    while !operators.eof() {
        match operators.read_with_offset()? {
            (Operator::MemorySize { .. }, _) => _ = InstructionSink::new(&mut code).global_get(pages.used),
            (Operator::MemoryGrow { .. }, _) => grow(InstructionSink::new(&mut code), pages),
            (_, at) => code.extend(&bytes[at - start..operators.original_position() - start]),
        }
    }
    Ok(code)
}

/// Like `memory.grow`, it takes a number of pages, and gives the old size or -1.
fn grow(mut code: InstructionSink, Pages { used, wanted }: Pages) {
    let number = BlockType::Result(ValType::I32);
    code.global_get(used).i32_add().global_set(wanted);
    code.global_get(wanted).memory_size(0).i32_gt_u().if_(number);
    code.global_get(wanted).memory_size(0).i32_sub().memory_grow(0).else_().i32_const(0).end();
    code.i32_const(-1).i32_eq().if_(number).i32_const(-1).else_();
    code.global_get(used).global_get(wanted).global_set(used).end();
}
