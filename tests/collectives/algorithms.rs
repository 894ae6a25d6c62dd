//! Every algorithm gives the model's result in the simulator.

use crate::model::{Case, is_reduction};
use crate::operations::{COMPOSE, ROUNDING, SUM};
use crate::simulator::Setup;
use fastrand::Rng;
use tutti::coll::algorithms::{basic, hier, single, tuned};
use tutti::coll::decision::choose;
use tutti::coll::schedule::Algorithm;
use tutti::coll::shape::Kind;
use tutti::coll::shape::{Cores, Shape};

/// Random calls, without end, of which about half have an operation that does not commute.
pub fn calls(kind: Kind, size: usize, rng: &mut Rng) -> impl Iterator<Item = Setup> {
    std::iter::repeat_with(move || {
        let case = Case::random(kind, size, if rng.bool() { COMPOSE } else { SUM }, rng);
        Setup::random(case, rng)
    })
}

pub fn all_tuned() -> impl Iterator<Item = (Kind, &'static Algorithm)> {
    Kind::ALL.into_iter().flat_map(|kind| tuned(kind).iter().map(move |algorithm| (kind, algorithm)))
}

#[test]
fn every_algorithm_is_right_on_1_to_33_ranks() {
    let mut rng = Rng::with_seed(1);
    for (kind, algorithm) in all_tuned() {
        for size in 1..=33 {
            let wanted = if size <= 9 { 60 } else { 10 };
            let suited = calls(kind, size, &mut rng).take(1000).filter(|setup| setup.suits(algorithm));
            assert_eq!(suited.take(wanted).inspect(|setup| drop(setup.check(algorithm))).count(), wanted);
        }
    }
}

#[test]
fn every_root_works() {
    for (kind, algorithm) in all_tuned() {
        if matches!(kind, Kind::Bcast | Kind::Gather | Kind::Scatter | Kind::Reduce) {
            for (size, root) in (1..=33).flat_map(|size| (0..size).map(move |root| (size, root))) {
                Setup::new(Case { root, ..Case::new(kind, size, 5) }).check(algorithm);
            }
        }
    }
}

#[test]
fn one_rank_needs_no_messages() {
    let mut rng = Rng::with_seed(2);
    for kind in Kind::ALL {
        for setup in calls(kind, 1, &mut rng).take(40) {
            assert_eq!(setup.check(&single(kind)[0]).messages, 0);
        }
    }
}

#[test]
fn rounded_sums_have_the_same_bits_on_every_rank_and_in_every_order() {
    for algorithm in tuned(Kind::Allreduce).iter().chain(hier(Kind::Allreduce)) {
        for size in 1..=33 {
            let case = Case { operation: ROUNDING, ..Case::new(Kind::Allreduce, size, 50) };
            let setup = Setup { hosts: (0..size as u16).map(|rank| rank % 3).collect(), ..Setup::new(case) };
            let runs = [0.0, 1.0].map(|buffering| Setup { buffering, ..setup.clone() }.run(algorithm).1);
            let mut results: Vec<_> = runs.iter().flatten().map(|operands| operands.recv.packed()).collect();
            results.dedup();
            assert_eq!(results.len(), 1, "{} on {size} ranks", algorithm.name);
        }
    }
}

#[test]
fn all_ranks_choose_alike_and_what_they_choose_is_right() {
    let mut rng = Rng::with_seed(3);
    for (kind, size) in Kind::ALL.into_iter().flat_map(|kind| [2, 3, 7, 12, 33].map(|size| (kind, size))) {
        for (setup, bytes) in
            calls(kind, size, &mut rng).zip([0, 300, 2000, 20_000, 300_000, 1 << 20, 1 << 30])
        {
            let shared = !setup.values && (!setup.case.uneven || is_reduction(kind));
            let cores = [None, Some(Cores::Own), Some(Cores::Shared)][(size + bytes) % 3];
            let shape = |rank| Shape { cores, ..setup.shape(rank) };
            let choice = |rank| choose(&shape(rank), shared.then_some(bytes)).unwrap_or(&basic(kind)[0]);
            assert!((0..size).all(|rank| choice(rank).name == choice(0).name));
            setup.check(choice(0));
        }
    }
}

#[test]
fn the_table_prefers_few_rounds_for_short_data_and_few_bytes_for_long() {
    let choice = |kind, operation, bytes| {
        let setup = Setup::new(Case { operation, ..Case::new(kind, 24, 1) });
        choose(&setup.shape(0), bytes).map(|algorithm| algorithm.name)
    };
    assert_eq!(choice(Kind::Allreduce, SUM, Some(8)), Some("recursive_doubling"));
    assert_eq!(choice(Kind::Allreduce, SUM, None), Some("recursive_doubling"));
    assert_eq!(choice(Kind::Allreduce, SUM, Some(1 << 24)), Some("ring"));
    assert_eq!(choice(Kind::Allreduce, COMPOSE, Some(1 << 24)), Some("rabenseifner"));
    assert_eq!(choice(Kind::Alltoall, SUM, Some(8)), Some("bruck"));
    assert_eq!(choice(Kind::Alltoall, SUM, None), None);
}
