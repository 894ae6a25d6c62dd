//! The calls that open and end epochs: the fence, post-start-complete-wait, and locks with their flushes.

use super::check::Opening;
use super::epochs::{Grant, Promises};
use super::target::{LockType, Signal};
use super::{Route, Window};
use crate::comm::Group;
use crate::fingerprint::Purpose;
use crate::p2p::{Awaited, Peer, Waiting};
use crate::platform::store_load_fence;
use crate::{Rank, Result, bail};

fn ranks_text(ranks: &[usize]) -> String {
    let numbers: Vec<String> = ranks.iter().map(usize::to_string).collect();
    format!("rank{} {}", if ranks.len() == 1 { "" } else { "s" }, numbers.join(", "))
}

impl Window {
    /// Ends all members' accesses since the last fence, and opens an epoch in which each may access any other.
    pub fn fence(&self, rank: &mut Rank, promises: Promises) -> Result<()> {
        self.synchronise(rank, |epochs| epochs.fence(promises))?;
        let Route::Messages(messages) = &self.route else { return self.barrier(rank, Purpose::WinFence) };
        if messages.is_watched {
            // Accesses go only now, when each target has made all its own stores of the epoch.
            self.barrier(rank, Purpose::WinFence)?;
        }
        let completed = messages.complete(rank, &self.everyone(), false);
        rank.ensure_running()?;
        self.barrier(rank, Purpose::WinFence)?;
        self.fences.update(|fences| fences.wrapping_add(1));
        messages.with_conflicts(|conflicts| conflicts.expose(Opening::Fence(self.fences.get()), rank.site()));
        completed
    }

    fn everyone(&self) -> Vec<usize> {
        (0..self.comm.size()).collect()
    }

    fn world_ranks(&self, members: impl Iterator<Item = usize>) -> Vec<usize> {
        members.map(|member| self.comm.group().member(member)).collect()
    }

    fn members_of(&self, group: &Group) -> Result<Vec<usize>> {
        let member = |&world: &usize| match self.comm.group().rank_of(world) {
            Some(member) => Ok(member),
            None => bail!(Group, "the group has world rank {world}, which is not a member of the window"),
        };
        group.members().iter().map(member).collect()
    }

    fn ring(&self, rank: &Rank, member: usize) {
        rank.port().doorbells().ring(rank.port().local_rank_of(self.comm.group().member(member)));
    }

    fn signal(&self, rank: &mut Rank, to: usize, signal: Signal) -> Result<()> {
        match &self.route {
            Route::Messages(messages) => messages.signal(rank, to, signal)?,
            Route::Direct(_) => {
                self.targets.each[to].signal(signal, self.comm.rank());
                self.ring(rank, to);
            }
        }
        Ok(())
    }

