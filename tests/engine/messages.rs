//! Point-to-point messages.

use crate::launch::{config, ints, launch, read, spaced, try_launch, zeros};
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};
use tutti::p2p::{MAX_UNMATCHED, Peer, Request, Status};
use tutti::rank::Mode::{Buffered, Standard, Synchronous};
use tutti::rank::Persistent;
use tutti::{Class, Code, Config};

/// Counts of ints on both sides of every boundary: the cell, a block, the eager limit, a chunk.
const COUNTS: [i32; 12] = [0, 1, 4, 5, 20, 21, 2048, 8416, 8417, 16_384, 16_385, 300_001];
const LONG: i32 = 100_000;

fn other(rank: usize) -> Peer {
    Peer::Rank(1 - rank as i32)
}

#[test]
fn every_size_arrives_in_place_and_streamed_whether_ranks_spin_or_sleep() {
    for cores in [1, 2] {
        try_launch(Config { cores, ..config(2) }, |rank, world| {
            for (count, mode) in COUNTS
                .into_iter()
                .flat_map(|count| [Standard, Synchronous, Buffered].map(|mode| (count, mode)))
            {
                for source in [ints(0..count), spaced(0..count)] {
                    if world.rank() == 0 {
                        rank.send(world, &source, Peer::Rank(1), count, mode)?;
                        continue;
                    }
                    let target = zeros(count as usize + 1);
                    let status = rank.recv(world, &target, Peer::Any, None)?;
                    assert_eq!(
                        (status.source, status.tag, status.len),
                        (Peer::Rank(0), Some(count), 4 * count as usize)
                    );
                    assert_eq!(read(&target), (0..count).chain([0]).collect::<Vec<_>>());
                }
            }
            Ok(())
        })
        .unwrap();
    }
}

#[test]
fn messages_of_any_size_never_overtake_under_random_traffic() {
    const EACH: i32 = 300;
    let count_of = |from: usize, to: usize, number: i32| {
        let mut random = fastrand::Rng::with_seed((from * 8 + to) as u64 * 1000 + number as u64);
        1 + COUNTS[random.usize(..if number % 16 == 0 { 11 } else { 7 })]
    };
    // The small heap leaves few cells and little credit, so queues and announcements are in use.
    try_launch(Config { heap_bytes: 1 << 18, ..config(4) }, |rank, world| {
        let me = world.rank();
        let mut sends = Vec::new();
        for (number, to) in (0..EACH).flat_map(|number| (0..4).map(move |to| (number, to))) {
            let data = spaced(std::iter::repeat_n(number, count_of(me, to, number) as usize));
            sends.push(rank.isend(world, &data, Peer::Rank(to as i32), number % 3, Standard)?);
        }
        let (target, mut next) = (zeros(16_386), [0; 4]);
        for _ in 0..4 * EACH {
            let status = rank.recv(world, &target, Peer::Any, None)?;
            let Peer::Rank(from) = status.source else { panic!("no source") };
            let number = &mut next[from as usize];
            assert_eq!(
                read(&target)[..status.len / 4],
                vec![*number; count_of(from as usize, me, *number) as usize]
            );
            *number += 1;
        }
        rank.wait_all(&sends)
    })
    .unwrap();
}

#[test]
fn a_receive_takes_the_earliest_message_with_its_tag() {
    let got = launch(2, |rank, world| {
        if world.rank() == 0 {
            for (value, tag) in [(1, 5), (2, 6), (3, 5), (4, 7)] {
                rank.send(world, &ints([value]), Peer::Rank(1), tag, Standard)?;
            }
            return Ok(Vec::new());
        }
        let target = zeros(1);
        let take = |tag| rank.recv(world, &target, Peer::Rank(0), tag).map(|_| read(&target)[0]);
        [Some(7), Some(5), None, None].into_iter().map(take).collect()
    });
    assert_eq!(got[1], [4, 1, 2, 3]);
}

