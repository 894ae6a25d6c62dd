//! The observer of the `trace` option. It writes a rank's calls and messages to that rank's [`Log`].

mod log;

pub use log::{Extent, Log, Options};

use crate::p2p::observer::{Event, Needs, Observer, Origins, Step};
use crate::p2p::{CollectiveId, Data, Operation, Request, RequestMap};
use crate::transport::{ContextId, Envelope};
use crate::{Result, platform};
use log::{Message, Recorder};

/// What is known of a request beside its operation.
#[derive(Clone, Copy, Default)]
struct Note {
    step: Option<Step>,
    /// That of the message which a receive has matched.
    ordinal: u32,
}

pub struct Tracer {
    recorder: Recorder,
    /// Calls by their numbers in the log.
    calls: Origins<u32>,
    notes: RequestMap<Note>,
    next_step: Option<Step>,
    /// Whether the latest call was a poll that found nothing.
    polled_in_vain: bool,
    /// By peer, the messages that have left for it. The count gives a message's ordinal.
    sent: Box<[u32]>,
}

impl Tracer {
    pub fn new(log: Log, world_size: usize) -> Self {
        let (calls, notes) = Default::default();
        let (recorder, sent) = (Recorder::new(log, platform::now()), vec![0; world_size].into());
        Self { recorder, calls, notes, next_step: None, polled_in_vain: false, sent }
    }

    /// One end of the message of `request`, unless it is of the engine's own checks.
    fn message<'a>(&mut self, request: Request, operation: &Operation) -> Option<Message<'a>> {
        let (Envelope { context, tag, len, .. }, Note { step, ordinal }) =
            (operation.envelope, *self.notes.at(request));
        let (peer, ordinal, len, call) =
            (operation.peer?, Some(ordinal), len as usize, self.calls.of(request));
        let message = Message { peer, ordinal, context, tag, len, call, step, announced: false, data: None };
        (!matches!(context.traffic, ContextId::PRECHECK | ContextId::REPORTS)).then_some(message)
    }

    /// Bytes that a collective passes through shared memory, as the message that they stand for.
    fn shared<'a>(
        &self,
        id: CollectiveId,
        peer: usize,
        step: Step,
        len: usize,
        data: Option<&'a Data>,
    ) -> Message<'a> {
        let (CollectiveId { context, sequence }, call) = (id, self.calls.of_collective(id));
        let (tag, step) = (sequence as i32, Some(step));
        Message { peer, ordinal: None, context, tag, len, call, step, announced: false, data }
    }
}

impl Observer for Tracer {
    fn needs(&self) -> Needs {
        Needs { calls: true, ..Needs::default() }
    }

    fn observe(&mut self, event: &Event) -> Result<()> {
        match *event {
            Event::Call { site, time, poll } => {
                self.recorder.begin(site, time, std::mem::take(&mut self.polled_in_vain) && poll);
                self.calls.latest_call = self.recorder.call();
            }
            Event::Blocked => self.recorder.extend(platform::now(), true),
            Event::Resumed => self.recorder.extend(platform::now(), false),
            Event::Polled { found } => {
                self.polled_in_vain = !found;
                self.recorder.extend(platform::now(), false);
            }
            Event::Finished => self.recorder.finish(platform::now()),
            Event::Started { request, collective, .. } => {
                self.notes.at(request).step = collective.and_then(|_| self.next_step.take());
            }
            Event::Sent { request, operation, eager, time } => {
                let count = &mut self.sent[operation.peer.expect("a send has a peer")];
                self.notes.at(request).ordinal = std::mem::replace(count, count.wrapping_add(1));
                if let Some(message) = self.message(request, operation) {
                    self.recorder
                        .sent(&Message { announced: !eager, data: operation.data.as_ref(), ..message }, time);
                }
            }
            Event::Matched(matched) => self.notes.at(matched.request).ordinal = matched.ordinal,
            Event::Received { request, operation } => {
                if let Some(message) = self.message(request, operation) {
                    self.recorder.received(&message, platform::now());
                }
            }
            Event::Collective(collective) => {
                self.recorder.extend(platform::now(), false);
                self.recorder.serve(collective);
                self.calls.latest_call = self.recorder.call();
            }
            Event::NextStep(step) => self.next_step = Some(step),
            Event::Shared { id, peer, step, len, data } => {
                self.recorder.sent(&self.shared(id, peer, step, len, data), platform::now());
            }
            Event::Read { id, peer, step } => {
                self.recorder.received(&self.shared(id, peer, step, 0, None), platform::now())
            }
            _ => {}
        }
        self.calls.follow(event);
        Ok(())
    }
}
