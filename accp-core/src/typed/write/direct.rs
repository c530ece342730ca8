//! Writes canonical text straight into the caller's slice, through [`DirectWriter::frame`] or
//! [`DirectWriter::value`].

use super::merging::{Merging, ShortForms};
use super::quick::{self, Fraction};
use super::{Writer, scalar, sort};
use crate::typed::sealed::Sealed;
use crate::typed::text::Text;
use crate::typed::{Stop, base64};
use crate::wire::output::Output;
use crate::wire::write::text;
use crate::{Error, ErrorKind, Form, Header, Limits};

/// The depth of a writer that only compares. No real limit is this high.
const COMPARING: usize = usize::MAX;

/// An array, a map or a payload that is being written.
#[derive(Clone, Copy)]
pub struct Open {
    /// Where its opening bracket stands.
    start: usize,
    count: usize,
}

impl Open {
    #[inline(always)]
    pub(super) const fn at(start: usize) -> Self {
        Self { start, count: 0 }
    }

    /// Counts an item, and returns whether it is the first.
    #[inline(always)]
    pub(super) fn add_item(&mut self) -> bool {
        self.count += 1;
        self.count == 1
    }

    /// The index of the item that is being written.
    #[inline(always)]
    pub fn last_index(self) -> usize {
        self.count.wrapping_sub(1)
    }
}

/// The [`Writer`] that needs no nodes.
pub struct DirectWriter<'o> {
    out: Output<'o>,
    depth_left: usize,
    /// Whether a map could not be sorted because it was not stored.
    is_unsorted: bool,
    error: Option<Error>,
}

impl<'o> DirectWriter<'o> {
    #[inline(always)]
    fn new(out: Output<'o>, depth_left: usize) -> Self {
        Self {
            out,
            depth_left,
            is_unsorted: false,
            error: None,
        }
    }

    #[inline(always)]
    pub(in crate::typed) fn frame(
        limits: &Limits,
        header: &Header<'_>,
        out: &'o mut [u8],
        write: impl FnOnce(&mut Self, &mut Open) -> Result<(), Stop>,
    ) -> Result<usize, Error> {
        let depth_in_payload = limits.depth.checked_sub(1).ok_or(ErrorKind::TooDeep)?;
        let mut writer = Self::new(Output::new(out), depth_in_payload);
        if !cfg!(for_speed) || quick::route(&mut writer.out, header).is_none() {
            header.write_route(&mut writer.out)?;
        }
        let mut payload = Open::at(writer.out.len().wrapping_sub("{".len()));
        if let Err(stop) = write(&mut writer, &mut payload) {
            return Err(writer.error(stop));
        } else if payload.count > limits.fields {
            return Err(Error::new(ErrorKind::TooManyFields));
        }
        let envelope = header.envelope.as_ref().filter(|_| cfg!(for_speed));
        if !envelope.is_some_and(|envelope| quick::envelope(&mut writer.out, envelope)) {
            header.write_end(&mut writer.out)?;
        }
        writer.out.finish(limits.size)
    }

