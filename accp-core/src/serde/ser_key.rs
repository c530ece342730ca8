//! Serializes a map's key as text.

use core::fmt;

use serde::ser::{Impossible, Serialize, Serializer};

use super::error::SerdeError;
use crate::float::FloatBuffer;
use crate::{Builder, Error, ErrorKind};

pub(super) struct KeySerializer<'s, 'b>(pub(super) &'s mut Builder<'b>);

impl KeySerializer<'_, '_> {
    fn float(self, spelling: Option<&str>) -> Result<(), SerdeError> {
        self.serialize_str(spelling.ok_or(Error::new(ErrorKind::NotFinite))?)
    }
}

type Never = Impossible<(), SerdeError>;

fn not_a_key() -> SerdeError {
    Error::new(ErrorKind::WrongType)
        .with_detail("a map's key is text, a number, a boolean or a unit variant")
        .into()
}

macro_rules! integers {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Result<(), SerdeError> {
            self.serialize_str(itoa::Buffer::new().format(value))
        }
    )*};
}

macro_rules! refused {
    ($($method:ident($($type:ty),*) -> $result:ty;)*) => {$(
        fn $method(self, $(_: $type),*) -> Result<$result, SerdeError> {
            Err(not_a_key())
        }
    )*};
}

impl Serializer for KeySerializer<'_, '_> {
    type Ok = ();
    type Error = SerdeError;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }

    refused! {
        serialize_bytes(&[u8]) -> ();
        serialize_none() -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_seq(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(&'static str, usize) -> Never;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Never;
        serialize_map(Option<usize>) -> Never;
        serialize_struct(&'static str, usize) -> Never;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Never;
    }

    #[inline]
    fn serialize_str(self, key: &str) -> Result<(), SerdeError> {
        self.0.key(key);
        Ok(())
    }

    fn collect_str<T: fmt::Display + ?Sized>(self, key: &T) -> Result<(), SerdeError> {
        self.0.display_key(&key);
        Ok(())
    }

    fn serialize_bool(self, key: bool) -> Result<(), SerdeError> {
        self.serialize_str(if key { "true" } else { "false" })
    }

    fn serialize_f32(self, key: f32) -> Result<(), SerdeError> {
        self.float(FloatBuffer::default().spell_f32(key))
    }

    fn serialize_f64(self, key: f64) -> Result<(), SerdeError> {
        self.float(FloatBuffer::default().spell_f64(key))
    }

    fn serialize_char(self, key: char) -> Result<(), SerdeError> {
        self.serialize_str(key.encode_utf8(&mut [0; 4]))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, key: &T) -> Result<(), SerdeError> {
        key.serialize(self)
    }

    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<(), SerdeError> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        key: &T,
    ) -> Result<(), SerdeError> {
        key.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        _: &T,
    ) -> Result<(), SerdeError> {
        Err(not_a_key())
    }
}
