//! Reads straight from the input, checking all of it, with no nodes.
//!
//! [`DirectReader::value`] reads a lone value, and `frame` a frame. An error is stored in the reader,
//! so that each step returns only a [`Stop`], which costs no copying.

use accp_schemas::spelling::{self, Bare};

use super::composite::TOO_MANY_RETRIES;
use super::containers::Cursor;
use super::overlay::Overlay;
use super::payload::PayloadKeys;
use super::quick::Ahead;
use super::quick::guess::Guess;
use super::{Kind, Reader};
use crate::error::Fault;
use crate::typed::any::copy;
use crate::typed::sealed::Sealed;
use crate::typed::text::Text;
use crate::typed::write::direct::DirectWriter;
use crate::typed::{Any, Stop};
use crate::wire::grammar::{SPECIAL, byte_at};
use crate::wire::output::Output;
use crate::wire::parse;
use crate::wire::scan;
use crate::{Dynamic, Error, ErrorKind, Limits, Number};

/// The [`Reader`] that needs no nodes.
pub struct DirectReader<'a> {
    pub(super) input: &'a str,
    /// Where the frame or lone value starts.
    first: usize,
    pub(super) at: usize,
    /// Where the value that was read last starts, and so where an error is placed.
    pub(super) start: usize,
    /// Not zero when the next value is a table's row, or a group in one: where its cells start. `at` is then at
    /// the brace of its header, so that it looks like any other map.
    pub(super) cells: usize,
    pub(super) depth_left: usize,
    /// How much more may be added by the keys that tables repeat, and by text that is read again in vain.
    pub(super) growth_left: usize,
    pub(super) scratch: &'a mut [u8],
    /// How much scratch the text so far takes. Reading goes on when it runs out, to learn what would be enough.
    pub(super) scratch_needed: usize,
    pub(super) lacks_scratch: bool,
    /// Whether the reading stopped at a value of the wrong type, which has yet to be checked.
    is_mismatched: bool,
    error: Option<Error>,
}

/// A place at a value.
#[derive(Clone, Copy)]
pub struct Mark {
    at: usize,
    cells: usize,
    depth_left: usize,
}

impl<'a> DirectReader<'a> {
    #[inline(always)]
    pub(in crate::typed) fn new(
        input: &'a str,
        at: usize,
        limits: &Limits,
        scratch: &'a mut [u8],
    ) -> Self {
        Self {
            input,
            first: at,
            at,
            start: at,
            cells: 0,
            depth_left: limits.depth,
            growth_left: limits.expanded_size,
            scratch,
            scratch_needed: 0,
            lacks_scratch: false,
            is_mismatched: false,
            error: None,
        }
    }

