//! Every call of the crate, with the result that the MPI standard gives it.

use tutti_mpi::CommunicatorRelation::{Congruent, Identical, Similar, Unequal};
use tutti_mpi::op::{self, BitwiseAnd, BitwiseOr, BitwiseXor, LogicalAnd, LogicalOr, Max, Min, Product, Sum};
use tutti_mpi::{Communicator, Equivalence, Layout, Partition, Process, Result, scope, world};
use wasm_bindgen::prelude::*;

/// Far above the eager limit.
pub const LONG: usize = 300_000;

fn ring(comm: &Communicator) -> (Process<'_>, Process<'_>, i32) {
    let (rank, size) = (comm.rank(), comm.size());
    let previous = (rank + size - 1) % size;
    (comm.process_at_rank(previous), comm.process_at_rank((rank + 1) % size), previous)
}

#[wasm_bindgen]
pub fn messages() -> Result<()> {
    let world = world();
    let (rank, (left, right, previous)) = (world.rank(), ring(&world));

    let own = vec![0.5; rank as usize];
    scope(|scope| {
        right.with_tag(7).immediate_send(scope, &rank)?;
        right.with_tag(8).immediate_send(scope, &own)?;
        let (halves, status) = left.with_tag(8).receive_vec::<f64>()?;
        assert_eq!((halves, status.tag()), (vec![0.5; previous as usize], 8));
        assert_eq!(left.probe()?.count::<u8>(), 4);
        let (value, status) = world.any_process().receive::<i32>()?;
        assert_eq!((value, status.source_rank(), status.tag()), (previous, previous, 7));
        Ok(())
    })?;
    assert!(left.with_tag(9).immediate_probe()?.is_none());
    world.barrier()?;

    let (sent, mut got) = (vec![rank as i64; LONG], vec![-1; LONG + 1]);
    let status = tutti_mpi::send_receive_into(&sent, right, &mut got, left)?;
    assert_eq!((status.count::<i64>(), got[LONG - 1], got[LONG]), (LONG, previous as i64, -1));
    let mut pair = [rank, -rank];
    tutti_mpi::send_receive_replace_into(&mut pair, right, left)?;
    assert_eq!(pair, [previous, -previous]);

    let nobody = world.process_or_null(-1);
    nobody.send(&rank)?;
    assert_eq!((nobody.rank(), nobody.receive_vec::<u8>()?.0), (None, vec![]));
    Ok(())
}

#[wasm_bindgen]
pub fn requests() -> Result<()> {
    let world = world();
    let (rank, (left, right, previous)) = (world.rank(), ring(&world));
    let (sent, mut long, mut short, mut never) = (vec![rank; LONG], vec![-1; LONG], -1, -1);
    scope(|scope| {
        left.with_tag(1).immediate_receive_into(scope, &mut long)?;
        right.with_tag(1).immediate_send(scope, &sent)?;
        left.with_tag(3).immediate_receive_into(scope, &mut never)?.cancel()?;
        let mut unmatched = world.this_process().with_tag(4).immediate_synchronous_send(scope, &rank)?;
        assert!(unmatched.test()?.is_none());
        world.this_process().with_tag(4).receive::<i32>()?;
        let mut request = left.with_tag(2).immediate_receive_into(scope, &mut short)?;
        right.with_tag(2).synchronous_send(&rank)?;
        while request.test()?.is_none() {}
        Ok(())
    })?;
    assert_eq!((long, short, never), (vec![previous; LONG], previous, -1));

    let (mut values, mut root, mut total) = ([-1; 3], rank + 5, 0);
    scope(|scope| {
        let receives =
            values.iter_mut().zip(0..).map(|(to, tag)| left.with_tag(tag).immediate_receive_into(scope, to));
        let mut receives = receives.collect::<Result<Vec<_>>>()?;
        (0..3).try_for_each(|tag| right.with_tag(tag).send(&(tag * 10)))?;
        let mut seen = 0;
        while let Some((index, status)) = tutti_mpi::wait_any(&mut receives)? {
            assert_eq!(status.tag(), index as i32);
            seen += 1;
        }
        assert_eq!(seen, 3);
        world.process_at_rank(0).immediate_broadcast_into(scope, &mut root)?;
        world.immediate_all_reduce_into(scope, &1, &mut total, Sum)?;
        world.immediate_barrier(scope)?.wait()
    })?;
    assert_eq!((values, root, total), ([0, 10, 20], 5, world.size()));
    Ok(())
}

