//! The one sink that every writer fills: make an [`Output`], add to it without checking, and learn
//! from [`Output::finish`] whether it all fitted.

use core::fmt;
use core::ops::Range;

use super::number::spell_small;
use super::short;
use crate::{Error, ErrorKind};

/// Copies up to this long are made as one block of fixed size, which needs no branch on the length.
const BLOCK: usize = 32;

/// A lent buffer that keeps counting when it is full, so that one pass learns the size needed.
///
/// Bytes of the buffer past the final length are left unspecified.
pub(crate) struct Output<'o> {
    buffer: &'o mut [u8],
    len: usize,
    /// What the bytes that do not fit are compared with, until one differs.
    expected: Option<&'o [u8]>,
}

impl<'o> Output<'o> {
    #[inline]
    pub(crate) fn new(buffer: &'o mut [u8]) -> Self {
        Self {
            buffer,
            len: 0,
            expected: None,
        }
    }

    /// Whether `write` writes exactly `expected`. Nothing is stored.
    pub(crate) fn matches(expected: &'o [u8], write: impl FnOnce(&mut Self)) -> bool {
        let mut output = Self {
            buffer: &mut [],
            len: 0,
            expected: Some(expected),
        };
        write(&mut output);
        output.expected.is_some() && output.len == expected.len()
    }

    /// How many bytes were written, stored or not.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn is_overfull(&self) -> bool {
        self.len > self.buffer.len()
    }

    /// Takes back all that was written after `len`.
    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    /// What was written, or nothing if it did not fit.
    #[inline]
    pub(crate) fn written(&self) -> &[u8] {
        self.buffer.get(..self.len).unwrap_or(&[])
    }

    #[inline]
    pub(crate) fn written_mut(&mut self) -> &mut [u8] {
        self.buffer.get_mut(..self.len).unwrap_or(&mut [])
    }

    /// A second handle that goes on from here. What it adds is kept by a [`Output::truncate`] to
    /// its length.
    #[cfg(simd_blocks)]
    pub(crate) fn resume(&mut self) -> Output<'_> {
        Output {
            buffer: self.buffer,
            len: self.len,
            expected: None,
        }
    }

    /// The part of the buffer that is free, to be filled and then kept with [`Output::advance`].
    #[inline(always)]
    pub(crate) fn room(&mut self) -> &mut [u8] {
        self.buffer.get_mut(self.len..).unwrap_or(&mut [])
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, len: usize) {
        self.len += len;
    }

    /// What was written, and the rest of the buffer.
    #[inline]
    pub(crate) fn split(self) -> Option<(&'o mut [u8], &'o mut [u8])> {
        self.buffer.split_at_mut_checked(self.len)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn push(&mut self, byte: u8) {
        match self.buffer.get_mut(self.len) {
            Some(slot) => {
                *slot = byte;
                self.len += 1;
            }
            None => self.overflow(&[byte]),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn extend(&mut self, bytes: &[u8]) {
        if cfg!(all(scanner = "portable", not(for_speed))) {
            // On a microcontroller `memcpy` would add its own frame where the stack is deepest.
            return bytes.iter().for_each(|&byte| self.push(byte));
        }
        let room = self.buffer.get_mut(self.len..);
        match room.and_then(|room| room.get_mut(..bytes.len())) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.len += bytes.len();
            }
            None => self.overflow(bytes),
        }
    }

    /// Appends a part of `source`, and may copy some of what follows it to be quick.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(not(for_speed), inline(never))]
    pub(crate) fn extend_from(&mut self, source: &[u8], part: Range<usize>) {
        if !self.try_block(&[], source, &part, &[]) {
            self.extend(source.get(part).unwrap_or(&[]));
        }
    }

    /// As [`Output::extend_from`], with a few bytes `before` and `after` the part.
    #[inline(always)]
    pub(crate) fn extend_between<const N: usize>(
        &mut self,
        before: [u8; N],
        source: &[u8],
        part: Range<usize>,
        after: &[u8],
    ) {
        if !self.try_block(&before, source, &part, after) {
            // The slow path gets a copy, or the quick one would have to load `before` from memory too.
            self.extend_all([&{ before }, source.get(part).unwrap_or(&[]), after]);
        }
    }

    /// Appends a short part as one whole block, if both sides have room for that.
    #[inline(always)]
    fn try_block(
        &mut self,
        before: &[u8],
        source: &[u8],
        part: &Range<usize>,
        after: &[u8],
    ) -> bool {
        let len = part.end.wrapping_sub(part.start);
        let window_end = self.len.wrapping_add(before.len() + BLOCK + after.len());
        if cfg!(for_speed)
            && len <= BLOCK
            && let Some(block) = source.get(part.start..part.start.wrapping_add(BLOCK))
            && let Some(window) = self.buffer.get_mut(self.len..window_end)
        {
            let (head, rest) = window.split_at_mut(before.len());
            head.copy_from_slice(before);
            rest[..BLOCK].copy_from_slice(block);
            rest[len..][..after.len()].copy_from_slice(after);
            self.len += before.len() + len + after.len();
            return true;
        }
        false
    }

    /// Appends the `parts` with one check for room.
    #[inline(always)]
    pub(crate) fn extend_all<const N: usize>(&mut self, parts: [&[u8]; N]) {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        match self.room().get_mut(..len) {
            Some(mut room) if cfg!(for_speed) => {
                for part in parts {
                    let (head, rest) = room.split_at_mut(part.len());
                    short::copy(part, head);
                    room = rest;
                }
                self.len += len;
            }
            _ => self.extend_each(&parts),
        }
    }

    #[cold]
    #[inline(never)]
    fn extend_each(&mut self, parts: &[&[u8]]) {
        parts.iter().for_each(|part| self.extend(part));
    }

    #[cfg_attr(for_speed, inline)]
    #[cfg_attr(not(for_speed), inline(never))]
    pub(crate) fn integer(&mut self, value: u64) {
        if cfg!(for_speed) {
            self.extend(itoa::Buffer::new().format(value).as_bytes());
        } else {
            self.extend(spell_small(value, false, &mut [0; _]));
        }
    }

    #[cold]
    #[inline(never)]
    fn overflow(&mut self, bytes: &[u8]) {
        let end = self.len.saturating_add(bytes.len());
        self.expected = self
            .expected
            .filter(|expected| expected.get(self.len..end) == Some(bytes));
        self.len = end;
    }

    /// The length written, if it is within `limit` and was all stored.
    #[inline]
    pub(crate) fn finish(&self, limit: usize) -> Result<usize, Error> {
        if self.len > limit {
            Err(Error::new(ErrorKind::TooLarge))
        } else if self.is_overfull() {
            Err(Error::too_small(ErrorKind::OutputTooSmall, self.len))
        } else {
            Ok(self.len)
        }
    }
}

impl fmt::Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.extend(text.as_bytes());
        Ok(())
    }
}
