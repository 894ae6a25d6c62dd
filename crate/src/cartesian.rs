//! Communicators whose ranks form a grid.

use crate::{Communicator, Process, Rank, Result, abi};
use std::ops::Deref;

/// A communicator whose ranks form a grid of `N` dimensions, in which the last coordinate runs fastest.
pub struct Cartesian<const N: usize> {
    comm: Communicator,
    dims: [i32; N],
}

impl Communicator {
    /// Arranges the ranks in a grid, which wraps around in the dimensions that are `periodic`. MPI chooses the sizes that
    /// are given as 0. Ranks beyond the grid get `None`. All ranks must call it.
    #[track_caller]
    pub fn create_cartesian_communicator<const N: usize>(
        &self,
        mut dims: [i32; N],
        periodic: [bool; N],
    ) -> Result<Option<Cartesian<N>>> {
        let (comm, count, periodic, mut new) =
            (self.handle(), abi::count(N), periodic.map(i32::from), abi::COMM_NULL);
        // SAFETY: both lists have `N` items.
        unsafe {
            if dims.contains(&0) {
                abi::MPI_Dims_create(self.size(), count, dims.as_mut_ptr());
            }
            abi::MPI_Cart_create(comm, count, dims.as_ptr(), periodic.as_ptr(), false.into(), &mut new)?;
        }
        Ok(Self::unless_null(new).map(|comm| Cartesian { comm, dims }))
    }
}

impl<const N: usize> Cartesian<N> {
    /// The number of ranks along each dimension.
    pub fn dims(&self) -> [i32; N] {
        self.dims
    }

    /// Where a rank lies.
    #[track_caller]
    pub fn rank_to_coordinates(&self, rank: Rank) -> [i32; N] {
        let mut coordinates = [0; N];
        // SAFETY: the list has `N` items.
        unsafe { abi::MPI_Cart_coords(self.handle(), rank, abi::count(N), coordinates.as_mut_ptr()) };
        coordinates
    }

    /// The rank that lies there.
    #[track_caller]
    pub fn coordinates_to_rank(&self, coordinates: [i32; N]) -> Rank {
        let mut rank = 0;
        // SAFETY: the list has an item for each dimension.
        unsafe { abi::MPI_Cart_rank(self.handle(), coordinates.as_ptr(), &mut rank) };
        rank
    }

    /// The ranks so many steps before and after this one along a dimension. Beyond an edge there is nobody.
    #[track_caller]
    pub fn shift(&self, dimension: usize, steps: i32) -> (Process<'_>, Process<'_>) {
        let (mut before, mut after) = (0, 0);
        // SAFETY: the pointers are to integers.
        unsafe { abi::MPI_Cart_shift(self.handle(), abi::count(dimension), steps, &mut before, &mut after) };
        (self.process_or_null(before), self.process_or_null(after))
    }
}

impl<const N: usize> Deref for Cartesian<N> {
    type Target = Communicator;

    fn deref(&self) -> &Communicator {
        &self.comm
    }
}
