//! The tables of a schema file as TOML gives them, before any name is looked up.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::Deserialize;

use super::{FieldDefinition, FieldType, NamedTypes, Value, default};
use crate::Problem;
use crate::canonical::is_canonical;

/// Read first and alone, since a newer format may hold keys that this one refuses.
#[derive(Deserialize)]
pub(super) struct Preamble {
    pub(super) format: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    #[serde(rename = "format")]
    _format: Option<u32>,
    #[serde(default, rename = "enum")]
    pub(super) enums: Vec<EnumEntry>,
    #[serde(default, rename = "record")]
    pub(super) records: Vec<RecordEntry>,
    #[serde(rename = "schema")]
    pub(super) schemas: Vec<SchemaEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[schema]] table")]
pub(super) struct SchemaEntry {
    pub(super) code: String,
    pub(super) name: String,
    pub(super) version: Option<u32>,
    pub(super) profile: Option<String>,
    pub(super) doc: Option<String>,
    pub(super) fields: Vec<FieldEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[record]] table")]
pub(super) struct RecordEntry {
    pub(super) name: String,
    pub(super) doc: Option<String>,
    pub(super) fields: Vec<FieldEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[enum]] table")]
pub(super) struct EnumEntry {
    pub(super) name: String,
    pub(super) doc: Option<String>,
    pub(super) values: Vec<toml::Value>,
    pub(super) catch_all: Option<String>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = r#"a name in quotes, or a value such as { name = "move", type = "f32" }"#
)]
pub(super) struct VariantEntry {
    pub(super) name: String,
    pub(super) r#type: Option<String>,
    pub(super) doc: Option<String>,
}

impl VariantEntry {
    pub(super) fn from_toml(value: &toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::String(name) => Ok(Self {
                name: name.clone(),
                r#type: None,
                doc: None,
            }),
            table => (table.clone().try_into())
                .map_err(|error: toml::de::Error| error.message().to_string()),
        }
    }
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = r#"a field such as { name = "severity" }"#
)]
pub(super) struct FieldEntry {
    pub(super) name: String,
    pub(super) r#type: Option<String>,
    abbrev: Option<String>,
    default: Option<toml::Value>,
    default_accp: Option<String>,
    #[serde(default)]
    omit_none: bool,
    doc: Option<String>,
}

impl FieldEntry {
    /// The checked field. `types` holds any type that `field_type` names.
    pub(super) fn to_definition(
        &self,
        field_type: FieldType,
        types: &NamedTypes,
    ) -> Result<FieldDefinition, String> {
        let default = match (&self.default, &self.default_accp) {
            (Some(_), Some(_)) => return Err("give `default` or `default_accp`, not both".into()),
            (Some(value), None) => Some(default::from_toml(value, &field_type, types)?),
            (None, text) => text.clone(),
        };
        match &default {
            Some(_) if self.omit_none => Err("`omit_none` cannot stand beside a default".into()),
            Some(text) if !is_canonical(text) => Err(Problem::BadDefault.to_string()),
            Some(text) if Value::read(text, &field_type, types).is_none() => Err(format!(
                "the default `{text}` is not a value of type `{field_type}`, as that type writes it{}",
                spelling_hint(&field_type)
            )),
            None if self.omit_none && !matches!(field_type, FieldType::Nullable(_)) => Err(
                format!("`omit_none` needs a type that may be null, such as `{field_type}?`"),
            ),
            _ => Ok(FieldDefinition {
                name: self.name.clone(),
                field_type,
                abbrev: self.abbrev.clone(),
                default,
                omit_none: self.omit_none,
                doc: self.doc.clone(),
            }),
        }
    }
}

fn spelling_hint(field_type: &FieldType) -> &'static str {
    match field_type.innermost() {
        FieldType::Bytes(_) => ": in base64, with padding",
        FieldType::Timestamp => ": in UTC and without trailing zeros, as in 2030-01-31T08:00:00.5Z",
        _ => "",
    }
}
