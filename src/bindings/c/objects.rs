//! What a program's handles stand for. All kinds share one table, so a handle of the wrong kind is noticed.
//!
//! A handle's low bits are its entry, and its high bits count the entry's uses, so a freed one is noticed
//! too. Predefined handles are use 0 of the entry with their own number. Objects are cloned out, never
//! borrowed, since a callback may change the table at any time.

use super::abi;
use super::attributes::Keyval;
use super::communicators::{Communicator, Duplication};
use super::datatypes::Type;
use super::errors::Handler;
use super::files::File;
use super::guest::TOO_WIDE;
use super::info::Info;
use super::ops::Operation;
use super::p2p::Matched;
use super::requests::RequestObject;
use super::sessions::Session;
use super::windows::Window;
use crate::comm::Group;
use crate::{Class, Error, Result, bail, heap};
use std::cell::RefCell;

const INDEX_BITS: u32 = 20;
const MAX_ENTRIES: usize = 1 << INDEX_BITS;
/// Handles stay positive, as keyvals must.
const USES: u32 = (1 << (31 - INDEX_BITS)) - 1;
/// The ABI's predefined handles lie below this.
const PREDEFINED: usize = 0x2f0;

/// How messages speak of a kind of object.
pub struct About {
    pub noun: &'static str,
    pub class: Class,
    null: u32,
    null_name: &'static str,
}

pub trait Kind: Clone {
    const ABOUT: &About;

    fn wrap(self) -> Object;

    fn unwrap(object: &Object) -> Option<&Self>;
}

macro_rules! kinds {
    ($($kind:ident $noun:literal $class:ident $null:ident;)*) => {
        pub enum Object { Free, $($kind($kind)),* }

        impl Object {
            fn about(&self) -> Option<&'static About> {
                match self { Self::Free => None, $(Self::$kind(_) => Some($kind::ABOUT)),* }
            }
        }

        $(impl Kind for $kind {
            const ABOUT: &About =
                &About { noun: $noun, class: Class::$class, null: abi::$null as u32, null_name: stringify!($null) };

            fn wrap(self) -> Object {
                Object::$kind(self)
            }

            #[inline]
            fn unwrap(object: &Object) -> Option<&Self> {
                if let Object::$kind(found) = object { Some(found) } else { None }
            }
        })*
    };
}

kinds! {
    Communicator "a communicator" Comm COMM_NULL;
    Duplication "one whose MPI_Comm_idup has not completed" Comm COMM_NULL;
    Group "a group" Group GROUP_NULL;
    Type "a datatype" Type DATATYPE_NULL;
    Operation "an operation" Op OP_NULL;
    RequestObject "a request" Request REQUEST_NULL;
    Matched "a matched message" Request MESSAGE_NULL;
    Info "an info object" Info INFO_NULL;
    Handler "an error handler" Errhandler ERRHANDLER_NULL;
    Keyval "an attribute key" Keyval KEYVAL_INVALID;
    Window "a window" Win WIN_NULL;
    File "a file" File FILE_NULL;
    Session "a session" Session SESSION_NULL;
}

struct Entry {
    /// The handle that it has, or had last.
    handle: u32,
    /// That of a communicator, a window, a file or a session. `MPI_FILE_NULL` has one too.
    errhandler: Option<u32>,
    object: Object,
}

impl Entry {
    fn free(handle: u32) -> Self {
        Self { handle, errhandler: None, object: Object::Free }
    }
}

pub struct Objects {
    entries: RefCell<Vec<Entry>>,
    free: RefCell<Vec<u32>>,
}

#[inline]
fn index_of(handle: u32) -> usize {
    handle as usize % MAX_ENTRIES
}

#[inline]
pub fn is_predefined(handle: u32) -> bool {
    handle < MAX_ENTRIES as u32
}

impl Default for Objects {
    fn default() -> Self {
        let entries = (0..PREDEFINED as u32).map(Entry::free).collect();
        Self { entries: RefCell::new(entries), free: RefCell::default() }
    }
}

impl Objects {
    /// Frees them all, when the program has exited.
    pub fn clear(&self) {
        self.entries.take();
        self.free.take();
    }

    #[inline(always)]
    pub fn find<T: Kind>(&self, handle: u32) -> Option<T> {
        self.look_at(handle, T::clone)
    }

    /// What `look` makes of an object, where a clone would be wasted. It must not call the program.
    #[inline(always)]
    pub fn look_at<T: Kind, R>(&self, handle: u32, look: impl FnOnce(&T) -> R) -> Option<R> {
        let entries = self.entries.borrow();
        T::unwrap(&entries.get(index_of(handle)).filter(|entry| entry.handle == handle)?.object).map(look)
    }

    /// Those of the objects of a kind that the program has made.
    pub fn handles<T: Kind>(&self) -> Vec<u32> {
        let entries = self.entries.borrow();
        entries[PREDEFINED..]
            .iter()
            .filter_map(|entry| T::unwrap(&entry.object).map(|_| entry.handle))
            .collect()
    }

