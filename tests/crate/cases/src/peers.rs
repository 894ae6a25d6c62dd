//! Long messages that the receiver reads from the sender's memory. `flag` is a shared `Int32Array` that starts as 0.

use tutti_mpi::{Result, check_stopped, emit, scope, world};
use wasm_bindgen::prelude::*;

use crate::calls::LONG;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Atomics)]
    fn wait(flag: &JsValue, index: u32, value: i32, milliseconds: u32) -> String;
    #[wasm_bindgen(js_namespace = Atomics)]
    fn store(flag: &JsValue, index: u32, value: i32);
    #[wasm_bindgen(js_namespace = Atomics)]
    fn notify(flag: &JsValue, index: u32);
}

fn raise(flag: &JsValue, value: i32) {
    store(flag, 0, value);
    notify(flag, 0);
}

/// Rank 1 receives while rank 0 is outside MPI, which it can only if it needs no help.
#[wasm_bindgen]
pub fn unaided(flag: &JsValue) -> Result<()> {
    let (world, sent) = (world(), vec![7; LONG]);
    if world.rank() == 0 {
        return scope(|scope| {
            world.process_at_rank(1).immediate_send(scope, &sent)?;
            assert_ne!(wait(flag, 0, 0, 20_000), "timed-out");
            Ok(())
        });
    }
    if world.rank() == 1 {
        assert_eq!(world.process_at_rank(0).receive_vec::<i32>()?.0, sent);
        raise(flag, 1);
    }
    Ok(())
}

/// Rank 0 changes its message once the call has been cancelled. Rank 1 gives it time to, and sets the flag to 2 if it
/// then receives the change.
#[wasm_bindgen]
pub fn withdrawn(flag: &JsValue) -> Result<()> {
    let (world, mut buffer) = (world(), vec![7; LONG]);
    if world.rank() == 0 {
        let stopped = scope(|scope| {
            world.process_at_rank(1).immediate_send(scope, &buffer)?;
            world.barrier()?;
            loop {
                check_stopped()?;
            }
        });
        std::hint::black_box(&mut buffer).fill(-1);
        raise(flag, 1);
        return stopped;
    }
    world.barrier()?;
    emit(1)?;
    wait(flag, 0, 0, 300);
    world.process_at_rank(0).receive_into(&mut buffer)?;
    if buffer.contains(&-1) {
        raise(flag, 2);
    }
    Ok(())
}
