//! Both traits for the derive's own field types.

use core::fmt::{self, Write};

use serde::de::{self, Deserialize, Deserializer, MapAccess, Unexpected, Visitor};
use serde::ser::{Error as _, Serialize, Serializer};

use super::json_number;
use super::number::digits;
use super::ser::{NUMBER, REFERENCE};
use super::values::serialize_reference;
use crate::Number;
use crate::float::FloatBuffer;
use crate::typed::{Decimal, Reference};

impl Serialize for Reference<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_reference(self.as_str(), serializer)
    }
}

/// Text never becomes a reference, so only a decoded frame or value can give one.
impl<'de: 'a, 'a> Deserialize<'de> for Reference<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(REFERENCE, ReferenceVisitor)
    }
}

struct ReferenceVisitor;

impl<'de> Visitor<'de> for ReferenceVisitor {
    type Value = Reference<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a reference, which only a decoded frame or value can hold")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Reference<'de>, E> {
        Reference::new(text).map_err(E::custom)
    }
}

/// As its [`Number`] is.
impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut spelling = heapless::String::<48, u8>::new();
        write!(spelling, "{self}").map_err(S::Error::custom)?;
        let number = Number::new(&spelling).map_err(S::Error::custom)?;
        number.serialize(serializer)
    }
}

/// Another format may give an integer, a number in a string, or a float of up to 15 digits.
impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NUMBER, DecimalVisitor)
    }
}

struct DecimalVisitor;

impl<'de> de::DeserializeSeed<'de> for DecimalVisitor {
    type Value = Decimal;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Decimal, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for DecimalVisitor {
    type Value = Decimal;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a decimal number that has not been rounded")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<Decimal, D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_str<E: de::Error>(self, spelling: &str) -> Result<Decimal, E> {
        spelling.parse().map_err(E::custom)
    }

    /// Under `arbitrary_precision`, serde_json gives a number's spelling as a map of one entry.
    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Decimal, M::Error> {
        match map.next_key()? {
            Some(json_number::KEY) => map.next_value_seed(self),
            _ => Err(de::Error::invalid_type(Unexpected::Map, &self)),
        }
    }

    fn visit_u64<E: de::Error>(self, units: u64) -> Result<Decimal, E> {
        self.visit_i128(units.into())
    }

    fn visit_i64<E: de::Error>(self, units: i64) -> Result<Decimal, E> {
        self.visit_i128(units.into())
    }

    fn visit_i128<E: de::Error>(self, units: i128) -> Result<Decimal, E> {
        Ok(Decimal::new(units, 0))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Decimal, E> {
        let is_short = |spelling: &&str| digits(spelling).count() <= f64::DIGITS as usize;
        match FloatBuffer::default().spell_f64(value).filter(is_short) {
            Some(spelling) => self.visit_str(spelling),
            None => Err(E::invalid_value(Unexpected::Float(value), &self)),
        }
    }
}
