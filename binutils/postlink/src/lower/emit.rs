//! Writes a function's instructions for a 32-bit memory, with the widths that the analysis chose.

use super::Lowering;
use super::analysis::{Arithmetic, Instruction, Kind};
use common::Result;
use common::edit::Move;
use common::memory::{Access, Locals, Operand};
use wasm_encoder::{BlockType, InstructionSink, MemArg, ValType};

/// The logarithm of the natural alignment of an `i32`.
const I32_ALIGN: u32 = 2;

const BLOCK: u8 = 0x02;
const TRY: u8 = 0x06;
const LOOP: u8 = 0x03;
const IF: u8 = 0x04;
const END: u8 = 0x0b;
const DELEGATE: u8 = 0x18;
const CALL: u8 = 0x10;
const CALL_INDIRECT: u8 = 0x11;

/// The blocks that an instruction lies in.
#[derive(Default)]
struct Blocks {
    is_try: Vec<bool>,
    tries: usize,
}

impl Blocks {
    fn pass(&mut self, opcode: u8) {
        match opcode {
            BLOCK | LOOP | IF | TRY => {
                self.is_try.push(opcode == TRY);
                self.tries += usize::from(opcode == TRY);
            }
            END | DELEGATE => self.tries -= usize::from(self.is_try.pop() == Some(true)),
            _ => {}
        }
    }
}

struct Emitter<'a> {
    module: &'a Lowering<'a>,
    instructions: &'a [Instruction],
    narrow_locals: &'a [bool],
    locals: &'a mut Locals,
    code: Vec<u8>,
}

