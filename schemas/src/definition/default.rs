//! Defaults: from a TOML value to canonical text, and back.

use std::collections::BTreeMap;
use std::string::{String, ToString};
use std::vec::Vec;

use super::{FieldDefinition, FieldType, NamedTypes, TypeKind};
use crate::canonical;
use crate::spelling::{self, Bare, FloatBuffer, spell_key, spell_string};

const INEXACT: &str = "the default would be rounded in a float of this width";
/// Records take in their fields' defaults, so a few lines could otherwise stand for gigabytes.
const MAX_RECORD_LEN: usize = 4096;

/// The canonical text of a TOML value, as a field of this type writes it.
pub(super) fn from_toml(
    value: &toml::Value,
    field_type: &FieldType,
    types: &NamedTypes,
) -> Result<String, &'static str> {
    let mut text = String::new();
    push_canonical(&mut text, value, field_type, types).map(|()| text)
}

/// The TOML scalar or empty container whose canonical text is exactly `text`, if there is one.
pub(super) fn to_toml(
    text: &str,
    field_type: &FieldType,
    types: &NamedTypes,
) -> Option<toml::Value> {
    let value = match (text, spelling::classify(text.as_bytes())) {
        ("[]", _) => toml::Value::Array(Vec::new()),
        ("{}", _) => toml::Value::Table(toml::Table::new()),
        (_, Bare::True | Bare::False | Bare::Number) => text.parse().ok()?,
        _ => toml::Value::String(canonical::string(text)?.collect()),
    };
    (from_toml(&value, field_type, types).ok()? == text).then_some(value)
}

fn push_float(out: &mut String, value: f64, field_type: &FieldType) -> Result<(), &'static str> {
    let mut buffer = FloatBuffer::default();
    let text = match field_type {
        _ if !value.is_finite() => return Err("a default cannot be NaN or infinite"),
        FieldType::Decimal => {
            return Err(r#"TOML would round an exact decimal: write it as default_accp = "9.50""#);
        }
        FieldType::F32 => buffer
            .spell_f32(value as f32)
            .filter(|text| text.parse() == Ok(value)),
        _ => buffer.spell_f64(value),
    }
    .ok_or(INEXACT)?;
    out.push_str(text);
    Ok(())
}

fn push_canonical(
    out: &mut String,
    value: &toml::Value,
    field_type: &FieldType,
    types: &NamedTypes,
) -> Result<(), &'static str> {
    if let FieldType::Nullable(inner) = field_type {
        return push_canonical(out, value, inner, types);
    }
    match value {
        toml::Value::Integer(integer) if matches!(field_type, FieldType::F32 | FieldType::F64) => {
            let is_exact = *integer as f64 as i128 == i128::from(*integer);
            let float = is_exact.then_some(*integer as f64).ok_or(INEXACT)?;
            push_float(out, float, field_type)?;
        }
        toml::Value::String(text) => out.push_str(&spell_string(text)),
        toml::Value::Integer(integer) => out.push_str(&integer.to_string()),
        toml::Value::Boolean(boolean) => out.push_str(&boolean.to_string()),
        toml::Value::Float(float) => push_float(out, *float, field_type)?,
        toml::Value::Datetime(_) => return Err("ACCP has no dates: put this default in quotes"),
        toml::Value::Array(items) => {
            let item_type = field_type.inner().unwrap_or(&FieldType::Any);
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.extend((index > 0).then_some(','));
                push_canonical(out, item, item_type, types)?;
            }
            out.push(']');
        }
        toml::Value::Table(table) => push_map(out, table, field_type, types)?,
    }
    Ok(())
}

/// Writes a map, a record, or a variant with its data.
fn push_map(
    out: &mut String,
    table: &toml::Table,
    field_type: &FieldType,
    types: &NamedTypes,
) -> Result<(), &'static str> {
    let kind = match field_type {
        FieldType::Named(name) => types.get(name).map(|named| &named.kind),
        _ => None,
    };
    let mut entries: BTreeMap<&str, String> = BTreeMap::new();
    for (key, item) in table {
        let item_type = match kind {
            Some(TypeKind::Record(fields)) => (fields.iter())
                .find(|field| field.name == *key)
                .map(|field| &field.field_type),
            Some(TypeKind::Enum(variants)) => (variants.iter())
                .find(|variant| variant.name == *key)
                .and_then(|variant| variant.data.as_ref()),
            None => field_type.inner(),
        };
        let item_type = item_type.unwrap_or(&FieldType::Any);
        entries.insert(key, from_toml(item, item_type, types)?);
    }
    let mut is_filled = false;
    if let Some(TypeKind::Record(fields)) = kind {
        for field in fields
            .iter()
            .filter(|field| !table.contains_key(&field.name))
        {
            entries.extend(when_missing(field).map(|text| (&*field.name, text.into())));
            is_filled = true;
        }
    }
    out.push('{');
    for (index, (key, item)) in entries.into_iter().enumerate() {
        out.extend((index > 0).then_some(','));
        out.extend([&spell_key(key), ":", &item]);
    }
    out.push('}');
    if is_filled && out.len() > MAX_RECORD_LEN {
        return Err("with its records' own defaults, the default is longer than 4,096 bytes");
    }
    Ok(())
}

/// What a record writes for a field that was given no value.
fn when_missing(field: &FieldDefinition) -> Option<&str> {
    let is_null = matches!(field.field_type, FieldType::Nullable(_)) && !field.omit_none;
    field.default.as_deref().or(is_null.then_some("~"))
}
