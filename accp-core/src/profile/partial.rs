//! What is known of one stream: whose it is, and which chunks have come.

use core::ops::Range;

use super::chunk::Chunk;
use super::records::{set_word, word};
use crate::{Error, ErrorKind};

/// The record holds these four words, the sender, the id, and then an entry for each chunk, in order.
const TOTAL: usize = 0;
const LAST_HEARD: usize = 4;
const SENDER_LEN: usize = 8;
const ID_LEN: usize = 12;
pub(super) const HEAD_LEN: usize = 16;

/// A chunk's index, and where its data ends in the stream's text.
type Entry = [u8; 8];
pub(super) const ENTRY_LEN: usize = size_of::<Entry>();

#[derive(Clone, Copy)]
pub(super) struct Partial<'r> {
    pub(super) sender: &'r [u8],
    pub(super) id: &'r [u8],
    pub(super) total: Option<u32>,
    pub(super) last_heard: u32,
    pub(super) entries: &'r [Entry],
}

impl<'r> Partial<'r> {
    pub(super) fn head(sender: &str, id: &str) -> [u8; HEAD_LEN] {
        let mut head = [0u8; HEAD_LEN];
        set_word(&mut head, SENDER_LEN, sender.len() as u32);
        set_word(&mut head, ID_LEN, id.len() as u32);
        head
    }

    pub(super) fn read(record: &'r [u8]) -> Self {
        let mut rest = record.get(HEAD_LEN..).unwrap_or(&[]);
        Self {
            sender: rest
                .split_off(..word(record, SENDER_LEN) as usize)
                .unwrap_or(&[]),
            id: rest
                .split_off(..word(record, ID_LEN) as usize)
                .unwrap_or(&[]),
            total: Some(word(record, TOTAL)).filter(|&total| total > 0),
            last_heard: word(record, LAST_HEARD),
            entries: rest.as_chunks().0,
        }
    }

    pub(super) fn note(record: &mut [u8], total: Option<u32>, now: u32) {
        set_word(record, TOTAL, total.unwrap_or(0));
        set_word(record, LAST_HEARD, now);
    }

    pub(super) fn entry(index: u32, end: usize) -> Entry {
        let mut entry = [0; ENTRY_LEN];
        set_word(&mut entry, 0, index);
        set_word(&mut entry, 4, end as u32);
        entry
    }

    /// Moves the ends of `entries` on by `len` bytes.
    pub(super) fn shift(entries: &mut [u8], len: usize) {
        for entry in entries.as_chunks_mut::<ENTRY_LEN>().0 {
            let end = word(entry, 4) + len as u32;
            set_word(entry, 4, end);
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.total
            .is_some_and(|total| total as usize == self.entries.len())
    }

    pub(super) fn first_missing(&self) -> u32 {
        self.entries
            .iter()
            .zip(0..)
            .take_while(|(entry, index)| word(*entry, 0) == *index)
            .count() as u32
    }

    /// The place of the chunk's entry, or where it belongs.
    pub(super) fn find(&self, index: u32) -> Result<usize, usize> {
        self.entries
            .binary_search_by_key(&index, |entry| word(entry, 0))
    }

    /// Where the data of the entry at `place` starts.
    pub(super) fn offset(&self, place: usize) -> usize {
        self.entries
            .get(place.wrapping_sub(1))
            .map_or(0, |entry| word(entry, 4) as usize)
    }

    pub(super) fn span(&self, place: usize) -> Range<usize> {
        self.offset(place)..self.offset(place + 1)
    }

    /// The stream's length once `chunk` is counted, if all that is known agrees on it.
    pub(super) fn total_with(&self, chunk: &Chunk<'_>) -> Result<Option<u32>, Error> {
        let claims = [
            self.total,
            chunk.total_chunks,
            chunk
                .is_final
                .then_some(chunk.chunk_index.saturating_add(1)),
        ];
        let Some(total) = claims.into_iter().flatten().next() else {
            return Ok(None);
        };
        let highest: u32 = self
            .entries
            .last()
            .map_or(0, |entry| word(entry, 0))
            .max(chunk.chunk_index);
        if claims.into_iter().flatten().any(|claim| claim != total) {
            Err(conflict("they disagree on the number of chunks"))
        } else if highest >= total {
            Err(conflict("an index lies past the stream's end"))
        } else {
            Ok(Some(total))
        }
    }
}

pub(super) fn conflict(detail: &'static str) -> Error {
    Error::new(ErrorKind::ConflictingChunk).with_detail(detail)
}
