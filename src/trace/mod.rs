//! The observer of the `trace` option. It writes a rank's calls and messages to that rank's [`Log`].
//!
//! A rank learns that its job has been stopped only in a later call. Its record ends before that one, so that it shows
//! where the rank was at the stop.

mod log;

pub use log::{Extent, Log, Options};

use crate::p2p::observer::{Event, Needs, Observer, Origins, Step};
use crate::p2p::{CollectiveId, Data, Operation, Pattern, Phase, Request, RequestMap};
use crate::transport::{Alarm, ContextId, Envelope, Rings};
use crate::{Result, platform};
use log::{CallId, Message, Recorder};
use std::sync::Arc;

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
    /// A probe is announced before its call.
    probe: Option<Pattern>,
    rings: Arc<Rings>,
    ended: bool,
}

impl Tracer {
    pub fn new(log: Log, world_size: usize, rings: Arc<Rings>) -> Self {
        let (calls, notes) = Default::default();
        let (recorder, sent) = (Recorder::new(log, platform::now()), vec![0; world_size].into());
        Self {
            recorder,
            calls,
            notes,
            next_step: None,
            polled_in_vain: false,
            sent,
            probe: None,
            rings,
            ended: false,
        }
    }

    /// Whether `event` is the program's next step after a stop, or comes later still.
    fn is_past_stop(&mut self, event: &Event) -> bool {
        let goes_on = match *event {
            Event::Call { thread, serial, .. } => !self.recorder.is_waiting(CallId { thread, serial }),
            Event::Finished => true,
            _ => false,
        };
        self.ended |= goes_on && self.rings.doorbells.alarm() == Some(Alarm::Stopped);
        self.ended
    }

    fn extend(&mut self, unfinished: bool) {
        if let Some(Pattern { peer, tag, .. }) = self.probe.take() {
            self.recorder.wants(peer, tag);
        }
        self.recorder.extend(platform::now(), unfinished);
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
        if self.is_past_stop(event) {
            return Ok(());
        }
        match *event {
            Event::Loaded => self.recorder.loaded(platform::now()),
            Event::Call { site, time, poll, thread, serial } => {
                let (id, repeats) =
                    (CallId { thread, serial }, std::mem::take(&mut self.polled_in_vain) && poll);
                self.recorder.turn_to(thread);
                if !self.recorder.is_waiting(id) {
                    self.recorder.begin(id, site, time, repeats);
                }
                self.calls.latest_call = self.recorder.call();
            }
            Event::Blocked => self.extend(true),
            Event::Resumed => self.extend(false),
            Event::Polled { found } => {
                self.polled_in_vain = !found;
                self.extend(false);
            }
            Event::Finished => self.recorder.finish(platform::now()),
            Event::Receive { pattern, sink: None } if pattern.context.traffic == ContextId::USER => {
                self.probe = Some(*pattern);
            }
            Event::Started { request, operation, collective } => {
                self.notes.at(request).step = collective.and_then(|_| self.next_step.take());
                let Envelope { context, tag, .. } = operation.envelope;
                if operation.phase == Phase::Posted && context.traffic == ContextId::USER {
                    self.recorder.wants(operation.peer, (!operation.any_tag).then_some(tag));
                }
            }
            Event::Access { kind, target, len } => self.recorder.access(kind, target, len),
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
                self.extend(false);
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
