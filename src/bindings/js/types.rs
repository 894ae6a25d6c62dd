//! Datatypes by handle, and the classes of typed array that elements arrive as.

use super::table::Table;
use crate::bindings::arguments::{Argument, Arguments, refusal};
use crate::bindings::interface::basic::{self, ALL as PREDEFINED, CLAMPED};
use crate::bindings::interface::{ENCODED, TypeInfo};
use crate::datatype::{Basic, Datatype, Distribution, Family, Format, Order};
use crate::p2p::Data;
use crate::{Class, Error, Result, bail};
use wasm_bindgen::JsValue;

/// What a message of this element code says that it holds. Clamped bytes are plain bytes to every call, and
/// differ only here, so that they arrive in the class that they were sent in.
#[inline]
pub fn element_of(code: i32) -> Option<u8> {
    match code {
        ENCODED => Some(Data::OPAQUE),
        CLAMPED => Some(Basic::UnsignedChar.code()),
        _ => PREDEFINED.get(code as usize).map(|basic| basic.code()),
    }
}

/// The element code of the typed array that holds such numbers, unless they are raw bytes or of several kinds.
#[inline]
pub fn class_of(basic: Basic) -> Option<i32> {
    Some(match (basic.family(), basic.format()) {
        (Family::Byte | Family::Pair(..), _) | (_, Format::F128) => return None,
        (Family::Opaque, _) | (_, Format::U8) => basic::U8,
        (_, Format::I8) => basic::I8,
        (_, Format::I16) => basic::I16,
        (_, Format::U16) => basic::U16,
        (_, Format::I32) => basic::I32,
        (_, Format::U32) => basic::U32,
        (_, Format::I64) => basic::I64,
        (_, Format::U64) => basic::U64,
        (_, Format::F32) => basic::F32,
        (_, Format::F64) => basic::F64,
    })
}

/// The element code of what `recv` makes of a message.
#[inline]
pub fn code_of(element: u8) -> i32 {
    match Basic::from_code(element) {
        _ if element == Data::OPAQUE => ENCODED,
        Some(Basic::UnsignedChar) => CLAMPED,
        basic => basic.and_then(class_of).unwrap_or(basic::U8),
    }
}

/// The length of that value, in the sense of a status.
pub fn count_of(element: u8, len: usize) -> usize {
    PREDEFINED.get(code_of(element) as usize).map_or(1, |basic| len / basic.size())
}

impl Argument for Order {
    fn read(value: JsValue) -> Option<Self> {
        match &*value.as_string()? {
            "c" => Some(Self::C),
            "fortran" => Some(Self::Fortran),
            _ => None,
        }
    }
}

fn distribution((name, darg): (String, i64)) -> Result<Distribution> {
    let length = (darg != 0).then_some(darg);
    match &*name {
        "block" => Ok(Distribution::Block(length)),
        "cyclic" => Ok(Distribution::Cyclic(length)),
        "none" => Ok(Distribution::None),
        _ => Err(refusal("distribs")),
    }
}

/// `args` are the constructor's arguments other than types.
fn construct(constructor: &str, args: &Arguments, types: &[Datatype]) -> Result<Datatype> {
    let old = || types.first().ok_or_else(|| Error::new(Class::Type, "the old type is missing"));
    let (number, list) = (|name| args.get::<i64>(name), |name| args.get::<Vec<i64>>(name));
    match constructor {
        "pair" => match old()?.as_basic().and_then(Basic::pair) {
            Some(pair) => Ok(pair.into()),
            None => bail!(Type, "there are pairs of i8 to f64, but none of {}", old()?),
        },
        "dup" => Datatype::dup(old()?),
        "contiguous" => Datatype::contiguous(number("count")?, old()?),
        "vector" => Datatype::vector(number("count")?, number("blocklength")?, number("stride")?, old()?),
        "hvector" => Datatype::hvector(number("count")?, number("blocklength")?, number("stride")?, old()?),
        "indexed" => Datatype::indexed(&list("blocklengths")?, &list("displs")?, old()?),
        "hindexed" => Datatype::hindexed(&list("blocklengths")?, &list("displs")?, old()?),
        "indexedBlock" => Datatype::indexed_block(number("blocklength")?, &list("displs")?, old()?),
        "hindexedBlock" => Datatype::hindexed_block(number("blocklength")?, &list("displs")?, old()?),
        "struct" => Datatype::structure(&list("blocklengths")?, &list("displs")?, types),
        "resized" => Datatype::resized(old()?, number("lb")?, number("extent")?),
        "subarray" => Datatype::subarray(
            &list("sizes")?,
            &list("subsizes")?,
            &list("starts")?,
            args.get("order")?,
            old()?,
        ),
        "darray" => {
            let named = args.get::<Vec<String>>("distribs")?.into_iter().zip(list("dargs")?);
            let distribs = named.map(distribution).collect::<Result<Vec<_>>>()?;
            Datatype::darray(
                number("size")?,
                number("rank")?,
                &list("gsizes")?,
                &distribs,
                &list("psizes")?,
                args.get("order")?,
                old()?,
            )
        }
        _ => Err(refusal("the constructor")),
    }
}

pub struct Types(Table<Datatype>);

impl Types {
    pub fn new() -> Result<Self> {
        let mut table = Table::new(Class::Type, "datatype");
        for basic in PREDEFINED {
            table.insert(basic.into())?;
        }
        Ok(Self(table))
    }

    #[inline]
    pub fn get(&self, handle: u32) -> Result<&Datatype> {
        self.0.get(handle)
    }

    pub fn info(&self, handle: u32) -> Result<TypeInfo> {
        let found = self.get(handle)?;
        let [lb, extent, true_lb, true_extent] =
            [found.lb(), found.extent(), found.true_lb(), found.true_extent()].map(|bytes| bytes as f64);
        Ok(TypeInfo { handle, size: found.size(), lb, extent, true_lb, true_extent })
    }

    pub fn create(&mut self, constructor: &str, args: &Arguments, types: &[u32]) -> Result<TypeInfo> {
        let types = types.iter().map(|&handle| self.get(handle).cloned()).collect::<Result<Vec<_>>>()?;
        let handle = self.0.insert(construct(constructor, args, &types)?)?;
        self.info(handle)
    }

    pub fn free(&mut self, handle: u32) -> Result<()> {
        if (handle as usize) < PREDEFINED.len() {
            bail!(Type, "a predefined type cannot be freed");
        }
        self.0.remove(handle).map(drop)
    }

    /// The first `limit` runs of `count` items, as offsets and lengths.
    pub fn runs(&self, handle: u32, count: i64, limit: usize) -> Result<Vec<(f64, usize)>> {
        let drawing = Datatype::contiguous(count, self.get(handle)?)?.byte_runs(limit);
        Ok(drawing.runs.iter().map(|run| (run.offset as f64, run.length)).collect())
    }
}
