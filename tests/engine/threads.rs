//! Several threads in a rank. Miri runs these too, and would find two live references to one rank.

use crate::launch::{config, ints, read, zeros};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use tutti::coll::{Collective, Kind, Side};
use tutti::op::Predefined;
use tutti::p2p::Peer;
use tutti::rank::Mode::{Standard, Synchronous};
use tutti::rank::RankThread;
use tutti::{Code, Comm, Config, Job, Rank, Result, trace};

const ROUNDS: i32 = if cfg!(miri) { 3 } else { 200 };
const TIMEOUT: Duration = Duration::from_secs(if cfg!(miri) { 1200 } else { 60 });

/// The world, and then a duplicate for each thread.
struct Comms(Vec<Comm>);

// SAFETY: `Caller` lends them only to the thread whose turn it is.
unsafe impl Sync for Comms {}

struct Caller<'a> {
    rank: usize,
    thread: usize,
    way: RankThread,
    comms: &'a Comms,
}

impl Caller<'_> {
    /// One MPI call, which gets the world and the thread's own communicator.
    fn call<T: Send>(&self, call: impl FnOnce(&mut Rank, &Comm, &Comm) -> Result<T> + Send) -> Result<T> {
        // SAFETY: the closure and its result are `Send`, so no `Rc` crosses the turn's bounds.
        let mut rank = unsafe { self.way.acquire() }.expect("the rank is shared");
        let outcome = call(&mut rank, &self.comms.0[0], &self.comms.0[1 + self.thread]);
        self.way.release(rank);
        outcome
    }

    fn send(&self, value: i32, to: usize, tag: i32) -> Result<()> {
        self.call(|rank, world, _| rank.send(world, &ints([value]), Peer::Rank(to as i32), tag, Synchronous))
    }

    fn recv(&self, from: Peer, tag: i32) -> Result<i32> {
        self.call(|rank, world, _| {
            let buffer = zeros(1);
            rank.recv(world, &buffer, from, Some(tag)).map(|_| read(&buffer)[0])
        })
    }
}

fn duplicates(rank: &mut Rank, count: usize) -> Result<Comms> {
    let world = rank.world();
    let made = (0..count).map(|_| rank.dup(&world));
    std::iter::once(Ok(world.clone())).chain(made).collect::<Result<_>>().map(Comms)
}

/// Runs `program` on `threads` threads of the rank. Its own thread waits for them outside MPI.
fn run_shared(
    mut rank: Rank,
    threads: usize,
    program: &(dyn Fn(&Caller) -> Result<()> + Sync),
) -> Result<()> {
    let (job, index, comms) = (rank.job().clone(), rank.rank(), duplicates(&mut rank, threads)?);
    let running = Arc::new(AtomicUsize::new(threads));
    let counted = running.clone();
    let shared = rank.share(Box::new(move || counted.load(SeqCst)));
    let run = |thread| {
        let outcome =
            program(&Caller { rank: index, thread, way: RankThread::new(shared.clone()), comms: &comms });
        running.fetch_sub(1, SeqCst);
        job.wake(index);
        outcome
    };
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let spawned: Vec<_> = (0..threads).map(|thread| scope.spawn(move || run(thread))).collect();
        spawned.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let way = RankThread::new(shared);
    // SAFETY: the other threads have ended.
    let mut rank = unsafe { way.acquire() }.unwrap();
    way.end_sharing(&mut rank)?;
    // SAFETY: it gives nothing.
    assert!(unsafe { way.acquire() }.is_none());
    outcomes.into_iter().collect::<Result<()>>().and_then(|()| rank.finish().map(drop))
}

