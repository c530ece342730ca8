//! Schema definitions as TOML files hold them.

use std::string::{String, ToString};
use std::vec::Vec;
use std::{fmt, format};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::spelling::{self, FloatBuffer};
use crate::{Field, Mistake, Problem, Schema, escape};

/// A definition file's name, for messages, and its text.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// What error messages call the file.
    pub name: &'a str,
    /// The TOML text.
    pub text: &'a str,
}

impl File<'_> {
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, DefinitionError> {
        toml::from_str(self.text).map_err(|error| DefinitionError(format!("{}: {error}", self.name)))
    }

    pub(crate) fn error(&self, entry: impl fmt::Display, cause: impl fmt::Display) -> DefinitionError {
        DefinitionError(format!("{}: {entry}: {cause}", self.name))
    }
}

/// A mistake in a definition file. Its text names the file, the entry and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefinitionError(String);

impl fmt::Display for DefinitionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for DefinitionError {}

/// One schema of a definition file.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SchemaDefinition {
    /// The code that frames carry.
    pub code: String,
    /// The name, for people and generated code.
    pub name: String,
    /// The author's version of the schema. It is not on the wire.
    pub version: u32,
    /// The kind of traffic that the schema is for.
    pub profile: String,
    /// The fields, in the author's order.
    pub fields: Vec<FieldDefinition>,
}

/// One field of a [`SchemaDefinition`].
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FieldDefinition {
    /// The full key.
    pub name: String,
    /// The short form of the key.
    pub abbrev: Option<String>,
    /// The default, as canonical ACCP text.
    #[serde(default, deserialize_with = "default_as_canonical")]
    pub default: Option<String>,
}

impl SchemaDefinition {
    /// Calls `use_schema` with what the definition means on the wire.
    pub fn with_schema<T>(&self, use_schema: impl FnOnce(&Schema<'_>) -> T) -> T {
        let fields: Vec<Field<'_>> = (self.fields.iter())
            .map(|field| Field {
                name: &field.name,
                abbrev: field.abbrev.as_deref(),
                default: field.default.as_deref(),
            })
            .collect();
        use_schema(&Schema::new(&self.code, &fields))
    }

    fn entry(&self, mistake: Mistake) -> String {
        match mistake.field.and_then(|index| self.fields.get(index)) {
            Some(field) => format!("schema `{}`, field `{}`", self.code, field.name),
            None => format!("schema `{}`", self.code),
        }
    }
}

/// Reads and checks the `[[schema]]` entries of a file. `is_builtin` is as for [`Schema::check`].
pub fn load_schemas(
    file: File<'_>,
    is_builtin: impl Fn(&str) -> bool,
) -> Result<Vec<SchemaDefinition>, DefinitionError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Contents {
        schema: Vec<SchemaDefinition>,
    }
    let schemas: Vec<SchemaDefinition> = file.parse::<Contents>()?.schema;
    for (index, definition) in schemas.iter().enumerate() {
        let checked: Result<(), Mistake> = if schemas[..index].iter().any(|other| other.code == definition.code) {
            Err(Mistake { problem: Problem::RepeatedCode, field: None })
        } else {
            definition.with_schema(|schema| schema.check(&is_builtin))
        };
        checked.map_err(|mistake| file.error(definition.entry(mistake), mistake.problem))?;
    }
    Ok(schemas)
}

fn default_as_canonical<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let mut text: String = String::new();
    push_canonical(&mut text, &toml::Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)?;
    Ok(Some(text))
}

fn push_text(out: &mut String, text: &str, is_bare: fn(&[u8]) -> bool) {
    if is_bare(text.as_bytes()) { out.push_str(text) } else { escape::push_quoted(out, text) }
}

fn push_canonical(out: &mut String, value: &toml::Value) -> Result<(), &'static str> {
    match value {
        toml::Value::String(text) => push_text(out, text, spelling::is_bare_string),
        toml::Value::Integer(integer) => out.push_str(&integer.to_string()),
        toml::Value::Boolean(boolean) => out.push_str(&boolean.to_string()),
        toml::Value::Float(float) => {
            out.push_str(FloatBuffer::default().spell_f64(*float).ok_or("a default cannot be NaN or infinite")?);
        }
        toml::Value::Datetime(_) => return Err("ACCP has no dates: put this default in quotes"),
        toml::Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.extend((index > 0).then_some(','));
                push_canonical(out, item)?;
            }
            out.push(']');
        }
        toml::Value::Table(table) => {
            // Another crate in the build can switch `toml` to insertion order.
            let mut entries: Vec<(&String, &toml::Value)> = table.iter().collect();
            entries.sort_by_key(|&(key, _)| key);
            out.push('{');
            for (index, (key, item)) in entries.into_iter().enumerate() {
                out.extend((index > 0).then_some(','));
                push_text(out, key, spelling::is_bare_key);
                out.push(':');
                push_canonical(out, item)?;
            }
            out.push('}');
        }
    }
    Ok(())
}