#[test]
fn ranks_that_always_send_first_never_run_out_of_credit() {
    launch(2, |rank, world| {
        let (source, target) = (ints(0..8192), zeros(8192));
        for _ in 0..2000 {
            rank.send(world, &source, other(world.rank()), 0, Standard)?;
            rank.recv(world, &target, other(world.rank()), Some(0))?;
        }
        Ok(())
    });
}

#[test]
fn a_peer_that_computes_does_not_hold_up_a_transfer_to_another() {
    let delivered = Barrier::new(2);
    try_launch(Config { heap_bytes: 1 << 18, ..config(3) }, |rank, world| {
        let (data, token) = (spaced(0..LONG), zeros(0));
        match world.rank() {
            0 => {
                let stalled = rank.isend(world, &data, Peer::Rank(1), 0, Standard)?;
                rank.recv(world, &token, Peer::Rank(1), Some(1))?;
                rank.send(world, &data, Peer::Rank(2), 0, Standard)?;
                rank.wait(stalled)?;
            }
            1 => {
                rank.probe(world, Peer::Rank(0), None, true)?;
                let receive = rank.irecv(world, &data, Peer::Rank(0), None)?;
                rank.send(world, &token, Peer::Rank(0), 1, Standard)?;
                delivered.wait();
                rank.wait(receive)?;
            }
            _ => {
                let target = zeros(LONG as usize);
                rank.recv(world, &target, Peer::Rank(0), None)?;
                delivered.wait();
                assert_eq!(read(&target), read(&data));
            }
        }
        Ok(())
    })
    .unwrap();
}

#[test]
fn a_rank_that_waits_for_the_host_keeps_its_sends_moving_and_is_no_deadlock() {
    let received = AtomicBool::new(false);
    launch(2, |rank, world| {
        if world.rank() == 0 {
            let send = rank.isend(world, &spaced(0..LONG), Peer::Rank(1), 0, Standard)?;
            rank.wait_for_host(|| received.load(Ordering::SeqCst))?;
            return rank.wait(send).map(drop);
        }
        rank.recv(world, &zeros(LONG as usize), Peer::Rank(0), None)?;
        received.store(true, Ordering::SeqCst);
        rank.job().wake(0);
        Ok(())
    });
}

#[test]
fn a_long_message_fills_the_buffer_and_fails_with_the_numbers() {
    for count in [10, LONG] {
        launch(2, |rank, world| {
            if world.rank() == 0 {
                rank.send(world, &spaced(0..count), Peer::Rank(1), 3, Standard)?;
                return rank.send(world, &ints([7]), Peer::Rank(1), 3, Standard);
            }
            let target = zeros(4);
            let error = rank.recv(world, &target, Peer::Rank(0), None).unwrap_err();
            assert_eq!(error.code(), Code::Truncate);
            assert!(error.message().contains(&format!("({} bytes)", 4 * count)), "{error}");
            assert!(error.message().contains("(16 bytes)"), "{error}");
            rank.recv(world, &target, Peer::Rank(0), None)?;
            assert_eq!(read(&target), [7, 1, 2, 3]);
            Ok(())
        });
    }
}

#[test]
fn bad_ranks_tags_and_requests_are_refused() {
    launch(1, |rank, world| {
        let data = zeros(1);
        let mut class = |to, tag| rank.send(world, &data, to, tag, Standard).unwrap_err().class();
        let classes =
            [class(Peer::Rank(1), 0), class(Peer::Rank(-1), 0), class(Peer::Any, 0), class(Peer::Null, -1)];
        assert_eq!(classes, [Class::Rank, Class::Rank, Class::Rank, Class::Tag]);
        let request = rank.irecv(world, &data, Peer::Null, None)?;
        assert_eq!(rank.wait(request)?, Status::NULL);
        rank.irecv(world, &data, Peer::Null, None)?;
        for stale in [request, Request(0), Request(u32::MAX)] {
            assert_eq!(rank.wait(stale).unwrap_err().class(), Class::Request);
        }
        Ok(())
    });
}

