//! The calls that access a window: put, get, the accumulates and compare-and-swap. Their arguments are checked here.

use super::check::Opening;
use super::epochs::Grant;
use super::layout::{Layout, first_unattached};
use super::update::{Action, Update};
use super::{Flavor, Route, Window, direct};
use crate::buffer::{self, Buffer};
use crate::datatype::{Basic, Datatype, Format, MAX_BYTES};
use crate::op::{Op, Predefined};
use crate::p2p::observer::{Event, Step};
use crate::p2p::{CollectiveId, Peer, Request, Status};
use crate::transport::ContextId;
use crate::{Class, Error, Rank, Result, bail};

/// `count` elements in a target's window, from `displacement` of that window's units.
#[derive(Clone, Copy)]
pub struct Remote<'a> {
    pub target: Peer,
    pub displacement: i64,
    pub count: usize,
    pub datatype: &'a Datatype,
}

/// What an origin asks for, with its own buffers.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    Put(&'a Buffer),
    Get(&'a Buffer),
    /// `target = target ⊕ operand`, each element atomically. `result` gets what the target held before.
    Accumulate {
        operand: &'a Buffer,
        op: &'a Op,
        result: Option<&'a Buffer>,
    },
    /// Stores one element if the target holds `compared`. `result` gets what the target held before.
    CompareAndSwap {
        operand: &'a Buffer,
        compared: &'a Buffer,
        result: &'a Buffer,
    },
}

/// An access whose arguments agree with each other.
pub(super) struct Checked<'a> {
    pub action: Action,
    pub update: Update,
    /// As many as the action has.
    pub operands: [Option<&'a Buffer>; 2],
    pub result: Option<&'a Buffer>,
    /// The packed bytes that it takes from each operand.
    pub operand_len: usize,
    /// The target's packed bytes that it touches. Those past `operand_len` are only fetched.
    pub len: usize,
}

#[inline(always)]
fn ensure_fits(from: (usize, &Datatype, &str), to: (usize, &Datatype, &str)) -> Result<()> {
    #[cold]
    fn refusal(from: (usize, &Datatype, &str), to: (usize, &Datatype, &str)) -> Error {
        let [from, to] = [from, to].map(|(len, datatype, side)| (side, datatype.amount_text(len)));
        let problem = format!("the {} has {}, but the {} has room for {}", from.0, from.1, to.0, to.1);
        Error::new(Class::Truncate, format!("{problem}; give both sides the same count and type"))
    }
    if from.0 > to.0 { Err(refusal(from, to)) } else { Ok(()) }
}

#[inline(always)]
fn ensure_same_element(buffer: &Buffer, side: &str, target: &Datatype) -> Result<()> {
    let kind = |datatype: &Datatype| datatype.element().map(|basic| (basic.format(), basic.size()));
    if buffer.datatype().element() != target.element()
        && !buffer.is_empty()
        && kind(buffer.datatype()) != kind(target)
    {
        let [own, target] = [buffer.datatype(), target].map(|datatype| datatype.signature_text(1));
        bail!(
            Type,
            "an element of the {side} is {own}, but one of the target is {target}; an accumulate needs the same basic type on both sides"
        );
    }
    Ok(())
}

