//! Token counts, estimated in one pass and without a vocabulary. Entered by [`Tokenizer::estimate`].

mod rule;
#[cfg(for_speed)]
mod table;

use core::str::FromStr;

use crate::{Error, ErrorKind};
#[cfg(not(for_speed))]
use rule::{CLAUDE, GEMINI, GPT};
#[cfg(for_speed)]
use table::{CLAUDE, GEMINI, GPT};

/// Whose tokens a session estimates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tokenizer {
    /// Fitted to the one published Claude vocabulary, which is older than the current models.
    #[default]
    Claude,
    /// Fitted to `o200k_base`.
    Gpt,
    /// As `Gpt`, with a token for each digit. Not measured against any Gemini vocabulary.
    Gemini,
    /// A token for every four bytes.
    Generic,
}

impl Tokenizer {
    /// Every profile.
    pub const ALL: &[Self] = &[Self::Claude, Self::Gpt, Self::Gemini, Self::Generic];

    /// The profile's name, as [`FromStr`] reads it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Gpt => "gpt",
            Self::Gemini => "gemini",
            Self::Generic => "generic",
        }
    }

    /// About how many tokens `text` takes.
    pub fn estimate(self, text: &str) -> usize {
        match self {
            Self::Claude => CLAUDE.estimate(text),
            Self::Gpt => GPT.estimate(text),
            Self::Gemini => GEMINI.estimate(text),
            Self::Generic => text.len().div_ceil(4),
        }
    }
}

impl FromStr for Tokenizer {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .iter()
            .copied()
            .find(|profile| profile.name() == name)
            .ok_or_else(|| {
                Error::new(ErrorKind::InvalidValue)
                    .about(name)
                    .with_detail("expected claude, gpt, gemini or generic")
            })
    }
}