#[test]
fn a_synchronous_send_completes_only_when_matched() {
    launch(1, |rank, world| {
        let send = rank.isend(world, &ints([1]), Peer::Rank(0), 0, Synchronous)?;
        assert_eq!(rank.probe(world, Peer::Any, None, true)?.map(|status| status.len), Some(4));
        assert_eq!(rank.test(send)?, None);
        rank.recv(world, &zeros(1), Peer::Any, None)?;
        assert_eq!(rank.test(send)?, Some(Status::EMPTY));
        Ok(())
    });
}

#[test]
fn a_buffered_send_returns_at_once_with_a_copy() {
    launch(1, |rank, world| {
        let (source, target) = (ints(0..LONG), zeros(LONG as usize));
        rank.send(world, &source, Peer::Rank(0), 0, Buffered)?;
        source.unpack(0, &[9; 8]);
        assert_eq!(rank.buffered(), (1, 4 * LONG as usize));
        rank.recv(world, &target, Peer::Rank(0), None)?;
        rank.flush_buffered()?;
        assert_eq!((read(&target), rank.buffered()), ((0..LONG).collect(), (0, 0)));
        Ok(())
    });
}

#[test]
fn only_unmatched_requests_are_cancelled() {
    launch(1, |rank, world| {
        let me = Peer::Rank(0);
        let receive = rank.irecv(world, &zeros(1), me, Some(1))?;
        let send = rank.isend(world, &ints(0..LONG), me, 2, Standard)?;
        for request in [receive, send] {
            rank.cancel(request)?;
            assert!(rank.wait(request)?.cancelled);
        }
        assert_eq!(rank.probe(world, me, None, false)?, None);
        let receive = rank.irecv(world, &zeros(LONG as usize), me, None)?;
        let send = rank.isend(world, &spaced(0..LONG), me, 2, Standard)?;
        rank.cancel(send)?;
        assert!(!rank.wait(send)?.cancelled && !rank.wait(receive)?.cancelled);
        Ok(())
    });
}

#[test]
fn a_matched_probe_hides_its_message_from_other_receives() {
    launch(1, |rank, world| {
        let (me, target) = (Peer::Rank(0), zeros(1));
        for value in [1, 2] {
            rank.send(world, &ints([value]), me, 0, Standard)?;
        }
        let message = rank.matched_probe(world, me, None, true)?.and_then(|found| found.1).unwrap();
        rank.recv(world, &target, me, None)?;
        assert_eq!(read(&target), [2]);
        let request = rank.start_matched_receive(message, (&target).into())?;
        rank.wait(request)?;
        assert_eq!(read(&target), [1]);
        Ok(())
    });
}

#[test]
fn persistent_requests_and_sendrecv_pass_data_round_a_ring() {
    let got = launch(5, |rank, world| {
        let me = world.rank() as i32;
        let (next, previous) = (Peer::Rank((me + 1) % 5), Peer::Rank((me + 4) % 5));
        let (out, inward) = (ints(me..me + LONG), zeros(LONG as usize));
        let both = [
            Persistent::send(world, &out, next, 0, Standard)?,
            Persistent::receive(world, &inward, previous, None)?,
        ];
        for _ in 0..2 {
            let mut requests = vec![rank.start(&both[0])?, rank.start(&both[1])?];
            while !requests.is_empty() {
                let first = rank.wait_any(&requests)?;
                rank.wait(requests.remove(first))?;
            }
            inward.copy_to(0, &out, 0, out.len());
        }
        rank.sendrecv_replace(world, &out, (next, 1), (previous, Some(1)))?;
        Ok(read(&out)[1])
    });
    assert_eq!(got, [3, 4, 5, 1, 2]);
}

