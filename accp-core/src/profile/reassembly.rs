//! Joins chunks into the texts that they were cut from.

use core::fmt;

use super::chunk::Chunk;
use super::partial::{ENTRY_LEN, HEAD_LEN, Partial, conflict};
use super::records::Records;
use super::runs::{self, Runs};
use crate::wire::scan::{stored_text, utf8};
use crate::{Error, ErrorKind, Frame, Limits, StreamBuffer};

/// Joins the chunks of any number of streams in one bounded buffer. They may be interleaved, out of order or
/// repeated, and need not know their total.
///
/// A stream takes 32 bytes, its sender's name and its id, and each chunk 8 bytes beside its data. A finished stream
/// stays until its room is needed, so that a late repeat is still known for one.
///
/// ```
/// use accp_core::profile::{Reassembler, split};
///
/// let chunks: Vec<_> = split("answer", "one two three", 5).collect();
/// let mut streams = Reassembler::new([0; 256]);
///
/// assert_eq!(streams.accept_chunk("bot", "c1", &chunks[2])?, None);
/// assert_eq!(streams.accept_chunk("bot", "c1", &chunks[0])?, None);
/// assert_eq!(streams.unfinished().next().map(|stream| stream.first_missing), Some(1));
/// assert_eq!(streams.accept_chunk("bot", "c1", &chunks[1])?, Some("one two three"));
/// assert_eq!(streams.accept_chunk("bot", "c1", &chunks[1])?, None);
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reassembler<B> {
    /// Two for each stream: a [`Partial`], then the data of its chunks, as [`runs`] orders them.
    records: Records<B>,
    max_streams: usize,
    /// The low bits of the time, for an adapter to tell which streams have stalled.
    pub(crate) now: u32,
}

/// A stream that still lacks a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unfinished<'a> {
    /// The agent that sends it.
    pub sender: &'a str,
    /// Its correlation id.
    pub stream_id: &'a str,
    /// The lowest index that has not come.
    pub first_missing: u32,
    /// How many chunks have come.
    pub received: u32,
    /// How many it has, if a chunk has said so.
    pub total: Option<u32>,
    pub(crate) last_heard: u32,
}

impl fmt::Display for Unfinished<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "the stream lacks chunk {} and has {}",
            self.first_missing, self.received
        )?;
        self.total
            .map_or(Ok(()), |total| write!(formatter, " of {total}"))
    }
}

impl<B: StreamBuffer> Reassembler<B> {
    /// Holds up to 256 streams, in as much of `buffer` as 64 MiB.
    pub const fn new(buffer: B) -> Self {
        Self {
            records: Records::new(buffer, Limits::DEFAULT.size),
            max_streams: 256,
            now: 0,
        }
    }

    /// Sets how many streams, and how many bytes for all of them, it holds at most.
    pub const fn set_bounds(&mut self, streams: usize, bytes: usize) {
        self.max_streams = streams;
        self.records.limit = bytes;
    }

    /// As [`accept_chunk`](Self::accept_chunk), for a frame. The stream's id is its `cid`, else its `mid`.
    pub fn accept(&mut self, frame: &Frame<'_, '_>) -> Result<Option<&str>, Error> {
        let envelope = frame.envelope().ok_or(ErrorKind::MissingEnvelope)?;
        self.accept_chunk(
            frame.agent_id(),
            envelope.correlation_id.unwrap_or(envelope.msg_id),
            &Chunk::read(frame)?,
        )
    }

    /// Takes a chunk, and returns the whole text if that was the last one missing.
    ///
    /// After [`ConflictingChunk`](ErrorKind::ConflictingChunk) the stream is dropped, since none of it can be
    /// trusted. After [`StorageFull`](ErrorKind::StorageFull) the unfinished streams are as they were.
    pub fn accept_chunk(
        &mut self,
        sender: &str,
        stream_id: &str,
        chunk: &Chunk<'_>,
    ) -> Result<Option<&str>, Error> {
        match self.add(sender, stream_id, chunk) {
            Ok(None) => Ok(None),
            Ok(Some(record)) => utf8(self.records.get(record + 1))
                .map(Some)
                .map_err(|_| ErrorKind::Internal.into()),
            Err(error) => {
                if error.kind() == ErrorKind::ConflictingChunk {
                    self.forget(sender, stream_id);
                }
                Err(error.about(stream_id))
            }
        }
    }

