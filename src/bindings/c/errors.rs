//! The standard's error classes, their texts and handlers. The code that a call returns is its class.

use super::attributes::Owner;
use super::communicators::Duplication;
use super::guest::Argument::Word;
use super::guest::{Ptr, narrow};
use super::{Binding, abi};
use crate::bindings::with_rank;
use crate::{Class, Code, Error, Result, bail};
use wasm_bindgen::throw_val;

#[derive(Clone, Copy)]
pub enum Handler {
    Fatal,
    Return,
    /// The program's function.
    Call(u32),
}

/// In an error's owner, a bit that no handle has. The other bits are then a handler itself.
const UNMADE: u32 = 1 << 31;

/// The owner of the errors of a call that is to make the first object with `errhandler`.
pub fn unmade(errhandler: u64) -> u32 {
    narrow(errhandler) | UNMADE
}

/// Each class that the engine raises, with its code and what `MPI_Error_string` says of it.
const CLASSES: &[(Class, i32, &str)] = &[
    (Class::Buffer, abi::ERR_BUFFER, "invalid buffer"),
    (Class::Count, abi::ERR_COUNT, "invalid count"),
    (Class::Type, abi::ERR_TYPE, "invalid datatype"),
    (Class::Tag, abi::ERR_TAG, "invalid tag"),
    (Class::Comm, abi::ERR_COMM, "invalid communicator"),
    (Class::Rank, abi::ERR_RANK, "invalid rank"),
    (Class::Request, abi::ERR_REQUEST, "invalid request"),
    (Class::Root, abi::ERR_ROOT, "invalid root"),
    (Class::Group, abi::ERR_GROUP, "invalid group"),
    (Class::Op, abi::ERR_OP, "invalid operation"),
    (Class::Topology, abi::ERR_TOPOLOGY, "invalid topology"),
    (Class::Dims, abi::ERR_DIMS, "invalid dimensions"),
    (Class::Arg, abi::ERR_ARG, "invalid argument"),
    (Class::Truncate, abi::ERR_TRUNCATE, "message truncated"),
    (Class::NoMem, abi::ERR_NO_MEM, "out of memory"),
    (Class::Unsupported, abi::ERR_UNSUPPORTED_OPERATION, "unsupported operation"),
    (Class::Other, abi::ERR_OTHER, "other error"),
    (Class::InStatus, abi::ERR_IN_STATUS, "see the statuses"),
    (Class::Keyval, abi::ERR_KEYVAL, "invalid attribute key"),
    (Class::Errhandler, abi::ERR_ERRHANDLER, "invalid error handler"),
    (Class::Info, abi::ERR_INFO, "invalid info object"),
    (Class::InfoKey, abi::ERR_INFO_KEY, "invalid info key"),
    (Class::InfoValue, abi::ERR_INFO_VALUE, "invalid info value"),
    (Class::InfoNoKey, abi::ERR_INFO_NOKEY, "no such info key"),
    (Class::Base, abi::ERR_BASE, "invalid base address"),
    (Class::Datarep, abi::ERR_UNSUPPORTED_DATAREP, "unsupported data representation"),
    (Class::Conversion, abi::ERR_CONVERSION, "a value does not fit its data representation"),
    (Class::Win, abi::ERR_WIN, "invalid window"),
    (Class::Size, abi::ERR_SIZE, "invalid size"),
    (Class::Disp, abi::ERR_DISP, "invalid displacement"),
    (Class::Assert, abi::ERR_ASSERT, "invalid assertion"),
    (Class::LockType, abi::ERR_LOCKTYPE, "invalid lock type"),
    (Class::RmaSync, abi::ERR_RMA_SYNC, "wrong synchronisation of a window"),
    (Class::RmaRange, abi::ERR_RMA_RANGE, "access outside the window"),
    (Class::RmaConflict, abi::ERR_RMA_CONFLICT, "conflicting accesses to a window"),
    (Class::RmaAttach, abi::ERR_RMA_ATTACH, "memory cannot be attached"),
    (Class::RmaShared, abi::ERR_RMA_SHARED, "memory cannot be shared"),
    (Class::RmaFlavor, abi::ERR_RMA_FLAVOR, "wrong kind of window"),
    (Class::File, abi::ERR_FILE, "invalid file handle"),
    (Class::Amode, abi::ERR_AMODE, "invalid access mode"),
    (Class::Access, abi::ERR_ACCESS, "permission denied"),
    (Class::BadFile, abi::ERR_BAD_FILE, "invalid file name"),
    (Class::NoSuchFile, abi::ERR_NO_SUCH_FILE, "no such file"),
    (Class::FileExists, abi::ERR_FILE_EXISTS, "the file exists"),
    (Class::FileInUse, abi::ERR_FILE_IN_USE, "the file is in use"),
    (Class::ReadOnly, abi::ERR_READ_ONLY, "the file is read-only"),
    (Class::NoSpace, abi::ERR_NO_SPACE, "no space left"),
    (Class::Quota, abi::ERR_QUOTA, "quota exceeded"),
    (Class::Io, abi::ERR_IO, "input or output failed"),
    (Class::NotSame, abi::ERR_NOT_SAME, "the ranks give different arguments"),
    (Class::DupDatarep, abi::ERR_DUP_DATAREP, "the data representation exists"),
    (Class::Spawn, abi::ERR_SPAWN, "ranks could not be started"),
    (Class::Port, abi::ERR_PORT, "invalid port"),
    (Class::Name, abi::ERR_NAME, "no such service name"),
    (Class::Service, abi::ERR_SERVICE, "invalid service name"),
    (Class::Session, abi::ERR_SESSION, "invalid session"),
    (Class::Abi, abi::ERR_ABI, "the property cannot be set"),
];

