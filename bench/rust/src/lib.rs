//! The cases of bench.c, with its arguments, its checks and its output.

mod timing;

use tutti_mpi::op::Sum;
use tutti_mpi::{AlignedAllocator, Communicator, Equivalence, Layout, Result, send_receive_into};
use wasm_bindgen::prelude::*;

/// The buffers then lie as bench.c's do.
#[global_allocator]
static ALLOCATOR: AlignedAllocator = AlignedAllocator;

const ALL: &[usize] = &[1, 1024, 131072];
const MIDDLE: &[usize] = &[1024, 32768];
const STRIDE: usize = 8;

#[derive(Clone, Copy, Default, Equivalence)]
#[repr(C)]
struct Particle {
    tag: u8,
    x: f64,
    y: f64,
    id: i32,
}

const DOUBLES_IN_PARTICLE: usize = size_of::<Particle>() / size_of::<f64>();

struct Work {
    world: Communicator,
    rank: usize,
    size: usize,
    /// Doubles per message.
    n: usize,
    stamp: usize,
    out: Vec<f64>,
    into: Vec<f64>,
    column: Layout<f64>,
}

fn value(rank: usize, i: usize) -> f64 {
    (rank * 10_000_000 + i + 1) as f64
}

impl Work {
    /// It moves on each step, which limits how far calls overlap and hide latency.
    fn root(&self) -> usize {
        self.stamp % self.size
    }

    fn previous(&self, i: usize) -> f64 {
        value((self.rank + self.size - 1) % self.size, i)
    }

    fn summed(&self, i: usize) -> Option<f64> {
        (i < self.n).then(|| (0..self.size).map(|rank| value(rank, i)).sum())
    }

    fn gathered(&self, i: usize) -> Option<f64> {
        (i < self.n * self.size).then(|| value(i / self.n, i % self.n))
    }

    fn advance(&mut self) {
        self.stamp += 1;
        let (n, stamp) = (self.n, self.stamp as f64);
        self.out[1] = stamp;
        for rank in 0..self.size {
            (self.out[rank * n], self.out[rank * n + n - 1]) = (stamp, stamp);
        }
    }
}

fn pingpong(Work { world, rank, n, out, into, .. }: &mut Work) -> Result<()> {
    let (out, into) = (&out[..*n], &mut into[..*n]);
    if *rank == 0 {
        let peer = world.process_at_rank(1).with_tag(0);
        peer.send(out)?;
        peer.receive_into(into)?;
    } else if *rank == 1 {
        let peer = world.process_at_rank(0).with_tag(0);
        peer.receive_into(into)?;
        peer.send(into)?;
    }
    Ok(())
}

fn bcast(w: &mut Work) -> Result<()> {
    let (root, is_root) = (w.world.process_at_rank(w.root() as i32), w.rank == w.root());
    root.broadcast_into(if is_root { &mut w.out[..w.n] } else { &mut w.into[..w.n] })
}

fn gather(w: &mut Work) -> Result<()> {
    let (root, out) = (w.world.process_at_rank(w.root() as i32), &w.out[..w.n]);
    if w.rank == w.root() {
        root.gather_into_root(out, &mut w.into[..w.n * w.size])
    } else {
        root.gather_into(out)
    }
}

fn reduce(w: &mut Work) -> Result<()> {
    let (root, out) = (w.world.process_at_rank(w.root() as i32), &w.out[..w.n]);
    if w.rank == w.root() {
        root.reduce_into_root(out, &mut w.into[..w.n], Sum)
    } else {
        root.reduce_into(out, Sum)
    }
}

fn neighbours(world: &Communicator) -> [tutti_mpi::Process<'_>; 2] {
    [1, world.size() - 1]
        .map(|ahead| world.process_at_rank((world.rank() + ahead) % world.size()).with_tag(0))
}

fn strided(Work { world, column, out, into, .. }: &mut Work) -> Result<()> {
    let [next, previous] = neighbours(world);
    send_receive_into(&column.of(&out[..]), next, &mut column.of(&mut into[..]), previous).map(drop)
}

fn structs(Work { world, n, out, into, .. }: &mut Work) -> Result<()> {
    let [next, previous] = neighbours(world);
    // SAFETY: any bits are a particle, and the padding is never written.
    let (out, into) =
        unsafe { (out[..*n].align_to::<Particle>().1, into[..*n].align_to_mut::<Particle>().1) };
    send_receive_into(out, next, into, previous).map(drop)
}

type Step = fn(&mut Work) -> Result<()>;
/// What `into[i]` holds after a step in which rank `r` sent `value(r, i)`, unless anything may.
type Expected = fn(&Work, usize) -> Option<f64>;

const CASES: &[(&str, &[usize], Step, Expected)] = &[
    ("pingpong", ALL, pingpong, |w, i| (w.rank < 2 && i < w.n).then(|| value(0, i))),
    ("barrier", &[1], |w| w.world.barrier(), |_, _| None),
    ("bcast", ALL, bcast, |w, i| (w.rank != w.root() && i < w.n).then(|| value(w.root(), i))),
    ("gather", ALL, gather, |w, i| w.gathered(i).filter(|_| w.rank == w.root())),
    ("reduce", ALL, reduce, |w, i| w.summed(i).filter(|_| w.rank == w.root())),
    ("allreduce", ALL, |w| w.world.all_reduce_into(&w.out[..w.n], &mut w.into[..w.n], Sum), Work::summed),
    (
        "allgather",
        ALL,
        |w| w.world.all_gather_into(&w.out[..w.n], &mut w.into[..w.n * w.size]),
        Work::gathered,
    ),
    (
        "alltoall",
        ALL,
        |w| w.world.all_to_all_into(&w.out[..w.n * w.size], &mut w.into[..w.n * w.size]),
        |w, i| (i < w.n * w.size).then(|| value(i / w.n, w.rank * w.n + i % w.n)),
    ),
    ("strided", MIDDLE, strided, |w, i| (i < STRIDE * w.n && i % STRIDE == 0).then(|| w.previous(i))),
    ("structs", MIDDLE, structs, |w, i| {
        (i < w.n && matches!(i % DOUBLES_IN_PARTICLE, 1 | 2)).then(|| w.previous(i))
    }),
];

#[wasm_bindgen]
pub fn main(args: Vec<String>) -> Result<()> {
    let seconds = args.first().map_or(0.2, |text| text.parse().expect("the seconds for each case"));
    let passes = args.get(2).map_or(1, |text| text.parse().expect("the number of passes"));
    for &(name, lengths, step, expected) in (0..passes).flat_map(|_| CASES) {
        for &n in lengths.iter().filter(|_| args.get(1).is_none_or(|only| only == name || only == "all")) {
            let (world, column) = (tutti_mpi::world(), Layout::vector(n, 1, STRIDE));
            let (rank, size) = (world.rank() as usize, world.size() as usize);
            let capacity = ALL[ALL.len() - 1] * size.max(4);
            let (out, into) = ((0..capacity).map(|i| value(rank, i)).collect(), vec![0.0; capacity]);
            let mut work = Work { world, rank, size, n, stamp: 0, out, into, column };
            step(&mut work)?;
            let wrong =
                (0..capacity).find(|&i| expected(&work, i).is_some_and(|value| work.into[i] != value));
            assert_eq!(wrong, None, "{name} delivered a wrong element");

            let (bytes, legs) =
                (if name == "barrier" { 0 } else { n * 8 }, if name == "pingpong" { 2 } else { 1 });
            timing::time_case(&format!("{name} {bytes}"), legs, seconds, || {
                work.advance();
                step(&mut work)
            })?;
        }
    }
    Ok(())
}
