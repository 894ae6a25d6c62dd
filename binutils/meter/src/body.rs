//! Rewrites one function. Its own instructions are copied as they are.

use crate::costs::{BULK_SHIFT, IMPORT_CALL, SYNCHRONIZATION, cost, is_atomic, is_atomic_load};
use crate::updates::Updates;
use common::Result;
use common::edit::Move;
use common::memory::Locals;
use wasm_encoder::{BlockType, InstructionSink, ValType};
use wasmparser::{FunctionBody, Operator};

/// The globals that a module gains, in the order of [`GLOBALS`].
#[derive(Clone, Copy)]
enum Global {
    /// The instructions executed.
    Spent,
    /// The module traps soon after it has spent more.
    Limit,
    /// What graded functions and their callees have spent, less `Spent` while one is active.
    Graded,
    /// The graded functions that are active.
    Depth,
    /// The bytes left for frames. The module traps when there are fewer than none.
    Stack,
    /// Whether the last `memory.grow` failed. The module traps at a second failure in a row, and not at the first,
    /// since `sbrk` asks for room to spare before it asks for what it needs.
    Starved,
    Scratch,
    /// The rest are for a thread that takes turns. Once it has spent more, it yields before an atomic instruction,
    Lead,
    /// or in the middle of an update of memory, where a data race does harm,
    Slice,
    /// or soon in any case. This one stands in for `Limit`.
    Overrun,
}

pub const GLOBALS: [(&str, ValType); 10] = [
    ("spent", ValType::I64),
    ("limit", ValType::I64),
    ("graded", ValType::I64),
    ("depth", ValType::I32),
    ("stack", ValType::I32),
    ("starved", ValType::I32),
    ("scratch", ValType::I32),
    ("lead", ValType::I64),
    ("slice", ValType::I64),
    ("overrun", ValType::I64),
];

pub struct Function<'a> {
    pub body: FunctionBody<'a>,
    pub parameters: usize,
    pub result: BlockType,
    pub frame: u64,
    /// If the module has a harness, the function to call as graded code is left.
    pub end_marker: Option<u32>,
    /// If the function is graded, those to call as graded code is entered and left.
    pub markers: Option<[u32; 2]>,
    /// If threads take turns, the import that waits on a futex.
    pub futex_wait: Option<u32>,
    pub first_global: u32,
    pub imported_functions: u32,
}

