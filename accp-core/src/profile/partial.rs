//! What is known of one stream: whose it is, and which chunks have come.

use super::chunk::Chunk;
use super::records::{set_word, word};
use super::runs::{Entry, Runs};
use crate::{Error, ErrorKind};

/// The record holds these four words, the sender, the id, and then an entry for each chunk.
const TOTAL: usize = 0;
const LAST_HEARD: usize = 4;
const SENDER_LEN: usize = 8;
const ID_LEN: usize = 12;
pub(super) const HEAD_LEN: usize = 16;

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

    pub(super) fn entries_mut(record: &mut [u8]) -> &mut [Entry] {
        let start = record.len() - Partial::read(record).entries.as_flattened().len();
        record
            .get_mut(start..)
            .unwrap_or_default()
            .as_chunks_mut()
            .0
    }

    pub(super) fn is_complete(&self) -> bool {
        self.total
            .is_some_and(|total| total as usize == self.entries.len())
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
        let highest = Runs(self.entries)
            .highest()
            .unwrap_or(0)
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
