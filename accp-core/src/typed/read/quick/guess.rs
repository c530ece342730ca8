//! Reads the fields of a struct on the guess that they come in canonical order.
//!
//! Derived code offers a [`Guess`] each key in that order, and reads the value of each that it takes.
//! The reader then goes on from there, with whatever fields are left.

use super::{Ahead, Quick};
use crate::typed::{Reader, Stop};
use crate::wire::short::is_same;

/// A place in a map or a payload, which runs ahead of its reader.
pub struct Guess<'a> {
    pub(in crate::typed::read) ahead: Ahead<'a>,
    /// The byte that stands before the next key.
    pub(in crate::typed::read) separator: u8,
    /// The byte that stands before each key after the first.
    between: u8,
    /// How many keys have been taken.
    pub(in crate::typed::read) count: usize,
}

impl<'a> Guess<'a> {
    #[inline(always)]
    pub(in crate::typed::read) fn new(ahead: Ahead<'a>, separator: u8, between: u8) -> Self {
        Self {
            ahead,
            separator,
            between,
            count: 0,
        }
    }

    /// Takes the separator that is due and then `spelled`, if they come next.
    #[inline(always)]
    pub fn take_key(&mut self, spelled: &str) -> bool {
        let bytes = self.ahead.text.as_bytes();
        let len = 1 + spelled.len();
        if bytes.len() > len
            && bytes[1..len] == *spelled.as_bytes()
            && bytes[0] == self.separator
            && let Some(text) = self.ahead.text.get(len..)
        {
            self.ahead.text = text;
            self.separator = self.between;
            self.count += 1;
            return true;
        }
        false
    }

    /// As [`take_key`](Self::take_key), for a key that is not known at compile time.
    #[inline(always)]
    pub fn take_described_key(&mut self, spelled: &str) -> bool {
        let bytes = self.ahead.text.as_bytes();
        let len = 1 + spelled.len();
        if bytes.len() > len
            && is_same(&bytes[1..len], spelled.as_bytes())
            && bytes[0] == self.separator
            && let Some(text) = self.ahead.text.get(len..)
        {
            self.ahead.text = text;
            self.separator = self.between;
            self.count += 1;
            return true;
        }
        false
    }

    /// As [`take_key`](Self::take_key), for a key together with its bare value.
    #[inline(always)]
    pub(in crate::typed::read) fn take_entry(&mut self, spelled: &str) -> bool {
        self.ahead.ends_at(1 + spelled.len()) && self.take_described_key(spelled)
    }

    /// Where the value of the key that was taken starts.
    #[inline(always)]
    pub fn ahead(&self) -> Ahead<'a> {
        self.ahead
    }

    /// Takes that value: the one that a quick path has `found`, or else the one that `read` reads.
    #[inline(always)]
    pub fn value<T, R: Reader<'a>>(
        &mut self,
        reader: &mut R,
        found: Quick<'a, T>,
        read: impl FnOnce(&mut R) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if let Some((value, rest)) = found {
            self.ahead.text = rest.text;
            return Ok(value);
        }
        reader.catch_up(self.ahead);
        let outcome = read(reader);
        self.ahead.text = reader.ahead().text;
        outcome
    }

    /// Takes the closing brace, if it follows the last key's value.
    #[inline(always)]
    pub(in crate::typed::read) fn take_close(&mut self) -> bool {
        let rest = self.ahead.after("}").filter(|_| self.count > 0);
        rest.map(|rest| self.ahead = rest).is_some()
    }
}