/// Runs each rank on a thread, and gives the first error that is not just the job being stopped.
fn launch(config: Config, run: impl Fn(Rank) -> Result<()> + Sync) -> Result<()> {
    let job = Job::new(Config { heap_bytes: 8 << 20, ..config })?;
    let (sender, outcomes) = mpsc::channel();
    std::thread::scope(|scope| {
        for index in 0..job.world_size() {
            let (job, run, sender) = (job.clone(), &run, sender.clone());
            scope.spawn(move || sender.send(Rank::new(job, index).and_then(run)));
        }
        let mut errors = Vec::new();
        for _ in 0..job.world_size() {
            let outcome = outcomes.recv_timeout(TIMEOUT).inspect_err(|_| job.stop()).expect("the job hung");
            errors.extend(outcome.inspect_err(|_| job.stop()).err());
        }
        errors.into_iter().min_by_key(|error| error.code() == Code::Aborted).map_or(Ok(()), Err)
    })
}

fn launch_shared(
    config: Config,
    threads: usize,
    program: impl Fn(&Caller) -> Result<()> + Sync,
) -> Result<()> {
    launch(config, |rank| run_shared(rank, threads, &program))
}

/// Ranks that sleep at once, that spin, and that have each kind of observer.
fn configs(ranks: usize) -> impl Iterator<Item = Config> {
    let all = [
        config(ranks),
        Config { check: true, ..config(ranks) },
        Config { cores: ranks, ..config(ranks) },
        Config { seed: Some(1), trace: Some(trace::Options::default()), ..config(ranks) },
    ];
    all.into_iter().take(if cfg!(miri) { 2 } else { 4 })
}

fn sum(rank: &mut Rank, comm: &Comm, value: i32, count: usize) -> Result<i32> {
    let total = zeros(count);
    let call =
        Collective::new(Kind::Allreduce, Side::Whole(ints(vec![value; count])), Side::Whole(total.clone()));
    rank.collective(comm, &Collective { op: Some(Predefined::Sum.into()), ..call })?;
    Ok(read(&total)[count - 1])
}

#[test]
fn a_thread_receives_what_its_sibling_sends() {
    for config in configs(1) {
        let outcome = launch_shared(config, 2, |me| {
            for round in 0..ROUNDS {
                match (round as usize + me.thread) % 2 {
                    0 => me.send(round, 0, round)?,
                    _ => assert_eq!(me.recv(Peer::Any, round)?, round),
                }
            }
            Ok(())
        });
        outcome.unwrap();
    }
}

#[test]
fn collectives_of_different_communicators_overlap_while_a_rank_with_one_thread_takes_them_in_order() {
    const THREADS: usize = 3;
    let count = |round| if round % 8 == 2 && !cfg!(miri) { 20_000 } else { 30 };
    let round = |rank: &mut Rank, comm: &Comm, thread: usize, round: i32| {
        let value = round + thread as i32;
        sum(rank, comm, value, count(round)).map(|total| assert_eq!(total, 3 * value))
    };
    for config in configs(3) {
        let outcome = launch(config, |mut rank| {
            if rank.rank() > 0 {
                return run_shared(rank, THREADS, &|me| {
                    (0..ROUNDS / 3)
                        .try_for_each(|number| me.call(|rank, _, own| round(rank, own, me.thread, number)))
                });
            }
            let comms = duplicates(&mut rank, THREADS)?;
            for thread in (0..THREADS).rev() {
                (0..ROUNDS / 3)
                    .try_for_each(|number| round(&mut rank, &comms.0[1 + thread], thread, number))?;
            }
            rank.finish().map(drop)
        });
        outcome.unwrap();
    }
}

#[test]
fn communicators_that_threads_make_at_once_stay_apart() {
    for config in configs(2) {
        let outcome = launch_shared(config, 3, |me| {
            (0..1 + ROUNDS / 10).try_for_each(|_| {
                me.call(|rank, _, own| {
                    let made = rank.split(own, Some(0), (me.rank ^ me.thread & 1) as i32)?.unwrap();
                    sum(rank, &made, me.thread as i32, 1).map(|total| assert_eq!(total, 2 * me.thread as i32))
                })
            })
        });
        outcome.unwrap();
    }
}

