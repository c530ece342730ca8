//! `Serialize` for decoded and borrowed values.

use serde::ser::{Error as _, Serialize, Serializer};

use super::ser::{JSON, LAST_KEY_WINS, REFERENCE, is_ours};
use crate::{Array, Document, Dynamic, Map, Value, View};

impl Serialize for Value<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.view() {
            View::Null => serializer.serialize_unit(),
            View::Bool(value) => serializer.serialize_bool(value),
            View::Number(number) => number.serialize(serializer),
            View::Text(text) => serializer.serialize_str(text),
            View::Reference(reference) => serialize_reference(reference, serializer),
            View::Array(array) => array.serialize(serializer),
            View::Map(map) => map.serialize(serializer),
        }
    }
}

pub(super) fn serialize_reference<S: Serializer>(
    reference: &str,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match is_ours::<S>() {
        true => serializer.serialize_newtype_struct(REFERENCE, reference),
        false => serializer.serialize_str(reference),
    }
}

impl Serialize for Array<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(*self)
    }
}

impl Serialize for Map<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_entries(|| self.iter(), serializer)
    }
}

/// In a frame, the last of two equal keys wins, as it did where these entries were read.
fn serialize_entries<S: Serializer, I: Iterator<Item = (impl Serialize, impl Serialize)>>(
    entries: impl Fn() -> I,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match is_ours::<S>() {
        true => serializer.serialize_newtype_struct(LAST_KEY_WINS, &AsMap(entries)),
        false => serializer.collect_map(entries()),
    }
}

struct AsMap<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for AsMap<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}

impl Serialize for Document<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.root().serialize(serializer)
    }
}

/// [`Dynamic::Json`] goes only into a frame: another format would need the text parsed, which takes buffers.
impl Serialize for Dynamic<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Signed(value) => serializer.serialize_i64(value),
            Self::Unsigned(value) => serializer.serialize_u64(value),
            Self::F32(value) => serializer.serialize_f32(value),
            Self::F64(value) => serializer.serialize_f64(value),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Reference(reference) => serialize_reference(reference, serializer),
            Self::Array(items) => serializer.collect_seq(items),
            Self::Map(entries) => serialize_entries(|| entries.iter().copied(), serializer),
            Self::Decoded(value) => value.serialize(serializer),
            Self::Json(json) if is_ours::<S>() => serializer.serialize_newtype_struct(JSON, json),
            Self::Json(_) => Err(S::Error::custom(
                "JSON text must be decoded before it goes into another format",
            )),
        }
    }
}
