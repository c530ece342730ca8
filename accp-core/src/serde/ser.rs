//! Serializes onto a [`Builder`], with serde_json's data model. It starts at [`Serializer::new`].

use core::any::type_name;
use core::fmt;

use serde::ser::{self, Serialize};

use super::error::SerdeError;
use super::json_number;
use super::ser_key::KeySerializer;
use crate::{Builder, Error, ErrorKind, Limits, Number};

/// Names under which a string stands for something that serde's data model lacks.
pub(super) const NUMBER: &str = "$accp::private::Number";
pub(super) const REFERENCE: &str = "$accp::private::Reference";
pub(super) const JSON: &str = "$accp::private::Json";
/// The name of a map of this crate's own, in which the last of two equal keys wins.
pub(super) const LAST_KEY_WINS: &str = "$accp::private::LastKeyWins";

/// Whether `S` is this serializer or a wrapper of it, and so knows those names. serde has no other way to ask.
pub(super) fn is_ours<S: ser::Serializer>() -> bool {
    type_name::<S::Error>() == type_name::<SerdeError>()
}

/// What the next value stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Plain,
    LastKeyWins,
    Number,
    Reference,
    Json,
}

impl Meaning {
    #[inline]
    fn of(name: &str) -> Self {
        match name {
            NUMBER | json_number::KEY => Self::Number,
            REFERENCE => Self::Reference,
            JSON | "$serde_json::private::RawValue" => Self::Json,
            LAST_KEY_WINS => Self::LastKeyWins,
            _ => Self::Plain,
        }
    }
}

// Only `field`, which needs `alloc`, shows this type and `Compound` to derived code.
#[cfg_attr(not(feature = "alloc"), allow(unreachable_pub))]
pub struct Serializer<'s, 'b> {
    builder: &'s mut Builder<'b>,
    meaning: Meaning,
}

impl<'s, 'b> Serializer<'s, 'b> {
    #[inline]
    pub(super) fn new(builder: &'s mut Builder<'b>) -> Self {
        Self {
            builder,
            meaning: Meaning::Plain,
        }
    }

    /// Opens a container, inside a map of one entry if it is a variant's.
    #[inline]
    fn open(self, variant: Option<&str>, is_map: bool) -> Result<Compound<'s, 'b>, SerdeError> {
        // Stopping here keeps a cyclic value from overflowing the stack.
        if self.builder.depth() > Limits::DEFAULT.depth {
            return Err(Error::new(ErrorKind::TooDeep).into());
        }
        if let Some(variant) = variant {
            self.builder.begin_map().key(variant);
        }
        if is_map {
            self.builder.begin_map();
        } else {
            self.builder.begin_array();
        }
        Ok(Compound {
            builder: self.builder,
            open: 1 + u8::from(variant.is_some()),
            meaning: Meaning::Plain,
            checks_keys: is_map && self.meaning != Meaning::LastKeyWins,
        })
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $add:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<(), SerdeError> {
            self.builder.$add(value);
            Ok(())
        }
    )*};
}

/// Refuses here what the builder would at its finish, so that the error names the field.
fn finite(is_finite: bool) -> Result<(), SerdeError> {
    match is_finite {
        true => Ok(()),
        false => Err(Error::new(ErrorKind::NotFinite).into()),
    }
}

impl<'s, 'b> ser::Serializer for Serializer<'s, 'b> {
    type Ok = ();
    type Error = SerdeError;
    type SerializeSeq = Compound<'s, 'b>;
    type SerializeTuple = Compound<'s, 'b>;
    type SerializeTupleStruct = Compound<'s, 'b>;
    type SerializeTupleVariant = Compound<'s, 'b>;
    type SerializeMap = Compound<'s, 'b>;
    type SerializeStruct = Compound<'s, 'b>;
    type SerializeStructVariant = Compound<'s, 'b>;

    scalars! {
        serialize_bool(bool) => bool,
        serialize_i8(i8) => integer,
        serialize_i16(i16) => integer,
        serialize_i32(i32) => integer,
        serialize_i64(i64) => integer,
        serialize_i128(i128) => integer,
        serialize_u8(u8) => integer,
        serialize_u16(u16) => integer,
        serialize_u32(u32) => integer,
        serialize_u64(u64) => integer,
        serialize_u128(u128) => integer,
    }

