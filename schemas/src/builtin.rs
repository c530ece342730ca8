//! The protocol's own tables: abbreviations, intents, error codes and the built-in schemas.
//! [`Tables::load`] reads them from the [`FILES`] that ship.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::sync::LazyLock;
use std::vec::Vec;

use serde::Deserialize;

use crate::definition::{DefinitionError, File, SchemaDefinition, load_schemas};

/// The four files that define the tables.
#[derive(Clone, Copy, Debug)]
pub struct Files<'a> {
    /// Short forms of payload keys.
    pub abbreviations: File<'a>,
    /// The intents.
    pub intents: File<'a>,
    /// The error codes.
    pub errors: File<'a>,
    /// The built-in schemas.
    pub schemas: File<'a>,
}

macro_rules! shipped {
    ($name:literal) => {
        File {
            name: concat!("schemas/definitions/", $name),
            text: include_str!(concat!("../definitions/", $name)),
        }
    };
}

/// The files that ship with this crate.
pub const FILES: Files<'static> = Files {
    abbreviations: shipped!("abbreviations.toml"),
    intents: shipped!("intents.toml"),
    errors: shipped!("errors.toml"),
    schemas: shipped!("schemas.toml"),
};

/// The tables that ship with this crate.
pub static TABLES: LazyLock<Tables> =
    LazyLock::new(|| Tables::load(FILES).expect("the shipped tables are valid"));

/// A short form that every frame's payload uses.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Abbreviation {
    /// The key on the wire.
    pub short: String,
    /// The key that it stands for.
    pub full: String,
}

/// What a frame is for.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IntentDefinition {
    /// The word on the wire.
    pub name: String,
    /// One sentence for the documentation.
    pub meaning: String,
}

/// A protocol error code.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ErrorDefinition {
    /// `E` and four digits.
    pub code: String,
    /// The name, in upper case.
    pub name: String,
    /// Whether sending the same message again may succeed.
    pub retry: bool,
}

impl ErrorDefinition {
    /// The four digits, if the code is well formed.
    pub fn number(&self) -> Option<u16> {
        let digits = self.code.strip_prefix('E')?;
        digits
            .parse()
            .ok()
            .filter(|number| digits.len() == 4 && *number >= 1000)
    }
}

/// The checked contents of the [`Files`].
#[derive(Clone, Debug)]
pub struct Tables {
    /// Short forms of payload keys.
    pub abbreviations: Vec<Abbreviation>,
    /// The intents.
    pub intents: Vec<IntentDefinition>,
    /// The error codes.
    pub errors: Vec<ErrorDefinition>,
    /// The built-in schemas.
    pub schemas: Vec<SchemaDefinition>,
}

impl Tables {
    /// Reads and checks the tables.
    pub fn load(files: Files<'_>) -> Result<Self, DefinitionError> {
        let mut tables = Self {
            abbreviations: load_abbreviations(files.abbreviations)?,
            intents: load_intents(files.intents)?,
            errors: load_errors(files.errors)?,
            schemas: Vec::new(),
        };
        tables.schemas = load_schemas(files.schemas, |key| tables.has_key(key))?;
        Ok(tables)
    }

    /// Whether `key` is a built-in short form or the full form of one.
    pub fn has_key(&self, key: &str) -> bool {
        self.abbreviations
            .iter()
            .any(|pair| pair.short == key || pair.full == key)
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn is_identifier(text: &str, is_letter: fn(&u8) -> bool) -> bool {
    text.as_bytes().first().is_some_and(is_letter)
        && text.bytes().all(|byte| is_letter(&byte) || byte == b'_')
}

/// Checks one table, in which no name may stand twice.
struct TableCheck<'a> {
    file: File<'a>,
    kind: &'static str,
    seen: BTreeSet<String>,
}

impl<'a> TableCheck<'a> {
    fn new(file: File<'a>, kind: &'static str) -> Self {
        Self {
            file,
            kind,
            seen: BTreeSet::new(),
        }
    }

    fn name(&mut self, name: &str, is_valid: bool, rule: &str) -> Result<(), DefinitionError> {
        let cause = match (is_valid, self.seen.insert(name.into())) {
            (true, true) => return Ok(()),
            (false, _) => rule,
            (true, false) => "this name stands twice in the table",
        };
        Err(self.file.error(format!("{} `{name}`", self.kind), cause))
    }
}

fn load_abbreviations(file: File<'_>) -> Result<Vec<Abbreviation>, DefinitionError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Contents {
        abbreviations: Vec<Abbreviation>,
    }
    let pairs = file.parse::<Contents>()?.abbreviations;
    let mut check = TableCheck::new(file, "abbreviation");
    for Abbreviation { short, full } in &pairs {
        let is_valid = is_word(short) && short != crate::SCHEMA_KEY;
        check.name(
            short,
            is_valid,
            "a short form is lower-case letters, and not `schema`",
        )?;
        check.name(
            full,
            is_identifier(full, u8::is_ascii_lowercase),
            "a full key is lower-case letters and `_`",
        )?;
    }
    Ok(pairs)
}

fn load_intents(file: File<'_>) -> Result<Vec<IntentDefinition>, DefinitionError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Contents {
        intents: Vec<IntentDefinition>,
    }
    let intents = file.parse::<Contents>()?.intents;
    let mut check = TableCheck::new(file, "intent");
    for IntentDefinition { name, .. } in &intents {
        check.name(name, is_word(name), "an intent is lower-case letters")?;
    }
    Ok(intents)
}

fn load_errors(file: File<'_>) -> Result<Vec<ErrorDefinition>, DefinitionError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Contents {
        errors: Vec<ErrorDefinition>,
    }
    let errors = file.parse::<Contents>()?.errors;
    let mut check = TableCheck::new(file, "error");
    for error in &errors {
        check.name(
            &error.code,
            error.number().is_some(),
            "a code is `E` and a number from 1000 to 9999",
        )?;
        let is_valid = is_identifier(&error.name, u8::is_ascii_uppercase);
        check.name(
            &error.name,
            is_valid,
            "a name is upper-case letters and `_`",
        )?;
    }
    Ok(errors)
}
