//! The binding for C programs. Each call of `mpi.h` is a raw export for each data model, made from
//! `table/calls.txt`, that a program imports directly; its handler is a method of [`Binding`].
//!
//! Nothing that a program passes is trusted: addresses are checked in `guest`, and handles in `objects`.
//! The program's callbacks may call in again, so no borrow is held across one. Only a reduction's function
//! runs inside the engine, which refuses to be entered twice.

mod attached;
mod attributes;
mod buffers;
mod caller;
mod codes;
mod collectives;
mod communicators;
mod completion;
mod contents;
mod copier;
mod datatypes;
mod declared;
mod environment;
mod errors;
mod exports;
mod files;
mod fortran;
mod groups;
mod guest;
mod hints;
mod info;
mod intercomms;
mod objects;
mod ops;
mod p2p;
mod pack;
mod partitioned;
mod request_set;
mod requests;
mod service;
mod sessions;
mod spawn;
mod status;
mod threads;
mod tools;
mod topologies;
mod windows;

/// The constants of `mpi.h`, less `MPI_`.
#[allow(dead_code, reason = "the header has constants for chapters that the binding lacks")]
mod abi {
    include!(concat!(env!("OUT_DIR"), "/abi.rs"));
}

use crate::comm::Group;
use crate::datatype::Datatype;
use crate::memory::PeerMemory;
use crate::p2p::observer::Event;
use crate::transport::ContextId;
use crate::{Error, Result};
use environment::Phase;
use errors::Handler;
use guest::{Guest, Hooks, Ptr};
use objects::{Kind, Objects};
pub(super) use service::end_job;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ptr::null_mut;
use std::sync::Arc;
use threads::Thread;
pub(super) use threads::in_turn;
use wasm_bindgen::prelude::*;

/// The MPI library as one thread of a rank's program sees it.
struct Binding {
    guest: Guest,
    library: Arc<Library>,
    /// If the program can have threads.
    thread: Option<Thread>,
    /// MPI is running and the program has no threads, so a call needs no preparation.
    direct: Cell<bool>,
    /// This thread started MPI.
    is_main: Cell<bool>,
    /// The name of the thread's latest call, and a number that no other call of the rank has.
    call: Cell<(&'static str, u32)>,
    last_error: Cell<Option<Error>>,
    /// The object whose handler takes the failing call's error, when that is not among its arguments.
    blamed: Cell<Option<u32>>,
    lists: Cell<request_set::Lists>,
    declared: declared::Declared,
}

/// What all threads of a program share.
#[derive(Default)]
struct Library {
    objects: Objects,
    phase: Cell<Phase>,
    thread_level: Cell<i32>,
    hostname: String,
    /// With threads: how many calls they have made, and the one under way that its level allows no other beside.
    calls: Cell<u32>,
    communicating: Cell<Option<&'static str>>,
    /// How many generalized requests have been completed.
    completions: Cell<u32>,
    attributes: RefCell<Vec<attributes::Attribute>>,
    /// Where the predefined attributes lie in the program's memory; 0 until one is asked for.
    predefined_values: Cell<u64>,
    /// The handle and the context of the intercommunicator with the ranks that spawned this one.
    parent: Cell<Option<(u32, ContextId)>>,
    /// Objects' handles, and the names that the program gave them.
    names: RefCell<Vec<(u32, Vec<u8>)>>,
    /// The functions that were made error handlers, and their handles.
    handlers: RefCell<Vec<(u32, u32)>>,
    added_errors: RefCell<Vec<Option<codes::Added>>>,
    /// The next three are by the handle of what has them.
    attached: RefCell<BTreeMap<u32, attached::Attached>>,
    assertions: RefCell<BTreeMap<u32, hints::Assertions>>,
    /// How the Fortran kinds were asked for.
    kinds: RefCell<BTreeMap<u32, Datatype>>,
    /// MPI has been started, by `MPI_Init` or a session, and the rank has yet to end its part in the job.
    in_job: Cell<bool>,
    files: files::Settings,
    sessions: sessions::Sessions,
    tools: tools::Tools,
}

// SAFETY: a thread uses it only in its turn with the rank, as `threads` arranges. Only `objects`, `attached` and
// `kinds` hold `Rc`s, and `close` empties those, so any thread may drop the rest.
unsafe impl Send for Library {}
// SAFETY: as above.
unsafe impl Sync for Library {}

impl std::ops::Deref for Binding {
    type Target = Library;

