//! The C program as the engine sees it: a memory that it cannot address, and functions that it can call.
//!
//! Every address from the program is checked here. The memory only grows, so a range that was valid stays valid.
//!
//! A program's *words* (pointers, handles and `MPI_Aint`) have 32 or 64 bits. Its memory has at most 4 GiB either way.
//! The binding holds all 64 bits of an address, so one that is out of range is refused and never wraps around.

use super::copier::{GUEST_MEMORY, GuestMemory, OWN};
use super::{abi, current};
use crate::memory::{Memory, Region, Runs};
use crate::{Class, Code, Error, Result, bail, heap};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

/// Address 0 is valid in wasm, but below this lies only the far end of the stack. So null pointers are caught.
pub const LOWEST_ADDRESS: u64 = 1024;

/// Where a program with shared windows sees their memory, as in binutils/postlink/src/shared_windows.rs.
pub const WINDOWS_START: u64 = 1 << 31;

#[wasm_bindgen]
extern "C" {
    /// What pkg/guest/mpi.ts supplies. Whatever runs the program's code is caught, so that no trap unwinds the engine.
    pub type Hooks;

    #[wasm_bindgen(method, js_name = memoryBytes)]
    fn memory_bytes(this: &Hooks) -> f64;
    /// Where the copier for the memory of shared windows stands, if the program sees that.
    #[wasm_bindgen(method, getter, js_name = windowsCopier)]
    fn windows_copier(this: &Hooks) -> Option<u32>;
    #[wasm_bindgen(method, js_name = windowsBytes)]
    fn windows_bytes(this: &Hooks) -> f64;
    #[wasm_bindgen(method, catch)]
    fn malloc(this: &Hooks, bytes: u32) -> std::result::Result<u32, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn free(this: &Hooks, address: u32) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = isFunction)]
    fn is_function(this: &Hooks, pointer: u32) -> bool;
    /// `wide` has a bit for each argument that is an `i64` to the function.
    #[wasm_bindgen(method, catch)]
    fn invoke(this: &Hooks, pointer: u32, arguments: &[i64], wide: u32) -> std::result::Result<i32, JsValue>;
    /// The file and the line of the call under way, on a line each, or nothing.
    #[wasm_bindgen(method)]
    pub fn place(this: &Hooks) -> String;
    /// How many of the rank's threads are not blocked outside MPI.
    #[wasm_bindgen(method, js_name = runningThreads)]
    pub fn running_threads(this: &Hooks) -> usize;
    /// The number of the thread that this worker runs.
    #[wasm_bindgen(method, js_name = threadNumber)]
    pub fn thread_number(this: &Hooks) -> u32;
    /// Whether the program imports `MPI_Session_init`.
    #[wasm_bindgen(method, getter, js_name = usesSessions)]
    pub fn uses_sessions(this: &Hooks) -> bool;
    /// Throws, for a thread whose program has exited.
    #[wasm_bindgen(method)]
    pub fn ended(this: &Hooks);
    /// This and `abort` end the job, and throw.
    #[wasm_bindgen(method)]
    pub fn fail(this: &Hooks, error: JsValue);
    #[wasm_bindgen(method)]
    pub fn abort(this: &Hooks, code: i32);
}

/// An unchecked pointer to integers or handles, or to anything else whose size the callee knows.
#[derive(Clone, Copy)]
pub struct Ptr {
    pub address: u64,
    /// Its elements have 8 bytes, not 4.
    wide: bool,
}

impl Ptr {
    pub const NULL: Self = Self::new(0);

    #[inline]
    pub const fn new(address: u64) -> Self {
        Self { address, wide: false }
    }

    #[inline]
    pub const fn wide(address: u64) -> Self {
        Self { address, wide: true }
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.address == 0
    }

    #[inline]
    fn width(self) -> usize {
        if self.wide { 8 } else { 4 }
    }

    /// The element at `index`. Past the address space, it is the last address, which no check lets through.
    #[inline]
    pub fn at(self, index: usize) -> Self {
        Self { address: self.address.saturating_add(index as u64 * self.width() as u64), ..self }
    }
}

/// An argument of one of the program's functions.
#[derive(Clone, Copy)]
pub enum Argument {
    Int(i32),
    Long(i64),
    Word(u64),
}

/// A memory that the program addresses, as far as it is known to have grown: its own, or that of shared windows.
#[derive(Clone, Copy)]
pub struct Space {
    table_base: u32,
    /// The address of its first byte.
    start: u64,
    len: usize,
}

