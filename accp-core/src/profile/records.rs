//! A list of byte strings that grow and go away, packed into one bounded buffer.

use crate::{Error, ErrorKind, StreamBuffer};

/// Each record starts with its capacity and its length.
const HEAD: usize = 8;
/// Where the length stands in the head.
const LEN: usize = 4;

/// The number that starts at `at`, or 0 past the end.
#[cfg_attr(not(for_speed), inline(never))]
pub(crate) fn word(bytes: &[u8], at: usize) -> u32 {
    bytes
        .get(at..)
        .and_then(<[u8]>::first_chunk)
        .map_or(0, |word| u32::from_ne_bytes(*word))
}

pub(crate) fn set_word(bytes: &mut [u8], at: usize, value: u32) {
    if let Some(word) = bytes.get_mut(at..).and_then(<[u8]>::first_chunk_mut) {
        *word = value.to_ne_bytes();
    }
}

/// Records are known by their place, oldest first.
#[derive(Clone, Debug)]
pub(crate) struct Records<B> {
    buffer: B,
    used: usize,
    pub(crate) limit: usize,
}

impl<B: StreamBuffer> Records<B> {
    pub(crate) const fn new(buffer: B, limit: usize) -> Self {
        Self {
            buffer,
            used: 0,
            limit,
        }
    }

    fn starts(&self) -> impl Iterator<Item = usize> {
        let mut next = 0;
        core::iter::from_fn(move || {
            let start = (next < self.used).then_some(next)?;
            next += HEAD + self.capacity(start);
            Some(start)
        })
    }

    fn start(&self, index: usize) -> usize {
        self.starts().nth(index).unwrap_or(self.used)
    }

    fn capacity(&self, start: usize) -> usize {
        word(self.buffer.as_ref(), start) as usize
    }

    fn body(&self, start: usize) -> core::ops::Range<usize> {
        start + HEAD..start + HEAD + word(self.buffer.as_ref(), start + LEN) as usize
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.starts()
            .map(|start| self.buffer.as_ref().get(self.body(start)).unwrap_or(&[]))
    }

    pub(crate) fn get(&self, index: usize) -> &[u8] {
        self.iter().nth(index).unwrap_or(&[])
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> &mut [u8] {
        let body = self.body(self.start(index));
        self.buffer.as_mut().get_mut(body).unwrap_or(&mut [])
    }

    /// A record and the one after it.
    pub(crate) fn pair_mut(&mut self, index: usize) -> (&mut [u8], &mut [u8]) {
        let first = self.body(self.start(index));
        let second = self.body(self.start(index + 1));
        let (before, after) = self
            .buffer
            .as_mut()
            .split_at_mut_checked(second.start)
            .unwrap_or_default();
        (
            before.get_mut(first).unwrap_or_default(),
            after.get_mut(..second.len()).unwrap_or_default(),
        )
    }

    /// Makes sure that the next `len` bytes, in up to two new records, will fit.
    pub(crate) fn reserve(&mut self, len: usize) -> Result<(), Error> {
        let len = len.saturating_add(2 * HEAD);
        if !self.has_room(len) {
            self.tighten();
        }
        if self.has_room(len) {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::StorageFull))
        }
    }

    /// Whether `len` bytes would fit if there were no records.
    pub(crate) fn could_hold(&mut self, len: usize) -> bool {
        self.has_room(len.saturating_add(2 * HEAD).saturating_sub(self.used))
    }

    fn has_room(&mut self, len: usize) -> bool {
        let end = self.used.saturating_add(len);
        let is_allowed = end <= self.limit.min(i32::MAX as usize);
        if is_allowed {
            self.buffer.grow(end);
        }
        is_allowed && end <= self.buffer.as_ref().len()
    }

    /// Takes back the spare capacity of every record.
    fn tighten(&mut self) {
        let mut from = 0;
        let mut to = 0;
        while from < self.used {
            let capacity = self.capacity(from);
            let len = self.body(from).len();
            self.buffer
                .as_mut()
                .copy_within(from..from + HEAD + len, to);
            set_word(self.buffer.as_mut(), to, len as u32);
            from += HEAD + capacity;
            to += HEAD + len;
        }
        self.used = to;
    }

    /// Adds a record, and returns its place.
    pub(crate) fn push(&mut self, parts: &[&[u8]]) -> Result<usize, Error> {
        self.reserve(total(parts).saturating_sub(HEAD))?;
        let index = self.starts().count();
        set_word(self.buffer.as_mut(), self.used, 0);
        set_word(self.buffer.as_mut(), self.used + LEN, 0);
        self.used += HEAD;
        self.append(index, parts).map(|()| index)
    }

    /// Adds `parts` to the end of a record.
    pub(crate) fn append(&mut self, index: usize, parts: &[&[u8]]) -> Result<(), Error> {
        let added = total(parts);
        let start = self.widen(index, added)?;
        let body = self.body(start);
        let bytes = self.buffer.as_mut();
        set_word(bytes, start + LEN, (body.len() + added) as u32);
        let mut at = body.end;
        for part in parts {
            bytes[at..at + part.len()].copy_from_slice(part);
            at += part.len();
        }
        Ok(())
    }

    /// Gives a record room for `added` more bytes, and returns where it starts.
    fn widen(&mut self, index: usize, added: usize) -> Result<usize, Error> {
        let mut start = self.start(index);
        let len = self.body(start).len();
        if len + added <= self.capacity(start) {
            return Ok(start);
        }
        // Spare capacity keeps the records that follow from being moved again and again.
        let mut extra = added + len / 2;
        if !self.has_room(extra) {
            self.tighten();
            let room = self
                .limit
                .min(self.buffer.as_ref().len())
                .saturating_sub(self.used);
            start = self.start(index);
            extra = added.max(extra.min(room / 2));
            if !self.has_room(extra) {
                return Err(Error::new(ErrorKind::StorageFull));
            }
        }
        let capacity = self.capacity(start);
        let end = start + HEAD + capacity;
        self.buffer
            .as_mut()
            .copy_within(end..self.used, end + extra);
        set_word(self.buffer.as_mut(), start, (capacity + extra) as u32);
        self.used += extra;
        Ok(start)
    }

    pub(crate) fn remove(&mut self, index: usize) {
        let start = self.start(index);
        let end = self.start(index + 1);
        self.buffer.as_mut().copy_within(end..self.used, start);
        self.used -= end - start;
    }
}

fn total(parts: &[&[u8]]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}
