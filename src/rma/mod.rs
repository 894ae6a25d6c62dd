//! One-sided communication.
//!
//! Each member of a *window* exposes some of its memory. Any member, as an *origin*, can then access that of another,
//! the *target*, with no matching call there. [`Window::access`] starts an access, and the calls of `sync` complete it.
//!
//! A window takes one of two routes, which its members choose together. It is `direct` if each reaches all the others'
//! memory, and goes by `messages` otherwise: across machines, and wherever the order of events is the engine's to
//! choose, which is under `check`, a seed or a referee.

mod access;
mod check;
mod direct;
mod epochs;
mod layout;
mod messages;
mod sync;
mod target;
mod update;

pub use access::{Access, Remote};
pub use epochs::Promises;
pub use target::LockType;

use crate::coll::{Collective, Comm, Kind, Side};
use crate::error::{Diagnosis, Site};
use crate::fingerprint::Purpose;
use crate::memory::{Loan, Region};
use crate::p2p::Peer;
use crate::p2p::observer::Event;
use crate::{Class, Error, Rank, Result, bail, construct};
use direct::Direct;
use epochs::Epochs;
use messages::Messages;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use target::{Target, Targets};

/// Where a window's memory comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    /// The program had it before.
    Create,
    Allocate,
    /// The program attaches and detaches it, and a displacement is an address.
    Dynamic,
    /// The members also load and store each other's.
    Shared,
}

/// What a member brings to a window.
#[derive(Clone, Copy)]
pub struct Exposure {
    /// It must stay valid until the window is freed, or the job is over. In a dynamic window it is all the memory that
    /// could be attached, from address 0.
    pub region: Region,
    /// The bytes in a unit of displacement.
    pub unit: usize,
    pub flavor: Flavor,
}

/// What all members know about one's memory.
#[derive(Clone, Copy)]
pub struct Shape {
    pub size: usize,
    pub unit: usize,
}

enum Route {
    Direct(Direct),
    Messages(Rc<Messages>),
}

/// One member's end of a window.
pub struct Window {
    /// A duplicate, which nothing else uses.
    comm: Comm,
    flavor: Flavor,
    shapes: Vec<Shape>,
    is_local: Vec<bool>,
    targets: Arc<Targets>,
    route: Route,
    epochs: RefCell<Epochs>,
    fences: Cell<u32>,
    /// Under `check`, the latest call that opened or ended an epoch.
    synchronised_at: RefCell<Option<Site>>,
}

/// What members tell each other: their size, unit and flavor, a context id, whether they lend their memory, and the loan.
type Offer = [i32; 8];

fn offer(exposure: &Exposure, [origin, serial]: [i32; 2], loan: Option<Loan>) -> Offer {
    let word = loan.map_or(0, |loan| u64::from_ne_bytes(loan.to_bytes()));
    let Exposure { region, unit, flavor } = *exposure;
    [
        region.len() as i32,
        unit as i32,
        flavor as i32,
        origin,
        serial,
        loan.is_some().into(),
        word as i32,
        (word >> 32) as i32,
    ]
}

fn loan_in(&[.., lends, low, high]: &Offer) -> Option<Loan> {
    (lends != 0)
        .then(|| Loan::from_bytes((u64::from(high as u32) << 32 | u64::from(low as u32)).to_ne_bytes()))
}

impl Rank {
    /// Collective over `comm`. `reach` is every member's memory by rank, if the caller has it mapped.
    pub fn create_window(
        &mut self,
        comm: &Comm,
        exposure: Exposure,
        reach: Option<Vec<Region>>,
    ) -> Result<Window> {
        comm.ensure_intra("a window")?;
        let Exposure { region, unit, flavor } = exposure;
        if !(1..=i32::MAX as usize).contains(&unit) || u32::try_from(region.len()).is_err() {
            bail!(
                Size,
                "a window has less than 4 GiB, in units of 1 byte or more, but this one has {} bytes in units of {unit}",
                region.len()
            );
        }
        let lent = if region.is_empty() || reach.is_some() { Region::EMPTY } else { region };
        let own_offer =
            offer(&exposure, construct::encode(self.fresh_context()?), lent.lend(self.peer_memory()));
        let words = self.allgather_words(comm, Purpose::WinCreate, own_offer.into(), None)?;
        let offers: &[Offer] = words.as_chunks().0;
        if let Some(other) = offers.iter().position(|offer| offer[2] != flavor as i32) {
            bail!(
                RmaFlavor,
                "rank {other} makes another kind of window than rank {}; all must use the same call",
                comm.rank()
            );
        }
        let comm =
            self.create_communicator(construct::decode(&offers[0][3..]), comm.group().clone(), None)?;
        let shapes: Vec<_> = offers
            .iter()
            .map(|offer| Shape { size: offer[0] as u32 as usize, unit: offer[1] as u32 as usize })
            .collect();
        let job = self.job().clone();
        let is_local: Vec<_> = comm
            .group()
            .members()
            .iter()
            .map(|&member| job.host_of(member) == job.host_of(self.rank()))
            .collect();
        let is_ordered = job.config.check || job.config.seed.is_some() || self.referee().is_some();
        let lent_region = |(member, offer): (usize, &Offer)| {
            // SAFETY: a member on this machine has lent that many bytes until the window is freed, for others to write too.
            let lent = unsafe { loan_in(offer)?.region(self.peer_memory(), 0, shapes[member].size) };
            Some(if member == comm.rank() { region } else { lent })
        };
        let regions = (!is_ordered && !is_local.contains(&false))
            .then(|| reach.or_else(|| offers.iter().enumerate().map(lent_region).collect()));
        let targets = Targets::of(&job, comm.id(), comm.size());
        let route = match regions.flatten() {
            Some(regions) => Route::Direct(Direct::new(regions)),
            None => Route::Messages(Messages::open(self, &comm, targets.clone(), &exposure)),
        };
        let (epochs, synchronised_at) = (RefCell::new(Epochs::new(comm.size())), RefCell::default());
        Ok(Window {
            comm,
            flavor,
            shapes,
            is_local,
            targets,
            route,
            epochs,
            fences: Cell::new(0),
            synchronised_at,
        })
    }
}

