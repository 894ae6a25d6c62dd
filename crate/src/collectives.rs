//! The collectives that have no root. All ranks of a communicator must call them, in the same order.

use crate::abi;
use crate::buffer::{Buffer, BufferMut, Items, Partition, Raw, RawParts, address};
use crate::op::{Length, Operation, Predefined, Prepared};
use crate::{Communicator, Equivalence, Request, Result, Scope};
use std::ptr;

/// The addresses of a reduction's items and of their results, and its other arguments.
#[inline(always)]
#[track_caller]
pub(crate) fn reduction<'a, T>(
    send: &[T],
    receive: &mut [T],
    op: &'a impl Operation<T>,
) -> (abi::In, abi::Out, Prepared<'a, T>) {
    let (items, results) = (send.len(), receive.len());
    assert!(
        items == results,
        "a reduction of {items} items has as many results, but there is room for {results}"
    );
    (address(send), address(ptr::from_mut(receive)), op.prepare(Length(items)))
}

macro_rules! reductions {
    ($($(#[$doc:meta])* $name:ident = $call:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[track_caller]
        pub fn $name<T: Equivalence>(
            &self,
            send: &(impl Items<Item = T> + ?Sized),
            receive: &mut (impl Items<Item = T> + ?Sized),
            op: impl Operation<T>,
        ) -> Result<()> {
            let (send, receive, with) = reduction(send.items(), receive.items_mut(), &op);
            // SAFETY: both buffers are borrowed, and have the items that were prepared for.
            unsafe { abi::$call(send, receive, with.count, with.datatype, with.op, self.handle()) }
        }
    )*};
}

impl Communicator {
    /// Waits until all ranks have called it.
    #[inline]
    #[track_caller]
    pub fn barrier(&self) -> Result<()> {
        // SAFETY: it takes no pointer.
        unsafe { abi::MPI_Barrier(self.handle()) }
    }

    /// Starts a barrier.
    #[track_caller]
    pub fn immediate_barrier<'s>(&self, scope: &'s Scope) -> Result<Request<'s>> {
        let mut request = 0;
        // SAFETY: the pointer is to a handle.
        unsafe { abi::MPI_Ibarrier(self.handle(), &mut request) }?;
        Ok(scope.adopt(request))
    }

    /// Gives every rank the buffers of all, in the order of the ranks.
    #[inline]
    #[track_caller]
    pub fn all_gather_into<T: Equivalence>(
        &self,
        send: &(impl Buffer<Item = T> + ?Sized),
        receive: &mut (impl Items<Item = T> + ?Sized),
    ) -> Result<()> {
        let (Raw(a, a_count, a_type), Raw(b, b_count, b_type)) =
            (send.raw(), receive.raw_mut().shared_among(self));
        // SAFETY: both buffers are borrowed, and the second has a part for each rank.
        unsafe { abi::MPI_Allgather(a, a_count, a_type, b, b_count, b_type, self.handle()) }
    }

    /// The same for buffers of different lengths.
    #[track_caller]
    pub fn all_gather_varcount_into<T: Equivalence>(
        &self,
        send: &(impl Buffer<Item = T> + ?Sized),
        receive: &mut Partition<&mut [T]>,
    ) -> Result<()> {
        let (Raw(a, count, a_type), RawParts(b, counts, starts, b_type)) =
            (send.raw(), receive.raw_mut(self));
        // SAFETY: both buffers are borrowed, and the second has a part for each rank.
        unsafe { abi::MPI_Allgatherv(a, count, a_type, b, counts, starts, b_type, self.handle()) }
    }

    /// Sends an equal part to each rank, and receives one from each.
    #[inline]
    #[track_caller]
    pub fn all_to_all_into<T: Equivalence>(
        &self,
        send: &(impl Items<Item = T> + ?Sized),
        receive: &mut (impl Items<Item = T> + ?Sized),
    ) -> Result<()> {
        let Raw(a, a_count, a_type) = send.raw().shared_among(self);
        let Raw(b, b_count, b_type) = receive.raw_mut().shared_among(self);
        // SAFETY: both buffers are borrowed, and have a part for each rank.
        unsafe { abi::MPI_Alltoall(a, a_count, a_type, b, b_count, b_type, self.handle()) }
    }

    /// The same for parts of different lengths.
    #[track_caller]
    pub fn all_to_all_varcount_into<T: Equivalence>(
        &self,
        send: &Partition<&[T]>,
        receive: &mut Partition<&mut [T]>,
    ) -> Result<()> {
        let RawParts(a, a_counts, a_starts, a_type) = send.raw(self);
        let RawParts(b, b_counts, b_starts, b_type) = receive.raw_mut(self);
        // SAFETY: both buffers are borrowed, and have a part for each rank.
        unsafe {
            abi::MPI_Alltoallv(a, a_counts, a_starts, a_type, b, b_counts, b_starts, b_type, self.handle())
        }
    }

    reductions! {
        /// Combines the ranks' buffers item by item, and gives every rank the results.
        all_reduce_into = MPI_Allreduce;
        /// Gives each rank the reduction over the ranks up to itself.
        scan_into = MPI_Scan;
        /// Gives each rank the reduction over the ranks before it. Rank 0 gets nothing.
        exclusive_scan_into = MPI_Exscan;
    }

    /// Like [`all_reduce_into`](Self::all_reduce_into), with the results in place of the items.
    #[inline]
    #[track_caller]
    pub fn all_reduce_in_place<T: Equivalence>(
        &self,
        buffer: &mut (impl Items<Item = T> + ?Sized),
        op: impl Operation<T>,
    ) -> Result<()> {
        let items = ptr::from_mut(buffer.items_mut());
        let with = op.prepare(Length(items.len()));
        // SAFETY: the buffer is borrowed, and has the items that were prepared for.
        unsafe {
            abi::MPI_Allreduce(
                abi::IN_PLACE,
                address(items),
                with.count,
                with.datatype,
                with.op,
                self.handle(),
            )
        }
    }

    /// Starts [`all_reduce_into`](Self::all_reduce_into).
    #[track_caller]
    pub fn immediate_all_reduce_into<'s, 'b, T: Equivalence>(
        &self,
        scope: &'s Scope<'b>,
        send: &'b (impl Items<Item = T> + ?Sized),
        receive: &'b mut (impl Items<Item = T> + ?Sized),
        op: impl Predefined<T>,
    ) -> Result<Request<'s>> {
        let ((send, receive, with), mut request) = (reduction(send.items(), receive.items_mut(), &op), 0);
        // SAFETY: both buffers are borrowed until the scope has completed the request.
        unsafe {
            abi::MPI_Iallreduce(
                send,
                receive,
                with.count,
                with.datatype,
                with.op,
                self.handle(),
                &mut request,
            )
        }?;
        Ok(scope.adopt(request))
    }

    /// Combines the ranks' buffers item by item, and gives each rank an equal part of the results.
    #[track_caller]
    pub fn reduce_scatter_block_into<T: Equivalence>(
        &self,
        send: &(impl Items<Item = T> + ?Sized),
        receive: &mut (impl Items<Item = T> + ?Sized),
        op: impl Operation<T>,
    ) -> Result<()> {
        let (send, receive) = (send.items(), ptr::from_mut(receive.items_mut()));
        let (items, part, ranks) = (send.len(), receive.len(), self.size() as usize);
        assert!(
            part.checked_mul(ranks) == Some(items),
            "{items} items do not make {part} for each of {ranks} ranks"
        );
        let (with, send, receive) = (op.prepare(Length(part)), address(send), address(receive));
        // SAFETY: both buffers are borrowed, and the first has a part for each rank.
        unsafe {
            abi::MPI_Reduce_scatter_block(send, receive, with.count, with.datatype, with.op, self.handle())
        }
    }
}
