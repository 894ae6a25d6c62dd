//! A C program's calls and lines, as the engine asks for them, and the objects that `check` expects it to free.

use super::objects::Kind;
use super::{BINDING, Binding};
use crate::bindings::with_rank;
use crate::error::Site;
use crate::p2p::observer::Caller;
use crate::{Class, Result};

pub struct GuestCaller;

fn ask<T: Default>(question: impl FnOnce(&Binding) -> T) -> T {
    // SAFETY: a binding lives until it is taken out of `BINDING`, which no question does.
    unsafe { BINDING.get().as_ref() }.map(question).unwrap_or_default()
}

impl Caller for GuestCaller {
    fn serial(&self) -> u32 {
        ask(|binding| binding.call.get().1)
    }

    fn site(&self) -> Site {
        ask(|binding| Site::decode(&format!("{}\n{}", binding.call.get().0, binding.guest.hooks.place())))
    }

    fn thread(&self) -> u32 {
        ask(|binding| binding.thread.as_ref().map_or(0, |_| binding.guest.hooks.thread_number()))
    }
}

/// What `check` calls an object of this kind, if the program should free it.
#[inline]
fn owed<T: Kind>() -> Option<&'static str> {
    match T::ABOUT.class {
        Class::Comm => Some("a communicator"),
        Class::Group | Class::Type | Class::Op | Class::Win | Class::File | Class::Session => {
            Some(T::ABOUT.noun)
        }
        _ => None,
    }
}

// Inside a reduction's function the engine cannot be entered, and what is made there goes unnoted.
impl Binding {
    /// A new handle for the program.
    #[inline]
    pub fn make<T: Kind>(&self, object: T) -> Result<u32> {
        let handle = self.objects.add(object)?;
        owed::<T>().into_iter().for_each(|what| self.owe(handle, what));
        Ok(handle)
    }

    /// The program should free `handle`, which is of `what`.
    #[inline]
    pub fn owe(&self, handle: u32, what: &'static str) {
        // A service keeps its objects from job to job.
        _ = with_rank(|rank| {
            Ok((rank.is_strict() && !rank.in_service()).then(|| rank.note_made(handle, what)))
        });
    }

    /// The same for an object that has an error handler.
    pub fn make_handled<T: Kind>(&self, object: T, errhandler: u32) -> Result<u32> {
        self.make(object).inspect(|&handle| self.objects.set_errhandler(handle, errhandler))
    }

    pub fn unmake(&self, handle: u32) {
        self.objects.remove(handle);
        _ = with_rank(|rank| Ok(rank.is_strict().then(|| rank.note_freed(handle))));
    }
}
