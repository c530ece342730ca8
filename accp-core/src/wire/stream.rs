//! Cuts a stream that arrives in pieces into frames or lone values, looking at each byte once.
//!
//! [`StreamReader::advance`] gathers bytes up to a line break outside quotes and brackets. It
//! parses nothing: the caller decodes each item.

use super::grammar::{BYTE_ORDER_MARK, is_blank};
use super::position::Position;
use super::skip::Nesting;
use crate::{Error, ErrorCode, ErrorKind, Limits};

/// Where a [`StreamReader`] gathers one item: an array, a slice or, with `alloc`, a `Vec`.
pub trait StreamBuffer: AsRef<[u8]> + AsMut<[u8]> {
    /// Makes the buffer at least `len` bytes long, if it is one that grows.
    fn grow(&mut self, len: usize) {
        let _ = len;
    }
}

impl StreamBuffer for &mut [u8] {}

impl<const N: usize> StreamBuffer for [u8; N] {}

#[cfg(feature = "alloc")]
impl StreamBuffer for alloc::vec::Vec<u8> {
    fn grow(&mut self, len: usize) {
        self.resize(len.max(self.len()), 0);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// Before an item, after this many bytes of what may be a byte order mark.
    Between(u8),
    InItem,
    /// After an error, until a line starts with `@`.
    Skipping,
    /// After a syntax error among lone values, which have no mark to recover by.
    Stopped,
}

/// Finds the frames, or the lone values, in a stream. It does no I/O: give it bytes as they come.
///
/// ```
/// use accp_core::{Codec, Node, StreamReader};
///
/// let mut reader = StreamReader::frames([0; 128]);
/// let mut agents = Vec::new();
/// for mut piece in [&b"@a>ping:x{}\nnoise\n@b>pi"[..], b"ng:x{}\n"] {
///     while reader.advance(&mut piece)? {
///         match Codec::new().decode(reader.text(), &mut [Node::EMPTY; 16], &mut []) {
///             Ok(frame) => agents.push(frame.agent_id().to_owned()),
///             Err(error) => reader.reject(&error),
///         }
///     }
/// }
/// assert_eq!(agents, ["a", "b"]);
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct StreamReader<B> {
    buffer: B,
    len: usize,
    max_size: usize,
    holds_frames: bool,
    state: State,
    nesting: Nesting,
    is_at_line_start: bool,
    /// The line being read, and the column while between items.
    here: Position,
    start: Position,
}

impl<B: StreamBuffer> StreamReader<B> {
    /// A reader of frames.
    pub const fn frames(buffer: B) -> Self {
        Self::new(buffer, true)
    }

    /// A reader of lone values. It stops at its first syntax error.
    pub const fn values(buffer: B) -> Self {
        Self::new(buffer, false)
    }

    const fn new(buffer: B, holds_frames: bool) -> Self {
        Self {
            buffer,
            len: 0,
            max_size: Limits::DEFAULT.size,
            holds_frames,
            state: State::Between(0),
            nesting: Nesting::OUTSIDE,
            is_at_line_start: true,
            here: Position::START,
            start: Position::START,
        }
    }

    /// Refuses items past the size limit, even where the buffer could hold them.
    #[must_use]
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.max_size = limits.size;
        self
    }

    /// Takes bytes off `input` until an item ends (`true`: decode [`text`](Self::text)) or they run
    /// out (`false`: not yet complete).
    ///
    /// An item that outgrows the buffer or the size limit is E1901 at once, and is skipped. Call
    /// again with the rest of `input` to go on.
    pub fn advance(&mut self, input: &mut &[u8]) -> Result<bool, Error> {
        while let Some(&byte) = input.first() {
            let starts_frame = self.is_at_line_start && byte == b'@';
            match self.state {
                State::Between(mark_len) => self.between(input, byte, mark_len)?,
                State::Stopped => *input = &[],
                State::Skipping if starts_frame => self.state = State::Between(0),
                State::Skipping => self.skip(input, byte),
                // The item is cut short, and decoding it will say how.
                _ if starts_frame => return Ok(self.end_item()),
                _ => {
                    if self.inside(input)? {
                        return Ok(self.end_item());
                    }
                }
            }
        }
        Ok(false)
    }