    #[inline]
    fn deref(&self) -> &Library {
        &self.library
    }
}

thread_local! {
    static BINDING: Cell<*mut Binding> = const { Cell::new(null_mut()) };
}

fn swap_binding(binding: Option<Binding>) {
    let old = BINDING.replace(binding.map_or(null_mut(), |binding| Box::into_raw(Box::new(binding))));
    // SAFETY: it came from `Box::into_raw`. Bindings change only between programs, when no call is under way.
    drop((!old.is_null()).then(|| unsafe { Box::from_raw(old) }));
}

fn bind(guest: Guest, library: Arc<Library>, thread: Option<Thread>) {
    let (direct, is_main, call, last_error, blamed, lists, declared) = Default::default();
    swap_binding(Some(Binding {
        guest,
        library,
        thread,
        direct,
        is_main,
        call,
        last_error,
        blamed,
        lists,
        declared,
    }));
}

/// Readies the binding for a program, which is 64-bit if `wide`. The copier stands in the function table from
/// `table_base`. The other ranks of this machine reach the program's memory through the copier at `for_peers` in their
/// tables, if they can. If the program can have `threads`, this gives the token with which they join.
#[wasm_bindgen(js_name = openCBinding)]
pub fn open(
    table_base: u32,
    for_peers: Option<u32>,
    wide: bool,
    hooks: Hooks,
    hostname: String,
    threads: bool,
) -> Result<Option<u32>> {
    let library = Arc::new(Library { hostname, ..Library::default() });
    library.define_types(wide);
    library.define_ops();
    library.objects.set(abi::GROUP_EMPTY, Group::range(0));
    library.objects.set(abi::INFO_ENV, info::Info::default());
    library.objects.set(abi::ERRORS_ARE_FATAL, Handler::Fatal);
    library.objects.set(abi::ERRORS_ABORT, Handler::Fatal);
    library.objects.set(abi::ERRORS_RETURN, Handler::Return);
    library.objects.set_errhandler(abi::FILE_NULL, abi::ERRORS_RETURN);
    if let Some(handle) = for_peers {
        super::with_rank(|rank| {
            rank.share_memory(PeerMemory { memory: &copier::GUEST_MEMORY, own: table_base, handle });
            Ok(())
        })?;
    }
    super::with_rank(|rank| rank.emit(|| Event::Loaded))?;
    let thread = threads.then(|| Thread::first(&library)).transpose()?;
    let token = thread.as_ref().map(|thread| thread.token);
    bind(Guest::new(table_base, wide, hooks), library, thread);
    Ok(token)
}

/// Makes this worker another thread of a program. Its copier stands where that of the first does, since a request's
/// buffers name that place and any thread may fill them.
#[wasm_bindgen(js_name = joinCBinding)]
pub fn join(table_base: u32, wide: bool, hooks: Hooks, token: u32) -> Result<()> {
    let (thread, library) = Thread::join(token)?;
    bind(Guest::new(table_base, wide, hooks), library, Some(thread));
    Ok(())
}

/// Called when a thread has ended, and the program need not have.
#[wasm_bindgen(js_name = leaveCBinding)]
pub fn leave() {
    swap_binding(None);
}

/// The address of this worker's rank's doorbell.
#[wasm_bindgen(js_name = ownDoorbell)]
pub fn own_doorbell() -> Result<usize> {
    super::with_rank(|rank| Ok(rank.job().control().doorbells[rank.port().local_rank()]))
}

/// Called after the program has exited, on any of its threads. Gives its last [`Phase`]; after this the engine leaves
/// its memory alone.
#[wasm_bindgen(js_name = closeCBinding)]
pub fn close() -> Result<u8> {
    if BINDING.get().is_null() {
        return Ok(Phase::Unused as u8);
    }
    let binding = current();
    binding.thread.as_ref().map_or(Ok(()), Thread::keep_rank)?;
    let (phase, in_job) = (binding.phase.get(), binding.in_job.get());
    binding.objects.clear();
    binding.attached.take();
    binding.kinds.take();
    swap_binding(None);
    if in_job {
        super::with_rank(|rank| rank.finish())?;
    }
    Ok(phase as u8)
}

#[inline]
fn current() -> &'static Binding {
    // SAFETY: a binding lives until its thread has ended, and only that thread makes calls.
    let binding = unsafe { BINDING.get().as_ref() };
    binding.unwrap_or_else(|| wasm_bindgen::throw_str("MPI was called before the program had started"))
}

/// When a call may be made.
#[derive(Clone, Copy, PartialEq)]
enum Allowed {
    /// While MPI is running, as far as the thread level permits.
    ByLevel,
    /// While MPI is running, by any thread.
    AnyThread,
    Anytime,
}

/// The frame of every call that returns an error code. Its errors go to the handler of `owner`.
#[inline(always)]
fn serve(
    name: &'static str,
    allowed: Allowed,
    owner: u32,
    handler: impl FnOnce(&Binding) -> Result<()>,
) -> i32 {
    let binding = current();
    binding.call.update(|(_, calls)| (name, calls.wrapping_add(1)));
    let admitted = if binding.direct.get() { Ok(()) } else { binding.admit(name, allowed) };
    match admitted.and_then(|()| handler(binding)) {
        Ok(()) if binding.direct.get() => abi::SUCCESS,
        outcome => binding.conclude(name, owner, outcome),
    }
}

impl Binding {
    #[inline(never)]
    fn conclude(&self, name: &str, owner: u32, outcome: Result<()>) -> i32 {
        outcome.map_or_else(
            |error| self.raise(name, owner, error),
            |()| {
                self.dismiss();
                abi::SUCCESS
            },
        )
    }

    /// Stores a new handle to `object`.
    #[inline]
    fn give<T: Kind>(&self, object: T, out: Ptr) -> Result<()> {
        self.guest.check_out(out)?;
        self.guest.put_handle(out, self.make(object)?)
    }

    /// Frees the handle that `variable` holds, with its attributes, and makes the variable null.
    fn release<T: Kind>(&self, variable: Ptr) -> Result<()> {
        let handle = self.guest.handle(variable)?;
        self.objects.check_freeable::<T>(handle)?;
        self.strip(handle)?;
        self.unmake(handle);
        self.guest.put_handle(variable, Objects::null::<T>())
    }

    fn answer(&self, value: i32, out: Ptr) -> Result<()> {
        self.guest.put(out, value.into())
    }

    fn answer_pair(
        &self,
        first: impl Into<i64>,
        second: impl Into<i64>,
        to_first: Ptr,
        to_second: Ptr,
    ) -> Result<()> {
        self.guest.put(to_first, first.into())?;
        self.guest.put(to_second, second.into())
    }

    /// Stores a string in an array of `room` bytes, and its length.
    fn answer_text(&self, text: &[u8], room: i32, string: Ptr, len: Ptr) -> Result<()> {
        self.guest.put_size(len, self.guest.put_string(string, text, room as usize)?)
    }
}
