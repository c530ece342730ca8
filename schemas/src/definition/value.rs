//! A default, taken apart by its type. [`Value::read`] is also the check that the type writes it so.

use std::boxed::Box;
use std::format;
use std::string::String;
use std::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use toml::value::{Datetime, Offset};

use super::{FieldDefinition, FieldType, NamedTypes, TypeKind, VariantDefinition};
use crate::{canonical, spelling};

const SECONDS_PER_DAY: i64 = 86_400;
/// From 0000-03-01 to 1970-01-01.
const DAYS_TO_EPOCH: i64 = 719_468;

/// A value that fits its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// `~`
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer, a float or a decimal, as it is written.
    Number(String),
    /// Text, without quotes or escapes.
    Text(String),
    /// Bytes, decoded.
    Bytes(Vec<u8>),
    /// A moment.
    Timestamp {
        /// Since 1970 began, in UTC.
        seconds: i64,
        /// Less than a second.
        nanos: u32,
    },
    /// The items of a list.
    List(Vec<Value>),
    /// The entries of a map, sorted by key.
    Map(Vec<(String, Value)>),
    /// One value for each field, in the author's order. `None` is a field that is left out.
    Record(Vec<Option<Value>>),
    /// The variant's place in its enum, and its data.
    Variant(usize, Option<Box<Value>>),
    /// A value of type `any`, as canonical text.
    Any(String),
}

impl Value {
    /// The value of this type that is written as the canonical `text`, if there is one.
    pub(crate) fn read(text: &str, of: &FieldType, types: &NamedTypes) -> Option<Self> {
        let string = || canonical::string(text).map(String::from_iter);
        let number = |is_written_so: bool| is_written_so.then(|| Self::Number(text.into()));
        let mut float = spelling::FloatBuffer::default();
        match of {
            FieldType::Any => Some(Self::Any(text.into())),
            FieldType::Bool => text.parse().ok().map(Self::Bool),
            FieldType::Integer { .. } => number(is_in_range(text, of)),
            FieldType::F32 => number(float.spell_f32(text.parse().ok()?) == Some(text)),
            FieldType::F64 => number(float.spell_f64(text.parse().ok()?) == Some(text)),
            FieldType::Decimal => {
                number(spelling::is_number(text.as_bytes()) && !text.contains(['e', 'E']))
            }
            FieldType::Text | FieldType::BoundedText(_) => string()
                .filter(|text| fits(text.len(), of.bound()))
                .map(Self::Text),
            FieldType::Bytes(bound) => {
                let bytes = STANDARD.decode(string()?).ok()?;
                fits(bytes.len(), *bound).then_some(Self::Bytes(bytes))
            }
            FieldType::Timestamp => timestamp(text),
            FieldType::Nullable(_) if text == "~" => Some(Self::Null),
            FieldType::Nullable(inner) => Self::read(text, inner, types),
            FieldType::Array(item) | FieldType::BoundedArray(item, _) => {
                let items = canonical::children(text, '[')?;
                let items = items.map(|(_, text)| Self::read(text, item, types));
                let items = items.collect::<Option<Vec<Self>>>()?;
                fits(items.len(), of.bound()).then_some(Self::List(items))
            }
            FieldType::Map(value) | FieldType::BoundedMap { value, .. } => {
                let mut entries = Vec::new();
                for (key, text) in canonical::children(text, '{')? {
                    fits(key.len(), of.key_bound()).then_some(())?;
                    entries.push((key, Self::read(text, value, types)?));
                }
                fits(entries.len(), of.bound()).then_some(Self::Map(entries))
            }
            FieldType::Named(name) => match &types.get(name)?.kind {
                TypeKind::Record(fields) => record(text, fields, types),
                TypeKind::Enum(variants) => variant(text, variants, types),
            },
        }
    }
}

fn fits(len: usize, bound: Option<u32>) -> bool {
    bound.is_none_or(|most| len <= most as usize)
}

fn is_in_range(text: &str, of: &FieldType) -> bool {
    of.integer_range().is_some_and(|(least, greatest)| {
        text.parse().is_ok_and(|value: u128| value <= greatest)
            || (text.parse()).is_ok_and(|value: i128| (least..0).contains(&value))
    })
}

fn record(text: &str, fields: &[FieldDefinition], types: &NamedTypes) -> Option<Value> {
    let mut values = std::vec![None; fields.len()];
    for (key, text) in canonical::children(text, '{')? {
        let place = fields.iter().position(|field| field.name == key)?;
        let field = &fields[place];
        if field.omit_none && text == "~" {
            return None;
        }
        values[place] = Some(Value::read(text, &field.field_type, types)?);
    }
    let mut pairs = fields.iter().zip(&values);
    let is_whole = pairs.all(|(field, value)| value.is_some() || field.may_be_left_out());
    is_whole.then_some(Value::Record(values))
}

fn variant(text: &str, variants: &[VariantDefinition], types: &NamedTypes) -> Option<Value> {
    let place = |name: &str| variants.iter().position(|variant| variant.name == name);
    let Some(mut entries) = canonical::children(text, '{') else {
        let place = place(&String::from_iter(canonical::string(text)?))?;
        let has_no_data = variants[place].data.is_none();
        return has_no_data.then_some(Value::Variant(place, None));
    };
    let (name, text) = entries.next()?;
    let place = place(&name)?;
    let data = Value::read(text, variants[place].data.as_ref()?, types)?;
    let is_alone = entries.next().is_none();
    is_alone.then(|| Value::Variant(place, Some(Box::new(data))))
}

/// Takes only the spelling that writers use: UTC, and a fraction without trailing zeros.
fn timestamp(text: &str) -> Option<Value> {
    let Ok(Datetime {
        date: Some(date),
        time: Some(time),
        offset: Some(Offset::Z),
    }) = text.parse()
    else {
        return None;
    };
    let second = time.second.filter(|&second| second < 60)?;
    let nanos = time.nanosecond.unwrap_or(0);
    let fraction = format!(".{nanos:09}");
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let clock = format!("{:02}:{:02}:{second:02}", time.hour, time.minute);
    (text == format!("{date}T{clock}{fraction}Z")).then_some(())?;

    // A year that starts in March has its leap day last, and every five months of it take 153 days.
    let year = i64::from(date.year) - i64::from(date.month <= 2);
    let month = (i64::from(date.month) + 9) % 12;
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    let day_of_year = (153 * month + 2) / 5 + i64::from(date.day) - 1;
    let days = 365 * year + leap_days + day_of_year - DAYS_TO_EPOCH;
    let minutes = i64::from(time.hour) * 60 + i64::from(time.minute);
    let seconds = days * SECONDS_PER_DAY + minutes * 60 + i64::from(second);
    Some(Value::Timestamp { seconds, nanos })
}
