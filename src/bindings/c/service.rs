//! What only a service needs of the binding, which it keeps open from job to job.

use super::caller::GuestCaller;
use super::communicators::Communicator;
use super::p2p::Matched;
use super::requests::RequestObject;
use super::{BINDING, current};
use crate::bindings::with_rank;
use crate::{Comm, Result};
use wasm_bindgen::prelude::*;

/// Frees the handles of what ends with a job, and gives the communicators, which last.
pub fn end_job() -> Vec<Comm> {
    if BINDING.get().is_null() {
        return Vec::new();
    }
    let objects = &current().objects;
    for handle in [objects.handles::<RequestObject>(), objects.handles::<Matched>()].concat() {
        objects.remove(handle);
    }
    let comms = objects.handles::<Communicator>().into_iter().filter_map(|handle| objects.find(handle));
    comms.map(|Communicator { comm }| comm).collect()
}

/// Makes the program the one whose calls and lines the rank's present job reports.
#[wasm_bindgen(js_name = resumeCBinding)]
pub fn resume() -> Result<()> {
    with_rank(|rank| {
        rank.set_caller(Box::new(GuestCaller));
        Ok(())
    })
}
