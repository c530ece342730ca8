//! Passes over text by its quotes and brackets alone, for those who need not parse it.
//!
//! [`Nesting`] is the rule, and can stop and go on at any byte, as a stream must. [`closing_quote`]
//! and [`item_end`] apply it to text that is all there. None of them checks the text.

use super::grammar::{QUOTE_STOP, SPECIAL, is_opener};
use super::scan;

/// The quotes and brackets that are open at some place in ACCP or JSON text.
#[derive(Clone, Copy, Debug)]
pub struct Nesting {
    depth: usize,
    quoting: Quoting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quoting {
    Unquoted,
    Quoted,
    AfterBackslash,
}

impl Nesting {
    /// Where nothing is open.
    pub const OUTSIDE: Self = Self {
        depth: 0,
        quoting: Quoting::Unquoted,
    };

    /// Takes in the next byte. Returns whether no quote is open after it.
    #[inline(always)]
    pub fn step(&mut self, byte: u8) -> bool {
        match (self.quoting, byte) {
            (Quoting::Unquoted, b'"') | (Quoting::AfterBackslash, _) => {
                self.quoting = Quoting::Quoted
            }
            (Quoting::Unquoted, _) if is_opener(byte) => self.depth += 1,
            (Quoting::Unquoted, b']' | b'}') => self.depth = self.depth.saturating_sub(1),
            (Quoting::Quoted, b'\\') => self.quoting = Quoting::AfterBackslash,
            (Quoting::Quoted, b'"') => self.quoting = Quoting::Unquoted,
            _ => {}
        }
        self.quoting == Quoting::Unquoted
    }

    #[inline(always)]
    pub(crate) fn is_outside(&self) -> bool {
        self.depth == 0 && self.quoting == Quoting::Unquoted
    }

    /// A place at or after `at` up to which [`step`](Self::step) need see no byte. It passes no
    /// line break, nor a separator outside quotes.
    #[inline(always)]
    pub fn next_stop(&self, bytes: &[u8], at: usize) -> usize {
        match self.quoting {
            Quoting::Unquoted if cfg!(for_speed) => scan::find::<SPECIAL>(bytes, at),
            Quoting::Quoted if cfg!(for_speed) => scan::find::<QUOTE_STOP>(bytes, at),
            _ => at,
        }
    }
}

/// The place of the quote that closes the one at `open`, or else the length of `bytes`.
#[inline]
pub(crate) fn closing_quote(bytes: &[u8], open: usize) -> usize {
    let mut nesting = Nesting::OUTSIDE;
    let mut at = open;
    while bytes.get(at).is_some_and(|&byte| !nesting.step(byte)) {
        at = nesting.next_stop(bytes, at + 1);
    }
    at
}

/// Passes from `at` to the next `,`, `|` or closing bracket outside all that opens on the way.
/// Returns that place, and how many commas it has passed in brackets.
pub(crate) fn item_end(bytes: &[u8], mut at: usize) -> (usize, usize) {
    // The item stands in a container, whose closing bracket takes the depth to 0.
    let mut nesting = Nesting {
        depth: 1,
        ..Nesting::OUTSIDE
    };
    let mut commas = 0;
    while let Some(&byte) = bytes.get(at) {
        if nesting.step(byte) {
            match (nesting.depth, byte) {
                (0, _) | (1, b',' | b'|') => break,
                (_, b',') => commas += 1,
                _ => {}
            }
        }
        at = nesting.next_stop(bytes, at + 1);
    }
    (at, commas)
}
