//! The boards of `shm`. Under loom each has three entries and two stages, so that a few calls use them again.

use crate::model::{Memory, check_job, config};
use tutti::coll::{Collective, Kind, Side};
use tutti::op::Predefined;
use tutti::{Comm, Config, Rank, Result};

const IN_AN_ENTRY: usize = 8;
const IN_A_STAGE: usize = 200;
const IN_PLACE: usize = 4096;

fn run(rank: &mut Rank, world: &Comm, kind: Kind, send: &mut Memory, recv: &mut Memory) -> Result<()> {
    let call = Collective::new(kind, Side::Whole(send.buffer()), Side::Whole(recv.buffer()));
    let call = Collective { op: Some(Predefined::Sum.into()), ..call };
    assert_eq!(rank.service(world, &call, true)?.component, "shm");
    rank.collective(world, &call)
}

fn broadcast(rank: &mut Rank, world: &Comm, rounds: u8, len: usize) -> Result<()> {
    (1..=rounds).try_for_each(|round| {
        let mut memory = Memory::new(if world.rank() == 0 { round } else { 0 }, len);
        run(rank, world, Kind::Bcast, &mut Memory::new(0, 0), &mut memory)?;
        memory.expect(&[round]);
        Ok(())
    })
}

fn allreduce(rank: &mut Rank, world: &Comm, rounds: u8, len: usize) -> Result<()> {
    (1..=rounds).try_for_each(|round| {
        let (mut own, mut sum) = (Memory::new(round << world.rank(), len), Memory::new(0, len));
        run(rank, world, Kind::Allreduce, &mut own, &mut sum)?;
        sum.expect(&[round * ((1 << world.size()) - 1)]);
        Ok(())
    })
}

#[test]
fn a_root_reuses_an_entry_only_after_it_is_read() {
    check_job(1, config(2), |rank, world| broadcast(rank, world, 4, IN_AN_ENTRY));
}

#[test]
fn a_root_reuses_a_stage_only_after_it_is_read() {
    check_job(1, config(2), |rank, world| broadcast(rank, world, 3, IN_A_STAGE));
}

#[test]
fn a_root_returns_only_after_all_have_read_its_memory() {
    for (preemptions, ranks) in [(2, 2), (1, 3)] {
        check_job(preemptions, config(ranks), |rank, world| broadcast(rank, world, 1, IN_PLACE));
    }
}

#[test]
fn a_posting_says_that_its_poster_has_read_the_step_before() {
    check_job(2, config(2), |rank, world| allreduce(rank, world, 3, IN_A_STAGE));
}

#[test]
fn the_last_poster_wakes_the_root() {
    check_job(2, config(3), |rank, world| {
        let (mut own, mut all) =
            (Memory::new(world.rank() as u8, IN_AN_ENTRY), Memory::new(9, 3 * IN_AN_ENTRY));
        run(rank, world, Kind::Gather, &mut own, &mut all)?;
        all.expect(if world.rank() == 0 { &[0, 1, 2] } else { &[9] });
        Ok(())
    });
}

#[test]
fn ranks_share_out_a_long_allreduce() {
    let long_segments = Config { heap_bytes: 4 << 20, ..config(3) };
    check_job(1, long_segments, |rank, world| allreduce(rank, world, 1, 11_000));
}

#[test]
fn a_rank_is_woken_for_a_scan_once_all_before_it_have_posted() {
    check_job(2, config(3), |rank, world| {
        let (mut own, mut sum) = (Memory::new(1, IN_AN_ENTRY), Memory::new(0, IN_AN_ENTRY));
        run(rank, world, Kind::Scan, &mut own, &mut sum)?;
        sum.expect(&[world.rank() as u8 + 1]);
        Ok(())
    });
}

/// Starts all the broadcasts before it waits for any.
fn queue_broadcasts(rank: &mut Rank, world: &Comm, rounds: u8, len: usize) -> Result<()> {
    let mut memories: Vec<_> =
        (1..=rounds).map(|round| Memory::new(round * u8::from(world.rank() == 0), len)).collect();
    let start = |memory: &mut Memory| {
        rank.start_collective(
            world,
            &Collective::new(Kind::Bcast, Side::Absent, Side::Whole(memory.buffer())),
        )
    };
    let requests = memories.iter_mut().map(start).collect::<Result<Vec<_>>>()?;
    rank.wait_all(&requests)?;
    memories.iter().zip(1..).for_each(|(memory, round)| memory.expect(&[round]));
    Ok(())
}

#[test]
fn a_queued_call_gives_once_its_entry_or_stage_is_free() {
    check_job(1, config(2), |rank, world| queue_broadcasts(rank, world, 4, IN_AN_ENTRY));
    check_job(1, config(2), |rank, world| queue_broadcasts(rank, world, 3, IN_A_STAGE));
}
