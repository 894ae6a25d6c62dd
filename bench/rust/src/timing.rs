//! Times a case and prints its batches, as timing.h does.

use tutti_mpi::{Result, op::Max, println, time, world};
use wasm_bindgen::prelude::*;

const BATCHES: u32 = 5;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn epoch_ms() -> f64;
}

pub fn time_case(label: &str, legs: u32, seconds: f64, mut step: impl FnMut() -> Result<()>) -> Result<()> {
    let world = world();
    let mut batch = |steps: u32| {
        world.barrier()?;
        let start = time();
        (0..steps).try_for_each(|_| step())?;
        let mut slowest = time() - start;
        world.all_reduce_in_place(&mut slowest, Max).map(|()| slowest)
    };
    let (mut steps, mut slow) = (2, 0);
    // Two long batches in a row end the calibration, so that one cold batch cannot.
    while slow < 2 {
        (steps, slow) = if batch(steps)? >= seconds / f64::from(2 * BATCHES) {
            (steps, slow + 1)
        } else {
            (2 * steps, 0)
        };
    }
    let mut lines = Vec::new();
    for _ in 0..BATCHES {
        let start = epoch_ms();
        let microseconds = batch(steps)? / f64::from(steps * legs) * 1e6;
        lines.push(format!("{label} {microseconds:.4} {start:.1} {:.1}", epoch_ms()));
    }
    if world.rank() == 0 {
        println!("{}", lines.join("\n"));
    }
    Ok(())
}