#[wasm_bindgen]
pub fn collectives() -> Result<()> {
    let world = world();
    let (rank, size, ranks) = (world.rank(), world.size(), world.size() as usize);
    let (root, is_root) = (world.process_at_rank(size - 1), rank == size - 1);
    let all: Vec<_> = (0..size).collect();

    let (mut value, mut list) = (rank, vec![-1; ranks]);
    root.broadcast_into(&mut value)?;
    assert_eq!(value, size - 1);
    world.all_gather_into(&rank, &mut list)?;
    assert_eq!(list, all);
    world.all_to_all_into(&all, &mut list)?;
    assert_eq!(list, vec![rank; ranks]);

    // Rank 0's part is empty, and an empty `Vec<u8>` has the address of MPI_IN_PLACE.
    let counts: Vec<_> = (0..ranks).collect();
    let whole: Vec<_> = (0..ranks).flat_map(|rank| vec![rank as u8; rank]).collect();
    let (own, mut part, mut got) =
        (vec![rank as u8; rank as usize], vec![0; rank as usize], vec![0; whole.len()]);
    if is_root {
        root.gather_into_root(&rank, &mut list)?;
        root.scatter_into_root(&list, &mut value)?;
        root.gather_varcount_into_root(&own, &mut Partition::new(&mut got, &counts))?;
        root.scatter_varcount_into_root(&Partition::new(&got, &counts), &mut part)?;
    } else {
        root.gather_into(&rank)?;
        root.scatter_into(&mut value)?;
        root.gather_varcount_into(&own)?;
        root.scatter_varcount_into(&mut part)?;
    }
    assert_eq!((value, &part), (rank, &own));
    got.fill(0);
    world.all_gather_varcount_into(&own, &mut Partition::new(&mut got, &counts))?;
    assert_eq!(got, whole);

    let (ones, backwards): (_, Vec<_>) = (vec![1; ranks], (0..ranks).rev().collect());
    let (from, mut to) = (vec![rank; ranks], vec![-1; ranks]);
    world.all_to_all_varcount_into(
        &Partition::new(&from, &ones),
        &mut Partition::with_starts(&mut to, &ones, &backwards),
    )?;
    assert!(to.into_iter().eq((0..size).rev()));
    Ok(())
}

#[wasm_bindgen]
pub fn reductions() -> Result<()> {
    let world = world();
    let (rank, size) = (world.rank(), world.size());
    macro_rules! check {
        ($($op:expr, $combine:expr;)*) => {$(
            let mut value = rank * 3 + 1;
            world.all_reduce_in_place(&mut value, $op)?;
            assert_eq!(Some(value), (0..size).map(|rank| rank * 3 + 1).reduce($combine), stringify!($op));
        )*};
    }
    check! {
        Sum, |a, b| a + b; Product, |a, b| a * b; Min, i32::min; Max, i32::max;
        BitwiseAnd, |a, b| a & b; BitwiseOr, |a, b| a | b; BitwiseXor, |a, b| a ^ b;
    }
    let (mut every, mut any) = ([1, u8::from(rank != 0)], [0, u8::from(rank == 0)]);
    world.all_reduce_in_place(&mut every, LogicalAnd)?;
    world.all_reduce_in_place(&mut any, LogicalOr)?;
    assert_eq!((every, any), ([1, 0], [0, 1]));

    let (root, mut sums) = (world.process_at_rank(0), vec![[0.0; 2]; 3]);
    if rank == 0 {
        root.reduce_into_root(&vec![[1.0, 0.5]; 3], &mut sums, Sum)?;
        assert_eq!(sums, [[size as f32, size as f32 / 2.0]; 3]);
    } else {
        root.reduce_into(&vec![[1.0f32, 0.5]; 3], Sum)?;
    }
    let (ones, mut long) = (vec![1.0; LONG], vec![0.0; LONG]);
    world.all_reduce_into(&ones, &mut long, Sum)?;
    assert_eq!(long, vec![f64::from(size); LONG]);
    let (mut upto, mut before, mut share) = (0, 0, 0);
    world.scan_into(&1, &mut upto, Sum)?;
    world.exclusive_scan_into(&1, &mut before, Sum)?;
    world.reduce_scatter_block_into(&(0..size).collect::<Vec<_>>(), &mut share, Sum)?;
    assert_eq!((upto, before, share), (rank + 1, rank, rank * size));
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Equivalence)]
struct Digits<T> {
    length: u8,
    value: T,
}

