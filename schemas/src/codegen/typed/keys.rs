//! Spells and orders keys at compile time, by the rules that the dynamic writer follows at run time.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::BUILTIN;
use super::model::{Field, keyed};
use crate::SCHEMA_KEY;
use crate::spelling::{PayloadKey, spell_key};

/// One entry of a map or a payload, in writing order.
pub(super) struct Entry<'a> {
    /// `None` for the schema's code.
    pub(super) field: Option<&'a Field>,
    /// The key and its colon, and for the schema the code too.
    pub(super) spelled: String,
}

/// The entries of a nested map, under their full names.
pub(super) fn map_entries(fields: &[Field]) -> Vec<Entry<'_>> {
    let mut sorted: Vec<&Field> = keyed(fields).collect();
    sorted.sort_by_key(|field| &field.name.text);
    sorted
        .into_iter()
        .map(|field| Entry {
            field: Some(field),
            spelled: spell_key(&field.name.text) + ":",
        })
        .collect()
}

/// The schema's own short forms, each with its full name.
pub(super) fn short_forms(fields: &[Field]) -> impl Iterator<Item = (&str, &str)> + Clone {
    keyed(fields).filter_map(|field| {
        let short = field.abbrev.as_ref()?;
        Some((short.text.as_str(), field.name.text.as_str()))
    })
}

/// The entries of a payload: abbreviated, and with the schema's code among them.
pub(super) fn payload_entries<'a>(fields: &'a [Field], code: Option<&str>) -> Vec<Entry<'a>> {
    let builtin = BUILTIN
        .abbreviations
        .iter()
        .map(|pair| (pair.short.as_str(), pair.full.as_str()));
    let pairs: Vec<(&str, &str)> = builtin.chain(short_forms(fields)).collect();
    let mut entries = Vec::new();
    for field in keyed(fields) {
        let name = field.name.text.as_str();
        let pair = pairs.iter().find(|&&(_, full)| full == name);
        let is_short_form = pairs.iter().any(|&(short, _)| short == name);
        let key = PayloadKey::new(name, pair.map(|&(short, _)| short), is_short_form);
        entries.push((key, Some(field), key.spell() + ":"));
    }
    if let Some(code) = code {
        entries.push((PayloadKey::SCHEMA, None, format!("{SCHEMA_KEY}:{code}")));
    }
    entries.sort_by_key(|&(key, ..)| key);
    entries
        .into_iter()
        .map(|(_, field, spelled)| Entry { field, spelled })
        .collect()
}
