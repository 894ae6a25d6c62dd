//! Reports postings to the observers as the messages that they stand for: one from each poster to each reader.

use super::flow::Flow;
use super::steps::Steps;
use crate::Result;
use crate::buffer::Slice;
use crate::coll::Kind;
use crate::coll::schedule::Area;
use crate::p2p::Data;
use crate::p2p::observer::{Event, Step};

impl Steps<'_> {
    /// This member is about to post `len` bytes for each reader. If they are the program's, `source` has its data, the
    /// distance between the readers' parts, and where in each part they start.
    #[cold]
    pub fn report_posting(
        &mut self,
        flow: Flow,
        len: usize,
        source: Option<(Slice, usize, usize)>,
    ) -> Result<()> {
        let (call, number) = (self.call, self.step as u32);
        let area = if call.kind == Kind::Bcast { Area::Recv(0) } else { Area::Send(0) };
        let source = source.filter(|_| call.kind != Kind::Barrier);
        for reader in flow.readers(call.rank, call.size).filter(|&reader| reader != call.rank) {
            let source = source.map(|(data, stride, start)| (data, start + reader * stride));
            let step = Step { number, start: source.map(|(_, start)| (area, start)) };
            let data = source.map(|(data, start)| Data::from(data.slice(start, len)));
            let peer = self.member.context.group().member(reader);
            let id = self.id();
            self.endpoint.emit(|| Event::Shared { id, peer, step, len, data: data.as_ref() })?;
        }
        Ok(())
    }

    #[cold]
    pub fn report_reading(&mut self, flow: Flow) -> Result<()> {
        let step = Step { number: self.step as u32, start: None };
        for poster in flow.posters(self.call.rank, self.call.size) {
            let peer = self.member.context.group().member(poster);
            let id = self.id();
            self.endpoint.emit(|| Event::Read { id, peer, step })?;
        }
        Ok(())
    }
}