    /// Reads a lone value.
    #[inline]
    pub(super) fn value<T>(
        limits: &Limits,
        input: &'a [u8],
        scratch: &'a mut [u8],
        read: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Error> {
        let (text, start) = parse::content(input, limits)?;
        if byte_at(text.as_bytes(), start) == b'@' {
            return Err(Fault::new(ErrorKind::FrameStartInside, start).into());
        }
        Self::new(text, start, limits, scratch).read_all(read)
    }

    /// Calls `read`, which must come to the end of the input.
    #[inline(always)]
    pub(in crate::typed) fn read_all<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Error> {
        match read(self) {
            Ok(value) if self.is_done() => Ok(value),
            outcome => Err(self.check_mismatch().explain(outcome.is_ok())),
        }
    }

    #[inline(always)]
    pub(super) fn is_done(&self) -> bool {
        self.at == self.input.len() && !self.lacks_scratch
    }

    /// Checks the value that had the wrong type: one that is malformed, or cut short, has no type to be wrong.
    /// It is done once the reading has unwound, where the stack is low.
    #[inline(always)]
    pub(super) fn check_mismatch(&mut self) -> &Self {
        let is_inside = self.at != self.first;
        if self.is_mismatched && self.skip().is_ok() && is_inside && self.at == self.input.len() {
            self.fault_here(ErrorKind::UnexpectedEnd);
        }
        self
    }

    /// The error to report. `is_read` says that the value itself was read to its end.
    #[cold]
    #[inline(never)]
    pub(super) fn explain(&self, is_read: bool) -> Error {
        if self.lacks_scratch {
            // Text that did not fit was read as empty, which may be all that is wrong.
            let unread = if is_read { 0 } else { self.input.len() };
            let needed = self.scratch_needed.saturating_add(unread);
            return Error::too_small(ErrorKind::ScratchTooSmall, needed);
        } else if is_read {
            return Fault::new(ErrorKind::TrailingText, self.at).into();
        }
        self.error
            .unwrap_or_else(|| Error::new(ErrorKind::Internal))
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.input.as_bytes()
    }

    #[inline(always)]
    pub(super) fn byte(&self, at: usize) -> u8 {
        byte_at(self.bytes(), at)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn slice(&self, start: usize, end: usize) -> &'a str {
        self.input.get(start..end).unwrap_or("")
    }

    /// Moves past the value that the reader is at, which ends at `end`.
    #[inline(always)]
    pub(super) fn pass_value(&mut self, end: usize) {
        self.start = self.at;
        self.at = end;
    }

    /// A fault at `at`, unless the real cause is that the input ends there.
    #[cold]
    #[inline(never)]
    pub(super) fn fault(&mut self, kind: ErrorKind, at: usize) -> Stop {
        let fault = parse::fault(self.bytes(), kind, at);
        self.start = fault.offset as usize;
        self.refuse_name(fault.kind, "")
    }

    /// A fault where the reader is.
    #[cold]
    #[inline(never)]
    pub(super) fn fault_here(&mut self, kind: ErrorKind) -> Stop {
        self.fault(kind, self.at)
    }

    /// A refusal with no detail. Its arguments fit in registers, so each call takes less flash.
    #[cold]
    #[inline(never)]
    pub(super) fn refuse_name(&mut self, kind: ErrorKind, name: &str) -> Stop {
        let error = self.error.get_or_insert(Error::BLANK);
        if kind != ErrorKind::MissingField {
            error.place(self.start);
        }
        error.describe(kind, name, "");
        Stop(())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn expect(&mut self, byte: u8, otherwise: ErrorKind) -> Result<(), Stop> {
        if self.byte(self.at) != byte {
            return Err(self.fault_here(otherwise));
        }
        self.at += 1;
        Ok(())
    }

    /// Keeps the text that `write` writes into scratch.
    #[inline]
    pub(super) fn keep_written<T>(
        &mut self,
        write: impl FnOnce(&mut Output<'a>) -> T,
    ) -> (&'a str, T) {
        let mut out = Output::new(core::mem::take(&mut self.scratch));
        let outcome = write(&mut out);
        self.scratch_needed = self.scratch_needed.saturating_add(out.len());
        let Some((used, rest)) = out.split() else {
            self.lacks_scratch = true;
            return ("", outcome);
        };
        self.scratch = rest;
        (scan::utf8(used).unwrap_or(""), outcome)
    }

    /// A reader that is at the same value, and has no scratch.
    pub(super) fn twin(&self) -> Self {
        Self {
            scratch: &mut [],
            ..*self
        }
    }
}

impl Sealed for DirectReader<'_> {}

impl<'a> Reader<'a> for DirectReader<'a> {
    type Array = Cursor;
    type Map = Cursor;
    type Mark = Mark;
    type Base = Self;
    const IS_QUICK: bool = cfg!(for_speed);

    #[cold]
    fn fail(&mut self, error: Error) -> Stop {
        self.error = Some(match error.kind() {
            // What is missing has no place.
            ErrorKind::MissingField => error,
            _ => error.at(self.start),
        });
        Stop(())
    }

    #[cold]
    #[inline(never)]
    fn refuse(&mut self, kind: ErrorKind, subject: &str, detail: &'static str) -> Stop {
        let stop = self.refuse_name(kind, subject);
        if let Some(error) = &mut self.error {
            *error = error.with_detail(detail);
        }
        stop
    }

    #[inline(always)]
    fn error_mut(&mut self) -> Option<&mut Error> {
        self.error.as_mut()
    }

    fn skip(&mut self) -> Result<(), Stop> {
        match self.byte(self.at) {
            b'[' | b'{' => self.skip_container(),
            _ => self.scalar().map(drop),
        }
    }

    fn kind(&self) -> Kind {
        let bare = || self.slice(self.at, scan::find::<SPECIAL>(self.bytes(), self.at));
        match self.byte(self.at) {
            b'[' => Kind::Array,
            b'{' => Kind::Map,
            // At a quote, the bare text is empty, and so is text too.
            _ => match spelling::classify(bare().as_bytes()) {
                Bare::Null => Kind::Null,
                Bare::False | Bare::True => Kind::Bool,
                Bare::Number => Kind::Number,
                Bare::Reference => Kind::Reference,
                Bare::Text => Kind::Text,
            },
        }
    }

    #[inline(always)]
    fn is_at_map(&self) -> bool {
        self.byte(self.at) == b'{'
    }

    #[cold]
    #[inline(never)]
    fn mismatch(&mut self, expected: &'static str) -> Stop {
        self.start = if self.cells == 0 { self.at } else { self.cells };
        self.is_mismatched = true;
        self.refuse(ErrorKind::WrongType, "", expected)
    }

    fn take_null(&mut self) -> bool {
        // In less flash than `take_word`.
        let end = self.at + "~".len();
        let is_null = self.byte(self.at) == b'~' && scan::find::<SPECIAL>(self.bytes(), end) == end;
        if is_null {
            self.pass_value(end);
        }
        is_null
    }

    fn bool(&mut self) -> Result<bool, Stop> {
        let is_true = self.take_word("true");
        if is_true || self.take_word("false") {
            Ok(is_true)
        } else {
            Err(self.mismatch("expected true or false"))
        }
    }

    fn number(&mut self, expected: &'static str) -> Result<Number<'a>, Stop> {
        self.bare(Bare::Number, expected).map(Number)
    }

    fn reference(&mut self) -> Result<&'a str, Stop> {
        self.bare(Bare::Reference, "expected a reference")
    }

    fn text(&mut self, expected: &'static str) -> Result<Text<'a>, Stop> {
        if self.byte(self.at) == b'"' {
            self.scalar_text()
        } else {
            self.bare(Bare::Text, expected).map(Text::plain)
        }
    }

    fn str(&mut self) -> Result<&'a str, Stop> {
        if self.byte(self.at) == b'"' {
            self.quoted_str()
        } else {
            self.bare(Bare::Text, "expected text")
        }
    }

    #[cfg_attr(for_speed, inline)]
    fn keep(&mut self, text: Text<'a>) -> &'a str {
        if !text.is_escaped() {
            return text.raw;
        }
        let unescape = |out: &mut Output<'a>| match cfg!(for_speed) {
            true => text.pieces(|piece| out.extend(piece.as_bytes())),
            false => text.bytes().for_each(|byte| out.push(byte)),
        };
        self.keep_written(unescape).0
    }

    fn any(&mut self) -> Result<Any<'a>, Stop> {
        let before = self.twin();
        self.skip()?;
        let write = |writer: &mut DirectWriter<'_>| copy(&mut before.twin(), writer);
        let spelled = self.slice(before.at, self.at);
        if before.cells == 0 && DirectWriter::matches(spelled, write) {
            return Ok(Any::canonical(spelled));
        }
        // Sorting may drop entries, so the room that it takes is learnt first.
        let shortage = DirectWriter::part(&mut [], write).err();
        let needed = shortage.and_then(|error| error.needed()).unwrap_or(0);
        self.scratch_needed = self.scratch_needed.saturating_add(needed);
        let (text, rest) =
            DirectWriter::part(core::mem::take(&mut self.scratch), write).unwrap_or(("", &mut []));
        self.scratch = rest;
        self.lacks_scratch |= text.is_empty();
        Ok(Any::canonical(text))
    }

    fn dynamic(&mut self) -> Result<Dynamic<'a>, Stop> {
        let detail = "this field needs nodes: read it with `from_frame`, or make it `Any`";
        Err(self.refuse(ErrorKind::InvalidValue, "", detail))
    }