    #[inline(always)]
    pub fn get<T: Kind>(&self, handle: u32) -> Result<T> {
        self.find(handle).ok_or_else(|| self.refusal(handle, T::ABOUT))
    }

    #[cold]
    pub fn refusal(&self, handle: u32, wanted: &About) -> Error {
        let entries = self.entries.borrow();
        let entry = entries.get(index_of(handle));
        let (what, cure) =
            match entry.filter(|entry| entry.handle == handle).map(|entry| entry.object.about()) {
                _ if handle == wanted.null => {
                    (format!("MPI_{}", wanted.null_name), "it was freed, or this rank was never given one")
                }
                Some(None) if [abi::COMM_WORLD, abi::COMM_SELF].contains(&handle) => (
                    "one that exists only between MPI_Init and MPI_Finalize".into(),
                    "in a session, make one with MPI_Comm_create_from_group",
                ),
                Some(Some(found)) => (found.noun.into(), "check the order of the arguments"),
                _ if !is_predefined(handle)
                    && entry.is_some_and(|entry| entry.handle >= handle)
                    && index_of(handle) >= PREDEFINED =>
                {
                    ("a handle that was freed".into(), "a copy of a handle ends with the original")
                }
                _ if is_predefined(handle) && abi::TYPE_NAMES.iter().any(|(known, _)| *known == handle) => {
                    ("a Fortran type that wasm lacks".into(), "use another size")
                }
                _ if handle == TOO_WIDE => {
                    ("a value that is no handle".into(), "check that the variable was set")
                }
                _ => (format!("{handle:#x}, which is no handle"), "check that the variable was set"),
            };
        Error::new(wanted.class, format!("expected {} but got {what}; {cure}", wanted.noun))
    }

    /// Defines a predefined handle, or changes what a valid one stands for.
    #[inline]
    pub fn set<T: Kind>(&self, handle: u32, object: T) {
        self.replace(handle, object.wrap());
    }

    #[inline]
    fn replace(&self, handle: u32, object: Object) -> bool {
        let mut entries = self.entries.borrow_mut();
        let entry = &mut entries[index_of(handle)];
        let live = entry.handle == handle && (is_predefined(handle) || !matches!(entry.object, Object::Free));
        if live {
            entry.object = object;
        }
        live
    }

    #[inline(always)]
    pub fn add<T: Kind>(&self, object: T) -> Result<u32> {
        let free = self.free.borrow_mut().pop();
        let index = free.map_or_else(|| self.grow(), Ok)?;
        let entry = &mut self.entries.borrow_mut()[index as usize];
        entry.handle = ((entry.handle >> INDEX_BITS) % USES + 1) << INDEX_BITS | index;
        entry.errhandler = None;
        // It was free, so there is nothing to drop.
        std::mem::forget(std::mem::replace(&mut entry.object, object.wrap()));
        Ok(entry.handle)
    }

    /// Gives the index of a new entry. There is then room to list all entries as free.
    #[cold]
    fn grow(&self) -> Result<u32> {
        let mut entries = self.entries.borrow_mut();
        let index = entries.len();
        if index == MAX_ENTRIES {
            bail!(NoMem, "this rank holds a million handles, which is the limit; free those it is done with");
        }
        let reserved = entries.try_reserve(1).and_then(|()| self.free.borrow_mut().try_reserve(index + 1));
        reserved.map_err(|_| heap::exhausted(size_of_val(&**entries) * 2))?;
        entries.push(Entry::free(index as u32));
        Ok(index as u32)
    }

    /// Frees a handle that was valid. A predefined one stays.
    #[inline]
    pub fn remove(&self, handle: u32) {
        if !is_predefined(handle) && self.replace(handle, Object::Free) {
            self.free.borrow_mut().push(index_of(handle) as u32);
        }
    }

    /// Takes a predefined handle's meaning away.
    pub fn undefine(&self, handle: u32) {
        self.replace(handle, Object::Free);
    }

    /// The error handler of a live object that has one.
    pub fn errhandler(&self, handle: u32) -> Option<u32> {
        let entries = self.entries.borrow();
        let entry = entries.get(index_of(handle)).filter(|entry| entry.handle == handle)?;
        entry.errhandler.filter(|_| is_predefined(handle) || !matches!(entry.object, Object::Free))
    }

    /// `handle` is valid.
    pub fn set_errhandler(&self, handle: u32, errhandler: u32) {
        self.entries.borrow_mut()[index_of(handle)].errhandler = Some(errhandler);
    }

    /// Checks that `handle` is a `T` that the program may free.
    pub fn check_freeable<T: Kind>(&self, handle: u32) -> Result<()> {
        self.get::<T>(handle)?;
        if is_predefined(handle) {
            let message =
                format!("this is {} that MPI predefines; free only what the program made", T::ABOUT.noun);
            return Err(Error::new(T::ABOUT.class, message));
        }
        Ok(())
    }

    pub fn null<T: Kind>() -> u32 {
        T::ABOUT.null
    }
}
