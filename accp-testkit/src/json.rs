//! JSON as a round trip must keep it, read by serde_json and not by the code under test.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::value::RawValue;

/// A JSON value that is equal to another when its numbers are spelled alike, in any key order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Json {
    /// `null`, `true`, `false` or a number.
    Literal(String),
    /// A string.
    Text(String),
    /// An array.
    Array(Vec<Json>),
    /// An object. The last of two equal keys wins.
    Map(BTreeMap<String, Json>),
}

impl Json {
    /// Reads JSON text, and panics if it is not.
    pub fn parse(text: &str) -> Self {
        Self::try_parse(text).unwrap_or_else(|error| panic!("{error}: {text}"))
    }

    /// Reads JSON text.
    pub fn try_parse(text: &str) -> serde_json::Result<Self> {
        let text = serde_json::from_str::<&RawValue>(text)?.get();
        Ok(match text.as_bytes()[0] {
            b'"' => Self::Text(serde_json::from_str(text)?),
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::Array(
                    items
                        .iter()
                        .map(|item| Self::try_parse(item.get()))
                        .collect::<Result<_, _>>()?,
                )
            }
            b'{' => {
                let entries: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
                let entries = entries
                    .into_iter()
                    .map(|(key, item)| Self::try_parse(item.get()).map(|item| (key, item)));
                Self::Map(entries.collect::<Result<_, _>>()?)
            }
            _ => Self::Literal(text.into()),
        })
    }

    /// The object without one member.
    #[must_use]
    pub fn without(mut self, key: &str) -> Self {
        if let Self::Map(entries) = &mut self {
            entries.remove(key);
        }
        self
    }
}

/// Minified JSON, with keys in reverse order so that a writer has to sort them.
impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = serde_json::Value::from;
        match self {
            Self::Literal(text) => formatter.write_str(text),
            Self::Text(text) => write!(formatter, "{}", quoted(text.as_str())),
            Self::Array(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(formatter, "[{}]", items.join(","))
            }
            Self::Map(entries) => {
                let fields = entries
                    .iter()
                    .rev()
                    .map(|(key, value)| format!("{}:{value}", quoted(key.as_str())));
                write!(
                    formatter,
                    "{{{}}}",
                    fields.collect::<Vec<String>>().join(",")
                )
            }
        }
    }
}