    #[inline(always)]
    fn begin_array(&mut self) -> Result<Cursor, Stop> {
        let mut array = Cursor::ARRAY;
        self.open(&mut array).map(|()| array)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn next_item(&mut self, array: &mut Cursor) -> Result<bool, Stop> {
        self.step_item(array)
    }

    #[inline(always)]
    fn begin_map(&mut self) -> Result<Cursor, Stop> {
        let mut map = Cursor::MAP;
        self.open(&mut map).map(|()| map)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn next_key(&mut self, map: &mut Cursor) -> Result<Option<Text<'a>>, Stop> {
        Ok(self.step_key(map)?.map(|key| self.last_text(key)))
    }

    #[inline]
    fn overlay(&mut self) -> Overlay<'_, Self> {
        Overlay::new(self)
    }

    #[inline]
    fn mark(&self) -> Mark {
        Mark {
            at: self.at,
            cells: self.cells,
            depth_left: self.depth_left,
        }
    }

    #[inline]
    fn rewind(&mut self, mark: Mark) {
        self.at = mark.at;
        self.cells = mark.cells;
        self.depth_left = mark.depth_left;
    }

    fn retry(&mut self, mark: Mark) -> Result<(), Stop> {
        // In a table, the place in the row is in `cells`, and `at` is in the header before it.
        let wasted = self
            .at
            .max(self.cells)
            .saturating_sub(mark.at.max(mark.cells));
        self.error = None;
        self.is_mismatched = false;
        self.rewind(mark);
        match self.growth_left.checked_sub(wasted) {
            Some(left) => self.growth_left = left,
            None => return Err(self.refuse(ErrorKind::ExpandsTooFar, "", TOO_MANY_RETRIES)),
        }
        Ok(())
    }

    #[inline]
    fn begin_payload(&mut self) -> Result<Cursor, Stop> {
        Ok(Cursor::MAP)
    }

    fn next_payload_key(
        &mut self,
        payload: &mut Cursor,
        keys: &PayloadKeys,
    ) -> Result<Option<Text<'a>>, Stop> {
        self.step_payload_key(payload, keys)
    }

    #[inline(always)]
    fn ahead(&self) -> Ahead<'a> {
        Ahead::new(self.input, self.at)
    }

    #[inline(always)]
    fn catch_up(&mut self, ahead: Ahead<'a>) {
        self.pass_value(ahead.offset());
    }

    #[inline(always)]
    fn begin_guess(&self, map: &Cursor) -> Guess<'a> {
        Guess::new(self.ahead(), map.separator, b',')
    }

    #[inline(always)]
    fn end_guess(&mut self, map: &mut Cursor, mut guess: Guess<'a>) -> bool {
        let is_closed = guess.take_close();
        self.at = guess.ahead.offset();
        map.separator = guess.separator;
        self.depth_left += usize::from(is_closed);
        is_closed
    }
}