    /// Says that the input is over. Returns whether a last item, without its line break, is in
    /// [`text`](Self::text).
    pub fn finish(&mut self) -> bool {
        match self.state {
            State::Between(0) | State::Skipping | State::Stopped => false,
            State::Between(mark_len) => self.begin_item(mark_len).is_err() || self.end_item(),
            _ => self.end_item(),
        }
    }

    /// The item that has just ended. It is not yet known to be valid.
    pub fn text(&self) -> &[u8] {
        self.buffer.as_ref().get(..self.len).unwrap_or(&[])
    }

    /// Where that item starts.
    pub const fn position(&self) -> Position {
        self.start
    }

    /// Says that the item did not decode, so that the reader skips to the next line that starts a
    /// frame.
    pub fn reject(&mut self, error: &Error) {
        if self.holds_frames {
            self.state = State::Skipping;
        } else if error.code() == Some(ErrorCode::PARSE_ERROR) {
            self.state = State::Stopped;
        }
    }

    /// Whether a stream of lone values has met an error that it cannot get past.
    pub fn is_stopped(&self) -> bool {
        self.state == State::Stopped
    }

    fn note_line_break(&mut self) {
        self.here = Position {
            line: self.here.line + 1,
            column: 1,
        };
        self.is_at_line_start = true;
    }

    fn skip(&mut self, input: &mut &[u8], byte: u8) {
        input.split_off_first();
        self.here.column += 1;
        self.is_at_line_start = false;
        if byte == b'\n' {
            self.note_line_break();
        }
    }

    fn between(&mut self, input: &mut &[u8], byte: u8, mark_len: u8) -> Result<(), Error> {
        if BYTE_ORDER_MARK.get(usize::from(mark_len)) == Some(&byte) {
            input.split_off_first();
            self.state = State::Between((mark_len + 1) % BYTE_ORDER_MARK.len() as u8);
        } else if mark_len == 0 && is_blank(byte) {
            self.skip(input, byte);
        } else {
            self.begin_item(mark_len)?;
        }
        Ok(())
    }

    /// `mark_len` bytes were taken for the start of a byte order mark, and are the item's after
    /// all.
    fn begin_item(&mut self, mark_len: u8) -> Result<(), Error> {
        self.state = State::InItem;
        self.len = 0;
        self.nesting = Nesting::OUTSIDE;
        self.start = self.here;
        self.is_at_line_start = false;
        self.append(BYTE_ORDER_MARK.get(..usize::from(mark_len)).unwrap_or(&[]))
    }

    fn end_item(&mut self) -> bool {
        self.state = State::Between(0);
        true
    }

    /// Takes the item's bytes up to the next line break. Returns whether that ends the item.
    fn inside(&mut self, input: &mut &[u8]) -> Result<bool, Error> {
        let line_break = self.follow_line(input);
        let ends_item = line_break.is_some() && self.nesting.is_outside();
        let len = line_break.map_or(input.len(), |at| at + 1);
        let taken = input.split_off(..len).unwrap_or(&[]);
        self.is_at_line_start = false;
        if line_break.is_some() {
            self.note_line_break();
        }
        // The line break that ends an item is no part of it.
        let kept = taken.get(..taken.len() - usize::from(ends_item));
        self.append(kept.unwrap_or(&[])).map(|()| ends_item)
    }

    /// Tracks quotes and brackets up to the first line break, and returns its place.
    fn follow_line(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        loop {
            at = self.nesting.next_stop(bytes, at);
            let byte = *bytes.get(at)?;
            self.nesting.step(byte);
            if byte == b'\n' {
                return Some(at);
            }
            at += 1;
        }
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let wanted = self.len.saturating_add(bytes.len()).min(self.max_size);
        self.buffer.grow(wanted);
        let buffer: &mut [u8] = self.buffer.as_mut();
        let end = wanted.min(buffer.len());
        let room = buffer.get_mut(self.len..end).unwrap_or(&mut []);
        let (kept, lost) = bytes.split_at_checked(room.len()).unwrap_or((&[], bytes));
        for (slot, &byte) in room.iter_mut().zip(kept) {
            *slot = byte;
        }
        self.len += kept.len();
        // Blanks may fall off the end: if they were inside the item, what follows them will not fit
        // either.
        if lost.iter().all(|&byte| is_blank(byte)) {
            return Ok(());
        }
        self.state = if self.holds_frames {
            State::Skipping
        } else {
            State::Stopped
        };
        Err(Error::new(ErrorKind::TooLarge).at(0))
    }
}
