//! Both traits for intents, error codes and numbers.

use core::fmt;

use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};
use serde::ser::{Error as _, Serialize, Serializer};

use super::number::Native;
use super::ser::{NUMBER, is_ours};
use crate::{Error, ErrorCode, Intent, Number};

/// Reads a type from its word.
struct Word<T> {
    expected: &'static str,
    parse: fn(&str) -> Option<T>,
}

impl<T> Visitor<'_> for Word<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<T, E> {
        (self.parse)(word).ok_or_else(|| E::invalid_value(Unexpected::Str(word), &self))
    }
}

impl Serialize for Intent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Intent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Word {
            expected: "an intent",
            parse: Self::parse,
        })
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for ErrorCode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Word {
            expected: "`E` and four digits",
            parse: Self::parse,
        })
    }
}

/// In a frame the spelling is kept. Another format gets an integer or a float, or an error if digits would be lost.
impl Serialize for Number<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if is_ours::<S>() {
            return serializer.serialize_newtype_struct(NUMBER, self.as_str());
        }
        let inexact = |error: Error| S::Error::custom(error.about(self.as_str()));
        match Native::exactly(*self).map_err(inexact)? {
            Native::Unsigned(value) => serializer.serialize_u64(value),
            Native::Signed(value) => serializer.serialize_i64(value),
            Native::WideUnsigned(value) => serializer.serialize_u128(value),
            Native::WideSigned(value) => serializer.serialize_i128(value),
            Native::Float(value) => serializer.serialize_f64(value),
        }
    }
}

/// Only a decoded frame or value has a spelling to lend.
impl<'de: 'a, 'a> Deserialize<'de> for Number<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NUMBER, Spelling)
    }
}

struct Spelling;

impl<'de> Visitor<'de> for Spelling {
    type Value = Number<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number's spelling, which only a decoded frame or value can lend")
    }

    fn visit_borrowed_str<E: de::Error>(self, spelling: &'de str) -> Result<Number<'de>, E> {
        Number::new(spelling).map_err(E::custom)
    }
}