impl Space {
    #[inline(always)]
    pub fn region(self) -> Region {
        Region::foreign(&GUEST_MEMORY, self.table_base, 0, self.len)
    }

    #[inline(always)]
    pub fn offset(self, address: u64) -> i64 {
        address.wrapping_sub(self.start) as i64
    }

    #[inline(always)]
    fn holds(self, address: u64, len: usize) -> bool {
        let offset = self.offset(address) as u64;
        offset >= LOWEST_ADDRESS && offset >> 32 == 0 && offset + len as u64 <= self.len as u64
    }
}

impl std::fmt::Display for Space {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = if self.start == 0 { "the program's memory" } else { "the memory of shared windows" };
        write!(f, "{name} (up to {:#x})", self.start + self.len as u64)
    }
}

pub struct Guest {
    pub hooks: Hooks,
    /// Its words have 64 bits.
    pub wide: bool,
    table_base: u32,
    /// The memory's size when it was last asked for.
    bytes: Cell<usize>,
    windows: Cell<Option<Space>>,
    /// What a callback threw: a trap, or the program's exit. It is thrown again once the engine has returned.
    thrown: Cell<Option<JsValue>>,
}

/// A block from the program's own `malloc`, for what a callback must be able to address.
pub struct Block<'a> {
    guest: &'a Guest,
    pub start: Ptr,
}

impl Drop for Block<'_> {
    fn drop(&mut self) {
        // A failure is kept in `thrown`.
        let _ = self.guest.free(self.start.address);
    }
}

impl Guest {
    pub fn new(table_base: u32, wide: bool, hooks: Hooks) -> Self {
        OWN.set(table_base);
        let windows = hooks
            .windows_copier()
            .map(|table_base| Space { table_base, start: WINDOWS_START, len: 0 })
            .into();
        let guest = Self { hooks, wide, table_base, bytes: Cell::new(0), windows, thrown: Cell::new(None) };
        guest.has_grown();
        guest
    }

    /// A pointer to words.
    #[inline]
    pub fn words(&self, address: u64) -> Ptr {
        Ptr { address, wide: self.wide }
    }

    /// Asks for the memories' sizes again.
    #[cold]
    pub fn has_grown(&self) -> bool {
        let bytes = self.hooks.memory_bytes() as usize;
        let windows =
            self.windows.get().map(|space| Space { len: self.hooks.windows_bytes() as usize, ..space });
        let len = |space: Option<Space>| space.map(|space| space.len);
        (self.bytes.replace(bytes), len(self.windows.replace(windows))) != (bytes, len(windows))
    }

    /// Whether the program sees the memory of shared windows.
    pub fn has_windows(&self) -> bool {
        self.windows.get().is_some()
    }

    #[inline(always)]
    pub fn own_space(&self) -> Space {
        Space { table_base: self.table_base, start: 0, len: self.bytes.get() }
    }

    /// The only one that can hold this address.
    #[inline]
    pub fn space_at(&self, address: u64) -> Space {
        let windows =
            if (WINDOWS_START..=u32::MAX.into()).contains(&address) { self.windows.get() } else { None };
        windows.unwrap_or(self.own_space())
    }

    /// All of the program's own memory, as far as it is known to have grown.
    #[inline(always)]
    pub fn memory(&self) -> Region {
        self.own_space().region()
    }

    /// Whether the range is known to lie in the program's own memory.
    #[inline]
    pub fn holds(&self, address: u64, len: usize) -> bool {
        self.own_space().holds(address, len)
    }

    /// An empty range is valid anywhere.
    #[inline]
    pub fn check(&self, address: u64, len: usize) -> Result<()> {
        if self.holds(address, len) { Ok(()) } else { self.span(address, len).map(drop) }
    }

    /// Checks a range, in whichever memory it lies.
    #[cold]
    pub fn span(&self, address: u64, len: usize) -> Result<Region> {
        if len == 0 {
            return Ok(Region::EMPTY);
        }
        if !self.space_at(address).holds(address, len) {
            self.has_grown();
        }
        let space = self.space_at(address);
        if space.holds(address, len) {
            return Ok(space.region().slice(space.offset(address) as usize, len));
        }
        if address == 0 {
            bail!(
                Arg,
                "an argument is a null pointer where {len} bytes are needed; pass a variable's address or an array"
            );
        }
        bail!(
            Arg,
            "an argument points to {len} bytes at {address:#x}, outside {space}; check for a missing & and for the array's length"
        )
    }

    /// Checks that a result can be stored, before a call does anything that it could not take back.
    #[inline]
    pub fn check_out(&self, out: Ptr) -> Result<()> {
        self.check(out.address, out.width())
    }

