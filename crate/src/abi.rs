//! The calls and constants of MPI's standard ABI that the crate uses.
//!
//! wasm-bindgen's glue binds a module's imports as it loads, when no job exists yet, and again in each thread of a pool.
//! So the calls are no imports. Each is a placeholder in the module's function table, which the host overwrites with the
//! engine's own function. A call then goes from wasm to wasm, and the placeholders stay in other threads' tables.
#![allow(non_snake_case, clippy::too_many_arguments)]

use crate::state::{self, Result};

/// Every handle is a pointer in C.
pub type Handle = usize;
pub type In = *const u8;
pub type Out = *mut u8;
pub type UserFunction = unsafe extern "C" fn(In, Out, *const i32, *const Handle);

pub const SUCCESS: i32 = 0;
pub const ANY_SOURCE: i32 = -1;
pub const ANY_TAG: i32 = -2;
pub const PROC_NULL: i32 = -3;
pub const UNDEFINED: i32 = -32766;
pub const ORDER_C: i32 = 12;
pub const COMM_TYPE_SHARED: i32 = 221;
pub const IDENT: i32 = 201;
pub const CONGRUENT: i32 = 202;
pub const SIMILAR: i32 = 203;
pub const IN_PLACE: In = 0x1 as In;

pub const SUM: Handle = 0x21;
pub const MIN: Handle = 0x22;
pub const MAX: Handle = 0x23;
pub const PROD: Handle = 0x24;
pub const BAND: Handle = 0x28;
pub const BOR: Handle = 0x29;
pub const BXOR: Handle = 0x2a;
pub const LAND: Handle = 0x30;
pub const LOR: Handle = 0x31;
pub const COMM_NULL: Handle = 0x100;
pub const COMM_WORLD: Handle = 0x101;
pub const INFO_NULL: Handle = 0x130;
pub const REQUEST_NULL: Handle = 0x180;
pub const FLOAT: Handle = 0x210;
pub const DOUBLE: Handle = 0x214;
pub const INT8_T: Handle = 0x240;
pub const UINT8_T: Handle = 0x241;
pub const INT16_T: Handle = 0x248;
pub const UINT16_T: Handle = 0x249;
pub const INT32_T: Handle = 0x250;
pub const UINT32_T: Handle = 0x251;
pub const INT64_T: Handle = 0x258;
pub const UINT64_T: Handle = 0x259;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Status {
    pub source: i32,
    pub tag: i32,
    error: i32,
    internal: [i32; 5],
}

/// Each function is as unsafe as its namesake in C.
macro_rules! calls {
    (
        local { $($local:ident($($a:ident: $A:ty),*);)* }
        communicating { $($call:ident($($b:ident: $B:ty),*);)* }
    ) => {
        calls!(@placeholders $($local($($A),*);)* $($call($($B),*);)*);
        $(
            #[inline(always)]
            #[track_caller]
            pub unsafe fn $local($($a: $A),*) {
                state::note_place();
                // SAFETY: the caller's promise.
                let code = unsafe { calls!(@entry $local)($($a),*) };
                assert!(code == SUCCESS, concat!(stringify!($local), " has failed"));
            }
        )*
        $(
            #[inline(always)]
            #[track_caller]
            pub unsafe fn $call($($b: $B),*) -> Result<()> {
                state::begin_call()?;
                // SAFETY: the caller's promise.
                if unsafe { calls!(@entry $call)($($b),*) } == SUCCESS { Ok(()) } else { Err(state::stop()) }
            }
        )*
    };
    // Volatile, or the compiler would call the placeholder directly.
    (@entry $name:ident) => { (&raw const PLACEHOLDERS.$name).read_volatile() };
    (@placeholders $($name:ident($($T:ty),*);)*) => {
        struct Placeholders { $($name: unsafe extern "C" fn($($T),*) -> i32),* }

        static PLACEHOLDERS: Placeholders = Placeholders {
            $($name: {
                // Its message also keeps it from being merged with another of the same type.
                extern "C" fn placeholder($(_: $T),*) -> i32 {
                    panic!(concat!(stringify!($name), " was called outside a rank"))
                }
                placeholder
            }),*
        };

        /// Each call's name, and the index of its placeholder in the function table.
        pub fn placeholders() -> impl Iterator<Item = (&'static str, usize)> {
            [$((stringify!($name), PLACEHOLDERS.$name as usize)),*].into_iter()
        }
    };
}

