//! A service whose state is borrowed while its calls wait.

use std::cell::RefCell;
use tutti_mpi::op::Sum;
use tutti_mpi::{Communicator, Layout, Result, scope, world};
use wasm_bindgen::prelude::*;

struct State {
    comm: Communicator,
    ends: Layout<f64>,
    numbers: Vec<f64>,
}

thread_local! {
    static STATE: RefCell<Option<State>> = const { RefCell::new(None) };
}

fn with_state<R>(body: impl FnOnce(&mut State) -> Result<R>) -> Result<R> {
    STATE.with_borrow_mut(|state| body(state.as_mut().expect("load comes first")))
}

#[wasm_bindgen]
pub fn load(numbers: Vec<f64>) -> Result<()> {
    let ends = Layout::vector(2, 1, numbers.len() - 1);
    STATE.set(Some(State { comm: world().duplicate()?, ends, numbers }));
    Ok(())
}

/// The sums over all ranks of the first and the last number.
#[wasm_bindgen]
pub fn ends() -> Result<Vec<f64>> {
    with_state(|State { comm, ends, numbers }| {
        let (mut pair, own) = ([0.0; 2], comm.this_process());
        tutti_mpi::send_receive_into(&ends.of(&numbers[..]), own, &mut pair, own)?;
        comm.all_reduce_in_place(&mut pair, Sum)?;
        Ok(pair.into())
    })
}

/// It emits once it is under way, with a message that nobody receives and a receive that nothing matches.
#[wasm_bindgen]
pub fn endless(how: &str) -> Result<()> {
    with_state(|State { comm, .. }| {
        let mut never = 0;
        comm.this_process().with_tag(1).send(&[-1.0; 2])?;
        scope(|scope| {
            let mut request = comm.any_process().with_tag(2).immediate_receive_into(scope, &mut never)?;
            tutti_mpi::emit(comm.rank())?;
            loop {
                match how {
                    "barrier" => comm.barrier()?,
                    "test" => _ = request.test()?,
                    _ => tutti_mpi::check_stopped()?,
                }
            }
        })
    })
}