pub fn code_of(error: &Error) -> i32 {
    CLASSES.iter().find(|(class, ..)| *class == error.class()).map_or(abi::ERR_OTHER, |(_, code, _)| *code)
}

/// The class of a code that a callback has returned, which the call that ran it passes on.
pub fn class_of(code: i32) -> Class {
    CLASSES.iter().find(|(_, known, _)| *known == code).map_or(Class::Other, |(class, ..)| *class)
}

/// Whether the job can go on after `error`. Any other ends it, whatever the handler.
pub fn is_recoverable(error: &Error) -> bool {
    match error.code() {
        Code::InvalidArgument | Code::Truncate | Code::OutOfMemory | Code::Unsupported => true,
        // A rank's own arguments can disagree too, which is found before it has begun the call.
        Code::CollectiveMismatch | Code::TypeMismatch => with_rank(|rank| rank.ensure_running()).is_ok(),
        _ => false,
    }
}

impl Binding {
    /// Ends a failed call: gives its error to its handler, and returns its code unless that ends the job.
    #[cold]
    pub fn raise(&self, call: &str, owner: u32, error: Error) -> i32 {
        let owner = self.blamed.take().unwrap_or(owner);
        let mut error = error.in_call(call);
        let code = code_of(&error);
        if is_recoverable(&error) {
            self.last_error.set(Some(error.clone()));
            if self.run_handler(owner, code).is_ok_and(|handled| handled) {
                let Some(fatal) = self.report_if_ignored(call, owner, &error) else {
                    self.dismiss();
                    return code;
                };
                error = fatal;
            }
        }
        self.dismiss();
        // No frame of the engine lies between here and the program, so nothing unwinds through it.
        match self.guest.take_thrown() {
            Some(thrown) => throw_val(thrown),
            None => self.guest.hooks.fail(error.into()),
        }
        code
    }

    /// The object that takes an error raised on `owner`, and its handler.
    fn handler_for(&self, owner: u32) -> (u32, Handler) {
        let find = |owner| Some((owner, self.objects.find(self.objects.errhandler(owner)?)?));
        let null = if self.call.get().0 == "MPI_Session_init" { abi::SESSION_NULL } else { abi::COMM_NULL };
        // MPI-4 gives an error with no object to `MPI_COMM_SELF`, and older programs expect the world.
        find(owner)
            .or_else(|| Some((null, self.objects.find(owner ^ UNMADE)?)))
            .or_else(|| find(abi::COMM_SELF).filter(|(_, handler)| !matches!(handler, Handler::Fatal)))
            .or_else(|| find(abi::COMM_WORLD))
            .unwrap_or((owner, Handler::Fatal))
    }

