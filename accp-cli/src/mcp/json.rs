//! JSON that is edited in place: whatever is not replaced keeps its order and its bytes.

use std::borrow::Cow;
use std::fmt;

use accp_core::{Codec, Form};
use accp_host::Workspace;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// The text of one JSON value.
pub(super) type Raw<'a> = Cow<'a, RawValue>;

pub(super) fn raw(value: &(impl Serialize + ?Sized)) -> Raw<'static> {
    Cow::Owned(serde_json::value::to_raw_value(value).expect("every key is a string"))
}

pub(super) fn parse<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Option<T> {
    serde_json::from_str(value.get()).ok()
}

/// The compact form of `text`, if that is a JSON object or array that the codec takes. It depends on the value
/// alone, so it also tells whether two texts hold the same value.
pub(super) fn compact(workspace: &mut Workspace, text: &str) -> Option<String> {
    let json: &[u8] = text
        .trim_ascii_start()
        .starts_with(['{', '['])
        .then_some(text.as_bytes())?;
    workspace
        .json_to_value(&Codec::new(), json, Form::Compact)
        .ok()
        .map(String::from)
}

/// An object's members. Of two with one key the last counts, as in the SDKs.
#[derive(Default)]
pub(super) struct Object<'a>(pub(super) Vec<(String, Raw<'a>)>);

impl Object<'_> {
    pub(super) fn member(&self, key: &str) -> Option<&RawValue> {
        self.0
            .iter()
            .rfind(|(name, _)| name == key)
            .map(|(_, value)| &**value)
    }

    /// The member, if it is there and has this type.
    pub(super) fn get<'s, T: Deserialize<'s>>(&'s self, key: &str) -> Option<T> {
        parse(self.member(key)?)
    }

    pub(super) fn set(&mut self, key: &str, value: Raw<'static>) {
        match self.0.iter_mut().rfind(|(name, _)| name == key) {
            Some((_, old)) => *old = value,
            None => self.0.push((key.into(), value)),
        }
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| name != key);
    }
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry()? {
            self.0.push((key, Cow::Borrowed(value)));
        }
        Ok(self)
    }
}
