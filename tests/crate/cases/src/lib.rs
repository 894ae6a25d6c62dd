//! Rank functions for the tests. Those in `calls` check their own results, on any number of ranks.

mod calls;
mod faults;
mod peers;
mod service;

use tutti_mpi::op::Sum;
use tutti_mpi::{Result, eprintln, println, world};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn main(args: Vec<String>) -> Result<i32> {
    let world = world();
    let mut total = 0;
    world.all_reduce_into(&world.rank(), &mut total, Sum)?;
    if world.rank() == 0 {
        println!("{} ranks, {args:?}", world.size());
        eprintln!("größe");
        tutti_mpi::emit(total)?;
    }
    Ok(total)
}