    fn serialize_f32(self, value: f32) -> Result<(), SerdeError> {
        finite(value.is_finite()).map(|()| _ = self.builder.f32(value))
    }

    fn serialize_f64(self, value: f64) -> Result<(), SerdeError> {
        finite(value.is_finite()).map(|()| _ = self.builder.f64(value))
    }

    fn serialize_char(self, value: char) -> Result<(), SerdeError> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result<(), SerdeError> {
        match self.meaning {
            Meaning::Plain | Meaning::LastKeyWins => self.builder.text(text),
            Meaning::Number => self.builder.number(Number::new(text)?),
            Meaning::Reference => self.builder.reference(text),
            Meaning::Json => self.builder.json(text.as_bytes()),
        };
        Ok(())
    }

    fn collect_str<T: fmt::Display + ?Sized>(self, value: &T) -> Result<(), SerdeError> {
        self.builder.display(&value);
        Ok(())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), SerdeError> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<(), SerdeError> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), SerdeError> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<(), SerdeError> {
        self.builder.null();
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<(), SerdeError> {
        self.serialize_unit()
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
        name: &'static str,
        value: &T,
    ) -> Result<(), SerdeError> {
        let meaning = Meaning::of(name);
        value.serialize(Self { meaning, ..self })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), SerdeError> {
        let mut map = self.open(None, true)?;
        map.field(variant, value)?;
        map.close()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'s, 'b>, SerdeError> {
        self.open(None, false)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'s, 'b>, SerdeError> {
        self.open(None, false)
    }

    fn serialize_tuple_struct(
        self,
        _: &'static str,
        _: usize,
    ) -> Result<Compound<'s, 'b>, SerdeError> {
        self.open(None, false)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'s, 'b>, SerdeError> {
        self.open(Some(variant), false)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'s, 'b>, SerdeError> {
        self.open(None, true)
    }

    #[inline]
    fn serialize_struct(
        self,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'s, 'b>, SerdeError> {
        match Meaning::of(name) {
            Meaning::Plain => self.open(None, true),
            meaning => Ok(Compound {
                builder: self.builder,
                open: 0,
                meaning,
                checks_keys: false,
            }),
        }
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'s, 'b>, SerdeError> {
        self.open(Some(variant), true)
    }
}

/// An array or a map that is being written.
#[cfg_attr(not(feature = "alloc"), allow(unreachable_pub))]
pub struct Compound<'s, 'b> {
    builder: &'s mut Builder<'b>,
    /// How many containers to close. A struct that serde_json uses for a lone string has none.
    open: u8,
    meaning: Meaning,
    /// Whether it is a map that must refuse equal keys, which arise under `flatten` or beside an enum's tag.
    checks_keys: bool,
}

impl Compound<'_, '_> {
    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), SerdeError> {
        value.serialize(Serializer {
            builder: self.builder,
            meaning: self.meaning,
        })
    }

    #[inline]
    fn field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), SerdeError> {
        if self.open > 0 {
            self.builder.key(key);
        }
        self.item(value).map_err(|error| error.about(key))
    }

    #[inline]
    fn close(mut self) -> Result<(), SerdeError> {
        if self.checks_keys {
            self.builder.end_distinct()?;
            self.open -= 1;
        }
        (0..self.open).for_each(|_| _ = self.builder.end());
        Ok(())
    }
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($($key:ident)?) => $add:ident,)*) => {$(
        impl ser::$trait for Compound<'_, '_> {
            type Ok = ();
            type Error = SerdeError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), SerdeError> {
                self.$add($($key,)? value)
            }

            fn end(self) -> Result<(), SerdeError> {
                self.close()
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() => item,
    SerializeTuple::serialize_element() => item,
    SerializeTupleStruct::serialize_field() => item,
    SerializeTupleVariant::serialize_field() => item,
    SerializeStruct::serialize_field(key) => field,
    SerializeStructVariant::serialize_field(key) => field,
}

impl ser::SerializeMap for Compound<'_, '_> {
    type Ok = ();
    type Error = SerdeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), SerdeError> {
        key.serialize(KeySerializer(self.builder))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), SerdeError> {
        self.item(value)
    }

    fn end(self) -> Result<(), SerdeError> {
        self.close()
    }
}
