//! Messages from one rank to another.

use crate::abi;
use crate::buffer::{Buffer, BufferMut, Raw};
use crate::datatype::zeroed;
use crate::{Equivalence, Layout, Process, Rank, Request, Result, Scope, Tag, host};
use std::any::type_name;
use std::{fmt, ptr};

/// Describes a message.
#[derive(Clone, Copy)]
pub struct Status(pub(crate) abi::Status);

impl Status {
    /// Who sent it.
    pub fn source_rank(&self) -> Rank {
        self.0.source
    }

    /// Its tag.
    pub fn tag(&self) -> Tag {
        self.0.tag
    }

    /// How many items it has.
    ///
    /// # Panics
    /// If that is no whole number.
    #[track_caller]
    pub fn count<T: Equivalence>(&self) -> usize {
        host::expect_rank();
        let mut count = 0;
        // SAFETY: the pointers are to values of their types.
        unsafe { abi::MPI_Get_count(&self.0, T::datatype().0, &mut count) };
        assert!(count >= 0, "the message from rank {} is not made of {}", self.0.source, type_name::<T>());
        count as usize
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Status").field("source_rank", &self.0.source).field("tag", &self.0.tag).finish()
    }
}

impl Process<'_> {
    /// Sends to this rank. It may wait until that receives.
    #[inline]
    #[track_caller]
    pub fn send(self, buffer: &(impl Buffer + ?Sized)) -> Result<()> {
        let Raw(data, count, datatype) = buffer.raw();
        // SAFETY: the buffer is borrowed.
        unsafe { abi::MPI_Send(data, count, datatype, self.rank, self.send_tag(), self.comm.handle()) }
    }

    /// Sends to this rank, and always waits until that receives.
    #[inline]
    #[track_caller]
    pub fn synchronous_send(self, buffer: &(impl Buffer + ?Sized)) -> Result<()> {
        let Raw(data, count, datatype) = buffer.raw();
        // SAFETY: the buffer is borrowed.
        unsafe { abi::MPI_Ssend(data, count, datatype, self.rank, self.send_tag(), self.comm.handle()) }
    }

    /// Receives a message from this rank. It may be shorter than the buffer, but not longer.
    #[inline]
    #[track_caller]
    pub fn receive_into(self, buffer: &mut (impl BufferMut + ?Sized)) -> Result<Status> {
        let (Raw(data, count, datatype), mut status) = (buffer.raw_mut(), abi::Status::default());
        let comm = self.comm.handle();
        // SAFETY: the buffer is borrowed.
        unsafe { abi::MPI_Recv(data, count, datatype, self.rank, self.receive_tag(), comm, &mut status) }?;
        Ok(Status(status))
    }

    /// Receives a message of one value.
    #[track_caller]
    pub fn receive<T: Equivalence>(self) -> Result<(T, Status)> {
        let mut value = zeroed::<T>();
        let status = self.receive_into(&mut value)?;
        assert!(
            size_of::<T>() == 0 || status.count::<T>() == 1,
            "expected a value, but the message is empty"
        );
        Ok((value, status))
    }

    /// Receives a message of any length.
    #[track_caller]
    pub fn receive_vec<T: Equivalence>(self) -> Result<(Vec<T>, Status)> {
        let status = self.probe()?;
        let mut items = vec![zeroed::<T>(); status.count::<T>()];
        self.comm
            .process_or_null(status.source_rank())
            .with_tag(status.tag().max(0))
            .receive_into(&mut items)?;
        Ok((items, status))
    }

    /// Waits for a message from this rank, and describes it without receiving it.
    #[track_caller]
    pub fn probe(self) -> Result<Status> {
        let mut status = abi::Status::default();
        // SAFETY: the pointer is to a status.
        unsafe { abi::MPI_Probe(self.rank, self.receive_tag(), self.comm.handle(), &mut status) }?;
        Ok(Status(status))
    }

    /// Like [`probe`](Self::probe), but gives `None` rather than wait.
    #[track_caller]
    pub fn immediate_probe(self) -> Result<Option<Status>> {
        let (mut found, mut status) = (0, abi::Status::default());
        // SAFETY: the pointers are to values of their types.
        unsafe {
            abi::MPI_Iprobe(self.rank, self.receive_tag(), self.comm.handle(), &mut found, &mut status)
        }?;
        Ok((found != 0).then_some(Status(status)))
    }

    /// Starts to send.
    #[inline]
    #[track_caller]
    pub fn immediate_send<'s, 'b>(
        self,
        scope: &'s Scope<'b>,
        buffer: &'b (impl Buffer + ?Sized),
    ) -> Result<Request<'s>> {
        let (Raw(data, count, datatype), comm, mut request) = (buffer.raw(), self.comm.handle(), 0);
        // SAFETY: the buffer is borrowed until the scope has completed the request.
        unsafe { abi::MPI_Isend(data, count, datatype, self.rank, self.send_tag(), comm, &mut request) }?;
        Ok(scope.adopt(request))
    }

    /// Starts a send that completes only once this rank receives.
    #[inline]
    #[track_caller]
    pub fn immediate_synchronous_send<'s, 'b>(
        self,
        scope: &'s Scope<'b>,
        buffer: &'b (impl Buffer + ?Sized),
    ) -> Result<Request<'s>> {
        let (Raw(data, count, datatype), comm, mut request) = (buffer.raw(), self.comm.handle(), 0);
        // SAFETY: the buffer is borrowed until the scope has completed the request.
        unsafe { abi::MPI_Issend(data, count, datatype, self.rank, self.send_tag(), comm, &mut request) }?;
        Ok(scope.adopt(request))
    }

    /// Starts to receive.
    #[inline]
    #[track_caller]
    pub fn immediate_receive_into<'s, 'b>(
        self,
        scope: &'s Scope<'b>,
        buffer: &'b mut (impl BufferMut + ?Sized),
    ) -> Result<Request<'s>> {
        let (Raw(data, count, datatype), comm, mut request) = (buffer.raw_mut(), self.comm.handle(), 0);
        // SAFETY: the buffer is borrowed until the scope has completed the request.
        unsafe { abi::MPI_Irecv(data, count, datatype, self.rank, self.receive_tag(), comm, &mut request) }?;
        Ok(scope.adopt(request))
    }
}

