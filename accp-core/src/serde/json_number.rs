//! Keeps a number's digits for serde_json's `Value` and `Number` under its `arbitrary_precision`.
//!
//! With that feature they take a number's spelling, as a map of one entry. Without it they would
//! take the same map for an object. Any crate in a build can turn the feature on, so [`read`] first
//! tries the type on a [`Trial`], which learns what the type is and whether the feature is on.

use core::any::type_name;
use core::cell::Cell;
use core::marker::PhantomData;
use core::{fmt, iter, mem};

use serde::de::value::MapDeserializer;
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::error::SerdeError;
use crate::{Value, View};

/// The one key of that map.
pub(super) const KEY: &str = "$serde_json::private::Number";

/// Reads `value` by its spelling, if it is a number and `T` is a type that wants that.
#[inline]
pub(super) fn read<'de, T: Deserialize<'de>>(
    value: Value<'_, 'de>,
) -> Option<Result<T, SerdeError>> {
    // Such a type holds a `String`, so plain numbers are never tried.
    let View::Number(number) = mem::needs_drop::<T>().then(|| value.view())? else {
        return None;
    };
    let wants_spelling = Cell::new(false);
    _ = T::deserialize(Offer::<Trial>::Trial(&wants_spelling, PhantomData));
    wants_spelling
        .get()
        .then(|| T::deserialize(Offer::Spelling(number.as_str())))
}

/// Goes through options and newtypes to the type that holds the number.
enum Offer<'a, E> {
    Trial(&'a Cell<bool>, PhantomData<E>),
    Spelling(&'a str),
}

impl<'de, E: de::Error> Deserializer<'de> for Offer<'_, E> {
    type Error = E;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self {
            Self::Spelling(spelling) => {
                visitor.visit_map(MapDeserializer::new(iter::once((KEY, spelling))))
            }
            Self::Trial(wants_spelling, _) => {
                // Only with the feature do serde_json's types hold more than 64 bits.
                let is_json = type_name::<V::Value>().starts_with("serde_json::");
                wants_spelling.set(is_json && visitor.visit_u128::<E>(u128::MAX).is_ok());
                Err(E::custom(Trial))
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// The error that ends a trial. It keeps no words, so a trial costs next to nothing.
#[derive(Debug)]
struct Trial;

impl fmt::Display for Trial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a trial, after which the number is read")
    }
}

impl core::error::Error for Trial {}

impl de::Error for Trial {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}
