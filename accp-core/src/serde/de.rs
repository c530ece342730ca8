//! Deserializes from the tape, with serde_json's data model. A [`Value`] is the deserializer, and
//! [`read_type`] gives one to a type.

use core::iter;
use core::marker::PhantomData;

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::de_key::KeyDeserializer;
use super::error::SerdeError;
use super::json_number;
use super::number::Native;
use super::ser::{NUMBER, REFERENCE};
use crate::{Array, Entries, Error, ErrorKind, Items, Map, Value, View};

macro_rules! numbers {
    ($($method:ident => $visit:ident($read:ident),)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
            visitor.$visit(self.$read()?)
        }
    )*};
}

/// Text is borrowed from the input or, if it had escapes, from scratch. A reference reads as its text.
impl<'de> Deserializer<'de> for Value<'_, 'de> {
    type Error = SerdeError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        match self.view() {
            View::Null => visitor.visit_unit(),
            View::Bool(value) => visitor.visit_bool(value),
            View::Number(number) => match Native::of(number)? {
                Native::Unsigned(value) => visitor.visit_u64(value),
                Native::Signed(value) => visitor.visit_i64(value),
                Native::WideUnsigned(value) => visitor.visit_u128(value),
                Native::WideSigned(value) => visitor.visit_i128(value),
                Native::Float(value) => visitor.visit_f64(value),
            },
            View::Text(text) | View::Reference(text) => visitor.visit_borrowed_str(text),
            View::Array(array) => visit_array(array, visitor),
            View::Map(map) => visit_map(map, visitor),
        }
    }

    numbers! {
        deserialize_i8 => visit_i8(as_integer),
        deserialize_i16 => visit_i16(as_integer),
        deserialize_i32 => visit_i32(as_integer),
        deserialize_i64 => visit_i64(as_integer),
        deserialize_i128 => visit_i128(as_integer),
        deserialize_u8 => visit_u8(as_integer),
        deserialize_u16 => visit_u16(as_integer),
        deserialize_u32 => visit_u32(as_integer),
        deserialize_u64 => visit_u64(as_integer),
        deserialize_u128 => visit_u128(as_integer),
        deserialize_f32 => visit_f32(as_f32),
        deserialize_f64 => visit_f64(as_f64),
    }

    forward_to_deserialize_any! {
        bool char str string unit unit_struct tuple tuple_struct struct identifier
    }

    // This signature and the next are spelled as in the release's list of the API.
    /// Null, which is how Go writes a nil slice, has no items.
    #[inline]
    fn deserialize_seq<V>(self, visitor: V) -> Result<V::Value, <Self as Deserializer<'de>>::Error>
    where
        V: Visitor<'de>,
    {
        match self.view() {
            View::Null => visitor.visit_seq(SeqDeserializer::new(iter::empty::<()>())),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_map<V>(self, visitor: V) -> Result<V::Value, <Self as Deserializer<'de>>::Error>
    where
        V: Visitor<'de>,
    {
        match self.view() {
            View::Null => visitor.visit_map(MapDeserializer::new(iter::empty::<((), ())>())),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        match self.view() {
            View::Null => visitor.visit_borrowed_bytes(&[]),
            View::Text(text) => visitor.visit_borrowed_bytes(text.as_bytes()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        if self.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        match name {
            NUMBER => visitor.visit_borrowed_str(self.as_number()?.as_str()),
            REFERENCE => visitor.visit_borrowed_str(self.as_reference()?),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        let entry = match self.view() {
            View::Text(name) => return visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            View::Map(map) if map.len() == 1 => map.iter().next_pair(),
            _ => None,
        };
        let expected = "expected a variant's name, or a map with that name as its one key";
        let (name, content) =
            entry.ok_or(Error::new(ErrorKind::WrongType).with_detail(expected))?;
        visitor.visit_enum(Variant { name, content })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_unit()
    }
}

impl<'de> IntoDeserializer<'de, SerdeError> for Value<'_, 'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[inline]
fn read<'de, S: DeserializeSeed<'de>>(
    seed: S,
    value: Value<'_, 'de>,
) -> Result<S::Value, SerdeError> {
    seed.deserialize(value).map_err(|error| error.within(value))
}

/// As [`read`], for a type that needs no seed and so can be tried twice.
#[inline]
pub(super) fn read_type<'de, T: Deserialize<'de>>(value: Value<'_, 'de>) -> Result<T, SerdeError> {
    match json_number::read(value) {
        Some(outcome) => outcome.map_err(|error| error.within(value)),
        None => read(PhantomData, value),
    }
}

/// Refuses a container of which the type has left some items unread.
fn all_read<T>(value: T, left: usize) -> Result<T, SerdeError> {
    if left > 0 {
        let detail = "it has more items than the type takes";
        return Err(Error::new(ErrorKind::OutOfRange).with_detail(detail).into());
    }
    Ok(value)
}

fn visit_array<'de, V: Visitor<'de>>(
    array: Array<'_, 'de>,
    visitor: V,
) -> Result<V::Value, SerdeError> {
    let mut items = ArrayItems(array.iter());
    all_read(visitor.visit_seq(&mut items)?, items.0.len())
}

fn visit_map<'de, V: Visitor<'de>>(map: Map<'_, 'de>, visitor: V) -> Result<V::Value, SerdeError> {
    let mut entries = MapEntries {
        entries: map.iter(),
        current: None,
    };
    all_read(visitor.visit_map(&mut entries)?, entries.entries.len())
}

struct ArrayItems<'t, 'de>(Items<'t, 'de>);

impl<'de> de::SeqAccess<'de> for ArrayItems<'_, 'de> {
    type Error = SerdeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, SerdeError> {
        self.0.next().map(|item| read(seed, item)).transpose()
    }

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, SerdeError> {
        self.0.next().map(read_type).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct MapEntries<'t, 'de> {
    entries: Entries<'t, 'de>,
    current: Option<(&'de str, Value<'t, 'de>)>,
}

impl<'t, 'de> MapEntries<'t, 'de> {
    /// Reads the value of the key that was read last.
    #[inline]
    fn value<T>(
        &mut self,
        read: impl FnOnce(Value<'t, 'de>) -> Result<T, SerdeError>,
    ) -> Result<T, SerdeError> {
        let (name, value) = self
            .current
            .take()
            .ok_or(Error::new(ErrorKind::OutOfOrder))?;
        read(value).map_err(|error| error.about(name))
    }
}

impl<'de> de::MapAccess<'de> for MapEntries<'_, 'de> {
    type Error = SerdeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, SerdeError> {
        let Some((key, value)) = self.entries.next_pair() else {
            return Ok(None);
        };
        let name = key.node.text(key.texts);
        self.current = Some((name, value));
        seed.deserialize(KeyDeserializer(name))
            .map(Some)
            .map_err(|error| error.about(name).within(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, SerdeError> {
        self.value(|value| read(seed, value))
    }

    fn next_value<T: Deserialize<'de>>(&mut self) -> Result<T, SerdeError> {
        self.value(read_type)
    }

    fn next_entry<K: Deserialize<'de>, T: Deserialize<'de>>(
        &mut self,
    ) -> Result<Option<(K, T)>, SerdeError> {
        let key = self.next_key()?;
        key.map(|key| Ok((key, self.next_value()?))).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.entries.len())
    }
}

struct Variant<'t, 'de> {
    name: Value<'t, 'de>,
    content: Value<'t, 'de>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = SerdeError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self), SerdeError> {
        read(seed, self.name).map(|variant| (variant, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = SerdeError;

    fn unit_variant(self) -> Result<(), SerdeError> {
        super::from_value(self.content)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<S::Value, SerdeError> {
        read(seed, self.content)
    }

    fn newtype_variant<T: Deserialize<'de>>(self) -> Result<T, SerdeError> {
        read_type(self.content)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, SerdeError> {
        self.content.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        self.content.deserialize_any(visitor)
    }
}
