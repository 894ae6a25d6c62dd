//! The fastest algorithms on a machine with 2 cores. Do not edit: `npm run fit` writes this.

use super::algorithms::{
    allgather, allreduce, alltoall, bcast, gather, reduce, reduce_scatter, scan, scatter,
};
use super::decision::{Fitted, MANY};
use super::shape::{Cores, Kind};

pub fn rules(kind: Kind) -> &'static [Fitted] {
    use Cores::*;
    match kind {
        Kind::Bcast => &[
            Fitted(Own, 2, MANY, &bcast::PIPELINE),
            Fitted(Shared, 4, 256, &bcast::BINOMIAL),
            Fitted(Shared, 4, MANY, &bcast::LINEAR),
            Fitted(Shared, 8, 65536, &bcast::BINOMIAL),
            Fitted(Shared, 8, MANY, &bcast::LINEAR),
            Fitted(Shared, 16, 65536, &bcast::PIPELINE),
            Fitted(Shared, 16, MANY, &bcast::LINEAR),
        ],
        Kind::Gather => &[
            Fitted(Own, 2, MANY, &gather::LINEAR),
            Fitted(Shared, 4, 256, &gather::BINOMIAL),
            Fitted(Shared, 4, MANY, &gather::LINEAR),
            Fitted(Shared, 8, MANY, &gather::LINEAR),
            Fitted(Shared, 16, MANY, &gather::LINEAR),
        ],
        Kind::Scatter => &[
            Fitted(Own, 2, MANY, &scatter::LINEAR),
            Fitted(Shared, 4, MANY, &scatter::LINEAR),
            Fitted(Shared, 8, 256, &scatter::BINOMIAL),
            Fitted(Shared, 8, MANY, &scatter::LINEAR),
            Fitted(Shared, 16, 4096, &scatter::BINOMIAL),
            Fitted(Shared, 16, MANY, &scatter::LINEAR),
        ],
        Kind::Allgather => &[
            Fitted(Own, 2, MANY, &allgather::LINEAR),
            Fitted(Shared, 4, MANY, &allgather::RECURSIVE_DOUBLING),
            Fitted(Shared, 8, MANY, &allgather::LINEAR),
            Fitted(Shared, 16, MANY, &allgather::LINEAR),
        ],
        Kind::Alltoall => &[
            Fitted(Own, 2, MANY, &alltoall::LINEAR),
            Fitted(Shared, 4, MANY, &alltoall::LINEAR),
            Fitted(Shared, 8, MANY, &alltoall::LINEAR),
            Fitted(Shared, 16, MANY, &alltoall::LINEAR),
        ],
        Kind::Reduce => &[
            Fitted(Own, 2, MANY, &reduce::BINOMIAL),
            Fitted(Shared, 4, MANY, &reduce::LINEAR),
            Fitted(Shared, 8, MANY, &reduce::LINEAR),
            Fitted(Shared, 16, MANY, &reduce::LINEAR),
        ],
        Kind::Allreduce => &[
            Fitted(Own, 2, 4096, &allreduce::RECURSIVE_DOUBLING),
            Fitted(Own, 2, 65536, &allreduce::LINEAR),
            Fitted(Own, 2, MANY, &allreduce::RING),
            Fitted(Shared, 4, MANY, &allreduce::RECURSIVE_DOUBLING),
            Fitted(Shared, 8, MANY, &allreduce::LINEAR),
            Fitted(Shared, 16, MANY, &allreduce::LINEAR),
        ],
        Kind::ReduceScatter => &[
            Fitted(Own, 2, MANY, &reduce_scatter::RING),
            Fitted(Shared, 4, MANY, &reduce_scatter::RECURSIVE_HALVING),
            Fitted(Shared, 8, 65536, &reduce_scatter::RECURSIVE_HALVING),
            Fitted(Shared, 8, MANY, &reduce_scatter::RING),
            Fitted(Shared, 16, MANY, &reduce_scatter::LINEAR),
        ],
        Kind::Scan | Kind::Exscan => &[
            Fitted(Own, 2, MANY, &scan::LINEAR),
            Fitted(Shared, 4, MANY, &scan::LINEAR),
            Fitted(Shared, 8, MANY, &scan::LINEAR),
            Fitted(Shared, 16, MANY, &scan::LINEAR),
        ],
        _ => &[],
    }
}