calls! {
    local {
        MPI_Init(argc: Out, argv: Out);
        MPI_Comm_rank(comm: Handle, rank: *mut i32);
        MPI_Comm_size(comm: Handle, size: *mut i32);
        MPI_Comm_compare(comm: Handle, other: Handle, result: *mut i32);
        MPI_Comm_free(comm: *mut Handle);
        MPI_Dims_create(ranks: i32, count: i32, dims: *mut i32);
        MPI_Cart_coords(comm: Handle, rank: i32, count: i32, coordinates: *mut i32);
        MPI_Cart_rank(comm: Handle, coordinates: *const i32, rank: *mut i32);
        MPI_Cart_shift(comm: Handle, dimension: i32, steps: i32, source: *mut i32, dest: *mut i32);
        MPI_Get_count(status: *const Status, datatype: Handle, count: *mut i32);
        MPI_Op_create(function: UserFunction, commutes: i32, op: *mut Handle);
        MPI_Op_free(op: *mut Handle);
        MPI_Type_contiguous(count: i32, old: Handle, new: *mut Handle);
        MPI_Type_vector(count: i32, length: i32, stride: i32, old: Handle, new: *mut Handle);
        MPI_Type_indexed(count: i32, lengths: *const i32, starts: *const i32, old: Handle, new: *mut Handle);
        MPI_Type_create_subarray(count: i32, sizes: *const i32, lengths: *const i32, starts: *const i32, order: i32,
            old: Handle, new: *mut Handle);
        MPI_Type_create_struct(count: i32, lengths: *const i32, offsets: *const isize, types: *const Handle,
            new: *mut Handle);
        MPI_Type_create_resized(old: Handle, lower: isize, extent: isize, new: *mut Handle);
        MPI_Type_get_true_extent_c(datatype: Handle, lower: *mut i64, extent: *mut i64);
        MPI_Type_commit(datatype: *mut Handle);
        MPI_Type_free(datatype: *mut Handle);
    }
    communicating {
        MPI_Abort(comm: Handle, code: i32);
        MPI_Comm_dup(comm: Handle, new: *mut Handle);
        MPI_Comm_split(comm: Handle, color: i32, key: i32, new: *mut Handle);
        MPI_Comm_split_type(comm: Handle, kind: i32, key: i32, info: Handle, new: *mut Handle);
        MPI_Cart_create(comm: Handle, count: i32, dims: *const i32, periods: *const i32, reorder: i32, new: *mut Handle);

        MPI_Send(data: In, count: i32, datatype: Handle, dest: i32, tag: i32, comm: Handle);
        MPI_Ssend(data: In, count: i32, datatype: Handle, dest: i32, tag: i32, comm: Handle);
        MPI_Isend(data: In, count: i32, datatype: Handle, dest: i32, tag: i32, comm: Handle, request: *mut Handle);
        MPI_Issend(data: In, count: i32, datatype: Handle, dest: i32, tag: i32, comm: Handle, request: *mut Handle);
        MPI_Recv(data: Out, count: i32, datatype: Handle, source: i32, tag: i32, comm: Handle, status: *mut Status);
        MPI_Irecv(data: Out, count: i32, datatype: Handle, source: i32, tag: i32, comm: Handle, request: *mut Handle);
        MPI_Sendrecv(send: In, send_count: i32, send_type: Handle, dest: i32, send_tag: i32,
            recv: Out, recv_count: i32, recv_type: Handle, source: i32, recv_tag: i32, comm: Handle, status: *mut Status);
        MPI_Sendrecv_replace(data: Out, count: i32, datatype: Handle, dest: i32, send_tag: i32, source: i32,
            recv_tag: i32, comm: Handle, status: *mut Status);
        MPI_Probe(source: i32, tag: i32, comm: Handle, status: *mut Status);
        MPI_Iprobe(source: i32, tag: i32, comm: Handle, found: *mut i32, status: *mut Status);

        MPI_Wait(request: *mut Handle, status: *mut Status);
        MPI_Waitall(count: i32, requests: *mut Handle, statuses: *mut Status);
        MPI_Waitany(count: i32, requests: *mut Handle, index: *mut i32, status: *mut Status);
        MPI_Test(request: *mut Handle, done: *mut i32, status: *mut Status);
        MPI_Cancel(request: *mut Handle);

        MPI_Barrier(comm: Handle);
        MPI_Ibarrier(comm: Handle, request: *mut Handle);
        MPI_Bcast(data: Out, count: i32, datatype: Handle, root: i32, comm: Handle);
        MPI_Ibcast(data: Out, count: i32, datatype: Handle, root: i32, comm: Handle, request: *mut Handle);
        MPI_Gather(send: In, send_count: i32, send_type: Handle, recv: Out, recv_count: i32, recv_type: Handle,
            root: i32, comm: Handle);
        MPI_Gatherv(send: In, send_count: i32, send_type: Handle, recv: Out, counts: *const i32, starts: *const i32,
            recv_type: Handle, root: i32, comm: Handle);
        MPI_Scatter(send: In, send_count: i32, send_type: Handle, recv: Out, recv_count: i32, recv_type: Handle,
            root: i32, comm: Handle);
        MPI_Scatterv(send: In, counts: *const i32, starts: *const i32, send_type: Handle, recv: Out, recv_count: i32,
            recv_type: Handle, root: i32, comm: Handle);
        MPI_Allgather(send: In, send_count: i32, send_type: Handle, recv: Out, recv_count: i32, recv_type: Handle,
            comm: Handle);
        MPI_Allgatherv(send: In, send_count: i32, send_type: Handle, recv: Out, counts: *const i32, starts: *const i32,
            recv_type: Handle, comm: Handle);
        MPI_Alltoall(send: In, send_count: i32, send_type: Handle, recv: Out, recv_count: i32, recv_type: Handle,
            comm: Handle);
        MPI_Alltoallv(send: In, send_counts: *const i32, send_starts: *const i32, send_type: Handle,
            recv: Out, recv_counts: *const i32, recv_starts: *const i32, recv_type: Handle, comm: Handle);
        MPI_Reduce(send: In, recv: Out, count: i32, datatype: Handle, op: Handle, root: i32, comm: Handle);
        MPI_Allreduce(send: In, recv: Out, count: i32, datatype: Handle, op: Handle, comm: Handle);
        MPI_Iallreduce(send: In, recv: Out, count: i32, datatype: Handle, op: Handle, comm: Handle, request: *mut Handle);
        MPI_Reduce_scatter_block(send: In, recv: Out, count: i32, datatype: Handle, op: Handle, comm: Handle);
        MPI_Scan(send: In, recv: Out, count: i32, datatype: Handle, op: Handle, comm: Handle);
        MPI_Exscan(send: In, recv: Out, count: i32, datatype: Handle, op: Handle, comm: Handle);
    }
}

/// A length as MPI takes it.
#[inline(always)]
#[track_caller]
pub fn count(length: usize) -> i32 {
    length.try_into().expect("MPI counts up to i32::MAX")
}

#[track_caller]
pub fn counts(lengths: &[usize]) -> Vec<i32> {
    let mut counts = Vec::with_capacity(lengths.len());
    // No closure, which would take the caller's place in a panic.
    for &length in lengths {
        counts.push(count(length));
    }
    counts
}