#[test]
fn unmatched_messages_have_a_quota() {
    let error = try_launch(config(1), |rank, world| {
        let data = zeros(0);
        let sends: Result<Vec<_>, _> =
            (0..=MAX_UNMATCHED).map(|_| rank.isend(world, &data, Peer::Rank(0), 0, Standard)).collect();
        rank.wait_all(&sends?)
    });
    assert_eq!(error.unwrap_err().code(), Code::OutOfMemory);
}

#[test]
fn stopping_the_job_ends_every_wait() {
    let error = try_launch(config(3), |rank, world| match world.rank() {
        0 => rank.recv(world, &zeros(1), Peer::Any, None).map(drop),
        1 => rank.sleep(1000.0),
        _ => {
            rank.job().stop();
            Ok(())
        }
    });
    assert_eq!(error.unwrap_err().code(), Code::Aborted);
}

#[test]
fn two_long_sends_at_each_other_are_a_deadlock() {
    let error = try_launch(config(3), |rank, world| match world.rank() {
        2 => Ok(()),
        me => rank.send(world, &ints(0..LONG), other(me), 4, Standard),
    })
    .unwrap_err();
    assert_eq!((error.code(), error.rank()), (Code::Deadlock, Some(0)));
    assert!(error.message().contains("rank 2 has finished"), "{error}");
}

/// So many are posted that those with no wildcard go into an index.
#[test]
fn among_hundreds_of_receives_a_message_takes_the_earliest_that_wants_it() {
    const TAGS: i32 = 7;
    let mut random = fastrand::Rng::with_seed(1);
    let wanted: Vec<_> = (0..400).map(|_| Some(random.i32(0..TAGS)).filter(|_| random.u8(..8) > 0)).collect();
    let cancelled = |index: usize| index.is_multiple_of(11);
    // Each message has a tag that some receive still wants, and holds the number of the one that must get it.
    let mut open: Vec<_> = (0..wanted.len()).filter(|&index| !cancelled(index)).collect();
    let mut messages = Vec::new();
    while !open.is_empty() {
        let tag = wanted[open[random.usize(..open.len())]].unwrap_or(TAGS);
        let earliest = open.iter().position(|&index| wanted[index].is_none_or(|own| own == tag)).unwrap();
        messages.push((tag, open.remove(earliest) as i32));
    }
    let posted = Barrier::new(2);
    launch(2, |rank, world| {
        if world.rank() == 1 {
            posted.wait();
            return messages.iter().try_for_each(|&(tag, index)| {
                rank.send(world, &ints([index]), Peer::Rank(0), tag, Standard)
            });
        }
        let targets: Vec<_> = wanted.iter().map(|_| ints([-1])).collect();
        let post = |(target, &tag)| rank.irecv(world, target, Peer::Rank(1), tag);
        let requests = targets.iter().zip(&wanted).map(post).collect::<tutti::Result<Vec<_>>>()?;
        (0..requests.len())
            .filter(|&index| cancelled(index))
            .try_for_each(|index| rank.cancel(requests[index]))?;
        posted.wait();
        for (index, request) in requests.into_iter().enumerate() {
            rank.wait(request)?;
            assert_eq!(read(&targets[index]), [if cancelled(index) { -1 } else { index as i32 }]);
        }
        Ok(())
    });
}

/// With this many ranks, a rank looks only at the rings whose writers have set a flag, in one of several words.
#[test]
fn bursts_from_many_senders_all_arrive_in_order() {
    const BURST: i32 = 100;
    launch(70, |rank, world| {
        if world.rank() > 0 {
            return (0..BURST).try_for_each(|tag| rank.send(world, &zeros(1), Peer::Rank(0), tag, Standard));
        }
        let mut next = vec![0; world.size()];
        for _ in 0..BURST as usize * (world.size() - 1) {
            let Status { source: Peer::Rank(source), tag, .. } =
                rank.recv(world, &zeros(1), Peer::Any, None)?
            else {
                panic!("a message has a sender")
            };
            assert_eq!(tag, Some(next[source as usize]));
            next[source as usize] += 1;
        }
        Ok(())
    });
}
