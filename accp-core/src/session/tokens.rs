//! Token counts, estimated in one pass and without a vocabulary.

use core::str::FromStr;

use crate::{Error, ErrorKind};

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

/// What each piece of text costs, in sixteenths of a token.
struct Weights {
    word: u8,
    late_letter: u8,
    further_capital: u8,
    digit_group: u8,
    further_digit: u8,
    punctuation: u8,
    late_punctuation: u8,
    line_break: u8,
    indent: u8,
    /// Characters of two, three and four bytes.
    wide: [u8; 3],
}

const CLAUDE: Weights = Weights {
    word: 16,
    late_letter: 2,
    further_capital: 8,
    digit_group: 19,
    further_digit: 1,
    punctuation: 14,
    late_punctuation: 2,
    line_break: 18,
    indent: 14,
    wide: [9, 16, 38],
};

const GPT: Weights = Weights {
    word: 16,
    late_letter: 3,
    further_capital: 4,
    digit_group: 20,
    further_digit: 0,
    punctuation: 11,
    late_punctuation: 3,
    line_break: 15,
    indent: 24,
    wide: [4, 12, 26],
};

const GEMINI: Weights = Weights {
    digit_group: 16,
    further_digit: 16,
    ..GPT
};

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Space,
    Break,
    Wide,
    Punctuation,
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

impl Weights {
    fn estimate(&self, text: &str) -> usize {
        let (mut previous, mut run, mut sixteenths): (Class, usize, u64) = (Class::Space, 0, 0);
        for byte in text.bytes() {
            let class: Class = match byte {
                b'a'..=b'z' => Class::Lower,
                b'A'..=b'Z' => Class::Upper,
                b'0'..=b'9' => Class::Digit,
                b' ' | b'\t' => Class::Space,
                b'\n' | b'\r' => Class::Break,
                0x80.. => Class::Wide,
                _ => Class::Punctuation,
            };
            run = if class == previous { run + 1 } else { 0 };
            sixteenths += u64::from(match class {
                Class::Lower if !matches!(previous, Class::Lower | Class::Upper) => self.word,
                Class::Lower if run >= 6 => self.late_letter,
                Class::Upper if run == 0 => self.word,
                Class::Upper => self.further_capital,
                Class::Digit if run % 3 == 0 => self.digit_group,
                Class::Digit => self.further_digit,
                Class::Punctuation if run == 0 => self.punctuation,
                Class::Punctuation if run >= 2 => self.late_punctuation,
                Class::Break if run % 16 == 0 => self.line_break,
                Class::Space if run % 16 == 1 => self.indent,
                Class::Wide if byte >= 0xC0 => {
                    self.wide[usize::from(byte >= 0xE0) + usize::from(byte >= 0xF0)]
                }
                _ => 0,
            });
            previous = class;
        }
        sixteenths.div_ceil(16) as usize
    }
}
