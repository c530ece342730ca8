//! Spells and orders keys at compile time, by the rules that the dynamic writer follows at run time.

use std::format;
use std::string::String;
use std::vec::Vec;

use super::BUILTIN;
use super::model::{Field, keyed};
use crate::spelling::{self, PayloadKey};
use crate::{SCHEMA_KEY, escape};

fn spell(text: &str, is_bare: bool) -> String {
    let mut spelled = String::new();
    if is_bare {
        spelled.push_str(text)
    } else {
        escape::push_quoted(&mut spelled, text)
    }
    spelled
}

/// A string value in canonical form.
pub fn spell_string(text: &str) -> String {
    spell(text, spelling::is_bare_string(text.as_bytes()))
}

/// A nested map's key in canonical form.
pub fn spell_key(key: &str) -> String {
    spell(key, spelling::is_bare_key(key.as_bytes()))
}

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
        let is_bare = spelling::is_bare_key(key.text.as_bytes()) && !key.shadowed;
        entries.push((key, Some(field), spell(key.text, is_bare) + ":"));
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