    #[inline(always)]
    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<()> {
        if !self.holds(address, bytes.len()) {
            return self.read_again(address, bytes);
        }
        if !bytes.is_empty() {
            GuestMemory.read(self.table_base, Runs::single(address as usize, bytes.len()), bytes);
        }
        Ok(())
    }

    #[cold]
    fn read_again(&self, address: u64, bytes: &mut [u8]) -> Result<()> {
        self.span(address, bytes.len()).map(|region| region.read_at(0, bytes))
    }

    #[cold]
    fn write_again(&self, address: u64, bytes: &[u8]) -> Result<()> {
        self.span(address, bytes.len()).map(|region| region.write_at(0, bytes))
    }

    #[inline]
    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<()> {
        if !self.holds(address, bytes.len()) {
            return self.write_again(address, bytes);
        }
        if !bytes.is_empty() {
            GuestMemory.write(self.table_base, Runs::single(address as usize, bytes.len()), bytes);
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, from: Ptr) -> Result<i64> {
        let mut bytes = [0; 8];
        self.read(from.address, &mut bytes[..from.width()])?;
        Ok(widen(&bytes[..from.width()]))
    }

    pub fn word(&self, from: Ptr) -> Result<u64> {
        self.get(from).map(|value| if from.wide { value as u64 } else { (value as u32).into() })
    }

    pub fn handle(&self, from: Ptr) -> Result<u32> {
        self.word(from).map(narrow)
    }

    /// A value that does not fit becomes `MPI_UNDEFINED`, as the standard has it.
    pub fn put(&self, to: Ptr, value: i64) -> Result<()> {
        let value = if to.wide || i32::try_from(value).is_ok() { value } else { abi::UNDEFINED.into() };
        self.write(to.address, &value.to_le_bytes()[..to.width()])
    }

    /// Stores an address, or a word that the program gave.
    #[inline]
    pub fn put_word(&self, to: Ptr, word: u64) -> Result<()> {
        self.write(to.address, &word.to_le_bytes()[..to.width()])
    }

    #[inline]
    pub fn put_handle(&self, to: Ptr, handle: u32) -> Result<()> {
        self.put_word(to, handle.into())
    }

    pub fn put_size(&self, to: Ptr, size: usize) -> Result<()> {
        self.put(to, size as i64)
    }

    pub fn put_all(&self, to: Ptr, values: &mut dyn Iterator<Item = i64>) -> Result<()> {
        values.enumerate().try_for_each(|(index, value)| self.put(to.at(index), value))
    }

    /// An array is checked before room is made for it, so a wild length allocates nothing.
    pub fn check_array(&self, from: Ptr, len: usize) -> Result<()> {
        self.check(from.address, len.saturating_mul(from.width()))
    }

    /// Visits an array's elements, which are read some at a time.
    pub fn each(&self, from: Ptr, len: usize, mut visit: impl FnMut(i64)) -> Result<()> {
        const BATCH: usize = 16;
        let mut stage = [0; BATCH * 8];
        for start in (0..len).step_by(BATCH) {
            let bytes = &mut stage[..BATCH.min(len - start) * from.width()];
            self.read(from.at(start).address, bytes)?;
            bytes.chunks_exact(from.width()).map(widen).for_each(&mut visit);
        }
        Ok(())
    }

    pub fn array(&self, from: Ptr, len: usize) -> Result<Vec<i64>> {
        self.check_array(from, len)?;
        let mut values = reserve(len)?;
        self.each(from, len, |value| values.push(value)).map(|()| values)
    }

    /// An array of `what`, none of which may be negative.
    pub fn sizes(&self, from: Ptr, len: usize, class: Class, what: &str) -> Result<Vec<usize>> {
        self.check_array(from, len)?;
        let mut sizes = reserve(len)?;
        for index in 0..len {
            sizes.push(size(self.get(from.at(index))?, class, what)?);
        }
        Ok(sizes)
    }

    /// A C string, cut off after `most` bytes.
    pub fn string(&self, from: Ptr, most: usize) -> Result<Vec<u8>> {
        self.has_grown();
        self.check(from.address, 1)?;
        let space = self.space_at(from.address);
        let mut bytes = vec![0; most.min(space.len - space.offset(from.address) as usize)];
        self.read(from.address, &mut bytes)?;
        bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(most));
        Ok(bytes)
    }

