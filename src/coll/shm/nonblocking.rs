//! Nonblocking calls that take one step. They have boards of their own, and wait in a queue.
//!
//! A call gives as soon as its member's board has room, which is usually when it starts. The calls then take in the
//! order in which they started. MPI allows that, since all ranks must start them in one order.

use super::flat;
use super::flow::Flow;
use super::member::Member;
use super::steps::Steps;
use crate::Result;
use crate::buffer::{Buffer, Slice};
use crate::coll::call::Call;
use crate::p2p::{CollectiveId, Endpoint, Polled, Request};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// A call that has started and not ended.
struct Started {
    request: Request,
    sequence: u32,
    /// All of it but the buffers.
    call: Call<'static>,
    send: Buffer,
    recv: Buffer,
}

struct State {
    member: Member,
    calls: VecDeque<Started>,
    /// How many of them have given.
    given: usize,
    /// Whether the member has asked to be woken when its board has room.
    awaits_room: bool,
    is_polled: bool,
}

pub struct Queue(RefCell<State>);

impl Queue {
    pub fn new(member: Member) -> Self {
        Self(RefCell::new(State {
            member,
            calls: VecDeque::new(),
            given: 0,
            awaits_room: false,
            is_polled: false,
        }))
    }

    #[inline(always)]
    pub fn start(self: &Rc<Self>, endpoint: &mut Endpoint, call: &Call, sequence: u32) -> Result<Request> {
        let state = &mut *self.0.borrow_mut();
        state
            .calls
            .try_reserve(1)
            .map_err(|_| crate::heap::exhausted(2 * state.calls.len() * size_of::<Started>()))?;
        if state.given == state.calls.len()
            && give(endpoint, &mut state.member, &mut state.awaits_room, call, sequence)?
        {
            state.given += 1;
        }
        let request = endpoint.begin_collective(CollectiveId::new(state.member.context.id(), sequence))?;
        let (send, recv, nothing) =
            (call.send.whole.buffer().clone(), call.recv.whole.buffer().clone(), Slice::EMPTY.buffer());
        state.calls.push_back(Started { request, sequence, call: call.over(nothing, nothing), send, recv });
        if !std::mem::replace(&mut state.is_polled, true) {
            endpoint.keep_polling(self.clone());
        }
        Ok(request)
    }
}

/// Takes the member's next step as far as giving, if its board has room. Returns whether it has.
fn give(
    endpoint: &mut Endpoint,
    member: &mut Member,
    awaits_room: &mut bool,
    call: &Call,
    sequence: u32,
) -> Result<bool> {
    let (flow, len) = (Flow::of(call), call.part_len());
    let in_the_way = member.step_in_the_way(flat::Size::of(call).posted());
    if flow.has_poster(call.rank) && !member.are_all_done(in_the_way) {
        if !std::mem::replace(awaits_room, true) {
            member.set_awaited(in_the_way);
        }
        return Ok(false);
    }
    if std::mem::take(awaits_room) {
        member.set_awaited(0);
    }
    let steps = &mut Steps::new(endpoint, member, call, sequence);
    steps.next_step();
    flat::give(steps, flow, (0, len), false)?;
    if flat::has_own_part(call) {
        flat::copy_own_part(call, (0, len));
    }
    Ok(true)
}

impl State {
    /// Ends the first call, if it has given and all that it takes is there. Returns whether it has.
    #[inline(always)]
    fn take_first(&mut self, endpoint: &mut Endpoint) -> Result<bool> {
        let Some(first) = self.calls.front().filter(|_| self.given > 0) else { return Ok(false) };
        let (flow, step) = (Flow::of(&first.call), self.member.step + 1 - self.given as u64);
        if !flow
            .posters(first.call.rank, first.call.size)
            .all(|poster| self.member.boards.has_posted(poster, step))
        {
            return Ok(false);
        }
        let call = first.call.over(&first.send, &first.recv);
        let steps = &mut Steps { step, ..Steps::new(endpoint, &mut self.member, &call, first.sequence) };
        flat::take(steps, flow, (0, call.part_len()))?;
        steps.done();
        endpoint.end_collective(first.request);
        self.calls.pop_front();
        self.given -= 1;
        Ok(true)
    }

    #[inline(always)]
    fn give_next(&mut self, endpoint: &mut Endpoint) -> Result<bool> {
        let Some(next) = self.calls.get(self.given) else { return Ok(false) };
        let call = next.call.over(&next.send, &next.recv);
        let has_given = give(endpoint, &mut self.member, &mut self.awaits_room, &call, next.sequence)?;
        self.given += usize::from(has_given);
        Ok(has_given)
    }
}

impl Polled for Queue {
    fn poll(&self, endpoint: &mut Endpoint, moved: &mut bool) -> Result<bool> {
        let state = &mut *self.0.borrow_mut();
        while state.take_first(endpoint)? || state.give_next(endpoint)? {
            *moved = true;
        }
        state.is_polled = !state.calls.is_empty();
        Ok(state.is_polled)
    }
}
