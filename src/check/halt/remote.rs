//! Reports across machines. Every machine gets every rank's report, and so comes to the same outcome.

use super::Collector;
use crate::check::Report;
use crate::fingerprint::Fingerprint;
use crate::p2p::{Address, Data, Endpoint, Pattern, Request, Sink, Value, ValueStore, Waiting};
use crate::transport::ContextId;
use crate::transport::remote::Placement;
use crate::{Error, Result};
use std::rc::Rc;

const CONTEXT: ContextId = ContextId { origin: 0, traffic: ContextId::REPORTS, serial: 0 };

struct OnHeap;

impl ValueStore for OnHeap {
    fn allocate(&self, len: usize, element: u8) -> Result<Value> {
        Data::on_heap(len, element)
    }
}

/// Sends `report` to the first rank of each other machine. Such a rank gives those that come to its `collector`.
pub(super) fn exchange(
    endpoint: &mut Endpoint,
    placement: &Placement,
    report: &Report,
    collector: &Collector,
) -> Result<()> {
    let bytes = postcard::to_allocvec(report).expect("a report is plain data");
    let data = Data::on_heap(bytes.len(), Data::OPAQUE)?;
    data.unpack(0, &bytes);
    let mut sends = Vec::new();
    for peer in placement.other_hosts().map(|host| placement.ranks_of(host).start) {
        let address =
            Address { context: CONTEXT, peer, source: 0, tag: 0, fingerprint: Fingerprint::default() };
        sends.push(endpoint.start_send(&address, &data, false)?);
    }
    if endpoint.rank() == placement.local_ranks().start {
        for peer in placement.other_hosts().flat_map(|host| placement.ranks_of(host)) {
            collector.add(receive(endpoint, peer)?, endpoint);
        }
    }
    sends.into_iter().try_for_each(|request| wait(endpoint, request).map(drop))
}

fn receive(endpoint: &mut Endpoint, peer: usize) -> Result<Report> {
    let pattern =
        Pattern { context: CONTEXT, peer: Some(peer), tag: None, fingerprint: Fingerprint::default() };
    let request = endpoint.start_receive(&pattern, Sink::Fresh(Rc::new(OnHeap)))?;
    let value = wait(endpoint, request)?.expect("a receive with a store has a value");
    let mut bytes = vec![0; value.len()];
    value.pack(0, &mut bytes);
    postcard::from_bytes(&bytes)
        .ok()
        .filter(|report: &Report| report.rank == peer && report.is_sound(endpoint.world_size()))
        .ok_or_else(|| endpoint.fail(Error::faulty_peer(format!("rank {peer} sent a malformed report"))))
}

/// The job has halted, so this wait counts as running.
fn wait(endpoint: &mut Endpoint, request: Request) -> Result<Option<Value>> {
    endpoint.wait_until(Waiting::Outside(None), |endpoint| endpoint.is_done(request))?;
    Ok(endpoint.wait_value(request)?.1)
}