impl<'a> Access<'a> {
    /// As the judge's rules and a trace name it.
    fn feature(self) -> &'static str {
        match self {
            Self::Put(_) => "put",
            Self::Get(_) => "get",
            Self::Accumulate { result: None, .. } => "accumulate",
            Self::Accumulate { .. } | Self::CompareAndSwap { .. } => "atomic",
        }
    }

    /// `room` is the target's packed bytes.
    #[inline(always)]
    fn checked(self, room: usize, datatype: &Datatype) -> Result<Checked<'a>> {
        let (action, update, operands, result) = match self {
            Self::Put(operand) => (Action::Put, Update::Replace, [Some(operand), None], None),
            Self::Get(result) => (Action::Get, Update::Keep, [None; 2], Some(result)),
            Self::Accumulate { operand, op, result } => {
                let &Op::Predefined(op) = op else {
                    bail!(
                        Op,
                        "an accumulate takes only predefined operations; get the data under an exclusive lock, combine it, and put it back"
                    );
                };
                let operand = (op != Predefined::NoOp).then_some(operand);
                if operand.is_none() && result.is_none() {
                    bail!(Op, "NO_OP is for the accumulates that fetch; this one would do nothing");
                }
                operand.map_or(Ok(()), |operand| ensure_same_element(operand, "origin", datatype))?;
                result.map_or(Ok(()), |result| ensure_same_element(result, "result", datatype))?;
                let element = datatype.element().map_or(0, Basic::code);
                let action = Action::Accumulate { op: op as u8, element, fetches: result.is_some() };
                (action, Update::of(op, datatype)?, [operand, None], result)
            }
            Self::CompareAndSwap { operand, compared, result } => {
                let is_integer = |basic: Basic| {
                    basic.size() == basic.format().size()
                        && !matches!(basic.format(), Format::F32 | Format::F64 | Format::F128)
                };
                if !datatype.as_basic().is_some_and(is_integer)
                    || [operand.len(), compared.len(), room] != [datatype.size(); 3]
                {
                    bail!(Type, "compare-and-swap works on one integer or byte, and not on {datatype}");
                }
                (
                    Action::CompareAndSwap,
                    Update::CompareAndSwap,
                    [Some(operand), Some(compared)],
                    Some(result),
                )
            }
        };
        let target = (room, datatype, "target");
        if let Some(operand) = operands[0] {
            ensure_fits((operand.len(), operand.datatype(), "origin"), target)?;
        }
        if let Some(result) = result {
            ensure_fits(target, (result.len(), result.datatype(), "origin"))?;
        }
        let operand_len = operands[0].map_or(0, Buffer::len);
        let len = if result.is_some() { room } else { operand_len };
        Ok(Checked { action, update, operands, result, operand_len, len })
    }
}

impl Window {
    /// Starts an access. It is complete, and its buffers are the program's again, when its epoch ends or is flushed.
    #[inline(always)]
    pub fn access(&self, rank: &mut Rank, access: Access, remote: Remote) -> Result<()> {
        self.issue(rank, access, remote, false).map(drop)
    }

    /// Like `access`. Once the request has completed, the buffers are the program's again.
    pub fn access_with_request(&self, rank: &mut Rank, access: Access, remote: Remote) -> Result<Request> {
        match self.issue(rank, access, remote, true)? {
            Some(request) => Ok(request),
            None => rank.completed(Status::EMPTY),
        }
    }

    /// Gives a request if one is `wanted` and the access is not complete yet.
    #[inline(always)]
    fn issue(
        &self,
        rank: &mut Rank,
        access: Access,
        remote: Remote,
        wanted: bool,
    ) -> Result<Option<Request>> {
        rank.note_call(access.feature())?;
        let Some(target) = self.target(remote.target)? else { return Ok(None) };
        let checked = access.checked(remote.count.saturating_mul(remote.datatype.size()), remote.datatype)?;
        let (origin, hull) = self.locate(target, remote)?;
        self.note_access(rank, access.feature(), target, checked.len)?;
        let grant = self.by_rules(rank, |epochs| epochs.access(target))?;
        if grant == Grant::Starting {
            self.await_post(rank, target)?;
        }
        if checked.len == 0 {
            return Ok(None);
        }
        let request = match &self.route {
            Route::Direct(direct) => {
                rank.emit(|| {
                    let id =
                        CollectiveId { context: self.comm.id().with_traffic(ContextId::WINDOW), sequence: 0 };
                    let (peer, step) = (self.comm.group().member(target), Step { number: 0, start: None });
                    Event::Shared { id, peer, step, len: checked.len, data: None }
                })?;
                let there =
                    Buffer::located(direct.regions[target], origin, remote.count, remote.datatype, hull);
                direct::access(direct, rank, &checked, &self.targets.each[target], &there).map(|()| None)
            }
            Route::Messages(messages) => {
                let layout = Layout { origin, datatype: remote.datatype.clone() };
                let opening = match grant {
                    Grant::None => Opening::Fence(self.fences.get()),
                    Grant::Starting | Grant::Started => Opening::Start,
                    Grant::Locked { .. } => Opening::Lock,
                };
                messages.issue(rank, &checked, (target, layout), opening, wanted)
            }
        }?;
        rank.emit(|| Event::Resumed).map(|()| request)
    }