#[test]
fn each_message_goes_to_one_of_the_threads_that_probe_for_it() {
    for config in configs(2) {
        let total = AtomicUsize::new(0);
        let outcome = launch_shared(config, 3, |me| {
            for round in 0..ROUNDS / 3 {
                me.call(|rank, world, _| {
                    if me.rank == 0 {
                        return rank.send(world, &ints([round + 1]), Peer::Rank(1), 0, Standard);
                    }
                    let (buffer, found) = (zeros(1), rank.matched_probe(world, Peer::Any, None, true)?);
                    let request = rank.start_matched_receive(found.unwrap().1.unwrap(), (&buffer).into())?;
                    rank.wait_any(&[request])?;
                    rank.wait(request).map(|_| _ = total.fetch_add(read(&buffer)[0] as usize, SeqCst))
                })?;
            }
            Ok(())
        });
        outcome.unwrap();
        assert_eq!(total.into_inner() as i32, 3 * (1..=ROUNDS / 3).sum::<i32>());
    }
}

#[test]
fn a_rank_is_not_asleep_while_a_thread_of_it_computes() {
    for config in configs(2) {
        let outcome = launch_shared(config, 2, |me| match (me.rank, me.thread) {
            (0, 0) => me.recv(Peer::Rank(1), 1).map(drop),
            (0, _) => {
                std::thread::sleep(Duration::from_millis(50));
                me.send(0, 1, 0)
            }
            (_, 0) => me.recv(Peer::Rank(0), 0).and_then(|_| me.send(0, 0, 1)),
            _ => Ok(()),
        });
        outcome.unwrap();
    }
}

#[test]
fn a_held_wildcard_is_matched_though_a_sibling_keeps_running() {
    let received = AtomicBool::new(false);
    let outcome = launch_shared(Config { seed: Some(1), ..config(2) }, 2, |me| match (me.rank, me.thread) {
        (0, 0) => me.recv(Peer::Any, 0).map(|_| received.store(true, SeqCst)),
        (0, _) => {
            while !received.load(SeqCst) {
                std::thread::sleep(Duration::from_millis(20));
                me.call(|rank, world, _| rank.probe(world, Peer::Rank(1), Some(9), false).map(drop))?;
            }
            Ok(())
        }
        (_, 0) => me.send(0, 0, 0),
        _ => Ok(()),
    });
    outcome.unwrap();
}

#[test]
fn a_deadlock_is_found_when_the_last_thread_stops_and_names_all_that_wait() {
    for config in configs(2) {
        let outcome = launch_shared(config, 3, |me| match me.thread {
            0 => {
                std::thread::sleep(Duration::from_millis(20));
                Ok(())
            }
            thread => me.recv(Peer::Rank(1 - me.rank as i32), thread as i32).map(drop),
        });
        let error = outcome.unwrap_err();
        let deadlock =
            error.diagnosis().and_then(|diagnosis| diagnosis.deadlock.as_ref()).expect("a deadlock");
        let mut waits: Vec<_> = deadlock.waits.iter().map(|wait| (wait.rank, wait.text.clone())).collect();
        waits.sort();
        let expected = [(0, 1), (0, 2), (1, 1), (1, 2)]
            .map(|(rank, tag)| (rank, format!("waits for a message from rank {} with tag {tag}", 1 - rank)));
        assert_eq!((waits, &deadlock.cycle[..]), (expected.into(), &[0, 1][..]));
    }
}

#[test]
fn two_threads_in_collectives_of_one_communicator_are_refused() {
    let outcome = launch_shared(config(2), 2, |me| match me.rank {
        0 => me.call(|rank, world, _| sum(rank, world, 0, 1).map(drop).inspect_err(|_| rank.job().stop())),
        _ => me.recv(Peer::Rank(0), 0).map(drop),
    });
    assert!(outcome.unwrap_err().message().contains("give each its own"));
}
