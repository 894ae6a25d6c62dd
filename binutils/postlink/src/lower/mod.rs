//! Lowers a wasm64 module to a 32-bit memory and table, which every engine has and runs faster.
//!
//! Pointers keep their 64 bits in memory and in signatures. An access uses only the low half of its address.

mod analysis;
mod emit;

use common::Result;
use common::edit::{Additions, Edit, Move, encoded};
use common::memory::{Locals, MAX_PAGES};
use common::outline::Outline;
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{
    ConstExpr, DataSection, ElementSection, ImportSection, MemoryType, TableSection, TableType, ValType,
};
use wasmparser::{FunctionBody, Operator, Payload};

pub struct Lowering<'a> {
    wasm: &'a [u8],
    outline: &'a Outline<'a>,
    /// Without them, the memory is not shared. It has a maximum all the same, so that a job can share it by one bit.
    threads: bool,
    /// That of C++'s exceptions. Cleanups are made to catch only those: `exit` and the end of a job unwind the stack
    /// with an exception of JavaScript, which must not run destructors, and neither must `longjmp`.
    exception_tag: Option<u32>,
    /// The globals of the stack pointer and of its lowest value. A thread's stack has data beneath it.
    stack: Option<[u32; 2]>,
}

impl<'a> Lowering<'a> {
    pub fn new(wasm: &'a [u8], outline: &'a Outline<'a>, threads: bool, additions: &mut Additions) -> Self {
        let stack = outline.exported("__stack_pointer").filter(|_| threads).map(|pointer| {
            [pointer, additions.global("__stack_limit", ValType::I64, &ConstExpr::i64_const(0))]
        });
        Self { wasm, outline, threads, exception_tag: outline.exported("__cpp_exception"), stack }
    }

    /// The lowered body, with `prologue` before its first instruction.
    pub fn function(
        &self,
        index: u32,
        body: &FunctionBody,
        prologue: &[u8],
        has_lines: bool,
    ) -> Result<(Vec<u8>, Vec<Move>)> {
        let mut locals = Locals::of(body, self.outline.signature(index).params().len())?;
        let mut instructions = analysis::decode(self.outline, body, self.outline.start == Some(index))?;
        let narrow_locals = analysis::narrow(&mut instructions, &mut locals);
        let (code, moves) = emit::code(self, has_lines, &instructions, &narrow_locals, &mut locals)?;
        Ok(locals.before(body, prologue, &code, moves))
    }

    /// Lowers a section other than the code.
    pub fn section(&self, payload: Payload) -> Result<Edit> {
        macro_rules! lowered {
            ($Section:ident, $parse:ident, $reader:expr) => {{
                let mut section = $Section::new();
                Types { threads: self.threads }.$parse(&mut section, $reader)?;
                Edit::Replace(encoded(&section))
            }};
        }
        Ok(match payload {
            Payload::ImportSection(reader) => lowered!(ImportSection, parse_import_section, reader),
            Payload::TableSection(reader) => lowered!(TableSection, parse_table_section, reader),
            Payload::ElementSection(reader) => lowered!(ElementSection, parse_element_section, reader),
            Payload::DataSection(reader) => lowered!(DataSection, parse_data_section, reader),
            // Its addresses no longer fit, and the line table has what Tutti needs of it.
            Payload::CustomSection(section) if section.name().starts_with(".debug_") => Edit::Remove,
            _ => Edit::Keep,
        })
    }
}

struct Types {
    threads: bool,
}

impl Reencode for Types {
    type Error = std::convert::Infallible;

    fn memory_type(&mut self, memory: wasmparser::MemoryType) -> MemoryType {
        let (shared, maximum) = (self.threads, Some(MAX_PAGES));
        MemoryType { memory64: false, shared, maximum, ..utils::memory_type(self, memory) }
    }

    fn table_type(&mut self, table: wasmparser::TableType) -> std::result::Result<TableType, Error> {
        Ok(TableType { table64: false, ..utils::table_type(self, table)? })
    }

    /// The offset of a segment.
    fn const_expr(&mut self, offset: wasmparser::ConstExpr) -> std::result::Result<ConstExpr, Error> {
        match offset.get_operators_reader().read()? {
            Operator::I64Const { value } => Ok(ConstExpr::i32_const(value as i32)),
            Operator::I32Const { value } => Ok(ConstExpr::i32_const(value)),
            _ => Err(Error::InvalidConstExpr),
        }
    }
}
