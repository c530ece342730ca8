//! Reads what a canonical writer most often writes, with all its state in registers.
//!
//! A type's `read_quickly` is given an [`Ahead`]. Nothing here can fail: each function returns `None`
//! for what it leaves to the [`Reader`](super::Reader), which defines the grammar and the errors.

mod envelope;
pub(in crate::typed) mod guess;
pub(in crate::typed) mod number;
#[cfg(simd_blocks)]
pub(super) mod route;

use accp_schemas::spelling::{self, Bare};

use crate::wire::grammar::{Class, QUOTE_STOP, SPECIAL};
use crate::wire::scan;

/// A value, and what follows it.
pub type Quick<'a, T> = Option<(T, Ahead<'a>)>;

/// Whether each byte ends a bare value. One load is quicker than the comparisons.
static SPECIAL_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = spelling::is_special(byte as u8);
        byte += 1;
    }
    table
};

/// The part of an input that has not been read.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    text: &'a str,
    /// The whole input, so that a load near its end can start earlier.
    input: &'a [u8],
}

impl<'a> Ahead<'a> {
    pub(super) const NOTHING: Self = Self {
        text: "",
        input: &[],
    };

    #[inline(always)]
    pub(in crate::typed) fn new(input: &'a str, at: usize) -> Self {
        Self {
            text: input.get(at..).unwrap_or(""),
            input: input.as_bytes(),
        }
    }

    #[inline(always)]
    pub(super) fn offset(self) -> usize {
        self.input.len() - self.text.len()
    }

    #[inline(always)]
    fn byte(self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    /// Whether a bare value would end at `at`, before the input does.
    #[inline(always)]
    fn ends_at(self, at: usize) -> bool {
        self.byte(at)
            .is_some_and(|byte| SPECIAL_BYTES[usize::from(byte)])
    }

    #[inline(always)]
    fn take(self, len: usize) -> Quick<'a, &'a str> {
        let (taken, text) = self.text.split_at_checked(len)?;
        Some((taken, Self { text, ..self }))
    }

    #[inline(always)]
    fn take_until<const CLASS: Class>(self) -> Quick<'a, &'a str> {
        self.take(scan::find_near::<CLASS>(self.input, self.offset()) - self.offset())
    }

    #[inline(always)]
    fn after(self, prefix: &str) -> Option<Self> {
        let text = self.text.strip_prefix(prefix)?;
        Some(Self { text, ..self })
    }

    /// Reads the value that is spelled `word` as `value`.
    #[inline(always)]
    pub fn word<T>(self, word: &str, value: T) -> Quick<'a, T> {
        let rest = self.after(word)?;
        rest.ends_at(0).then_some((value, rest))
    }

    /// Reads a string that has no escapes.
    #[inline(always)]
    pub(in crate::typed) fn text(self) -> Quick<'a, &'a str> {
        if let Some(inside) = self.after("\"") {
            let (text, rest) = inside.take_until::<QUOTE_STOP>()?;
            return Some((text, rest.after("\"")?));
        }
        let (text, rest) = self.take_until::<SPECIAL>()?;
        let is_text = match text.as_bytes() {
            [] | [.., b' '] | b"~" | b"true" | b"false" => false,
            // Spaces, numbers and references all start with a lower byte.
            [b':'..=u8::MAX, ..] => true,
            other => is_bare_text(other),
        };
        is_text.then_some((text, rest))
    }

    /// Reads a quoted string that has only short escapes, in one pass.
    #[cfg(feature = "alloc")]
    #[inline(never)]
    pub(in crate::typed) fn escaped_text(self) -> Quick<'a, alloc::string::String> {
        /// Room for what follows the first escape, whose length is not known yet.
        const SPARE: usize = 128;
        let (mut piece, mut rest) = self.after("\"")?.take_until::<QUOTE_STOP>()?;
        let mut text =
            alloc::string::String::with_capacity(piece.len() + rest.text.len().min(SPARE));
        loop {
            text.push_str(piece);
            let Some(escape) = rest.after("\\") else {
                return Some((text, rest.after("\"")?));
            };
            text.push(accp_schemas::escape::short(escape.byte(0)?)?.into());
            (piece, rest) = escape.take(1)?.1.take_until::<QUOTE_STOP>()?;
        }
    }
}

#[inline(never)]
fn is_bare_text(bare: &[u8]) -> bool {
    spelling::has_bare_ends(bare) && spelling::classify(bare) == Bare::Text
}

/// Turns what was read into another type, or leaves it to the reader.
#[inline(always)]
pub fn convert<'a, T, U>(read: Quick<'a, T>, convert: impl FnOnce(T) -> Option<U>) -> Quick<'a, U> {
    let (value, rest) = read?;
    Some((convert(value)?, rest))
}
