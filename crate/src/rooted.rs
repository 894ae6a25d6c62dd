//! The collectives that have a root. Where it has more to give than the others, it calls a form that ends in `_root`.

use crate::abi::{self, Handle};
use crate::buffer::{Buffer, BufferMut, Items, Partition, Raw, RawParts, address};
use crate::collectives::reduction;
use crate::op::{Length, Operation};
use crate::{Equivalence, Process, Request, Result, Scope};
use std::ptr::{null, null_mut};

impl Process<'_> {
    /// The communicator, for a call that only the root may make, or only the others.
    #[inline(always)]
    #[track_caller]
    fn comm_for(self, by_root: bool) -> Handle {
        let (root, caller) = (self.rank, self.comm.rank());
        assert!(!by_root || caller == root, "only the root, rank {root}, calls the form that ends in _root");
        assert!(by_root || caller != root, "the root, rank {root}, must call the form that ends in _root");
        self.comm.handle()
    }

    /// Copies this rank's buffer to those of all others.
    #[inline]
    #[track_caller]
    pub fn broadcast_into(self, buffer: &mut (impl BufferMut + ?Sized)) -> Result<()> {
        let Raw(data, count, datatype) = buffer.raw_mut();
        // SAFETY: the buffer is borrowed.
        unsafe { abi::MPI_Bcast(data, count, datatype, self.rank, self.comm.handle()) }
    }

    /// Starts a broadcast.
    #[track_caller]
    pub fn immediate_broadcast_into<'s, 'b>(
        self,
        scope: &'s Scope<'b>,
        buffer: &'b mut (impl BufferMut + ?Sized),
    ) -> Result<Request<'s>> {
        let (Raw(data, count, datatype), mut request) = (buffer.raw_mut(), 0);
        // SAFETY: the buffer is borrowed until the scope has completed the request.
        unsafe { abi::MPI_Ibcast(data, count, datatype, self.rank, self.comm.handle(), &mut request) }?;
        Ok(scope.adopt(request))
    }

    /// Gives a buffer to the root's [`gather_into_root`](Self::gather_into_root).
    #[inline]
    #[track_caller]
    pub fn gather_into(self, send: &(impl Buffer + ?Sized)) -> Result<()> {
        let Raw(data, count, datatype) = send.raw();
        // SAFETY: the buffer is borrowed, and only the root needs a second.
        unsafe {
            abi::MPI_Gather(data, count, datatype, null_mut(), 0, datatype, self.rank, self.comm_for(false))
        }
    }

    /// Collects the buffers of all ranks, in their order.
    #[inline]
    #[track_caller]
    pub fn gather_into_root<T: Equivalence>(
        self,
        send: &(impl Buffer<Item = T> + ?Sized),
        receive: &mut (impl Items<Item = T> + ?Sized),
    ) -> Result<()> {
        let (comm, Raw(a, a_count, a_type)) = (self.comm_for(true), send.raw());
        let Raw(b, b_count, b_type) = receive.raw_mut().shared_among(self.comm);
        // SAFETY: both buffers are borrowed, and the second has a part for each rank.
        unsafe { abi::MPI_Gather(a, a_count, a_type, b, b_count, b_type, self.rank, comm) }
    }

    /// Gives a buffer to the root's [`gather_varcount_into_root`](Self::gather_varcount_into_root).
    #[track_caller]
    pub fn gather_varcount_into(self, send: &(impl Buffer + ?Sized)) -> Result<()> {
        let (comm, Raw(data, count, datatype)) = (self.comm_for(false), send.raw());
        // SAFETY: the buffer is borrowed, and only the root needs a second.
        unsafe {
            abi::MPI_Gatherv(data, count, datatype, null_mut(), null(), null(), datatype, self.rank, comm)
        }
    }

    /// Collects buffers of different lengths.
    #[track_caller]
    pub fn gather_varcount_into_root<T: Equivalence>(
        self,
        send: &(impl Buffer<Item = T> + ?Sized),
        receive: &mut Partition<&mut [T]>,
    ) -> Result<()> {
        let (comm, Raw(a, count, a_type)) = (self.comm_for(true), send.raw());
        let RawParts(b, counts, starts, b_type) = receive.raw_mut(self.comm);
        // SAFETY: both buffers are borrowed, and the second has a part for each rank.
        unsafe { abi::MPI_Gatherv(a, count, a_type, b, counts, starts, b_type, self.rank, comm) }
    }

    /// Takes a part from the root's [`scatter_into_root`](Self::scatter_into_root).
    #[inline]
    #[track_caller]
    pub fn scatter_into(self, receive: &mut (impl BufferMut + ?Sized)) -> Result<()> {
        let Raw(data, count, datatype) = receive.raw_mut();
        // SAFETY: the buffer is borrowed, and only the root needs a second.
        unsafe {
            abi::MPI_Scatter(null(), 0, datatype, data, count, datatype, self.rank, self.comm_for(false))
        }
    }

    /// Gives each rank an equal part.
    #[inline]
    #[track_caller]
    pub fn scatter_into_root<T: Equivalence>(
        self,
        send: &(impl Items<Item = T> + ?Sized),
        receive: &mut (impl BufferMut<Item = T> + ?Sized),
    ) -> Result<()> {
        let (comm, Raw(a, a_count, a_type)) = (self.comm_for(true), send.raw().shared_among(self.comm));
        let Raw(b, b_count, b_type) = receive.raw_mut();
        // SAFETY: both buffers are borrowed, and the first has a part for each rank.
        unsafe { abi::MPI_Scatter(a, a_count, a_type, b, b_count, b_type, self.rank, comm) }
    }

    /// Takes a part from the root's [`scatter_varcount_into_root`](Self::scatter_varcount_into_root).
    #[track_caller]
    pub fn scatter_varcount_into(self, receive: &mut (impl BufferMut + ?Sized)) -> Result<()> {
        let (comm, Raw(data, count, datatype)) = (self.comm_for(false), receive.raw_mut());
        // SAFETY: the buffer is borrowed, and only the root needs a second.
        unsafe { abi::MPI_Scatterv(null(), null(), null(), datatype, data, count, datatype, self.rank, comm) }
    }

    /// Gives each rank a part of its own length.
    #[track_caller]
    pub fn scatter_varcount_into_root<T: Equivalence>(
        self,
        send: &Partition<&[T]>,
        receive: &mut (impl BufferMut<Item = T> + ?Sized),
    ) -> Result<()> {
        let (comm, RawParts(a, counts, starts, a_type)) = (self.comm_for(true), send.raw(self.comm));
        let Raw(b, count, b_type) = receive.raw_mut();
        // SAFETY: both buffers are borrowed, and the first has a part for each rank.
        unsafe { abi::MPI_Scatterv(a, counts, starts, a_type, b, count, b_type, self.rank, comm) }
    }

    /// Gives a buffer to the root's [`reduce_into_root`](Self::reduce_into_root).
    #[inline]
    #[track_caller]
    pub fn reduce_into<T: Equivalence>(
        self,
        send: &(impl Items<Item = T> + ?Sized),
        op: impl Operation<T>,
    ) -> Result<()> {
        let (comm, send) = (self.comm_for(false), send.items());
        let with = op.prepare(Length(send.len()));
        // SAFETY: the buffer is borrowed, and only the root needs a second.
        unsafe {
            abi::MPI_Reduce(address(send), null_mut(), with.count, with.datatype, with.op, self.rank, comm)
        }
    }

    /// Combines the ranks' buffers item by item.
    #[inline]
    #[track_caller]
    pub fn reduce_into_root<T: Equivalence>(
        self,
        send: &(impl Items<Item = T> + ?Sized),
        receive: &mut (impl Items<Item = T> + ?Sized),
        op: impl Operation<T>,
    ) -> Result<()> {
        let comm = self.comm_for(true);
        let (send, receive, with) = reduction(send.items(), receive.items_mut(), &op);
        // SAFETY: both buffers are borrowed, and have the items that were prepared for.
        unsafe { abi::MPI_Reduce(send, receive, with.count, with.datatype, with.op, self.rank, comm) }
    }
}