impl Window {
    /// Its members. Only the window communicates on it.
    pub fn comm(&self) -> &Comm {
        &self.comm
    }

    pub fn flavor(&self) -> Flavor {
        self.flavor
    }

    /// Each member's, by rank.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Whether accesses complete while their target makes no MPI call.
    pub fn is_direct(&self) -> bool {
        matches!(self.route, Route::Direct(_))
    }

    /// Collective. Afterwards no rank reaches this one's memory, and the window must not be used.
    pub fn free(&self, rank: &mut Rank) -> Result<()> {
        self.synchronise(rank, |epochs| epochs.ensure_closed("the window's free"))?;
        self.barrier(rank, Purpose::WinFree)?;
        if let Route::Messages(messages) = &self.route {
            messages.close();
        }
        Ok(())
    }

    /// Exposes `len` bytes from `address` in a dynamic window.
    pub fn attach(&self, address: usize, len: usize) -> Result<()> {
        self.ensure_dynamic()?;
        match address.checked_add(len).filter(|&end| end <= self.shapes[self.comm.rank()].size) {
            Some(end) => self.own().attached().attach(address, end),
            None => {
                bail!(RmaAttach, "the {len} bytes at address {address:#x} are not all in this rank's memory")
            }
        }
    }

    pub fn detach(&self, address: usize) -> Result<()> {
        self.ensure_dynamic()?;
        self.own().attached().detach(address)
    }

    fn ensure_dynamic(&self) -> Result<()> {
        if self.flavor != Flavor::Dynamic {
            bail!(
                RmaFlavor,
                "this window's memory is fixed; only a dynamic window has memory attached and detached"
            );
        }
        Ok(())
    }

    fn own(&self) -> &Target {
        &self.targets.each[self.comm.rank()]
    }

    /// `None` for `PROC_NULL`.
    #[inline(always)]
    fn target(&self, target: Peer) -> Result<Option<usize>> {
        match target {
            Peer::Rank(target) => self.comm.checked_rank(target, Class::Rank, "target").map(Some),
            Peer::Null => Ok(None),
            Peer::Any => {
                bail!(Rank, "a call on a window needs one target; only a receive can take any source")
            }
        }
    }

    #[inline(always)]
    fn note_access(&self, rank: &mut Rank, kind: &'static str, target: usize, len: usize) -> Result<()> {
        rank.emit(|| Event::Access { kind, target: self.comm.group().member(target), len })
    }

    fn barrier(&self, rank: &mut Rank, purpose: Purpose) -> Result<()> {
        rank.collective(
            &self.comm,
            &Collective { purpose, ..Collective::new(Kind::Barrier, Side::Absent, Side::Absent) },
        )
    }

    /// Asks or changes the epochs. A refusal also names the call that left them as they are, if that is known.
    #[inline(always)]
    fn by_rules<T>(&self, rank: &Rank, step: impl FnOnce(&mut Epochs) -> Result<T>) -> Result<T> {
        if rank.in_service() && !Arc::ptr_eq(rank.job(), &self.targets.job) {
            bail!(
                Win,
                "this window was made in an earlier call of the service; make and free it within one call"
            );
        }
        step(&mut self.epochs.borrow_mut()).map_err(|error| self.with_latest(rank, error))
    }

    #[cold]
    fn with_latest(&self, rank: &Rank, error: Error) -> Error {
        let Some(latest) = &*self.synchronised_at.borrow() else { return error };
        let own = rank.rank();
        Diagnosis::locate(
            &error,
            vec![
                rank.site().label(own, "is refused"),
                latest.label(own, "is the window's latest synchronising call"),
            ],
        )
    }

    /// Like `by_rules`, in a call that opens or ends an epoch.
    #[inline(always)]
    fn synchronise<T>(&self, rank: &Rank, step: impl FnOnce(&mut Epochs) -> Result<T>) -> Result<T> {
        let outcome = self.by_rules(rank, step)?;
        if rank.is_strict() {
            *self.synchronised_at.borrow_mut() = Some(rank.site());
        }
        Ok(outcome)
    }
}