#[inline(always)]
#[track_caller]
fn common_comm(to: Process, from: Process) -> abi::Handle {
    let comm = to.comm.handle();
    assert!(comm == from.comm.handle(), "the two ranks belong to different communicators");
    comm
}

/// # Safety
/// `send` may be read, and `receive` written.
#[inline(always)]
#[track_caller]
unsafe fn exchange(send: Raw, to: Process, receive: Raw, from: Process) -> Result<Status> {
    let (Raw(a, a_count, a_type), Raw(b, b_count, b_type)) = (send, receive);
    let (a_tag, b_tag, comm) = (to.send_tag(), from.receive_tag(), common_comm(to, from));
    let mut status = abi::Status::default();
    // SAFETY: the caller's promise.
    unsafe {
        abi::MPI_Sendrecv(
            a,
            a_count,
            a_type,
            to.rank,
            a_tag,
            b,
            b_count,
            b_type,
            from.rank,
            b_tag,
            comm,
            &mut status,
        )
    }?;
    Ok(Status(status))
}

/// Sends and receives at once, so that ranks which all do it cannot deadlock.
#[inline]
#[track_caller]
pub fn send_receive_into(
    send: &(impl Buffer + ?Sized),
    to: Process,
    receive: &mut (impl BufferMut + ?Sized),
    from: Process,
) -> Result<Status> {
    // SAFETY: the buffers are borrowed.
    unsafe { exchange(send.raw(), to, receive.raw_mut(), from) }
}

/// The same between two parts of one slice that do not overlap, such as an edge of a grid and its halo.
#[track_caller]
pub fn send_receive_within<T: Equivalence>(
    slice: &mut [T],
    send: &Layout<T>,
    to: Process,
    receive: &Layout<T>,
    from: Process,
) -> Result<Status> {
    let slice = ptr::from_mut(slice);
    // SAFETY: the slice is borrowed. Where the parts do overlap, it still holds valid items.
    unsafe { exchange(send.raw(slice), to, receive.raw(slice), from) }
}

/// Sends a buffer, and receives into it.
#[track_caller]
pub fn send_receive_replace_into(
    buffer: &mut (impl BufferMut + ?Sized),
    to: Process,
    from: Process,
) -> Result<Status> {
    let (Raw(data, count, datatype), mut status) = (buffer.raw_mut(), abi::Status::default());
    let (send_tag, receive_tag, comm) = (to.send_tag(), from.receive_tag(), common_comm(to, from));
    // SAFETY: the buffer is borrowed.
    unsafe {
        abi::MPI_Sendrecv_replace(
            data,
            count,
            datatype,
            to.rank,
            send_tag,
            from.rank,
            receive_tag,
            comm,
            &mut status,
        )
    }?;
    Ok(Status(status))
}
