//! Deserializes a map's key, which is text, as whatever type the map wants.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::error::SerdeError;
use crate::{Error, ErrorKind, Number};

pub(super) struct KeyDeserializer<'de>(pub(super) &'de str);

impl<'de> KeyDeserializer<'de> {
    fn number(&self) -> Result<Number<'de>, Error> {
        Number::new(self.0).map_err(|_| {
            Error::new(ErrorKind::WrongType).with_detail("expected a number as the key")
        })
    }

    /// Unlike a value, a key is not whole as `1.0`: beside `1`, it would take that entry's place.
    fn integer(&self) -> Result<Number<'de>, Error> {
        let number = self.number().ok().filter(|number| number.is_integer());
        number.ok_or(
            Error::new(ErrorKind::WrongType).with_detail("expected a whole number as the key"),
        )
    }
}

macro_rules! numbers {
    ($($method:ident => $visit:ident($number:ident.$read:ident),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
            visitor.$visit(self.$number()?.$read()?)
        }
    )*};
}

impl<'de> Deserializer<'de> for KeyDeserializer<'de> {
    type Error = SerdeError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_borrowed_str(self.0)
    }

    numbers! {
        deserialize_i8 => visit_i8(integer.to_integer),
        deserialize_i16 => visit_i16(integer.to_integer),
        deserialize_i32 => visit_i32(integer.to_integer),
        deserialize_i64 => visit_i64(integer.to_integer),
        deserialize_i128 => visit_i128(integer.to_integer),
        deserialize_u8 => visit_u8(integer.to_integer),
        deserialize_u16 => visit_u16(integer.to_integer),
        deserialize_u32 => visit_u32(integer.to_integer),
        deserialize_u64 => visit_u64(integer.to_integer),
        deserialize_u128 => visit_u128(integer.to_integer),
        deserialize_f32 => visit_f32(number.to_f32),
        deserialize_f64 => visit_f64(number.to_f64),
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        match self.0.parse() {
            Ok(key) => visitor.visit_bool(key),
            Err(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.0))
    }
}
