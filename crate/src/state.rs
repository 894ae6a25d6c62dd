//! What the rank's thread knows of its job: whether it runs, which handles are valid, and where the program is.

use crate::abi::Handle;
use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use wasm_bindgen::{JsError, JsValue};

/// The job, or the call of a service, has been cancelled or has failed. The page already knows why.
///
/// Return it with `?`. Destructors then run, so a service keeps its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stopped;

/// What every call that communicates gives.
pub type Result<T> = std::result::Result<T, Stopped>;

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the job was stopped")
    }
}

impl std::error::Error for Stopped {}

impl From<Stopped> for JsValue {
    fn from(stopped: Stopped) -> Self {
        JsError::from(stopped).into()
    }
}

thread_local! {
    static RUNNING: Cell<bool> = const { Cell::new(false) };
    /// Changes whenever MPI ends, and all handles with it. Statics outlive that in a warm world.
    static GENERATION: Cell<u32> = const { Cell::new(0) };
    static PLACE: Cell<Option<&'static Location<'static>>> = const { Cell::new(None) };
}

pub fn run() {
    RUNNING.set(true);
}

/// No call communicates from now on. One might advance a request whose buffer has been freed.
#[cold]
pub fn stop() -> Stopped {
    RUNNING.set(false);
    Stopped
}

pub fn end_handles() {
    GENERATION.set(GENERATION.get().wrapping_add(1));
}

#[inline(always)]
#[track_caller]
pub fn note_place() {
    PLACE.set(Some(Location::caller()));
}

/// The program's line in the latest call.
pub fn place() -> Option<&'static Location<'static>> {
    PLACE.get()
}

#[inline(always)]
#[track_caller]
pub fn begin_call() -> Result<()> {
    note_place();
    if RUNNING.get() { Ok(()) } else { Err(Stopped) }
}

/// A handle that the program may keep for as long as it likes, but not pass to another thread.
pub struct Kept {
    handle: Handle,
    generation: u32,
    not_send: PhantomData<*const ()>,
}

impl Kept {
    pub fn new(handle: Handle) -> Self {
        Self { handle, generation: GENERATION.get(), not_send: PhantomData }
    }

    #[inline(always)]
    pub fn if_valid(&self) -> Option<Handle> {
        (self.generation == GENERATION.get()).then_some(self.handle)
    }

    #[inline(always)]
    #[track_caller]
    pub fn get(&self) -> Handle {
        self.if_valid()
            .expect("this communicator or layout belongs to an earlier job; only a service keeps them")
    }
}
