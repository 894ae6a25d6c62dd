//! MPI for ranks that are built with wasm-pack and run by Tutti, with the names of rsmpi.
//!
//! ```no_run
//! use tutti_mpi::{Result, op::Sum};
//! use wasm_bindgen::prelude::*;
//!
//! #[wasm_bindgen]
//! pub fn total() -> Result<i32> {
//!     let world = tutti_mpi::world();
//!     let mut total = 0;
//!     world.all_reduce_into(&world.rank(), &mut total, Sum)?;
//!     Ok(total)
//! }
//! ```
//!
//! The crate checks types, lengths and lifetimes, and leaves all else to the calls of MPI's standard ABI.
//!
//! A call with a wrong argument fails the job, as a panic does. So the only error is [`Stopped`], and the only thing
//! to do with it is to return it.

mod abi;
mod allocator;
mod buffer;
mod cartesian;
mod collectives;
mod communicator;
mod datatype;
mod host;
mod layout;
pub mod op;
mod panics;
mod point_to_point;
mod request;
mod rooted;
mod state;

pub use allocator::AlignedAllocator;
pub use buffer::{Buffer, BufferMut, Items, Partition};
pub use cartesian::Cartesian;
pub use communicator::{Communicator, CommunicatorRelation, Process, world};
pub use datatype::{Datatype, Equivalence};
#[doc(hidden)]
pub use host::{Stream, print};
pub use host::{check_stopped, emit, time};
pub use layout::{Layout, View};
pub use point_to_point::{Status, send_receive_into, send_receive_replace_into, send_receive_within};
pub use request::{Request, Scope, scope, wait_any};
pub use state::{Result, Stopped};
pub use tutti_mpi_derive::Equivalence;

/// The number of a rank in a communicator, from 0.
pub type Rank = i32;

/// A number that tells messages apart, 0 or more.
pub type Tag = i32;
