//! What only a service needs of the binding, which it keeps open from job to job.

use super::{Binding, with_binding};
use crate::Result;
use crate::job::Job;
use crate::rank::Rank;
use std::sync::Arc;

/// Moves this worker's rank into `job`, with its communicators, datatypes and prepared requests.
///
/// # Safety
/// All ranks have left the last job.
pub unsafe fn move_to(job: Arc<Job>) -> Result<()> {
    with_binding(|binding, rank| {
        binding.deliver(None);
        binding.routing.arm(Vec::new(), false);
        binding.claimed.retain(|_| false);
        #[cfg(not(lean))]
        binding.windows.retain(|_| false);
        binding.requests.retain(|request| request.end_job());
        #[cfg(not(lean))]
        let of_guest = crate::bindings::c::end_job();
        #[cfg(lean)]
        let of_guest = [];
        // SAFETY: the caller's promise.
        unsafe { rank.move_to(job, binding.comms.iter().chain(&of_guest)) }
    })
}

/// Makes a call of a service. It fails if the job is stopped, even if it has no need to wait.
#[inline]
pub(super) fn unless_stopped(
    binding: &mut Binding,
    rank: &mut Rank,
    call: impl FnOnce(&mut Binding, &mut Rank) -> Result<i32>,
) -> Result<i32> {
    let in_service = rank.in_service();
    if in_service {
        rank.ensure_running()?;
    }
    let outcome = call(binding, rank)?;
    // A peer that has seen the stop may have changed the memory that this call was reading in place.
    if in_service {
        rank.ensure_running()?;
    }
    Ok(outcome)
}

/// Whether the rank is a service's, and its job has been stopped or has failed.
#[unsafe(no_mangle)]
#[cfg(not(lean))]
extern "C" fn js_is_unwinding() -> bool {
    crate::bindings::with_rank(|rank| Ok(rank.in_service() && rank.ensure_running().is_err()))
        .unwrap_or(false)
}
