//! Defaults: from a TOML value to canonical text, and back.

use std::string::{String, ToString};
use std::vec::Vec;

use super::FieldType;
use crate::canonical;
use crate::escape;
use crate::spelling::{self, Bare, FloatBuffer};

const INEXACT: &str = "the default would be rounded in a float of this width";

/// The canonical text of a TOML value, as a field of this type writes it.
pub(super) fn from_toml(
    value: &toml::Value,
    field_type: &FieldType,
) -> Result<String, &'static str> {
    let mut text = String::new();
    push_canonical(&mut text, value, field_type).map(|()| text)
}

/// The TOML scalar or empty container whose canonical text is exactly `text`, if there is one.
pub(super) fn to_toml(text: &str, field_type: &FieldType) -> Option<toml::Value> {
    let value = match (text, spelling::classify(text.as_bytes())) {
        ("[]", _) => toml::Value::Array(Vec::new()),
        ("{}", _) => toml::Value::Table(toml::Table::new()),
        (_, Bare::True | Bare::False | Bare::Number) => text.parse().ok()?,
        _ => toml::Value::String(canonical::string(text)?.collect()),
    };
    (from_toml(&value, field_type).ok()? == text).then_some(value)
}

fn push_text(out: &mut String, text: &str, is_bare: fn(&[u8]) -> bool) {
    if is_bare(text.as_bytes()) {
        out.push_str(text)
    } else {
        escape::push_quoted(out, text)
    }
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
) -> Result<(), &'static str> {
    let item_type = match field_type {
        FieldType::Nullable(inner) => return push_canonical(out, value, inner),
        FieldType::Array(item) | FieldType::Map(item) => item,
        _ => &FieldType::Any,
    };
    match value {
        toml::Value::Integer(integer) if matches!(field_type, FieldType::F32 | FieldType::F64) => {
            let is_exact = *integer as f64 as i128 == i128::from(*integer);
            let float = is_exact.then_some(*integer as f64).ok_or(INEXACT)?;
            push_float(out, float, field_type)?;
        }
        toml::Value::String(text) => push_text(out, text, spelling::is_bare_string),
        toml::Value::Integer(integer) => out.push_str(&integer.to_string()),
        toml::Value::Boolean(boolean) => out.push_str(&boolean.to_string()),
        toml::Value::Float(float) => push_float(out, *float, field_type)?,
        toml::Value::Datetime(_) => return Err("ACCP has no dates: put this default in quotes"),
        toml::Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.extend((index > 0).then_some(','));
                push_canonical(out, item, item_type)?;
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
                push_canonical(out, item, item_type)?;
            }
            out.push('}');
        }
    }
    Ok(())
}
