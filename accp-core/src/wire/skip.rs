//! Passes over text by its quotes and brackets alone, for those who need not parse it.
//!
//! [`Nesting`] is the rule, and can stop and go on at any byte, as a stream must. [`closing_quote`]
//! and [`item_end`] apply it to text that is all there. None of them checks the text.

use super::grammar::{QUOTE_STOP, SPECIAL};
use super::scan;

/// The quotes and brackets that are open at some place in ACCP or JSON text.
#[derive(Clone, Copy, Debug)]
pub struct Nesting {
    depth: usize,
    is_quoted: bool,
    /// Whether the last byte was a backslash that starts an escape.
    is_escaping: bool,
}

impl Nesting {
    /// Where nothing is open.
    pub const OUTSIDE: Self = Self {
        depth: 0,
        is_quoted: false,
        is_escaping: false,
    };

    /// Takes in the next byte. Returns whether no quote is open after it.
    #[inline(always)]
    pub fn step(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.is_escaping => self.is_escaping = false,
            b'\\' => self.is_escaping = self.is_quoted,
            b'"' => self.is_quoted = !self.is_quoted,
            _ if self.is_quoted => {}
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        !self.is_quoted
    }

    #[inline(always)]
    pub(crate) fn is_outside(&self) -> bool {
        self.depth == 0 && !self.is_quoted
    }

    /// A place at or after `at` up to which [`step`](Self::step) need see no byte. It passes no
    /// line break, nor a separator outside quotes.
    #[inline(always)]
    pub fn next_stop(&self, bytes: &[u8], at: usize) -> usize {
        if !cfg!(for_speed) || self.is_escaping {
            at
        } else if self.is_quoted {
            scan::find::<QUOTE_STOP>(bytes, at)
        } else {
            scan::find::<SPECIAL>(bytes, at)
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