    /// Returns false if the handler is fatal.
    fn run_handler(&self, owner: u32, code: i32) -> Result<bool> {
        match self.handler_for(owner) {
            (_, Handler::Fatal) => Ok(false),
            (_, Handler::Return) => Ok(true),
            (owner, Handler::Call(function)) => {
                let block = self.guest.block(16)?;
                let (owner_at, code_at) = (self.guest.words(block.start.address), block.start.at(2));
                self.guest.put_handle(owner_at, owner)?;
                self.guest.put(code_at, code.into())?;
                self.guest.call(function, &[owner_at.address, code_at.address, 0].map(Word)).map(|_| true)
            }
        }
    }

    /// A function has one handle, which lasts. So objects need not count their references to it.
    pub fn errhandler_create(&self, function: u32, out: Ptr) -> Result<()> {
        let mut handlers = self.handlers.borrow_mut();
        let handle = match handlers.iter().find(|(known, _)| *known == function) {
            Some(&(_, handle)) => handle,
            None => {
                let handle = self.objects.add(Handler::Call(self.guest.check_function(function)?))?;
                handlers.push((function, handle));
                handle
            }
        };
        self.guest.put_handle(out, handle)
    }

    pub fn errhandler_free(&self, handle: Ptr) -> Result<()> {
        self.objects.get::<Handler>(self.guest.handle(handle)?)?;
        self.guest.put_handle(handle, abi::ERRHANDLER_NULL)
    }

    /// The handler of `object`, which must be of the kind `owner`.
    pub fn errhandler_of(&self, owner: Owner, object: u32) -> Result<u32> {
        let is_duplication = owner == Owner::Comm && self.objects.find::<Duplication>(object).is_some();
        if !is_duplication && (owner, object) != (Owner::File, abi::FILE_NULL) {
            self.check_owner(owner, object)?;
        }
        Ok(self.objects.errhandler(object).unwrap_or(abi::ERRORS_ARE_FATAL))
    }

    pub fn errhandler_set(&self, owner: Owner, object: u32, errhandler: u32) -> Result<()> {
        self.errhandler_of(owner, object)?;
        self.objects.get::<Handler>(errhandler)?;
        self.objects.set_errhandler(object, errhandler);
        Ok(())
    }

    pub fn errhandler_get(&self, owner: Owner, object: u32, out: Ptr) -> Result<()> {
        self.guest.put_handle(out, self.errhandler_of(owner, object)?)
    }

    pub fn errhandler_call(&self, owner: Owner, object: u32, code: i32) -> Result<()> {
        self.errhandler_of(owner, object)?;
        if !self.run_handler(object, code)? {
            let text = self.describe_code(code).map_or_else(|_| Vec::new(), |(_, text)| text);
            let message = format!("the program raised error {code} ({})", String::from_utf8_lossy(&text));
            return Err(Error::coded(Code::Aborted, Class::Other, message));
        }
        Ok(())
    }

    /// A code's class and text.
    pub fn describe_code(&self, code: i32) -> Result<(i32, Vec<u8>)> {
        if let Some(added) = self.added(code) {
            return Ok((added.class, added.text));
        }
        let Some((_, name)) = abi::CLASS_NAMES.iter().find(|(known, _)| *known == code) else {
            bail!(Arg, "{code} is not an error code");
        };
        let mut text = format!("MPI_{name}");
        if let Some((.., meaning)) = CLASSES.iter().find(|(_, known, _)| *known == code) {
            text += &format!(": {meaning}");
        }
        Ok((code, text.into_bytes()))
    }

    pub fn error_class(&self, code: i32, out: Ptr) -> Result<()> {
        self.guest.put(out, self.describe_code(code)?.0.into())
    }

    /// The text ends with the latest error's own message, if that had this code.
    pub fn error_string(&self, code: i32, string: Ptr, len: Ptr) -> Result<()> {
        let mut text = self.describe_code(code)?.1;
        let latest = self.last_error.take();
        if let Some(error) = latest.as_ref().filter(|error| code_of(error) == code) {
            text.extend(format!(" ({error})").bytes());
        }
        self.last_error.set(latest);
        self.answer_text(&text, abi::MAX_ERROR_STRING, string, len)
    }
}
