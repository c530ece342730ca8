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
}

macro_rules! numbers {
    ($($method:ident => $visit:ident($read:ident),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
            visitor.$visit(self.number()?.$read()?)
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
        deserialize_i8 => visit_i8(to_integer),
        deserialize_i16 => visit_i16(to_integer),
        deserialize_i32 => visit_i32(to_integer),
        deserialize_i64 => visit_i64(to_integer),
        deserialize_i128 => visit_i128(to_integer),
        deserialize_u8 => visit_u8(to_integer),
        deserialize_u16 => visit_u16(to_integer),
        deserialize_u32 => visit_u32(to_integer),
        deserialize_u64 => visit_u64(to_integer),
        deserialize_u128 => visit_u128(to_integer),
        deserialize_f32 => visit_f32(to_f32),
        deserialize_f64 => visit_f64(to_f64),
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
