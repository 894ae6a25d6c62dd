//! Programs that go wrong on rank 1. The tests find each fault's line by the comment that ends it.

use std::cell::RefCell;
use tutti_mpi::op::{self, Sum};
use tutti_mpi::{Communicator, Layout, Partition, Result, world};
use wasm_bindgen::prelude::*;

thread_local! {
    static KEPT: RefCell<Option<Communicator>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(text: &str);
}

#[wasm_bindgen]
#[rustfmt::skip]
pub fn fault(name: &str) -> Result<()> {
    let world = world();
    let (first, second) = (world.process_at_rank(0), world.process_at_rank(1));
    let mut three = [0; 3];
    match (name, world.rank()) {
        ("panic", 1) => panic!("no luck on {}", world.rank()), // panic
        ("closure", _) => world.all_reduce_in_place(&mut 1, op::commutative(|_, _| panic!("in a closure")))?, // closure
        ("deadlock", 0) => _ = second.receive::<i32>()?, // deadlock 0
        ("deadlock", 1) => _ = first.receive::<i32>()?, // deadlock 1
        ("truncate", 0) => second.send(&[1; 4])?,
        ("truncate", 1) => _ = first.receive_into(&mut three)?, // truncate
        ("mismatch", 1) => first.broadcast_into(&mut three)?, // mismatch
        ("rank", 1) => world.process_at_rank(-1).send(&1)?, // rank
        ("lengths", 1) => world.all_reduce_into(&[1, 2][..], &mut three[..], Sum)?, // lengths
        ("parts", 1) => world.all_gather_into(&1, &mut three[..])?, // parts
        ("partition", 1) => world.all_gather_varcount_into(&1, &mut Partition::new(&mut three, &[3, 1]))?, // partition
        ("layout", 1) => first.send(&Layout::vector(2, 1, 3).of(&three[..]))?, // layout
        ("wide layout", 1) => first.send(&Layout::vector(2, 1, 1 << 30).of(&three[..]))?, // wide layout
        ("huge layout", 1) => first.send(&Layout::vector(1 << 30, 1, 1 << 30).of(&[[0u64; 2]; 3][..]))?, // huge layout
        ("reversed", 1) => first.send(&Layout::indexed(&[0..1, three.len()..1]).of(&three[..]))?, // reversed
        ("outside", 1) => first.send(&Layout::subarray([1, 3], [0..1, 2..4]).of(&three[..]))?, // outside
        ("talkative", _) => world.all_reduce_in_place(&mut 1, op::commutative(|a, _| world.barrier().map_or(0, |()| a)))?,
        ("root", 1) => second.reduce_into(&1, Sum)?, // root
        ("leak", 1) => tutti_mpi::scope(|scope| first.immediate_receive_into(scope, &mut three).map(std::mem::forget))?, // leak
        ("abort", 1) => return Err(world.abort(3)),
        ("exception", 1) => parse("{"),
        ("keep", _) => KEPT.set(Some(world.duplicate()?)),
        ("stale", 1) => KEPT.take().expect("an earlier job kept it").barrier()?, // stale
        _ => {}
    }
    world.barrier()
}

#[wasm_bindgen]
pub fn refuse() -> std::result::Result<(), JsError> {
    world().barrier()?;
    Err(JsError::new("not today"))
}

#[wasm_bindgen]
pub fn rank() -> i32 {
    world().rank()
}
