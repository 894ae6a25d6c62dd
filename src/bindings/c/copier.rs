//! A program's memory, reached through the copier that pkg/guest/copy.ts puts in the engine's function table.

use crate::bindings::interface::lane;
use crate::bindings::interface::routine::{ADD, COPY, READ, READ_RUNS, WRITE, WRITE_RUNS};
use crate::memory::{Lane, Loan, Memory, Runs};
use std::mem::transmute;

/// A program's memory. Its regions have as their handle the table index at which the copier starts.
/// The copier for a peer's memory only reads it, and its `copy` and `add` go from there into this program's.
pub struct GuestMemory;

/// Regions are of one memory if they point to the same.
pub static GUEST_MEMORY: GuestMemory = GuestMemory;

#[inline]
fn move_bytes(table_base: u32, routine: u32, from: usize, to: usize, len: usize) {
    type Function = extern "C" fn(usize, usize, usize);
    // SAFETY: a function pointer in wasm is a table index, and the call checks the function's type.
    let function = unsafe { transmute::<u32, Function>(table_base + routine) };
    function(from, to, len);
}

/// Each side is its first address and its stride.
#[inline]
fn move_runs(table_base: u32, routine: u32, from: (usize, isize), to: (usize, isize), runs: Runs) {
    type Function = extern "C" fn(usize, usize, usize, usize, isize, isize);
    // SAFETY: as in `move_bytes`.
    let function = unsafe { transmute::<u32, Function>(table_base + routine) };
    function(from.0, to.0, runs.len, runs.count, from.1, to.1);
}

impl Memory for GuestMemory {
    #[inline]
    fn read(&self, table_base: u32, runs: Runs, packed: &mut [u8]) {
        let to = packed.as_mut_ptr().expose_provenance();
        if runs.count == 1 {
            move_bytes(table_base, READ, runs.offset, to, runs.len);
        } else {
            move_runs(
                table_base,
                READ_RUNS,
                (runs.offset, runs.stride),
                (to, runs.packed_stride as isize),
                runs,
            );
        }
    }

    #[inline]
    fn write(&self, table_base: u32, runs: Runs, packed: &[u8]) {
        let from = packed.as_ptr().expose_provenance();
        if runs.count == 1 {
            move_bytes(table_base, WRITE, from, runs.offset, runs.len);
        } else {
            move_runs(
                table_base,
                WRITE_RUNS,
                (from, runs.packed_stride as isize),
                (runs.offset, runs.stride),
                runs,
            );
        }
    }

    fn copy(&self, (table_base, from): (u32, usize), (_, to): (u32, usize), len: usize) {
        move_bytes(table_base, COPY, from, to, len);
    }

    fn add(&self, lane: Lane, from: Loan, (own, to): (u32, usize), len: usize) -> bool {
        type Function = extern "C" fn(usize, usize, usize, u32) -> u32;
        let table_base = if from.handle == Loan::HEAP { own } else { from.handle };
        let lane = match lane {
            Lane::I32 => lane::I32,
            Lane::I64 => lane::I64,
            Lane::F32 => lane::F32,
            Lane::F64 => lane::F64,
        };
        // SAFETY: as in `move_bytes`.
        let function = unsafe { transmute::<u32, Function>(table_base + ADD) };
        function(from.address.expose_provenance(), to, len, lane) != 0
    }
}