impl Emitter<'_> {
    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    fn comes_narrow(&self, this: &Instruction, operand: usize) -> bool {
        this.sources[operand].is_some_and(|source| self.instructions[source as usize].narrow)
    }

    /// Narrows the value at the top of the stack. A length that does not fit becomes the largest, which fails too.
    fn narrow_top(&mut self, operand: Operand, slot: usize) {
        if operand == Operand::Address {
            self.sink().i32_wrap_i64();
            return;
        }
        let length = self.locals.scratch(slot, ValType::I64);
        self.sink().local_tee(length).i32_wrap_i64().i32_const(-1);
        self.sink().local_get(length).i64_const(u32::MAX.into()).i64_le_u().select();
    }

    /// Narrows the addresses and lengths that do not come so. Scratch locals hold the operands above them meanwhile.
    fn narrow_operands(&mut self, this: &Instruction) {
        let is_wide = |emitter: &Self, slot: usize| {
            !matches!(this.operands[slot], Operand::Value(_)) && !emitter.comes_narrow(this, slot)
        };
        let scratch = |emitter: &mut Self, slot: usize| {
            let kind = match this.operands[slot] {
                Operand::Value(kind) => kind,
                _ if is_wide(emitter, slot) => ValType::I64,
                _ => ValType::I32,
            };
            emitter.locals.scratch(slot, kind)
        };
        let Some(deepest) = (0..this.operands.len()).find(|&slot| is_wide(self, slot)) else { return };
        for slot in (deepest + 1..this.operands.len()).rev() {
            let local = scratch(self, slot);
            self.sink().local_set(local);
        }
        for slot in deepest..this.operands.len() {
            if slot > deepest {
                let local = scratch(self, slot);
                self.sink().local_get(local);
            }
            if is_wide(self, slot) {
                self.narrow_top(this.operands[slot], slot);
            }
        }
    }

    fn arithmetic(&mut self, operation: Arithmetic) {
        let mut code = self.sink();
        match operation {
            Arithmetic::Add => code.i32_add(),
            Arithmetic::Sub => code.i32_sub(),
            Arithmetic::Mul => code.i32_mul(),
            Arithmetic::And => code.i32_and(),
            Arithmetic::Or => code.i32_or(),
            Arithmetic::Xor => code.i32_xor(),
            Arithmetic::Shl => code.i32_shl(),
        };
    }

    /// Gives the call that follows a place in stack traces. V8's optimiser records none for a call in a `try`, and
    /// names the last access to memory instead. So this makes one, at the top of the stack.
    fn mark_call(&mut self, stack_pointer: u32) {
        let byte = MemArg { offset: 0, align: 0, memory_index: 0 };
        self.sink().global_get(stack_pointer).i32_wrap_i64().i32_load8_u(byte).drop();
    }

    /// Writes the instruction itself, once its addresses and lengths are narrow.
    fn operation(&mut self, this: &Instruction) -> Result<()> {
        let bytes = &self.module.wasm[this.bytes.clone()];
        match this.kind {
            Kind::Const(value) if this.narrow => _ = self.sink().i32_const(value as i32),
            // The linker pads them to ten bytes.
            Kind::Const(value) => _ = self.sink().i64_const(value),
            Kind::Extend if this.narrow => {}
            Kind::Wrap if self.comes_narrow(this, 0) => {}
            Kind::Arithmetic(operation) if self.comes_narrow(this, 0) => self.arithmetic(operation),
            Kind::Get(local) if self.narrow_locals[local as usize] => self.code.extend_from_slice(bytes),
            Kind::Set(local) | Kind::Tee(local) if self.narrow_locals[local as usize] => {
                if !self.comes_narrow(this, 0) {
                    self.sink().i32_wrap_i64();
                }
                self.code.extend_from_slice(bytes);
            }
            Kind::WideLoad if this.narrow => {
                let Access { align, offset, .. } = Access::read(bytes)?;
                let (align, offset) = (align.min(I32_ALIGN), offset.min(u32::MAX.into()));
                self.sink().i32_load(MemArg { offset, align, memory_index: 0 });
            }
            Kind::Size | Kind::Grow => {
                self.code.extend_from_slice(bytes);
                if !this.narrow {
                    // No count of pages is negative, and a failure is -1 in both widths.
                    self.sink().i64_extend_i32_s();
                }
            }
            Kind::NeedlessFill => _ = self.sink().drop().drop().drop(),
            Kind::CatchAll if let Some(tag) = self.module.exception_tag => _ = self.sink().catch(tag).drop(),
            Kind::SetGlobal(global)
                if let Some([pointer, limit]) = self.module.stack
                    && global == pointer =>
            {
                self.sink().global_set(pointer).global_get(pointer).global_get(limit).i64_lt_s();
                self.sink().if_(BlockType::Empty).unreachable().end();
            }
            kind => {
                match kind {
                    Kind::WideLoad | Kind::Wait | Kind::Access => Access::read(bytes)?.write(&mut self.code),
                    _ => self.code.extend_from_slice(bytes),
                }
                if this.narrow {
                    self.sink().i32_wrap_i64();
                }
            }
        }
        Ok(())
    }
}

/// The code, and the moves of those instructions that a stack trace can name.
pub fn code(
    module: &Lowering,
    has_lines: bool,
    instructions: &[Instruction],
    narrow_locals: &[bool],
    locals: &mut Locals,
) -> Result<(Vec<u8>, Vec<Move>)> {
    let mut emitter = Emitter { module, instructions, narrow_locals, locals, code: Vec::new() };
    let mut moves = Vec::new();
    let stack_pointer = module.outline.exported("__stack_pointer").filter(|_| has_lines);
    let mut blocks = Blocks::default();
    for this in instructions {
        emitter.narrow_operands(this);
        let opcode = module.wasm[this.bytes.start];
        blocks.pass(opcode);
        if let Some(pointer) = stack_pointer
            && matches!(opcode, CALL | CALL_INDIRECT)
            && blocks.tries > 0
        {
            moves.push([emitter.code.len() as u32, this.bytes.start as u32]);
            emitter.mark_call(pointer);
        }
        if matches!(this.kind, Kind::Other | Kind::SetGlobal(_)) || !this.operands.is_empty() {
            moves.push([emitter.code.len() as u32, this.bytes.start as u32]);
        }
        emitter.operation(this)?;
    }
    if instructions.iter().any(|this| this.kind == Kind::Wait) {
        // At a wait, Node 20's baseline compiler overwrites the function's last local.
        emitter.locals.types.push(ValType::I32);
    }
    Ok((emitter.code, moves))
}
