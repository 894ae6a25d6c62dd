//! Holds each wildcard receive and probe until the scheduler gives it a turn.
//!
//! By then every message that could match it has arrived, so the choice does not depend on timing, and a choice
//! among several is a race. While a wildcard is posted, arriving messages only queue. Those that no earlier
//! receive could take are *certain*, and are matched without a turn.

use crate::p2p::matching::{Place, Queues};
use crate::p2p::{Message, Pattern, Request, Requests};
use crate::transport::ContextId;

#[derive(Default)]
pub(in crate::p2p) struct Wildcards {
    /// Whether a wildcard receive may be posted.
    holding: bool,
    /// Whether a receive may have become certain since the last look at them all.
    changed: bool,
    /// The wildcard probes under way: at most one for each thread.
    probes: Vec<Pattern>,
    /// The sender and arrival of the message that such a probe was given. Wildcards stay with it.
    probed: Option<(usize, u64)>,
}

/// What a wildcard would do if it were its turn.
pub(super) struct Choice {
    pub key: u64,
    /// A probe has none.
    pub receive: Option<Request>,
    pub chosen: Place,
    /// Of each sender, the earliest message that fits.
    pub candidates: Vec<Place>,
}

/// A probe comes after all posted receives.
const AFTER_ALL: usize = usize::MAX;

fn posted<'a>(queues: &'a Queues, requests: &'a Requests) -> impl Iterator<Item = (Request, Pattern)> + 'a {
    queues.posted.iter().filter_map(|&request| Some((request, requests.find(request)?.pattern())))
}

/// The message of `from` that `pattern` would take, unless one of the first `ahead` posted receives might.
fn free_message(
    queues: &Queues,
    requests: &Requests,
    pattern: &Pattern,
    from: usize,
    ahead: usize,
) -> Option<Place> {
    let place = queues.first_from(from, pattern)?;
    let envelope = &queues.message(place).envelope;
    (!posted(queues, requests).take(ahead).any(|(_, earlier)| earlier.wants(from, envelope))).then_some(place)
}

impl Wildcards {
    /// Whether a message or a receive must be queued without matching.
    pub fn holds_back(&mut self, context: ContextId) -> bool {
        let held = self.holding && context.traffic == ContextId::USER;
        self.changed |= held;
        held
    }

    /// Whether a new receive is held, as a wildcard or as coming after one.
    pub fn holds_receive(&mut self, pattern: &Pattern) -> bool {
        self.holding |= pattern.peer.is_none() && pattern.context.traffic == ContextId::USER;
        self.holds_back(pattern.context)
    }

    /// A posted receive has gone, so those behind it may be free to match.
    pub fn look_again(&mut self) {
        self.changed |= self.holding;
    }

    pub fn begin_probe(&mut self, pattern: &Pattern) {
        self.probes.extend(pattern.peer.is_none().then_some(pattern));
    }

    pub fn end_probe(&mut self, pattern: &Pattern) {
        let key = |pattern: &Pattern| (pattern.context, pattern.peer, pattern.tag);
        if let Some(position) = self.probes.iter().position(|probe| key(probe) == key(pattern)) {
            self.probes.remove(position);
        }
    }

    pub fn probe_result(&self, queues: &Queues, requests: &Requests, pattern: &Pattern) -> Option<Place> {
        self.certain(queues, requests, pattern, AFTER_ALL)
    }

    /// The one message that `pattern` can take with no choice being made.
    fn certain(
        &self,
        queues: &Queues,
        requests: &Requests,
        pattern: &Pattern,
        ahead: usize,
    ) -> Option<Place> {
        if let Some(from) = pattern.peer {
            return free_message(queues, requests, pattern, from, ahead);
        }
        let (from, arrival) = self.probed?;
        free_message(queues, requests, pattern, from, ahead)
            .filter(|&place| queues.message(place).arrival == arrival)
    }

    /// Removes the first certain receive from `position` on, with its message. Start at 0, and call it until it
    /// finds none.
    pub(super) fn next_certain(
        &mut self,
        queues: &mut Queues,
        requests: &mut Requests,
        position: &mut usize,
    ) -> Option<(Request, Message)> {
        if !self.changed {
            return None;
        }
        while let Some(&request) = queues.posted.get(*position) {
            let pattern = requests.at(request).pattern();
            if let Some(place) = self.certain(queues, requests, &pattern, *position) {
                queues.posted.remove(*position);
                return Some((request, queues.remove(place)));
            }
            *position += 1;
        }
        (self.changed, self.holding) = (false, posted(queues, requests).any(|(_, each)| each.peer.is_none()));
        None
    }

    /// For the earliest wildcard that has a candidate, the one whose sender has the lowest `key`.
    pub(super) fn choice(
        &self,
        queues: &Queues,
        requests: &Requests,
        key: impl Fn(usize) -> u64,
    ) -> Option<Choice> {
        let receives = posted(queues, requests).enumerate().take_while(|_| self.holding);
        let receives = receives.map(|(ahead, (request, pattern))| (Some(request), pattern, ahead));
        let probes = self.probes.iter().filter(|probe| self.probe_result(queues, requests, probe).is_none());
        let all = receives.chain(probes.map(|&probe| (None, probe, AFTER_ALL)));
        all.filter(|(_, pattern, _)| pattern.peer.is_none()).find_map(|(receive, pattern, ahead)| {
            let free = |from| free_message(queues, requests, &pattern, from, ahead);
            let candidates: Vec<Place> = (0..queues.unexpected.len()).filter_map(free).collect();
            let (key, chosen) = candidates.iter().map(|&place| (key(place.0), place)).min()?;
            Some(Choice { key, receive, chosen, candidates })
        })
    }

    /// Removes the receive of `choice` and its message. A probe leaves the message where it is.
    pub(super) fn carry_out(&mut self, queues: &mut Queues, choice: &Choice) -> Option<(Request, Message)> {
        self.look_again();
        let Some(request) = choice.receive else {
            self.probed = Some((choice.chosen.0, queues.message(choice.chosen).arrival));
            return None;
        };
        queues.posted.retain(|posted| *posted != request);
        Some((request, queues.remove(choice.chosen)))
    }
}
