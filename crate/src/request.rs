//! Operations under way, and the scopes that keep their buffers borrowed.

use crate::abi::{self, Handle};
use crate::{Result, Status};
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::ptr::null_mut;

/// Borrows the buffers of nonblocking calls for `'b`. See [`scope`].
pub struct Scope<'b> {
    requests: Requests,
    /// `'b` must not shrink, or a buffer could end inside the scope.
    invariant: PhantomData<*mut &'b ()>,
}

#[derive(Default)]
struct Requests {
    /// How many the program holds.
    held: Cell<usize>,
    /// Those that it has dropped while they were under way.
    dropped: RefCell<Vec<Handle>>,
}

/// Runs `body`, which may start nonblocking calls, and then waits for those that it has not waited for.
///
/// ```no_run
/// # fn example(left: tutti_mpi::Process, right: tutti_mpi::Process) -> tutti_mpi::Result<()> {
/// let (edge, mut halo) = ([1.0; 8], [0.0; 8]);
/// tutti_mpi::scope(|scope| {
///     left.immediate_receive_into(scope, &mut halo)?;
///     right.immediate_send(scope, &edge)?;
///     Ok(())
/// })
/// # }
/// ```
///
/// Their buffers stay borrowed until then.
///
/// ```compile_fail,E0597
/// # fn example(left: tutti_mpi::Process) -> tutti_mpi::Result<()> {
/// tutti_mpi::scope(|scope| {
///     let mut halo = [0.0; 8];
///     left.immediate_receive_into(scope, &mut halo)?;
///     Ok(())
/// })
/// # }
/// ```
#[inline]
#[track_caller]
pub fn scope<'b, R>(body: impl FnOnce(&Scope<'b>) -> Result<R>) -> Result<R> {
    let scope = Scope { requests: Requests::default(), invariant: PhantomData };
    let result = body(&scope);
    assert!(scope.requests.held.get() == 0, "a request was leaked, so its scope cannot wait for it");
    let mut dropped = scope.requests.dropped.into_inner();
    if !dropped.is_empty() {
        // SAFETY: the list has so many handles, and the statuses are ignored.
        unsafe { abi::MPI_Waitall(abi::count(dropped.len()), dropped.as_mut_ptr(), null_mut()) }?;
    }
    result
}

impl Scope<'_> {
    #[inline]
    pub(crate) fn adopt(&self, handle: Handle) -> Request<'_> {
        self.requests.held.set(self.requests.held.get() + 1);
        Request { handle, scope: &self.requests }
    }
}

/// An operation under way. If it is dropped, its scope waits for it.
pub struct Request<'s> {
    handle: Handle,
    scope: &'s Requests,
}

impl Request<'_> {
    /// Waits until it is complete. The status describes the message, if this is a receive.
    #[inline]
    #[track_caller]
    pub fn wait(mut self) -> Result<Status> {
        let mut status = abi::Status::default();
        // SAFETY: the pointers are to values of their types.
        unsafe { abi::MPI_Wait(&mut self.handle, &mut status) }?;
        Ok(Status(status))
    }

    /// Gives `None` while it is under way. Only the first status that it gives describes the message.
    #[track_caller]
    pub fn test(&mut self) -> Result<Option<Status>> {
        let (mut done, mut status) = (0, abi::Status::default());
        // SAFETY: the pointers are to values of their types.
        unsafe { abi::MPI_Test(&mut self.handle, &mut done, &mut status) }?;
        Ok((done != 0).then_some(Status(status)))
    }

    /// Withdraws a send or a receive, unless it has been matched.
    #[track_caller]
    pub fn cancel(mut self) -> Result<()> {
        if self.handle != abi::REQUEST_NULL {
            // SAFETY: the pointer is to a handle.
            unsafe { abi::MPI_Cancel(&mut self.handle) }?;
        }
        self.wait().map(drop)
    }
}

impl Drop for Request<'_> {
    #[inline]
    fn drop(&mut self) {
        self.scope.held.set(self.scope.held.get() - 1);
        if self.handle != abi::REQUEST_NULL {
            self.scope.dropped.borrow_mut().push(self.handle);
        }
    }
}

/// Waits for one of the requests, and gives its index and its status. It gives `None` once all have been given.
#[track_caller]
pub fn wait_any(requests: &mut [Request]) -> Result<Option<(usize, Status)>> {
    let mut handles: Vec<_> = requests.iter().map(|request| request.handle).collect();
    let (mut index, mut status) = (0, abi::Status::default());
    // SAFETY: the list has so many handles, and the other pointers are to values of their types.
    unsafe { abi::MPI_Waitany(abi::count(handles.len()), handles.as_mut_ptr(), &mut index, &mut status) }?;
    Ok((index != abi::UNDEFINED).then(|| {
        requests[index as usize].handle = abi::REQUEST_NULL;
        (index as usize, Status(status))
    }))
}