    /// Those of `members` that have not given `signal`.
    fn silent<'a>(&'a self, signal: Signal, members: &'a [usize]) -> impl Iterator<Item = usize> {
        members.iter().copied().filter(move |&member| !self.own().has(signal, member))
    }

    fn await_signals(&self, rank: &mut Rank, signal: Signal, members: &[usize]) -> Result<()> {
        let awaited = || {
            let ranks = self.world_ranks(self.silent(signal, members));
            let (call, help) = match signal {
                Signal::Posted => (
                    "post",
                    "each rank in the group of a start must post, with the starting rank in its group; a rank that does both posts first",
                ),
                Signal::Completed => (
                    "complete",
                    "each rank in the group of a post must start and complete, with the posting rank in its group; a rank that does both completes before it waits",
                ),
            };
            Awaited {
                text: format!("for {} to {call} on the window", ranks_text(&ranks)),
                ranks,
                help: help.into(),
            }
        };
        rank.wait_until(Waiting::Other(&awaited), |_| Ok(self.silent(signal, members).next().is_none()))
    }

    /// Lets the members in `origins` access this rank, until [`Self::wait`].
    pub fn post(&self, rank: &mut Rank, origins: &Group) -> Result<()> {
        rank.note_call("win_pscw")?;
        let origins = self.members_of(origins)?;
        self.synchronise(rank, |epochs| epochs.post(origins.clone()))?;
        if let Route::Messages(messages) = &self.route {
            messages.with_conflicts(|conflicts| conflicts.expose(Opening::Start, rank.site()));
        }
        origins.iter().try_for_each(|&origin| self.signal(rank, origin, Signal::Posted))
    }

    /// Opens an epoch in which this rank may access the members in `targets`, until [`Self::complete`]. The first
    /// access to each waits for its post. Under `check` this call does, as the standard allows.
    pub fn start(&self, rank: &mut Rank, targets: &Group) -> Result<()> {
        rank.note_call("win_pscw")?;
        let targets = self.members_of(targets)?;
        self.synchronise(rank, |epochs| epochs.start(&targets))?;
        if rank.is_strict() { self.await_signals(rank, Signal::Posted, &targets) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn await_post(&self, rank: &mut Rank, target: usize) -> Result<()> {
        self.await_signals(rank, Signal::Posted, &[target])?;
        self.epochs.borrow_mut().grants[target] = Grant::Started;
        Ok(())
    }

    pub fn complete(&self, rank: &mut Rank) -> Result<()> {
        rank.note_call("win_pscw")?;
        let targets = self.synchronise(rank, |epochs| epochs.started())?;
        self.await_signals(rank, Signal::Posted, &targets)?;
        self.epochs.borrow_mut().end_all();
        let completed = match &self.route {
            Route::Messages(messages) => messages.complete(rank, &targets, false),
            Route::Direct(_) => Ok(()),
        };
        for target in targets {
            self.own().take(Signal::Posted, target);
            self.signal(rank, target, Signal::Completed)?;
        }
        completed
    }

    /// Ends the epoch of a post, once all its origins have completed.
    pub fn wait(&self, rank: &mut Rank) -> Result<()> {
        rank.note_call("win_pscw")?;
        let origins = self.synchronise(rank, |epochs| epochs.origins())?;
        self.await_signals(rank, Signal::Completed, &origins)?;
        self.end_exposure(&origins);
        Ok(())
    }

    /// Like `wait` if that would return at once. Returns whether it would.
    pub fn test(&self, rank: &mut Rank) -> Result<bool> {
        let origins = self.synchronise(rank, |epochs| epochs.origins())?;
        let is_over = rank.poll_until(|_| Ok(self.silent(Signal::Completed, &origins).next().is_none()))?;
        if is_over {
            self.end_exposure(&origins);
        }
        Ok(is_over)
    }

    fn end_exposure(&self, origins: &[usize]) {
        origins.iter().for_each(|&origin| self.own().take(Signal::Completed, origin));
        self.epochs.borrow_mut().exposed_to = None;
    }

    #[inline]
    fn acquire(&self, rank: &mut Rank, target: usize, lock_type: LockType) -> Result<()> {
        let (own, state) = (self.comm.rank(), &self.targets.each[target]);
        match &self.route {
            Route::Direct(_) if state.lock().request(own, lock_type) => Ok(()),
            Route::Direct(_) => {
                self.await_lock(rank, target, &|| state.lock().holders().any(|holder| holder == own))
            }
            Route::Messages(messages) => {
                messages.request_lock(rank, target, lock_type)?;
                self.await_lock(rank, target, &|| messages.holds_lock(target))
            }
        }
    }

    fn await_lock(&self, rank: &mut Rank, target: usize, is_held: &dyn Fn() -> bool) -> Result<()> {
        let awaited = || {
            // Only the target's machine knows them.
            let holders = self.world_ranks(self.targets.each[target].lock().holders());
            let target = self.comm.group().member(target);
            let (ranks, held) = match holders.is_empty() {
                true => (vec![target], String::new()),
                false => (holders.clone(), format!(", which is held by {}", ranks_text(&holders))),
            };
            let help = "unlock before waiting for another rank; if the waiting lock was meant to come first, put a \
                        barrier before the other one; and let ranks that take several locks take them in one order";
            Awaited {
                text: format!("for the lock on rank {target}'s window{held}"),
                ranks,
                help: help.into(),
            }
        };
        rank.wait_until(Waiting::Other(&awaited), |_| Ok(is_held()))
    }

    /// Completes the accesses to `targets`, and gives up their locks if those were `acquired`.
    #[inline]
    fn release(&self, rank: &mut Rank, targets: &[usize], acquired: bool) -> Result<()> {
        match &self.route {
            _ if !acquired => self.flush_targets(rank, targets, false),
            Route::Messages(messages) => messages.unlock(rank, targets),
            Route::Direct(_) => {
                for state in targets.iter().map(|&target| &self.targets.each[target]) {
                    let mut lock = state.lock();
                    lock.release(self.comm.rank());
                    std::iter::from_fn(|| lock.admit()).for_each(|next| self.ring(rank, next));
                }
                rank.ensure_running().and_then(|()| rank.take_arrivals())
            }
        }
    }

    /// Opens an epoch in which this rank may access `target`, which takes no part in it.
    pub fn lock(&self, rank: &mut Rank, lock_type: LockType, target: Peer, promises: Promises) -> Result<()> {
        rank.note_call("win_lock")?;
        let Some(target) = self.target(target)? else { return Ok(()) };
        let kind = if lock_type == LockType::Shared { "shared-lock" } else { "exclusive-lock" };
        self.note_access(rank, kind, target, 0)?;
        self.synchronise(rank, |epochs| epochs.lock(target, !promises.no_check))?;
        if promises.no_check { Ok(()) } else { self.acquire(rank, target, lock_type) }
    }

    pub fn unlock(&self, rank: &mut Rank, target: Peer) -> Result<()> {
        rank.note_call("win_lock")?;
        let Some(target) = self.target(target)? else { return Ok(()) };
        self.note_access(rank, "unlock", target, 0)?;
        let acquired = self.synchronise(rank, |epochs| epochs.unlock(target))?;
        self.release(rank, &[target], acquired)
    }

    /// Takes a shared lock on every member.
    pub fn lock_all(&self, rank: &mut Rank, promises: Promises) -> Result<()> {
        rank.note_call("win_lock")?;
        self.synchronise(rank, |epochs| epochs.lock_all(!promises.no_check))?;
        // One by one and in order, since two ranks that each had some could otherwise wait for each other.
        let mut acquired = (0..self.comm.size()).filter(|_| !promises.no_check);
        acquired.try_for_each(|target| self.acquire(rank, target, LockType::Shared))
    }

    pub fn unlock_all(&self, rank: &mut Rank) -> Result<()> {
        rank.note_call("win_lock")?;
        let acquired = self.synchronise(rank, |epochs| epochs.unlock_all())?;
        self.release(rank, &self.everyone(), acquired)
    }

    #[inline]
    fn flush_targets(&self, rank: &mut Rank, targets: &[usize], locally: bool) -> Result<()> {
        match &self.route {
            Route::Messages(messages) => messages.flush(rank, targets, locally),
            Route::Direct(_) => {
                store_load_fence();
                rank.ensure_running().and_then(|()| rank.take_arrivals())
            }
        }
    }

    /// Completes the accesses to `target` and keeps its lock. If `locally`, they only give their buffers back.
    #[inline]
    pub fn flush(&self, rank: &mut Rank, target: Peer, locally: bool) -> Result<()> {
        rank.note_call("win_lock")?;
        let Some(target) = self.target(target)? else { return Ok(()) };
        self.note_access(rank, "flush", target, 0)?;
        self.by_rules(rank, |epochs| epochs.locked(target, "a flush"))?;
        self.flush_targets(rank, &[target], locally)
    }

    pub fn flush_all(&self, rank: &mut Rank, locally: bool) -> Result<()> {
        rank.note_call("win_lock")?;
        self.by_rules(rank, |epochs| epochs.ensure_any_lock())?;
        let targets = if self.is_direct() { Vec::new() } else { self.epochs.borrow().granted() };
        self.flush_targets(rank, &targets, locally)
    }

    /// Orders this rank's own loads and stores with the accesses of others. A loop that polls its window calls it.
    pub fn sync(&self, rank: &mut Rank) -> Result<()> {
        store_load_fence();
        rank.poll_until(|_| Ok(false)).map(drop)
    }
}