#[wasm_bindgen]
pub fn closures() -> Result<()> {
    let world = world();
    let (rank, size, base) = (world.rank() as u64, world.size() as u64, std::hint::black_box(10u64));
    let append = op::associative(|a: Digits<u64>, b: Digits<u64>| Digits {
        length: a.length + b.length,
        value: a.value * base.pow(b.length.into()) + b.value,
    });
    let mut digits = vec![Digits { length: 1, value: rank + 1 }; LONG / 10];
    world.all_reduce_in_place(&mut digits, append)?;
    let value = (1..=size).fold(0, |value, digit| value * base + digit);
    assert_eq!(digits, vec![Digits { length: size as u8, value }; LONG / 10]);

    world.all_reduce_in_place(&mut [[0u8; 0]; 3][..], op::commutative(|a, _| a))?;

    let mut least = (0.0, 0);
    let lesser = op::commutative(|a: (f64, u64), b| if a < b { a } else { b });
    world.all_reduce_into(&(-(rank as f64), rank), &mut least, lesser)?;
    assert_eq!(least, (1.0 - size as f64, size - 1));
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Equivalence)]
struct Particle(u8, [f64; 3], Digits<i16>, usize);

#[wasm_bindgen]
pub fn layouts() -> Result<()> {
    let world = world();
    let (rank, (left, right, previous)) = (world.rank(), ring(&world));
    let particles = |rank: i32| -> Vec<_> {
        (0..6)
            .map(|i| Particle(i, [rank.into(), 0.5, i.into()], Digits { length: 9, value: -3 }, usize::MAX))
            .collect()
    };
    let (own, theirs) = (particles(rank), particles(previous));
    let mut got = [own[0]; 3];
    tutti_mpi::send_receive_into(&Layout::vector(3, 1, 2).of(&own[1..]), right, &mut got[..], left)?;
    assert_eq!(got, [theirs[1], theirs[3], theirs[5]]);

    let mut row = [-1; 5];
    tutti_mpi::send_receive_into(
        &[1, 2, rank],
        right,
        &mut Layout::indexed(&[3..5, 0..1]).of(&mut row[..]),
        left,
    )?;
    assert_eq!(row, [previous, -1, -1, 1, 2]);

    let column = |at| Layout::subarray([2, 3], [0..2, at..at + 1]);
    let mut grid = [-1, 0, rank, -1, 0, rank + 10];
    tutti_mpi::send_receive_within(&mut grid, &column(2), right, &column(0), left)?;
    assert_eq!(grid, [previous, 0, rank, previous + 10, 0, rank + 10]);
    Ok(())
}

#[wasm_bindgen]
pub fn communicators() -> Result<()> {
    let world = world();
    let (rank, size) = (world.rank(), world.size());
    let copy = world.duplicate()?;
    scope(|scope| {
        copy.this_process().immediate_send(scope, &1)?;
        assert!(world.any_process().immediate_probe()?.is_none());
        copy.this_process().receive::<i32>().map(|(value, _)| assert_eq!(value, 1))
    })?;

    let even = world.split_by_color((rank % 2 == 0).then_some(0))?;
    assert_eq!(
        even.map(|comm| (comm.rank(), comm.size())),
        (rank % 2 == 0).then_some((rank / 2, (size + 1) / 2))
    );
    let backwards = world.split_by_color_with_key(Some(0), -rank)?.expect("all give a color");
    assert_eq!(backwards.rank(), size - 1 - rank);
    let alone = world.split_by_color(Some(rank))?.expect("all give a color");
    let relations = [&world, &copy, &backwards, &alone].map(|other| world.compare(other));
    let (backwards, alone) = if size > 1 { (Similar, Unequal) } else { (Congruent, Congruent) };
    assert_eq!(relations, [Identical, Congruent, backwards, alone]);
    assert_eq!(world.split_shared(0)?.size(), size);

    let grid = world.create_cartesian_communicator([0, 1], [false, true])?.expect("all ranks are in it");
    assert_eq!((grid.dims(), grid.rank_to_coordinates(rank)), ([size, 1], [rank, 0]));
    assert_eq!(grid.coordinates_to_rank([size - 1, 5]), size - 1);
    let (above, below) = grid.shift(0, 1);
    assert_eq!(
        (above.rank(), below.rank()),
        ((rank > 0).then_some(rank - 1), (rank + 1 < size).then_some(rank + 1))
    );
    assert_eq!(world.create_cartesian_communicator([1], [false])?.is_some(), rank == 0);
    Ok(())
}
