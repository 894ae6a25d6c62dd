//! Windows whose members load and store each other's memory.
//!
//! They lie in one more wasm memory, which the ranks of a world have in common on each machine, and which their programs
//! see from [`WINDOWS_START`] on (pkg/guest/shared-windows). A window is one block of it, with the members' *segments*
//! in the order of their ranks. A rank that lacks that memory shares with nobody.

use super::{HINTS, OpenWindow, shape};
use crate::bindings::c::guest::{Ptr, WINDOWS_START};
use crate::bindings::c::{Binding, abi};
use crate::bindings::with_rank;
use crate::coll::Comm;
use crate::fingerprint::Purpose;
use crate::memory::staged;
use crate::rma::{Exposure, Flavor};
use crate::{Class, Rank, Result, bail};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The part of the hooks that only a program with shared windows has.
    type WindowHooks;

    /// Set if the program calls `MPI_Win_allocate_shared` but lacks the memory.
    #[wasm_bindgen(method, getter, js_name = whyUnshared)]
    fn why_unshared(this: &WindowHooks) -> Option<String>;
    /// Gives the offset of so many bytes, which are zero, if there is room.
    #[wasm_bindgen(method, js_name = takePages)]
    fn take_pages(this: &WindowHooks, bytes: f64) -> Option<u32>;
    #[wasm_bindgen(method, js_name = givePagesBack)]
    fn give_pages_back(this: &WindowHooks, offset: u32, bytes: f64);
}

/// No machine has this number, so a split's colours from here on can stand for ranks.
const FIRST_RANK_COLOR: i32 = 1 << u16::BITS;

/// Why the member of `comm` with this rank does not have the caller's memory of windows, if the caller has one.
fn separation(rank: &Rank, comm: &Comm, member: usize) -> Option<&'static str> {
    if comm.hosts()[member] != comm.hosts()[comm.rank()] {
        return Some("they are on different machines");
    }
    (!rank.world().group().contains(comm.group().member(member))).then_some("they are of different worlds")
}

/// The bytes of the segments before that of `member`.
fn bytes_before(window: &OpenWindow, member: usize) -> u64 {
    window.engine.shapes()[..member].iter().map(|shape| shape.size as u64).sum()
}

fn allows_gaps(window: &OpenWindow) -> bool {
    let hints = window.hints.borrow();
    HINTS.iter().zip(&*hints).any(|((key, _), value)| *key == "alloc_shared_noncontig" && value == b"true")
}

impl Binding {
    fn window_hooks(&self) -> &WindowHooks {
        self.guest.hooks.unchecked_ref()
    }

    /// `MPI_COMM_TYPE_SHARED` splits by machine, unless the program makes shared windows: then it keeps a rank with
    /// those with which it can.
    pub fn split_by_sharing(
        &self,
        rank: &mut Rank,
        comm: &Comm,
        join: bool,
        key: i32,
    ) -> Result<Option<Comm>> {
        let first = match self.guest.has_windows() {
            true => (0..comm.size()).find(|&member| separation(rank, comm, member).is_none()),
            false => self.window_hooks().why_unshared().map(|_| comm.rank()),
        };
        match first {
            Some(first) => rank.split(comm, join.then_some(FIRST_RANK_COLOR + first as i32), key),
            None => rank.split_by_machine(comm, join, key),
        }
    }

    /// All members come to the same answer.
    fn ensure_sharing(&self, rank: &Rank, comm: &Comm) -> Result<()> {
        let others = || (0..comm.size()).filter(|&member| member != comm.rank());
        let apart = others().find_map(|member| Some((member, separation(rank, comm, member)?.to_string())));
        let Some((other, why)) = apart.or_else(|| others().next().zip(self.window_hooks().why_unshared()))
        else {
            return Ok(());
        };
        bail!(
            RmaShared,
            "ranks {} and {other} of the communicator cannot share memory: {why}; \
             make the window on a communicator from MPI_Comm_split_type with MPI_COMM_TYPE_SHARED",
            comm.rank()
        )
    }

