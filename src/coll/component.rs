//! Components: how the ways to carry out collectives compete for a communicator's calls.
//!
//! A [`Component`] is asked once whether it is available, and then about each communicator. The modules
//! that it offers form a stack by priority. A call goes to the highest module that wants it.

use super::call::Call;
use super::schedule::Algorithm;
use super::shape::{Kind, Shape};
use super::{Communicator, algorithms, decision};
use crate::Result;
use crate::p2p::{Endpoint, Request};
use std::rc::Rc;

pub trait Component {
    fn name(&self) -> &str;

    fn available(&self) -> bool {
        true
    }

    /// Every rank of the communicator must answer alike.
    fn query(&self, comm: &Communicator) -> Option<Offer>;
}

pub struct Offer {
    pub priority: i32,
    pub module: Rc<dyn Module>,
}

/// A call, reduced to what a choice may rest on. A module must not look at this rank's own layouts.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub shape: &'a Shape,
    /// The packed size of one part, where all ranks know it.
    pub bytes: Option<usize>,
    /// Whether the call is on buffers, so that it can do without a schedule.
    pub direct: bool,
    pub blocking: bool,
    /// Asks for the algorithm of this name, or none.
    pub pinned: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Choice {
    Schedule(&'static Algorithm),
    /// [`Module::run`] or [`Module::start`] carries it out.
    Direct(&'static str),
    /// The program carries it out, so its binding must ask first. The engine passes such a module by.
    External,
}

/// What a component does for one communicator.
pub trait Module {
    fn enable(&self) -> Result<()> {
        Ok(())
    }

    fn disable(&self) {}

    /// `None` delegates the call to the module beneath.
    fn choose(&self, query: &Query) -> Option<Choice>;

    /// Carries out the blocking collective numbered `sequence`, if `choose` would give [`Choice::Direct`] for it, and
    /// returns whether it has. Every rank must answer alike.
    fn run(&self, _endpoint: &mut Endpoint, _call: &Call, _sequence: u32) -> Result<bool> {
        Ok(false)
    }

    /// Like `run`, for a nonblocking one.
    fn start(&self, _endpoint: &mut Endpoint, _call: &Call, _sequence: u32) -> Result<Option<Request>> {
        Ok(None)
    }
}

/// A component whose algorithms are all schedules. It needs no state, so it is its own module.
#[derive(Clone, Copy)]
pub struct Scheduled {
    pub name: &'static str,
    pub priority: i32,
    pub serves: fn(&Communicator) -> bool,
    pub algorithms: fn(Kind) -> &'static [Algorithm],
    /// Without a table, the first algorithm that suits a call is the choice.
    pub table: Option<Decision>,
}

pub type Decision = fn(&Shape, Option<usize>) -> Option<&'static Algorithm>;

pub const SCHEDULED: &[Scheduled] = &[
    Scheduled { name: "basic", priority: 10, serves: |_| true, algorithms: algorithms::basic, table: None },
    Scheduled {
        name: "tuned",
        priority: 30,
        serves: |_| true,
        algorithms: algorithms::tuned,
        table: Some(decision::choose),
    },
    Scheduled {
        name: "hier",
        priority: 60,
        serves: Communicator::spans_machines,
        algorithms: algorithms::hier,
        table: None,
    },
    Scheduled {
        name: "self",
        priority: 70,
        serves: |comm| comm.size() == 1,
        algorithms: algorithms::single,
        table: None,
    },
];

impl Component for Scheduled {
    fn name(&self) -> &str {
        self.name
    }

    fn query(&self, comm: &Communicator) -> Option<Offer> {
        (self.serves)(comm).then(|| Offer { priority: self.priority, module: Rc::new(*self) })
    }
}

impl Module for Scheduled {
    fn choose(&self, query: &Query) -> Option<Choice> {
        let algorithm = match (query.pinned, self.table) {
            (None, Some(table)) => table(query.shape, query.bytes),
            (pinned, _) => (self.algorithms)(query.shape.kind)
                .iter()
                .find(|found| pinned.is_none_or(|name| name == found.name) && (found.suits)(query.shape)),
        };
        algorithm.map(Choice::Schedule)
    }
}
