//! Text that is compared and copied without being unescaped first, so that keys need no scratch.

use core::cmp::Ordering;

use accp_schemas::escape;

use crate::wire::grammar::QUOTE_STOP;
use crate::wire::quoted::utf8_word;
use crate::wire::scan;

/// A key or a string, perhaps still as it stood between its quotes.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub(super) raw: &'a str,
    pub(super) spelling: Spelling,
}

/// It fills a word, since the padding after a byte would be copied piece by piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(usize)]
pub(super) enum Spelling {
    Bare,
    Quoted,
    /// Quoted, with escapes or CR LF. They have been checked.
    Escaped,
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub(super) const fn plain(raw: &'a str) -> Self {
        Self {
            raw,
            spelling: Spelling::Bare,
        }
    }

    #[inline(always)]
    pub(super) fn is_escaped(&self) -> bool {
        self.spelling == Spelling::Escaped
    }

    /// The character at `at`, and where the next starts.
    fn char_at(self, at: usize) -> Option<(char, usize)> {
        match self.raw.get(at..)?.chars().next()? {
            '\\' if self.is_escaped() => escape::read(self.raw.as_bytes(), at).ok(),
            '\r' if self.is_escaped() => Some(('\n', at + "\r\n".len())),
            character => Some((character, at + character.len_utf8())),
        }
    }

    pub(super) fn chars(self) -> impl Iterator<Item = char> {
        let mut at = 0;
        core::iter::from_fn(move || {
            let (character, next) = self.char_at(at)?;
            at = next;
            Some(character)
        })
    }

    /// Gives `take` the whole text, in pieces.
    #[inline]
    pub(super) fn pieces(self, mut take: impl FnMut(&str)) {
        if !self.is_escaped() {
            return take(self.raw);
        }
        let mut at = 0;
        loop {
            let stop = scan::find::<QUOTE_STOP>(self.raw.as_bytes(), at);
            let Some((character, next)) = self.char_at(stop) else {
                break;
            };
            take(self.raw.get(at..stop).unwrap_or(""));
            take(character.encode_utf8(&mut [0; 4]));
            at = next;
        }
        take(self.raw.get(at..).unwrap_or(""));
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn is(self, text: &str) -> bool {
        if self.is_escaped() {
            self.equals(&Text::plain(text))
        } else {
            self.raw == text
        }
    }

    /// The whole text, if `buffer` holds it. It takes less flash than [`pieces`](Self::pieces).
    #[inline(never)]
    pub(super) fn unescaped_in<'b>(&self, buffer: &'b mut [u8]) -> Option<&'b str> {
        let mut len = 0;
        for byte in self.bytes() {
            *buffer.get_mut(len)? = byte;
            len += 1;
        }
        scan::utf8(buffer.get(..len)?).ok()
    }

    /// The bytes of the unescaped text.
    pub(super) fn bytes(&self) -> Bytes<'a> {
        Bytes {
            rest: self.raw.as_bytes(),
            is_escaped: self.is_escaped(),
            pending: 0,
        }
    }

    pub(super) fn equals(&self, other: &Text<'_>) -> bool {
        if cfg!(for_speed) && !self.is_escaped() && !other.is_escaped() {
            return self.raw == other.raw;
        }
        // In less flash than `Iterator::eq`.
        let mut left = self.bytes();
        let mut right = other.bytes();
        loop {
            match (left.next(), right.next()) {
                (Some(byte), Some(other)) if byte == other => {}
                (byte, other) => return byte.is_none() && other.is_none(),
            }
        }
    }

    /// Characters compare in the same order as their UTF-8 bytes.
    pub(super) fn compare(self, other: Text<'_>) -> Ordering {
        if self.is_escaped() || other.is_escaped() {
            self.chars().cmp(other.chars())
        } else {
            self.raw.cmp(other.raw)
        }
    }

    /// FNV-1a over the characters.
    pub(super) fn hash(self) -> u32 {
        self.chars().fold(0x811C_9DC5, |hash: u32, character| {
            (hash ^ u32::from(character)).wrapping_mul(0x0100_0193)
        })
    }
}

pub(super) struct Bytes<'a> {
    rest: &'a [u8],
    is_escaped: bool,
    /// What is left of an escape's UTF-8, with the next byte lowest: `é` is `0xA9_C3`, then `0xA9`.
    pending: u32,
}

impl Iterator for Bytes<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        if self.pending == 0 {
            let (encoded, len) = match *self.rest.first()? {
                b'\\' if self.is_escaped => escape::read(self.rest, 0)
                    .map(|(found, len)| (utf8_word(found), len))
                    .ok()?,
                b'\r' if self.is_escaped => (b'\n'.into(), "\r\n".len()),
                byte => (byte.into(), 1),
            };
            self.pending = encoded;
            self.rest = self.rest.get(len..)?;
        }
        let byte = self.pending as u8;
        self.pending >>= 8;
        Some(byte)
    }
}

/// Tells cheaply, for most sets of keys, that none stands twice. Where flash is scarce, it vouches only for one key.
#[derive(Default)]
pub(super) struct KeyFilter([u32; if cfg!(for_speed) { 8 } else { 1 }]);

impl KeyFilter {
    /// Returns whether `key` may have been added before.
    pub(super) fn add(&mut self, key: Text<'_>) -> bool {
        // One of 256 bits, named by the top byte of a product that every bit of the hash has a part in.
        // The factor is 2^32 over the golden ratio.
        let slot = if cfg!(for_speed) {
            key.hash().wrapping_mul(0x9E37_79B1) >> 24
        } else {
            0
        };
        let word = &mut self.0[slot as usize / 32];
        let bit = 1 << (slot % 32);
        let was_set = *word & bit != 0;
        *word |= bit;
        was_set
    }
}
