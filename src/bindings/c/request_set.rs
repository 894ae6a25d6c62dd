//! Finds which of a call's requests are complete. Its lists are kept for the next call, so it seldom allocates.

use super::guest::{self, Ptr, make_room, narrow};
use super::objects::Kind;
use super::requests::{RequestObject, Work};
use super::{Binding, abi};
use crate::bindings::with_rank;
use crate::p2p::{Request, Waiting};
use crate::{Rank, Result, bail};

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Wait,
    Test,
    /// A test that leaves the requests as they are.
    Peek,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    All,
    Any,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// Null, or persistent and not started.
    Inactive,
    /// Under way in the engine, or a generalized request that the program has yet to complete.
    Unfinished,
    Done,
}

#[derive(Default)]
pub struct Lists {
    entries: Vec<(u32, State)>,
    /// What the engine is to wait for.
    running: Vec<Request>,
}

/// Each request's handle and state. It has the binding's lists to itself, since a callback may make another.
pub struct RequestSet<'a> {
    binding: &'a Binding,
    lists: Lists,
}

impl Drop for RequestSet<'_> {
    fn drop(&mut self) {
        self.binding.lists.set(std::mem::take(&mut self.lists));
    }
}

impl<'a> RequestSet<'a> {
    fn new(binding: &'a Binding, len: usize) -> Result<Self> {
        let mut lists = binding.lists.take();
        make_room(&mut lists.entries, len)?;
        make_room(&mut lists.running, len)?;
        Ok(Self { binding, lists })
    }

    pub fn of_one(binding: &'a Binding, look: Look, handle: u32) -> Result<Self> {
        let mut set = Self::new(binding, 1)?;
        set.lists.entries.push((handle, State::Inactive));
        with_rank(|rank| set.carry_out(rank, look, Need::All)).map(|()| set)
    }

    pub fn of_array(binding: &'a Binding, look: Look, need: Need, count: i64, requests: Ptr) -> Result<Self> {
        let len = guest::count(count)?;
        binding.guest.check_array(requests, len)?;
        let mut set = Self::new(binding, len)?;
        binding
            .guest
            .each(requests, len, |handle| set.lists.entries.push((narrow(handle as u64), State::Inactive)))?;
        with_rank(|rank| set.carry_out(rank, look, need)).map(|()| set)
    }

    pub fn len(&self) -> usize {
        self.lists.entries.len()
    }

    pub fn handle(&self, position: usize) -> u32 {
        self.lists.entries[position].0
    }

    pub fn positions(&self, wanted: State) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&position| self.lists.entries[position].1 == wanted)
    }

    pub fn has(&self, state: State) -> bool {
        self.positions(state).next().is_some()
    }

    /// Returns whether all requests are done once the running ones are.
    fn refresh(&mut self, rank: &Rank) -> Result<bool> {
        let (objects, mut is_last_part) = (&self.binding.objects, true);
        let Lists { entries, running } = &mut self.lists;
        running.clear();
        for (handle, state) in entries.iter_mut().filter(|(handle, _)| *handle != abi::REQUEST_NULL) {
            let look = |object: &RequestObject| {
                (object.parts(), object.request.is_some(), matches!(object.work, Work::Generalized(_)))
            };
            let Some((mut parts, is_active, is_generalized)) = objects.look_at(*handle, look) else {
                return Err(objects.refusal(*handle, RequestObject::ABOUT));
            };
            *state = match (is_active, is_generalized) {
                (true, _) => State::Done,
                (false, true) => State::Unfinished,
                (false, false) => State::Inactive,
            };
            is_last_part &= is_active || !is_generalized;
            while let Some(request) = parts.next() {
                if !rank.is_done(request)? {
                    *state = State::Unfinished;
                    running.push(request);
                    is_last_part &= parts.next().is_none();
                }
            }
        }
        Ok(is_last_part)
    }

    /// Waits until another thread completes a generalized request, or one of the rest completes and that is enough.
    #[cold]
    fn await_generalized(&self, rank: &mut Rank, need: Need) -> Result<()> {
        let completions = &self.binding.completions;
        let (before, enough) =
            (completions.get(), if need == Need::Any { &self.lists.running[..] } else { &[] });
        rank.wait_until(Waiting::AnyRequest(enough), |endpoint| {
            Ok(completions.get() != before || endpoint.first_done(enough)?.is_some())
        })
    }

    /// Makes progress until the need is met, or for one poll if the call is a test.
    fn carry_out(&mut self, rank: &mut Rank, look: Look, need: Need) -> Result<()> {
        if self.refresh(rank)? && (look, need) == (Look::Wait, Need::All) {
            let Lists { entries, running } = &mut self.lists;
            entries
                .iter_mut()
                .filter(|(_, state)| *state == State::Unfinished)
                .for_each(|(_, state)| *state = State::Done);
            return if running.is_empty() { Ok(()) } else { rank.wait_all(running) };
        }
        while self.has(State::Unfinished) && !(need == Need::Any && self.has(State::Done)) {
            let running = &self.lists.running;
            match (look, need) {
                (Look::Wait, _)
                    if rank.has_threads() && self.positions(State::Unfinished).count() > running.len() =>
                {
                    self.await_generalized(rank, need)?;
                }
                (Look::Wait, _) if running.is_empty() => bail!(
                    Request,
                    "this would wait for ever on a generalized request; call MPI_Grequest_complete first"
                ),
                (Look::Wait, Need::All) => rank.wait_all(running)?,
                (Look::Wait, Need::Any) => drop(rank.wait_any(running)?),
                (_, Need::All) => drop(rank.test_all(running)?),
                (_, Need::Any) => drop(rank.test_any(running)?),
            }
            self.refresh(rank)?;
            if look != Look::Wait {
                break;
            }
        }
        Ok(())
    }
}
