//! The life cycle of components, and which of them wins a call.

use crate::launch::{config, launch, try_launch};
use std::cell::RefCell;
use std::rc::Rc;
use tutti::coll::component::{Choice, Component, Module, Offer, Query};
use tutti::coll::{Communicator, Kind};
use tutti::{Config, Job, Result};

/// Offers to carry out broadcasts, and logs what it is asked.
#[derive(Clone)]
struct Spy {
    name: &'static str,
    priority: i32,
    log: Rc<RefCell<Vec<String>>>,
}

impl Spy {
    fn note(&self, event: &str) {
        self.log.borrow_mut().push(format!("{event} {}", self.name));
    }
}

impl Component for Spy {
    fn name(&self) -> &str {
        self.name
    }

    fn available(&self) -> bool {
        self.priority > 0
    }

    fn query(&self, _: &Communicator) -> Option<Offer> {
        self.note("query");
        Some(Offer { priority: self.priority, module: Rc::new(self.clone()) })
    }
}

impl Module for Spy {
    fn enable(&self) -> Result<()> {
        self.note("enable");
        Ok(())
    }

    fn disable(&self) {
        self.note("disable");
    }

    fn choose(&self, query: &Query) -> Option<Choice> {
        (query.shape.kind == Kind::Bcast).then_some(Choice::External)
    }
}

#[test]
fn modules_are_enabled_upwards_win_by_priority_and_are_disabled_downwards() {
    launch(2, |rank, world| {
        let log = Rc::<RefCell<Vec<String>>>::default();
        for (name, priority) in [("high", 90), ("absent", 0), ("low", 20)] {
            assert_eq!(rank.register(Rc::new(Spy { name, priority, log: log.clone() })), priority > 0);
        }
        let comm = rank.dup(world)?;
        let winner = rank.service_of(&comm, Kind::Bcast, Some(8), true, None)?;
        assert_eq!(winner.component, "high");
        assert_eq!(rank.service_of(&comm, Kind::Bcast, Some(8), true, Some(winner.level))?.component, "shm");
        assert_eq!(rank.service_of(&comm, Kind::Reduce, Some(8), true, None)?.component, "shm");
        assert_eq!(rank.service_of(&comm, Kind::Reduce, Some(8), false, None)?.component, "shm");
        assert_eq!(rank.service_of(&comm, Kind::Reduce, Some(1 << 20), false, None)?.component, "tuned");
        assert_eq!(rank.service_of(&rank.alone(), Kind::Reduce, Some(8), true, None)?.component, "self");
        drop(comm);
        let events = ["query high", "query low", "enable low", "enable high", "disable high", "disable low"];
        assert_eq!(*log.borrow(), events);
        Ok(())
    });
}

fn pinned(collective: &str, algorithm: &str) -> Config {
    Config { algorithms: [(collective.to_owned(), algorithm.to_owned())].into(), ..config(4) }
}

#[test]
fn a_pin_names_an_algorithm_or_a_component() {
    for (pin, component, algorithm) in [("pipeline", "tuned", "pipeline"), ("basic", "basic", "linear")] {
        let services = try_launch(pinned("bcast", pin), |rank, world| {
            rank.service_of(world, Kind::Bcast, Some(8), true, None)
        });
        let service = services.unwrap().remove(0);
        assert_eq!((&*service.component, service.algorithm), (component, Some(algorithm)));
    }
}

#[test]
fn an_unknown_pin_is_refused_with_the_choices() {
    let refusal = |config| Job::new(config).err().unwrap().to_string();
    assert!(refusal(pinned("bcast", "ring")).contains("binomial"));
    assert!(refusal(pinned("broadcast", "binomial")).contains("bcast"));
}
