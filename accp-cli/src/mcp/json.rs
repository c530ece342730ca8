//! JSON that is edited in place: whatever is not replaced keeps its order and its bytes.

use std::borrow::Cow;
use std::fmt;

use accp_core::{Codec, Form, KeyOrder};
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

/// The compact form of `text` with its keys in their order, if that is a JSON object or array that
/// the codec takes. It takes none with a repeated key.
pub(super) fn compact(workspace: &mut Workspace, text: &str) -> Option<String> {
    if !text.trim_ascii_start().starts_with(['{', '[']) {
        return None;
    }
    let codec = Codec::new().with_key_order(KeyOrder::Source);
    let compact = workspace.json_to_value(&codec, text.as_bytes(), Form::Compact);
    compact.ok().map(String::from)
}

pub(super) fn minified<'w>(workspace: &'w mut Workspace, json: &str) -> Option<&'w str> {
    let minified = workspace.write(|buffers| {
        let document = Codec::new().decode_json(json.as_bytes(), buffers.nodes, buffers.scratch)?;
        document.root().write_json(buffers.out)
    });
    minified.ok()
}

/// An object or an array that other texts are compared with, by their values.
pub(super) struct Container<'a> {
    json: &'a str,
    compact: String,
    /// Made only once the order of keys could be all that differs.
    canonical: Option<String>,
}

impl<'a> Container<'a> {
    pub(super) fn new(workspace: &mut Workspace, json: &'a str) -> Option<Self> {
        Some(Self {
            json,
            compact: compact(workspace, json)?,
            canonical: None,
        })
    }

    /// Whether `json`, whose [`compact`] form is given, has the same value.
    pub(super) fn equals(
        &mut self,
        workspace: &mut Workspace,
        json: &str,
        compact: Option<&str>,
    ) -> bool {
        let mut canonical = |json: &str| {
            let text = workspace.json_to_value(&Codec::new(), json.as_bytes(), Form::Canonical);
            text.ok().map(String::from)
        };
        match compact {
            None => false,
            Some(compact) if compact == self.compact => true,
            Some(_) => {
                self.canonical = self.canonical.take().or_else(|| canonical(self.json));
                self.canonical.is_some() && self.canonical == canonical(json)
            }
        }
    }
}

/// A JSON string, with U+FFFD for each half of a surrogate pair. JavaScript leaves those where it
/// cuts a string inside a character.
#[derive(Default)]
pub(super) struct LossyText {
    pub(super) text: String,
    pub(super) is_mended: bool,
}

impl<'a> Deserialize<'a> for LossyText {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        // Asked for bytes, serde_json spells a surrogate as UTF-8 would if it allowed one.
        deserializer.deserialize_bytes(Self::default())
    }
}

impl Visitor<'_> for LossyText {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(mut self, bytes: &[u8]) -> Result<Self, E> {
        /// Each of a surrogate's three bytes is an invalid chunk, and this is the first.
        const SURROGATE_LEAD: u8 = 0xED;
        for chunk in bytes.utf8_chunks() {
            self.text.push_str(chunk.valid());
            if chunk.invalid() == [SURROGATE_LEAD] {
                self.text.push(char::REPLACEMENT_CHARACTER);
                self.is_mended = true;
            }
        }
        Ok(self)
    }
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
