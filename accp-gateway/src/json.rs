//! JSON one level at a time. Values stay as the text that they came in, so an edit to one member
//! never reorders the keys or rounds the numbers of another.

use std::borrow::{Borrow, Cow};
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// An object's members in their order, each value as JSON text.
#[derive(Clone, Default)]
pub(crate) struct Object<'a>(Vec<(String, Cow<'a, str>)>);

impl<'a> Object<'a> {
    pub(crate) fn parse(json: &'a str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    /// Like [`Self::parse`], but anything else reads as an object without members.
    pub(crate) fn or_empty(json: &'a str) -> Self {
        Self::parse(json).unwrap_or_default()
    }

    pub(crate) fn into_owned(self) -> Object<'static> {
        let own = |(key, value): (String, Cow<'_, str>)| (key, Cow::Owned(value.into_owned()));
        Object(self.0.into_iter().map(own).collect())
    }

    /// The members that are not null.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_ref()))
            .filter(|(_, value)| *value != "null")
    }

    /// A member's JSON. Null counts as absent.
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.members().find(|(name, _)| *name == key)?;
        Some(value)
    }

    pub(crate) fn text(&self, key: &str) -> Option<String> {
        unquote(self.get(key)?)
    }

    pub(crate) fn number(&self, key: &str) -> Option<u64> {
        self.get(key)?.parse().ok()
    }

    pub(crate) fn has(&self, key: &str, text: &str) -> bool {
        self.text(key).is_some_and(|found| found == text)
    }

    /// A member that should be an object. Anything else reads as empty.
    pub(crate) fn object(&self, key: &str) -> Object<'_> {
        self.get(key).and_then(Object::parse).unwrap_or_default()
    }

    /// A member that should be an array. Anything else reads as empty.
    pub(crate) fn list(&self, key: &str) -> Vec<&str> {
        self.get(key).and_then(elements).unwrap_or_default()
    }

    pub(crate) fn set(&mut self, key: &str, json: impl fmt::Display) {
        let value = Cow::Owned(json.to_string());
        match self.0.iter_mut().find(|(name, _)| name == key) {
            Some(member) => member.1 = value,
            None => self.0.push((key.to_owned(), value)),
        }
    }

    /// Adds to a string member, given as JSON. Joining the escaped texts keeps whole a surrogate
    /// pair that a stream has split, and copies nothing twice.
    pub(crate) fn append(&mut self, key: &str, string: &str) {
        let member = self.0.iter_mut().find(|(name, _)| name == key);
        match (member, string.strip_prefix('"')) {
            (Some((_, value)), Some(rest)) if value.starts_with('"') => {
                let joined = value.to_mut();
                joined.pop();
                joined.push_str(rest);
            }
            _ => self.set(key, string),
        }
    }

    /// Returns whether the member was there.
    pub(crate) fn remove(&mut self, key: &str) -> bool {
        let before = self.0.len();
        self.0.retain(|(name, _)| name != key);
        self.0.len() < before
    }
}

impl fmt::Display for Object<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("{")?;
        for (index, (key, value)) in self.0.iter().enumerate() {
            let comma = if index == 0 { "" } else { "," };
            write!(formatter, "{comma}{}:{value}", quote(key))?;
        }
        formatter.write_str("}")
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            self.0.push((key, Cow::Borrowed(value.get())));
        }
        Ok(self)
    }
}

/// An object without its array `key`, and that array's elements. A request is nearly all history,
/// so reading both in one pass halves the time.
pub(crate) fn split_list<'a>(json: &'a str, key: &str) -> Option<(Object<'a>, Vec<&'a str>)> {
    let mut reader = serde_json::Deserializer::from_str(json);
    let split = reader.deserialize_map(SplitList { key }).ok()?;
    reader.end().ok().map(|()| split)
}

struct SplitList<'k> {
    key: &'k str,
}

impl<'a> Visitor<'a> for SplitList<'_> {
    type Value = (Object<'a>, Vec<&'a str>);

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut others = Object::default();
        let mut list: Vec<&RawValue> = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            if key == self.key {
                list = map.next_value()?;
            } else {
                let value: &RawValue = map.next_value()?;
                others.0.push((key, Cow::Borrowed(value.get())));
            }
        }
        Ok((others, list.into_iter().map(RawValue::get).collect()))
    }
}

/// An array's elements, each as a slice of `json`.
pub(crate) fn elements(json: &str) -> Option<Vec<&str>> {
    let elements: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    Some(elements.into_iter().map(RawValue::get).collect())
}

pub(crate) fn array(elements: &[impl Borrow<str>]) -> String {
    format!("[{}]", elements.join(","))
}

pub(crate) fn quote(text: &str) -> String {
    Value::from(text).to_string()
}

pub(crate) fn unquote(json: &str) -> Option<String> {
    serde_json::from_str(json).ok()
}
