//! Between the crate and the JavaScript that runs it as a rank. `pkg/rust/crate.ts` is the other side.

use crate::state::{self, Result};
use crate::{abi, datatype, panics};
use std::alloc::{self, Layout};
use std::cell::RefCell;
use std::fmt;
use std::ptr::null_mut;
use wasm_bindgen::prelude::*;

/// Raise it with any change to the imports or exports of this file, or to the message in `panics`.
const VERSION: u32 = 1;

/// As aligned as any of MPI's types. A block starts with so many bytes, which hold its size.
const BLOCK_ALIGN: usize = 16;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;

    /// Puts the calls of these names at these indices of the table.
    #[wasm_bindgen(method)]
    fn connect(this: &Host, table: JsValue, names: &str, indices: &[usize]);
    #[wasm_bindgen(method)]
    pub fn panicked(this: &Host, message: &str, file: &str, line: u32);
    /// These two give whether the job still runs.
    #[wasm_bindgen(method)]
    fn emit(this: &Host, value: &JsValue) -> bool;
    #[wasm_bindgen(method, js_name = isRunning)]
    fn is_running(this: &Host) -> bool;
    #[wasm_bindgen(method)]
    fn write(this: &Host, stream: &str, bytes: &[u8]);

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[wasm_bindgen(js_namespace = console)]
    fn log(text: &str);
}

thread_local! {
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
}

pub fn current() -> Option<Host> {
    HOST.with_borrow(Option::clone)
}

#[inline]
#[track_caller]
pub fn expect_rank() {
    assert!(
        HOST.with_borrow(Option::is_some),
        "this thread is no rank: only a function that Tutti runs can use MPI, and not from a thread pool"
    );
}

#[track_caller]
fn ask(question: impl FnOnce(Host) -> bool) -> Result<()> {
    expect_rank();
    state::begin_call()?;
    if current().is_some_and(question) { Ok(()) } else { Err(state::stop()) }
}

/// Fails if the job has been cancelled, or has failed on another rank. It is for long loops that do not communicate.
#[track_caller]
pub fn check_stopped() -> Result<()> {
    ask(|host| host.is_running())
}

/// Passes a snapshot of a value to the page's `onEmit`. It waits while the page is behind.
#[track_caller]
pub fn emit(value: impl Into<JsValue>) -> Result<()> {
    ask(|host| host.emit(&value.into()))
}

/// Seconds since some moment in the past.
pub fn time() -> f64 {
    now() / 1000.0
}

#[doc(hidden)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[doc(hidden)]
pub fn print(stream: Stream, line: fmt::Arguments) {
    let name = match stream {
        Stream::Stdout => "stdout",
        Stream::Stderr => "stderr",
    };
    match current() {
        Some(host) => host.write(name, format!("{line}\n").as_bytes()),
        None => log(&line.to_string()),
    }
}

/// Prints a line to the job's output. The standard library's `println!` prints nothing in wasm.
#[macro_export]
macro_rules! println {
    () => { $crate::println!("") };
    ($($argument:tt)*) => { $crate::print($crate::Stream::Stdout, ::core::format_args!($($argument)*)) };
}

/// Prints a line to the job's standard error.
#[macro_export]
macro_rules! eprintln {
    () => { $crate::eprintln!("") };
    ($($argument:tt)*) => { $crate::print($crate::Stream::Stderr, ::core::format_args!($($argument)*)) };
}

#[wasm_bindgen(skip_typescript)]
pub fn __tutti_version() -> u32 {
    VERSION
}

#[wasm_bindgen(skip_typescript)]
pub fn __tutti_memory() -> JsValue {
    wasm_bindgen::memory()
}

/// Starts MPI, for a job or for all calls of a service. Other threads can fail the job on the `BroadcastChannel` of this name.
#[wasm_bindgen(skip_typescript)]
pub fn __tutti_attach(host: Host, failure_channel: Option<String>) {
    let (names, indices): (Vec<_>, Vec<_>) = abi::placeholders().unzip();
    host.connect(wasm_bindgen::function_table(), &names.join(" "), &indices);
    panics::report_to(failure_channel);
    HOST.set(Some(host));
    // SAFETY: it takes null for both.
    unsafe { abi::MPI_Init(null_mut(), null_mut()) };
}

/// Comes before and after each rank function.
#[wasm_bindgen(skip_typescript)]
pub fn __tutti_set_running(running: bool) {
    if running { state::run() } else { _ = state::stop() }
}

#[wasm_bindgen(skip_typescript)]
pub fn __tutti_detach() {
    datatype::free_all();
    state::end_handles();
    HOST.set(None);
}

/// The line of the latest call, and after a space its file.
#[wasm_bindgen(skip_typescript)]
pub fn __tutti_place() -> Option<String> {
    state::place().map(|place| format!("{} {}", place.line(), place.file()))
}

/// It is the same whenever no function is under way, unless an exception has torn one out of its frame.
#[wasm_bindgen(skip_typescript)]
pub fn __tutti_stack_position() -> usize {
    let local = 0u8;
    std::hint::black_box(&raw const local).addr()
}

/// The engine takes room here for the operands of a closure.
#[wasm_bindgen(skip_typescript)]
pub fn __tutti_malloc(bytes: usize) -> *mut u8 {
    let Ok(layout) = Layout::from_size_align(bytes.saturating_add(BLOCK_ALIGN), BLOCK_ALIGN) else {
        return null_mut();
    };
    // SAFETY: the block has at least `BLOCK_ALIGN` bytes, which hold a `usize`.
    unsafe {
        let block = alloc::alloc(layout);
        if block.is_null() {
            return block;
        }
        block.cast::<usize>().write(layout.size());
        block.add(BLOCK_ALIGN)
    }
}

/// # Safety
/// `__tutti_malloc` gave this address, and it has not been freed.
#[wasm_bindgen(skip_typescript)]
pub unsafe fn __tutti_free(address: *mut u8) {
    // SAFETY: the caller's promise, by which the block starts with the size of a valid layout.
    unsafe {
        let block = address.sub(BLOCK_ALIGN);
        alloc::dealloc(block, Layout::from_size_align_unchecked(block.cast::<usize>().read(), BLOCK_ALIGN));
    }
}