    /// Writes a lone value.
    #[inline]
    pub(in crate::typed) fn value(
        limits: &Limits,
        out: &'o mut [u8],
        write: impl Fn(&mut DirectWriter<'_>) -> Result<(), Stop>,
    ) -> Result<usize, Error> {
        let mut writer = Self::new(Output::new(out), limits.depth);
        write(&mut writer).map_err(|stop| writer.error(stop))?;
        writer.out.finish(limits.size)
    }

    /// Writes a value as it stands inside a container, and returns it with the rest of `buffer`.
    pub(in crate::typed) fn part(
        buffer: &'o mut [u8],
        write: impl FnOnce(&mut DirectWriter<'_>) -> Result<(), Stop>,
    ) -> Result<(&'o str, &'o mut [u8]), Error> {
        let mut writer = Self::new(Output::new(buffer), Limits::DEFAULT.depth);
        write(&mut writer).map_err(|stop| writer.error(stop))?;
        // It was quoted so as not to pose as a frame, which inside a container it cannot.
        if writer.out.written().starts_with(b"\"@") {
            scalar::unquote_string(&mut writer.out, 0);
        }
        let needed = writer.out.len();
        let too_small = || Error::new(ErrorKind::OutputTooSmall).needing(needed);
        let (used, rest) = writer.out.split().ok_or_else(too_small)?;
        Ok((str::from_utf8(used).map_err(|_| ErrorKind::Internal)?, rest))
    }

    /// Whether `write` writes exactly `expected`, inside a container. Nothing is stored.
    #[cold]
    pub(in crate::typed) fn matches(
        expected: &str,
        write: impl FnOnce(&mut DirectWriter<'_>) -> Result<(), Stop>,
    ) -> bool {
        let mut is_whole = false;
        let is_same = Output::matches(expected.as_bytes(), |out| {
            let taken = core::mem::replace(out, Output::new(&mut []));
            let mut writer = DirectWriter::new(taken, COMPARING);
            is_whole = write(&mut writer).is_ok() && !writer.is_unsorted;
            *out = writer.out;
        });
        is_same && is_whole
    }

    #[cold]
    fn error(&self, _: Stop) -> Error {
        self.error.unwrap_or(Error::new(ErrorKind::Internal))
    }

    /// Writes a payload field unless its text equals `default`. `is_default` is the answer, if it is known.
    #[inline(always)]
    pub fn unless_default(
        &mut self,
        payload: &mut Open,
        (spelled, default): (&str, &str),
        is_default: Option<bool>,
        write: impl Fn(&mut DirectWriter<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if is_default == Some(true) {
            return Ok(());
        }
        let before = *payload;
        let mark = self.out.len();
        self.spelled_key(payload, "", spelled);
        let start = self.out.len();
        write(self)?;
        let equals = |out: &Output<'_>| match out.written().get(start..) {
            Some(text) => text == default.as_bytes(),
            // It did not fit, but the size that is reported must still be exact.
            None => Self::matches(default, write),
        };
        if is_default.is_none() && equals(&self.out) {
            self.out.truncate(mark);
            *payload = before;
        }
        Ok(())
    }

    /// Puts a payload in order after fields have been flattened into it.
    pub fn sort_payload(&mut self, payload: Open) -> Result<(), Stop> {
        self.sort_merged(payload, b'|')
    }

    fn sort_merged(&mut self, map: Open, separator: u8) -> Result<(), Stop> {
        self.is_unsorted |= self.out.is_overfull();
        sort::merged_entries(&mut self.out, map.start, separator).map_err(|error| self.fail(error))
    }

    /// A lone string that starts with `@` is quoted, or it would start a line as a frame does.
    #[cfg_attr(for_speed, inline(always))]
    fn poses_as_frame(&self, text: &str) -> bool {
        self.out.len() == 0 && self.depth_left != COMPARING && text.starts_with('@')
    }

    #[cfg_attr(for_speed, inline(always))]
    fn plain_text(&mut self, text: &str) {
        if !cfg!(for_speed) || quick::bare_string(&mut self.out, text.as_bytes()).is_none() {
            self.any_text(text);
        }
    }

    #[cfg_attr(for_speed, inline(never))]
    #[cfg_attr(not(for_speed), inline(always))]
    fn any_text(&mut self, text: &str) {
        if self.poses_as_frame(text) {
            text::quoted(&mut self.out, text.as_bytes(), Form::Canonical);
        } else {
            scalar::string(&mut self.out, text.as_bytes());
        }
    }

    fn escaped_text(&mut self, text: Text<'_>) {
        let start = scalar::requote(&mut self.out, text);
        if start > 0 || !self.out.written().starts_with(b"\"@") {
            scalar::unquote_string(&mut self.out, start);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn begin(&mut self, bracket: u8) -> Result<Open, Stop> {
        let Some(depth_left) = self.depth_left.checked_sub(1) else {
            return Err(self.fail(Error::new(ErrorKind::TooDeep)));
        };
        self.depth_left = depth_left;
        let open = Open::at(self.out.len());
        self.out.push(bracket);
        Ok(open)
    }
}

impl Sealed for DirectWriter<'_> {}

impl Writer for DirectWriter<'_> {
    type Base = Self;
    const IS_QUICK: bool = cfg!(for_speed);

    #[cold]
    fn fail(&mut self, error: Error) -> Stop {
        self.error = Some(error);
        Stop(())
    }

    #[inline(always)]
    fn error_mut(&mut self) -> Option<&mut Error> {
        self.error.as_mut()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn null(&mut self) {
        self.out.push(b'~');
    }

    #[cfg_attr(for_speed, inline(always))]
    fn bool(&mut self, value: bool) {
        if value {
            self.out.extend(b"true")
        } else {
            self.out.extend(b"false")
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn number(&mut self, spelling: &str) {
        self.out.extend(spelling.as_bytes());
    }

    #[inline(always)]
    fn digits(&mut self, spelling: &[u8]) {
        self.out.extend(spelling);
    }

    #[inline(always)]
    fn short_number(&mut self, is_negative: bool, whole: u64, fraction: Fraction) -> bool {
        cfg!(for_speed) && quick::number(&mut self.out, is_negative, whole, fraction).is_some()
    }

    fn reference(&mut self, spelling: &str) {
        self.out.extend(spelling.as_bytes());
    }

    /// Always inlined, so that a program which writes only Rust strings does not link the other case.
    #[inline(always)]
    fn text(&mut self, text: Text<'_>) {
        if text.is_escaped() {
            self.escaped_text(text)
        } else {
            self.plain_text(text.raw)
        }
    }

    fn base64(&mut self, bytes: &[u8]) {
        let quote: &[u8] = if base64::needs_quotes(bytes) {
            b"\""
        } else {
            b""
        };
        self.out.extend(quote);
        base64::groups(bytes).for_each(|letters| self.out.extend(&letters));
        self.out.extend(quote);
    }

    fn json(&mut self, _: &str) -> Result<(), Stop> {
        let detail = "JSON text needs nodes: write it with `draft`";
        Err(self.fail(Error::new(ErrorKind::InvalidValue).with_detail(detail)))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn spelled_text(&mut self, text: &str, spelled: &str) {
        if text.starts_with('@') {
            self.text(Text::plain(text))
        } else {
            self.out.extend(spelled.as_bytes())
        }
    }

    fn canonical(&mut self, text: &str) -> bool {
        // Its depth is not known, but each level takes two brackets. So a value that is too short to
        // nest past the limit is copied whole.
        let is_safe = text.len() / 2 <= self.depth_left && !self.poses_as_frame(text);
        if is_safe {
            self.out.extend(text.as_bytes());
        }
        is_safe
    }

    #[inline(always)]
    fn begin_array(&mut self) -> Result<Open, Stop> {
        self.begin(b'[')
    }

    #[inline(always)]
    fn item(&mut self, array: &mut Open) {
        if !array.add_item() {
            self.out.push(b',');
        }
    }

    #[inline(always)]
    fn end_array(&mut self, _: Open) {
        self.depth_left += 1;
        self.out.push(b']');
    }

    #[inline(always)]
    fn begin_map(&mut self) -> Result<Open, Stop> {
        self.begin(b'{')
    }

    fn key(&mut self, map: &mut Open, key: Text<'_>) {
        self.item(map);
        scalar::key(&mut self.out, key);
        self.out.push(b':');
    }

    #[cfg_attr(for_speed, inline(always))]
    fn spelled_key(&mut self, map: &mut Open, _: &str, spelled: &str) {
        // Two calls, so that each copies a length that is known at compile time.
        match spelled.as_bytes() {
            [_, first @ ..] if map.count == 0 => self.out.extend(first),
            later => self.out.extend(later),
        }
        map.count += 1;
    }

    #[inline(always)]
    fn end_map(&mut self, map: Open, is_sorted: bool) {
        if !is_sorted {
            self.is_unsorted |= self.out.is_overfull();
            sort::entries(&mut self.out, map.start);
        }
        self.depth_left += 1;
        self.out.push(b'}');
    }

    fn end_merged_map(&mut self, map: Open) -> Result<(), Stop> {
        self.sort_merged(map, b',')?;
        self.end_map(map, true);
        Ok(())
    }

    fn merging<'w>(&'w mut self, map: &'w mut Open) -> Merging<'w, Self> {
        Merging::new(self, map)
    }

    fn payload_key(&mut self, payload: &mut Open, key: Text<'_>, short_forms: ShortForms) {
        if !payload.add_item() {
            self.out.push(b'|');
        }
        scalar::payload_key(&mut self.out, key, short_forms);
        self.out.push(b':');
    }
}
