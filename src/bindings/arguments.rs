//! Reads the named arguments of a call from JavaScript. Serde's readers would add 19 kB to every page's download.

use crate::{Class, Error, Result};
use js_sys::{Array, Reflect};
use wasm_bindgen::JsValue;

/// An object with a property for each argument.
pub struct Arguments(pub JsValue);

pub trait Argument: Sized {
    fn read(value: JsValue) -> Option<Self>;
}

impl Arguments {
    #[inline(never)]
    pub fn get<T: Argument>(&self, name: &str) -> Result<T> {
        Reflect::get(&self.0, &name.into()).ok().and_then(T::read).ok_or_else(|| refusal(name))
    }
}

#[cold]
pub fn refusal(name: &str) -> Error {
    Error::new(Class::Arg, format!("{name} is missing, or out of range"))
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Argument for $type {
            fn read(value: JsValue) -> Option<Self> {
                let number = value.as_f64().filter(|number| number.abs() <= js_sys::Number::MAX_SAFE_INTEGER)?;
                Self::try_from(number as i64).ok().filter(|_| number.fract() == 0.0)
            }
        }
    )*};
}

integers!(i32 u32 i64 usize);

impl Argument for bool {
    fn read(value: JsValue) -> Option<Self> {
        value.as_bool()
    }
}

impl Argument for String {
    fn read(value: JsValue) -> Option<Self> {
        value.as_string()
    }
}

impl Argument for Arguments {
    fn read(value: JsValue) -> Option<Self> {
        Some(Self(value))
    }
}

impl<T: Argument> Argument for Option<T> {
    fn read(value: JsValue) -> Option<Self> {
        if value.is_null_or_undefined() { Some(None) } else { T::read(value).map(Some) }
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn read(value: JsValue) -> Option<Self> {
        Array::is_array(&value).then(|| Array::from(&value))?.iter().map(T::read).collect()
    }
}