impl Function<'_> {
    fn global(&self, global: Global) -> u32 {
        self.first_global + global as u32
    }

    fn add(&self, code: &mut InstructionSink, global: Global, amount: i32) {
        code.global_get(self.global(global)).i32_const(amount).i32_add().global_set(self.global(global));
    }

    fn if_spent_more(&self, code: &mut InstructionSink, bound: Global) {
        code.global_get(self.global(Global::Spent)).global_get(self.global(bound)).i64_gt_s();
        code.if_(BlockType::Empty);
    }

    /// A new import would change the indices, so a thread yields by waiting for no time on the null address.
    fn yield_beyond(&self, code: &mut InstructionSink, bound: Global, futex_wait: u32) {
        self.if_spent_more(code, bound);
        code.i32_const(0).i32_const(0).f64_const(0.0).call(futex_wait).drop().end();
    }

    fn check_limit(&self, code: &mut InstructionSink) {
        if let Some(futex_wait) = self.futex_wait {
            return self.yield_beyond(code, Global::Overrun, futex_wait);
        }
        self.if_spent_more(code, Global::Limit);
        code.unreachable().end();
    }

    /// Where no other graded function is active, this one starts or stops the graded count, and calls `marker`.
    fn switch_grading(&self, code: &mut InstructionSink, marker: u32, entering: bool) {
        let [depth, graded, spent] =
            [Global::Depth, Global::Graded, Global::Spent].map(|name| self.global(name));
        // The marker is the judge's code, so what it spends is given back.
        let mark = |code: &mut InstructionSink| _ = code.global_get(spent).call(marker).global_set(spent);
        code.global_get(depth).i32_eqz().if_(BlockType::Empty);
        if entering {
            mark(code);
            code.global_get(graded).global_get(spent).i64_sub().global_set(graded);
        } else {
            code.global_get(graded).global_get(spent).i64_add().global_set(graded);
            mark(code);
        }
        code.end();
    }

    fn prologue(&self, code: &mut InstructionSink) {
        self.add(code, Global::Stack, -(self.frame as i32));
        code.global_get(self.global(Global::Stack)).i32_const(0).i32_lt_s();
        code.if_(BlockType::Empty).unreachable().end();
        self.check_limit(code);
        if let Some([start, _]) = self.markers {
            self.switch_grading(code, start, true);
            self.add(code, Global::Depth, 1);
        }
    }

    fn epilogue(&self, code: &mut InstructionSink) {
        self.add(code, Global::Stack, self.frame as i32);
        if let Some([_, end]) = self.markers {
            self.add(code, Global::Depth, -1);
            self.switch_grading(code, end, false);
        }
    }

    /// The frames that an exception unwinds have no epilogue. So a function that catches keeps its own `Stack` and
    /// `Depth` in the locals `saved`, and returns to them.
    fn resume(&self, code: &mut InstructionSink, saved: [u32; 2]) {
        let [stack, depth] = [Global::Stack, Global::Depth].map(|name| self.global(name));
        code.local_get(saved[0]).global_set(stack);
        if let Some(end) = self.end_marker {
            code.global_get(depth).local_get(saved[1]).i32_ne().if_(BlockType::Empty);
            code.local_get(saved[1]).global_set(depth);
            self.switch_grading(code, end, false);
            code.end();
        }
    }

    /// `owed` is the cost of the code since control last could have left.
    fn before(&self, code: &mut InstructionSink, operator: &Operator, owed: &mut u64) {
        use Operator::*;
        let [spent, scratch] = [Global::Spent, Global::Scratch].map(|name| self.global(name));
        match operator {
            MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => {
                code.global_set(scratch)
                    .global_get(scratch)
                    .global_get(scratch)
                    .i32_const(BULK_SHIFT)
                    .i32_shr_u();
                code.i64_extend_i32_u().global_get(spent).i64_add().global_set(spent);
                return;
            }
            Call { function_index } if *function_index < self.imported_functions => *owed += IMPORT_CALL,
            Call { .. } | CallIndirect { .. } | Return | Unreachable => {}
            Br { .. } | BrIf { .. } | BrTable { .. } | Loop { .. } | If { .. } | Else | End => {}
            Throw { .. } | Rethrow { .. } | Catch { .. } | Delegate { .. } => {}
            // One thread runs at a time, so nothing could end the wait but real time.
            MemoryAtomicWait32 { .. } | MemoryAtomicWait64 { .. } => _ = code.unreachable(),
            _ if let Some(futex_wait) = self.futex_wait.filter(|_| is_atomic(operator)) => {
                *owed += if is_atomic_load(operator) { 0 } else { SYNCHRONIZATION };
                return self.yield_beyond(code, Global::Lead, futex_wait);
            }
            _ => return,
        }
        if *owed > 0 {
            code.global_get(spent).i64_const(std::mem::take(owed) as i64).i64_add().global_set(spent);
        }
        if matches!(operator, Return) {
            self.epilogue(code);
        }
    }

    fn after(&self, code: &mut InstructionSink, operator: &Operator, saved: Option<[u32; 2]>) {
        let scratch = self.global(Global::Scratch);
        match operator {
            Operator::Loop { .. } => self.check_limit(code),
            Operator::Catch { .. } if let Some(saved) = saved => self.resume(code, saved),
            Operator::MemoryGrow { .. } => {
                let starved = self.global(Global::Starved);
                code.global_set(scratch).global_get(scratch).global_get(scratch).i32_const(-1).i32_eq();
                code.global_get(starved).i32_and().if_(BlockType::Empty).unreachable().end();
                code.global_get(scratch).i32_const(-1).i32_eq().global_set(starved);
            }
            _ => {}
        }
    }

    fn catches(&self) -> Result<bool> {
        let mut operators = self.body.get_operators_reader()?.into_iter();
        Ok(operators.any(|operator| matches!(operator, Ok(Operator::Catch { .. }))))
    }

    pub fn rewrite(&self, wasm: &[u8]) -> Result<(Vec<u8>, Vec<Move>)> {
        let mut operators = self.body.get_operators_reader()?;
        let mut locals = Locals::of(&self.body, self.parameters)?;
        let saved = self.catches()?.then(|| [0, 1].map(|slot| locals.scratch(slot, ValType::I32)));
        let mut code = locals.declaration();
        let mut moves = vec![[0, self.body.range().start as u32]];
        self.prologue(&mut InstructionSink::new(&mut code));
        for (local, global) in saved.into_iter().flatten().zip([Global::Stack, Global::Depth]) {
            InstructionSink::new(&mut code).global_get(self.global(global)).local_set(local);
        }
        // The function's own `end` closes this block, so that branches out of it reach the epilogue.
        InstructionSink::new(&mut code).block(self.result);
        let (mut owed, mut copied, mut updates) = (0, 0, Updates::default());
        while !operators.eof() {
            let (operator, offset) = operators.read_with_offset()?;
            owed += cost(&operator)?;
            self.before(&mut InstructionSink::new(&mut code), &operator, &mut owed);
            let bytes = &wasm[offset..operators.original_position()];
            if let Some(futex_wait) = self.futex_wait
                && updates.ends_one(&operator, bytes)?
            {
                self.yield_beyond(&mut InstructionSink::new(&mut code), Global::Slice, futex_wait);
            }
            if code.len() != copied {
                moves.push([code.len() as u32, offset as u32]);
            }
            code.extend_from_slice(bytes);
            copied = code.len();
            self.after(&mut InstructionSink::new(&mut code), &operator, saved);
        }
        self.epilogue(&mut InstructionSink::new(&mut code));
        InstructionSink::new(&mut code).end();
        Ok((code, moves))
    }
}