    /// The streams that still lack a chunk, oldest first. Ask when the input ends, or after a time of your choice.
    pub fn unfinished(&self) -> impl Iterator<Item = Unfinished<'_>> {
        self.streams()
            .filter(|(_, stream)| !stream.is_complete())
            .map(|(_, stream)| Unfinished {
                sender: stored_text(stream.sender),
                stream_id: stored_text(stream.id),
                first_missing: Runs(stream.entries).first_missing(),
                received: stream.entries.len() as u32,
                total: stream.total,
                last_heard: stream.last_heard,
            })
    }

    /// Drops a stream, finished or not, so that its id can be used again. Returns whether it was known.
    pub fn forget(&mut self, sender: &str, stream_id: &str) -> bool {
        self.find(sender, stream_id)
            .map(|record| self.remove(record))
            .is_some()
    }

    /// Drops the stream at this place in [`unfinished`](Self::unfinished).
    pub(crate) fn forget_unfinished(&mut self, place: usize) {
        let found = self
            .streams()
            .filter(|(_, stream)| !stream.is_complete())
            .nth(place)
            .map(|(record, _)| record);
        found.into_iter().for_each(|record| self.remove(record));
    }

    /// Whether dropping other streams could make room for `chunk`.
    pub(crate) fn could_hold(&mut self, chunk: &Chunk<'_>) -> bool {
        self.records
            .could_hold(HEAD_LEN + ENTRY_LEN + chunk.data.len())
    }

    fn streams(&self) -> impl Iterator<Item = (usize, Partial<'_>)> {
        // Each stream has two records. `step_by` would take more flash, again for each way of searching.
        let mut records = self.records.iter().enumerate();
        core::iter::from_fn(move || {
            let (record, bytes) = records.next()?;
            records.next();
            Some((record, Partial::read(bytes)))
        })
    }

    fn find(&self, sender: &str, id: &str) -> Option<usize> {
        let is_wanted =
            |stream: &Partial<'_>| stream.id == id.as_bytes() && stream.sender == sender.as_bytes();
        self.streams()
            .find(|(_, stream)| is_wanted(stream))
            .map(|(record, _)| record)
    }

    fn remove(&mut self, record: usize) {
        self.records.remove(record + 1);
        self.records.remove(record);
    }

    /// Returns the stream's first record if `chunk` completes it.
    fn add(&mut self, sender: &str, id: &str, chunk: &Chunk<'_>) -> Result<Option<usize>, Error> {
        let known = self.find(sender, id);
        let stream = Partial::read(known.map_or(&[], |record| self.records.get(record)));
        let was_complete = stream.is_complete();
        let total = stream.total_with(chunk)?;
        let held = known.zip(Runs(stream.entries).span(chunk.chunk_index));
        let record = match held.clone() {
            Some((record, span))
                if self.records.get(record + 1).get(span.clone())
                    != Some(chunk.data.as_bytes()) =>
            {
                return Err(conflict("the same index came with other data"));
            }
            Some((record, _)) => record,
            None => self.make_room(sender, id, known.is_none(), chunk.data.len())?,
        };
        if held.is_none() {
            let end = self.records.get(record + 1).len() + chunk.data.len();
            self.records
                .append(record, &[&runs::entry(chunk.chunk_index, end)])?;
            self.records.append(record + 1, &[chunk.data.as_bytes()])?;
        }
        let (stream, data) = self.records.pair_mut(record);
        Partial::note(stream, total, self.now);
        let completes = !was_complete && Partial::read(stream).is_complete();
        if held.is_none() || completes {
            runs::sort_last(Partial::entries_mut(stream), data, completes);
        }
        Ok(completes.then_some(record))
    }

    /// Drops finished streams until a chunk fits, opens the stream if it is new, and returns its first record.
    fn make_room(
        &mut self,
        sender: &str,
        id: &str,
        is_new: bool,
        data_len: usize,
    ) -> Result<usize, Error> {
        let head_len = if is_new {
            HEAD_LEN + sender.len() + id.len()
        } else {
            0
        };
        let len = head_len + ENTRY_LEN + data_len;
        while (is_new && self.streams().count() >= self.max_streams)
            || self.records.reserve(len).is_err()
        {
            let finished = self
                .streams()
                .find(|(_, stream)| stream.is_complete())
                .map(|found| found.0);
            self.remove(
                finished.ok_or(
                    Error::new(ErrorKind::StorageFull).with_detail("no room for the stream"),
                )?,
            );
        }
        if is_new {
            self.records
                .push(&[&Partial::head(sender, id), sender.as_bytes(), id.as_bytes()])?;
            self.records.push(&[])?;
        }
        self.find(sender, id).ok_or(ErrorKind::Internal.into())
    }
}
