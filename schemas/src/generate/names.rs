//! Identifiers for names that may be any text. A [`Scope`] gives each one out once.

use std::collections::BTreeSet;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, vec};

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

/// How the words of an identifier are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// `taken_at`
    Snake,
    /// `TAKEN_AT`
    UpperSnake,
    /// `TakenAt`
    UpperCamel,
    /// `takenAt`
    LowerCamel,
}

impl Case {
    /// Joins the words of `text`, and drops what stands between them.
    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Snake => text.to_snake_case(),
            Self::UpperSnake => text.to_shouty_snake_case(),
            Self::UpperCamel => text.to_upper_camel_case(),
            Self::LowerCamel => text.to_lower_camel_case(),
        }
    }

    fn separator(self) -> &'static str {
        match self {
            Self::Snake | Self::UpperSnake => "_",
            Self::UpperCamel | Self::LowerCamel => "",
        }
    }
}

/// An ASCII identifier that starts with a letter and has no `__`. `2nd é` gives `n_2nd_u00e9`.
pub fn identifier(text: &str, case: Case) -> String {
    let mut ascii = String::new();
    for character in text.chars() {
        match character {
            _ if character.is_ascii() => ascii.push(character),
            _ if character.is_alphanumeric() => {
                ascii.push_str(&format!(" u{:04x} ", u32::from(character)));
            }
            _ => ascii.push(' '),
        }
    }
    let first = ascii.chars().find(char::is_ascii_alphanumeric);
    if !first.is_some_and(|first| first.is_ascii_alphabetic()) {
        ascii.insert_str(0, "n ");
    }
    case.apply(&ascii)
}

/// The identifiers of one namespace.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    reserved: BTreeSet<String>,
    taken: BTreeSet<String>,
}

impl Scope {
    /// A namespace in which the language keeps these words for itself.
    pub fn new(reserved: &[&str]) -> Self {
        let mut scope = Self::default();
        scope.reserve(reserved);
        scope
    }

    /// Keeps more words back.
    pub fn reserve(&mut self, names: &[&str]) {
        self.reserved.extend(names.iter().map(ToString::to_string));
    }

    /// A free identifier for `text`. A reserved word gains `_`, and one that is taken gains a number.
    pub fn claim(&mut self, text: &str, case: Case) -> String {
        self.claim_identifier(&identifier(text, case), case)
    }

    /// As [`claim`](Self::claim), for a language that spells its own identifiers.
    pub fn claim_identifier(&mut self, identifier: &str, case: Case) -> String {
        self.claim_from(identifier, case, |_| Vec::new())
    }

    /// As [`claim`](Self::claim), for a stem from which `derived` makes more names, which must be free too.
    pub fn claim_family(
        &mut self,
        text: &str,
        case: Case,
        derived: impl Fn(&str) -> Vec<String>,
    ) -> String {
        self.claim_from(&identifier(text, case), case, derived)
    }

    fn claim_from(
        &mut self,
        base: &str,
        case: Case,
        derived: impl Fn(&str) -> Vec<String>,
    ) -> String {
        let mut stem = match self.reserved.contains(base) {
            true => format!("{base}_"),
            false => base.into(),
        };
        for number in 2.. {
            let family = [vec![stem.clone()], derived(&stem)].concat();
            // C and C++ keep every name with `__` for themselves, and `type_` with `_t` makes one.
            let doubles_mark =
                |name: &str| name != stem && stem.ends_with('_') && name.contains("__");
            let is_free = |name: &String| {
                !self.reserved.contains(name) && !self.taken.contains(name) && !doubles_mark(name)
            };
            if family.iter().all(is_free) {
                self.taken.extend(family);
                break;
            }
            let base = base.strip_suffix('_').unwrap_or(base);
            let separator = if base.is_empty() {
                "_"
            } else {
                case.separator()
            };
            stem = format!("{base}{separator}{number}");
        }
        stem
    }
}
