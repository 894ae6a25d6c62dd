//! Makes a panic on any thread fail the job.

use crate::{host, state};
use std::panic::PanicHookInfo;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type BroadcastChannel;

    #[wasm_bindgen(constructor)]
    fn new(name: &str) -> BroadcastChannel;
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post_message(this: &BroadcastChannel, message: &str);
}

/// A panic in wasm does not unwind, so a rank that waits for a thread of its pool would never learn of one there.
/// That thread tells the page instead.
pub fn report_to(channel: Option<String>) {
    std::panic::set_hook(Box::new(move |panic| report(panic, channel.as_deref())));
}

fn report(panic: &PanicHookInfo, channel: Option<&str>) {
    // Where panics unwind, this one may leave a scope without waiting for its requests, and then be caught.
    state::stop();
    match (host::current(), panic.location(), channel) {
        (Some(host), Some(place), _) => host.panicked(&panic.to_string(), place.file(), place.line()),
        (.., Some(channel)) => BroadcastChannel::new(channel).post_message(&format!("a thread {panic}")),
        _ => crate::eprintln!("{panic}"),
    }
}