    /// Stores as much of `text` as fits in `room` bytes with its terminator, and gives that length.
    pub fn put_string(&self, to: Ptr, text: &[u8], room: usize) -> Result<usize> {
        let len = text.len().min(room - 1);
        self.write(to.address, &[&text[..len], &[0]].concat())?;
        Ok(len)
    }

    /// Runs the program's code, unless that has failed before.
    pub fn enter<T>(&self, run: impl FnOnce(&Hooks) -> std::result::Result<T, JsValue>) -> Result<T> {
        self.take_thrown().map_or_else(|| current().aside(|| run(&self.hooks)), Err).map_err(|thrown| {
            self.thrown.set(Some(thrown));
            Error::coded(Code::RankFailed, Class::Other, "a callback trapped or ended the program")
        })
    }

    pub fn take_thrown(&self) -> Option<JsValue> {
        self.thrown.take()
    }

    pub fn check_function(&self, pointer: u32) -> Result<u32> {
        if !self.hooks.is_function(pointer) {
            bail!(Arg, "an argument does not point to a function; pass the function's name");
        }
        Ok(pointer)
    }

    pub fn call(&self, function: u32, arguments: &[Argument]) -> Result<i32> {
        const MOST_ARGUMENTS: usize = 6;
        let (mut values, mut wide) = ([0; MOST_ARGUMENTS], 0);
        for (index, argument) in arguments.iter().enumerate() {
            values[index] = match *argument {
                Argument::Int(int) => int.into(),
                Argument::Long(long) => {
                    wide |= 1 << index;
                    long
                }
                Argument::Word(word) => {
                    wide |= u32::from(self.wide) << index;
                    word as i64
                }
            };
        }
        self.enter(|hooks| hooks.invoke(function, &values[..arguments.len()], wide))
    }

    /// Calls a function that returns an error code.
    pub fn call_checked(&self, what: &str, function: u32, arguments: &[Argument]) -> Result<()> {
        match self.call(function, arguments)? {
            abi::SUCCESS => Ok(()),
            code => {
                let message = format!("the {what} callback returned {code}, not MPI_SUCCESS");
                Err(Error::coded(Code::InvalidArgument, super::errors::class_of(code), message))
            }
        }
    }

    pub fn malloc(&self, bytes: u64) -> Result<u64> {
        let request = u32::try_from(bytes.max(1));
        match request.map_or(Ok(0), |bytes| self.enter(|hooks| hooks.malloc(bytes)))?.into() {
            0 => bail!(NoMem, "the program's memory has no room for {bytes} more bytes"),
            address => self.check(address, bytes as usize).map(|()| address),
        }
    }

    /// The address is null, or lies in the memory.
    pub fn free(&self, address: u64) -> Result<()> {
        self.enter(|hooks| hooks.free(address as u32))
    }

    pub fn block(&self, bytes: u64) -> Result<Block<'_>> {
        Ok(Block { guest: self, start: Ptr::new(self.malloc(bytes)?) })
    }
}

/// What [`narrow`] makes of a word with more than 32 bits. No object or function has that number.
pub const TOO_WIDE: u32 = u32::MAX;

/// A handle or a function pointer. It is judged only if the call uses it.
#[inline]
pub fn narrow(word: u64) -> u32 {
    word.try_into().unwrap_or(TOO_WIDE)
}

#[inline]
fn widen(bytes: &[u8]) -> i64 {
    match *bytes {
        [a, b, c, d] => i32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.try_into().map_or(0, i64::from_le_bytes),
    }
}

/// Empties a vector and gives it room for `len`, which the program chose.
#[inline]
pub fn make_room<T>(values: &mut Vec<T>, len: usize) -> Result<()> {
    values.clear();
    values.try_reserve_exact(len).map_err(|_| heap::exhausted(len.saturating_mul(size_of::<T>())))
}

#[inline]
pub fn reserve<T>(len: usize) -> Result<Vec<T>> {
    Vec::try_with_capacity(len).map_err(|_| heap::exhausted(len.saturating_mul(size_of::<T>())))
}

/// An argument that counts something.
#[inline]
pub fn size(value: i64, class: Class, what: &str) -> Result<usize> {
    #[cold]
    fn refusal(value: i64, class: Class, what: &str) -> Error {
        let problem =
            if value < 0 { "must not be negative" } else { "is more than a rank's 4 GiB of memory can hold" };
        Error::new(class, format!("{what} is {value}, which {problem}"))
    }
    usize::try_from(value).map_err(|_| refusal(value, class, what))
}

#[inline]
pub fn count(value: i64) -> Result<usize> {
    size(value, Class::Count, "a count")
}