    /// Gives the byte at which the first element has its origin, and the start and length of all elements' hull.
    #[inline(always)]
    fn locate(&self, target: usize, remote: Remote) -> Result<(i64, (usize, usize))> {
        let Remote { displacement, count, datatype, .. } = remote;
        let (len, shape) = (count.saturating_mul(datatype.size()), self.shapes[target]);
        if len == 0 {
            return Ok((0, (0, 0)));
        }
        let origin = displacement.saturating_mul(shape.unit as i64);
        match buffer::reach(origin, count, datatype) {
            Some((low, high)) if low >= 0 && high <= shape.size as i64 && len <= MAX_BYTES => {
                if self.flavor == Flavor::Dynamic {
                    self.ensure_attached(target, (low as usize, high as usize), origin, remote)?;
                }
                Ok((origin, (low as usize, (high - low) as usize)))
            }
            reach => Err(self.out_of_range(target, remote, reach)),
        }
    }

    /// A target on another machine looks for itself.
    fn ensure_attached(
        &self,
        target: usize,
        (low, high): (usize, usize),
        origin: i64,
        remote: Remote,
    ) -> Result<()> {
        let attached = self.targets.each[target].attached();
        if !self.is_local[target] || attached.covers(low, high) {
            return Ok(());
        }
        let layout = Layout { origin, datatype: remote.datatype.clone() };
        first_unattached(&layout.moves(0, remote.count * remote.datatype.size()), &attached)
            .map_or(Ok(()), |address| Err(unattached(target, address)))
    }

    #[cold]
    fn out_of_range(&self, target: usize, remote: Remote, reach: Option<(i64, i64)>) -> Error {
        let Remote { displacement, count, datatype, .. } = remote;
        let (size, unit) = (self.shapes[target].size, self.shapes[target].unit);
        if let Err(too_long) = buffer::pack_size(count, datatype) {
            return too_long;
        }
        let Some((low, high)) = reach.filter(|_| self.flavor != Flavor::Dynamic) else {
            return unattached(target, displacement as usize);
        };
        let in_bytes =
            buffer::reach(displacement, count, datatype).is_some_and(|(_, high)| high <= size as i64);
        let (element, meant) = (datatype.size(), size as i64 * datatype.size() as i64);
        let in_elements = high == meant || high < meant && !size.is_multiple_of(element);
        let cure = match size {
            0 => "that rank gave the window no memory".into(),
            _ if displacement < 0 => "a displacement counts from the start of the target's window".into(),
            _ if in_elements => "the size that a window is made with is in bytes, not in elements".into(),
            _ if in_bytes && unit > 1 && displacement % unit as i64 == 0 && low > size as i64 => {
                format!("a displacement counts in the target's units of {unit} bytes, not in bytes")
            }
            _ => format!(
                "check the count, the displacement in units of {unit} bytes, and the window's size in bytes"
            ),
        };
        let class = if displacement < 0 { Class::Disp } else { Class::RmaRange };
        let problem = format!(
            "{count} × {datatype} at displacement {displacement} would reach from byte {low} to byte {high} of rank \
             {target}'s window, which has {size} bytes"
        );
        Error::new(class, format!("{problem}; {cure}"))
    }
}

#[cold]
pub(super) fn unattached(target: usize, address: usize) -> Error {
    let problem = format!(
        "an access from address {address:#x} reaches memory that rank {target} has not attached to the window"
    );
    Error::new(
        Class::RmaRange,
        format!(
            "{problem}; in a dynamic window the displacement is an address, which the target must send after it attaches"
        ),
    )
}
