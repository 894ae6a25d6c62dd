//! Reports postings to the observers as the messages that they stand for: one from each poster to each reader.

use super::steps::{Flow, Steps, posters};
use crate::Result;
use crate::coll::Kind;
use crate::coll::schedule::Area;
use crate::p2p::Data;
use crate::p2p::observer::{Event, Step};

impl Steps<'_> {
    /// This member is about to post `len` bytes for each reader, from `start` in each of the `parts` of `data`.
    #[cold]
    pub fn report_posting(
        &mut self,
        flow: Flow,
        len: usize,
        source: Option<(&Data, usize, usize)>,
    ) -> Result<()> {
        let (shape, number) = (&self.call.shape, self.member.step as u32);
        let area = if shape.kind == Kind::Bcast { Area::Recv(0) } else { Area::Send(0) };
        for reader in shape.others().filter(|&reader| !matches!(flow, Flow::To(root) if root != reader)) {
            let source =
                source.map(|(data, parts, start)| (data, start + reader % parts * (data.len() / parts)));
            let step = Step { number, start: source.map(|(_, start)| (area, start)) };
            let data = source.map(|(data, start)| data.slice(start, len));
            let peer = self.member.context.group().member(reader);
            let id = self.id();
            self.endpoint.emit(|| Event::Shared { id, peer, step, len, data: data.as_ref() })?;
        }
        Ok(())
    }

    /// The same for bytes that are not the program's.
    #[inline]
    pub fn report_own_posting(&mut self, len: usize) -> Result<()> {
        if self.endpoint.is_observed() { self.report_posting(Flow::Among, len, None) } else { Ok(()) }
    }

    #[cold]
    pub fn report_reading(&mut self, flow: Flow) -> Result<()> {
        let (shape, step) = (&self.call.shape, Step { number: self.member.step as u32, start: None });
        for poster in posters(flow, shape.size).filter(|&poster| poster != shape.rank) {
            let peer = self.member.context.group().member(poster);
            let id = self.id();
            self.endpoint.emit(|| Event::Read { id, peer, step })?;
        }
        Ok(())
    }
}
