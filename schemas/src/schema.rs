//! What a schema means on the wire, and the checks that every schema passes.

use core::fmt;

use crate::canonical::is_canonical;
use crate::spelling::is_bare_key;
use crate::{MAX_PAYLOAD_FIELDS, SCHEMA_KEY, packed};

/// One payload field of a [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field<'a> {
    /// The full key.
    pub name: &'a str,
    /// The short form of the key in this schema's frames.
    pub abbrev: Option<&'a str>,
    /// The value that is left out on the wire, as canonical ACCP text: `medium`, `[]`, `"a,b"`.
    pub default: Option<&'a str>,
}

impl<'a> Field<'a> {
    /// A field with no short form and no default.
    pub const fn new(name: &'a str) -> Self {
        Self {
            name,
            abbrev: None,
            default: None,
        }
    }

    /// Gives the field a short form.
    #[must_use]
    pub const fn with_abbrev(mut self, abbrev: &'a str) -> Self {
        self.abbrev = Some(abbrev);
        self
    }

    /// Gives the field a default, as canonical ACCP text.
    #[must_use]
    pub const fn with_default(mut self, canonical: &'a str) -> Self {
        self.default = Some(canonical);
        self
    }
}

/// A schema to register: its code, and its fields in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schema<'a> {
    /// An upper-case ASCII letter, then up to seven more or digits.
    pub code: &'a str,
    /// The fields. Those with neither short form nor default do not affect frames or hashes.
    pub fields: &'a [Field<'a>],
}

/// Whether `code` is an upper-case ASCII letter, then up to seven more or digits.
pub fn is_schema_code(code: &str) -> bool {
    matches!(code.as_bytes(), [b'A'..=b'Z', rest @ ..]
        if rest.len() < 8 && rest.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9')))
}

impl<'a> Schema<'a> {
    /// A schema with these fields.
    pub const fn new(code: &'a str, fields: &'a [Field<'a>]) -> Self {
        Self { code, fields }
    }

    /// Finds the first mistake. `is_builtin` tells whether a key is in the built-in table of
    /// abbreviations, as a short form or a full one.
    pub fn check(&self, is_builtin: impl Fn(&str) -> bool) -> Result<(), Mistake> {
        let mistake = |problem: Problem, field: Option<usize>| Mistake { problem, field };
        if !is_schema_code(self.code) {
            return Err(mistake(Problem::BadCode, None));
        }
        if self.fields.len() >= MAX_PAYLOAD_FIELDS || packed::body_len(self) > packed::MAX_PIECE {
            return Err(mistake(Problem::TooLarge, None));
        }
        for (index, field) in self.fields.iter().enumerate() {
            let earlier = self.fields.iter().take(index);
            check_field(field, earlier, &is_builtin)
                .map_err(|problem| mistake(problem, Some(index)))?;
        }
        Ok(())
    }
}

fn check_field<'a>(
    field: &Field<'_>,
    earlier: impl Iterator<Item = &'a Field<'a>> + Clone,
    is_builtin: impl Fn(&str) -> bool,
) -> Result<(), Problem> {
    if earlier.clone().any(|other| other.name == field.name) {
        return Err(Problem::RepeatedField);
    }
    if field.default.is_some_and(|default| !is_canonical(default)) {
        return Err(Problem::BadDefault);
    }
    let Some(abbrev) = field.abbrev else {
        return Ok(());
    };
    if !is_bare_key(abbrev.as_bytes()) || abbrev == SCHEMA_KEY {
        return Err(Problem::BadAbbreviation);
    }
    if is_builtin(abbrev) || is_builtin(field.name) {
        return Err(Problem::BuiltinClash);
    }
    let mut taken = earlier
        .filter_map(|other| Some([other.name, other.abbrev?]))
        .flatten();
    if abbrev == field.name || taken.any(|name| name == abbrev || name == field.name) {
        return Err(Problem::RepeatedAbbreviation);
    }
    Ok(())
}

/// A [`Problem`] and the field that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// What is wrong.
    pub problem: Problem,
    /// The index of the field, or `None` for the schema as a whole.
    pub field: Option<usize>,
}

/// What can be wrong with a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The code is malformed.
    BadCode,
    /// Another schema has the code.
    RepeatedCode,
    /// Two fields have one name.
    RepeatedField,
    /// A short form cannot be written as a bare key.
    BadAbbreviation,
    /// A name stands twice among the schema's short and full forms.
    RepeatedAbbreviation,
    /// A short form, or the field that it shortens, is in the built-in table.
    BuiltinClash,
    /// A default is not canonical text.
    BadDefault,
    /// The schema has too many fields or bytes.
    TooLarge,
}

impl Problem {
    /// The problem in words.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::BadCode => {
                "a schema code is an upper-case ASCII letter, then up to seven more or digits"
            }
            Self::RepeatedCode => "another schema has this code",
            Self::RepeatedField => "another field has this name",
            Self::BadAbbreviation => {
                "an abbreviation must be a key that needs no quotes, and not `schema`"
            }
            Self::RepeatedAbbreviation => {
                "a name stands twice among the abbreviations and the fields they shorten"
            }
            Self::BuiltinClash => {
                "the abbreviation, or the field it shortens, is in the built-in table"
            }
            Self::BadDefault => {
                "a default must be one value in canonical form, at most 16 deep, with no reference"
            }
            Self::TooLarge => "a schema holds at most 1,023 fields and 2 MiB",
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.describe())
    }
}