    /// Collective. Gives the address of a new block, and each member's bytes in it.
    fn take_block(&self, rank: &mut Rank, comm: &Comm, size: usize) -> Result<(u64, Vec<u64>)> {
        self.ensure_sharing(rank, comm)?;
        let sizes = rank.allgather_words(comm, Purpose::WinCreate, vec![size as i32], None)?;
        let sizes: Vec<u64> = sizes.into_iter().map(|size| (size as u32).into()).collect();
        let total: u64 = sizes.iter().sum();
        let taken = (comm.rank() == 0).then(|| self.window_hooks().take_pages(total.max(1) as f64)).flatten();
        // No block has the offset 0.
        match rank.allgather_words(comm, Purpose::WinCreate, vec![taken.unwrap_or(0) as i32], None)?[0] {
            0 => bail!(
                NoMem,
                "there is no room for a shared window of {total} bytes; those of a machine have less than 2 GiB \
                 in all, and at most the sum of its ranks' limits on memory"
            ),
            offset => {
                self.guest.has_grown();
                Ok((WINDOWS_START + offset as u64, sizes))
            }
        }
    }

    /// A window with one member lies in that rank's own memory, which is quicker and always there.
    fn own_block(&self, size: usize) -> Result<(u64, Vec<u64>)> {
        let start = self.guest.malloc(size as u64)?;
        let region = self.guest.span(start, size)?;
        staged(size, &mut |done, zeros| region.write_at(done, zeros));
        Ok((start, vec![size as u64]))
    }

    fn give_block_back(&self, start: u64, bytes: u64) -> Result<()> {
        match start.checked_sub(WINDOWS_START).filter(|_| self.guest.has_windows()) {
            Some(offset) => self.window_hooks().give_pages_back(offset as u32, bytes.max(1) as f64),
            None => self.guest.free(start)?,
        }
        Ok(())
    }

    pub fn win_allocate_shared(
        &self,
        size: i64,
        unit: i64,
        making: (u32, u32),
        base_out: u64,
        out: Ptr,
    ) -> Result<()> {
        let ((size, unit), base_out) = (shape(size, unit)?, self.guest.words(base_out));
        let comm = self.comm(making.1)?;
        comm.ensure_intra("a window")?;
        self.check_hints(making.0)?;
        self.guest.check_out(base_out)?;
        self.guest.check_out(out)?;
        let (start, sizes) = match comm.size() {
            1 => self.own_block(size)?,
            _ => with_rank(|rank| self.take_block(rank, &comm, size))?,
        };
        let (mut segments, mut end) = (Vec::new(), start);
        for size in &sizes {
            segments.push(self.guest.span(end, *size as usize)?);
            end += size;
        }
        let base = start + sizes[..comm.rank()].iter().sum::<u64>();
        let exposure = Exposure { region: segments[comm.rank()], unit, flavor: Flavor::Shared };
        match self.open_window((base, exposure), Some(segments), making, out) {
            Ok(()) => self.guest.put_word(base_out, base),
            Err(error) if comm.rank() == 0 => self.give_block_back(start, end - start).and(Err(error)),
            Err(error) => Err(error),
        }
    }

    /// For a shared window that all its members have freed.
    pub fn free_shared(&self, window: &OpenWindow) -> Result<()> {
        let comm = window.engine.comm();
        match comm.rank() {
            0 => self.give_block_back(window.base, bytes_before(window, comm.size())),
            _ => Ok(()),
        }
    }

    /// In a window that is not shared, a rank can load and store only its own memory. The others' has the size 0.
    pub fn win_shared_query(
        &self,
        win: u32,
        member: i32,
        size_out: Ptr,
        unit_out: Ptr,
        base_out: u64,
    ) -> Result<()> {
        let window = self.window(win)?;
        let (comm, shapes, flavor) = (window.engine.comm(), window.engine.shapes(), window.engine.flavor());
        if flavor == Flavor::Dynamic {
            bail!(RmaFlavor, "a dynamic window has no segments to ask for; use MPI_Win_allocate_shared");
        }
        let member = match member {
            abi::PROC_NULL => (0..comm.size()).find(|&member| shapes[member].size > 0).unwrap_or(0),
            _ => comm.checked_rank(member, Class::Rank, "rank")?,
        };
        // Programs test for a null pointer there, as other libraries give one.
        let is_absent = shapes[member].size == 0 && allows_gaps(&window);
        let is_mapped = flavor == Flavor::Shared || member == comm.rank();
        let (size, base) = match is_mapped && !is_absent {
            true => (
                shapes[member].size,
                window.base + bytes_before(&window, member) - bytes_before(&window, comm.rank()),
            ),
            false => (0, 0),
        };
        self.guest.put_size(size_out, size)?;
        self.guest.put_size(unit_out, shapes[member].unit)?;
        self.guest.put_word(self.guest.words(base_out), base)
    }
}
