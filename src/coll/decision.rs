//! Which algorithm `tuned` uses. The choice rests only on what every rank of a call knows alike.
//!
//! There are two tables. `fitted` has what was measured to be fastest on one machine. The one here follows from the
//! algorithms' costs, and serves every call that the first does not cover. The judge counts messages, so a change to
//! this one could change its verdicts.

use super::algorithms::{
    allgather, allreduce, alltoall, barrier, bcast, gather, reduce, reduce_scatter, scan, scatter,
};
use super::fitted;
use super::schedule::Algorithm;
use super::shape::{Cores, Kind, Shape};

const KIB: usize = 1024;
pub(super) const MANY: usize = usize::MAX;

/// The sizes of one part that a rule covers.
#[derive(Clone, Copy)]
enum Bytes {
    UpTo(usize),
    Over(usize),
    /// Also calls in which the ranks share no size.
    Any,
}

/// The most ranks and the sizes for which an algorithm is the choice.
struct Rule(usize, Bytes, &'static Algorithm);

/// The most ranks and the most bytes in a part for which an algorithm was the fastest, on such cores.
pub(super) struct Fitted(pub Cores, pub usize, pub usize, pub &'static Algorithm);

/// The first rule that covers a call, and whose algorithm suits it, wins.
fn rules(kind: Kind) -> &'static [Rule] {
    use Bytes::{Any, Over, UpTo};
    match kind {
        Kind::Barrier => &[Rule(16, Any, &barrier::DISSEMINATION), Rule(MANY, Any, &barrier::TREE)],
        Kind::Bcast => &[
            Rule(3, Any, &bcast::LINEAR),
            Rule(16, Over(2048 * KIB), &bcast::PIPELINE),
            Rule(MANY, Over(512 * KIB), &bcast::SCATTER_ALLGATHER),
            Rule(MANY, Any, &bcast::BINOMIAL),
        ],
        Kind::Gather => &[Rule(8, Any, &gather::LINEAR), Rule(MANY, UpTo(KIB), &gather::BINOMIAL)],
        Kind::Scatter => &[Rule(8, Any, &scatter::LINEAR), Rule(MANY, UpTo(KIB), &scatter::BINOMIAL)],
        Kind::Allgather => &[
            Rule(4, Any, &allgather::LINEAR),
            Rule(MANY, UpTo(256), &allgather::BRUCK),
            Rule(MANY, UpTo(8 * KIB), &allgather::RECURSIVE_DOUBLING),
            Rule(MANY, Over(8 * KIB), &allgather::RING),
        ],
        Kind::Alltoall => &[
            Rule(8, UpTo(32 * KIB), &alltoall::LINEAR),
            Rule(MANY, UpTo(256), &alltoall::BRUCK),
            Rule(MANY, Over(32 * KIB), &alltoall::PAIRWISE),
        ],
        Kind::Reduce => &[
            Rule(2, Any, &reduce::BINOMIAL),
            Rule(MANY, Over(32 * KIB), &reduce::RABENSEIFNER),
            Rule(MANY, Any, &reduce::BINOMIAL),
        ],
        Kind::Allreduce => &[
            Rule(32, Over(256 * KIB), &allreduce::RING),
            Rule(MANY, Over(8 * KIB), &allreduce::RABENSEIFNER),
            Rule(MANY, Any, &allreduce::RECURSIVE_DOUBLING),
        ],
        Kind::ReduceScatter => &[
            Rule(MANY, Over(8 * KIB), &reduce_scatter::RING),
            Rule(MANY, Any, &reduce_scatter::RECURSIVE_HALVING),
            Rule(MANY, Any, &reduce_scatter::RING),
        ],
        Kind::Scan | Kind::Exscan => {
            &[Rule(MANY, Over(512 * KIB), &scan::LINEAR), Rule(MANY, Any, &scan::RECURSIVE_DOUBLING)]
        }
        Kind::NeighborAllgather | Kind::NeighborAlltoall => &[],
    }
}

/// `bytes` is the packed size of one part, or `None` if the ranks share no size. No answer leaves the call to `basic`.
pub fn choose(shape: &Shape, bytes: Option<usize>) -> Option<&'static Algorithm> {
    let covers = |&&Fitted(cores, ranks, most, _): &&Fitted| {
        shape.cores == Some(cores) && shape.size <= ranks && bytes.is_some_and(|bytes| bytes <= most)
    };
    if let Some(&Fitted(.., fastest)) = fitted::rules(shape.kind).iter().find(covers)
        && (fastest.suits)(shape)
    {
        return Some(fastest);
    }
    let applies = |Rule(ranks, sizes, algorithm): &&Rule| {
        let covered = match *sizes {
            Bytes::UpTo(limit) => bytes.is_some_and(|bytes| bytes <= limit),
            Bytes::Over(limit) => bytes.is_some_and(|bytes| bytes > limit),
            Bytes::Any => true,
        };
        shape.size <= *ranks && covered && (algorithm.suits)(shape)
    };
    rules(shape.kind).iter().find(applies).map(|rule| rule.2)
}
