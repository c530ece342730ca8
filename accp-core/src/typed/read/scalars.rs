//! Scalars and keys, straight from the input.

use accp_schemas::spelling::{self, Bare};

use super::direct::DirectReader;
use super::{Reader, ShortNumber};
use crate::ErrorKind;
use crate::error::Fault;
use crate::typed::Stop;
use crate::typed::text::Text;
use crate::wire::output::Output;
use crate::wire::parse::{BYTE_ORDER_MARK, is_blank};
use crate::wire::quoted::{self, Quoted};
use crate::wire::scan::{self, KEY_END, QUOTE_STOP, SPECIAL};

/// So many digits always fit 64 bits.
const MAX_SHORT_DIGITS: usize = 19;

/// A key as the input spells it.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub(super) text: Text<'a>,
    pub(super) is_bare: bool,
    pub(super) end: usize,
}

impl<'a> DirectReader<'a> {
    /// Whether the reader is past the start of a frame or lone value.
    pub(super) fn is_inside(&self) -> bool {
        let before: &[u8] = self.bytes().get(..self.at).unwrap_or(&[]);
        !before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before).iter().all(|&byte| is_blank(byte))
    }

    /// Takes a bare value that is exactly `word`.
    #[cfg_attr(tuned, inline(always))]
    pub(super) fn take_word(&mut self, word: &str) -> bool {
        let end: usize = self.at + word.len();
        let is_word: bool =
            self.bytes().get(self.at..end) == Some(word.as_bytes()) && spelling::is_special(self.byte(end));
        if is_word {
            (self.start, self.at) = (self.at, end);
        }
        is_word
    }

    /// Reads a bare value of the kind `wanted`.
    #[cfg_attr(tuned, inline(always))]
    pub(super) fn bare(&mut self, wanted: Bare, expected: &'static str) -> Result<&'a str, Stop> {
        let end: usize = scan::find::<SPECIAL>(self.bytes(), self.at);
        let bare: &'a str = self.slice(self.at, end);
        if !spelling::has_bare_ends(bare.as_bytes()) || spelling::classify(bare.as_bytes()) != wanted {
            return Err(self.mismatch(expected));
        }
        (self.start, self.at) = (self.at, end);
        Ok(bare)
    }

    /// Reads any scalar as its text. The flag says whether it was bare.
    pub(super) fn scalar(&mut self) -> Result<(Text<'a>, bool), Stop> {
        if self.byte(self.at) == b'"' {
            return self.quoted().map(|text| (text, false));
        }
        let end: usize = scan::find::<SPECIAL>(self.bytes(), self.at);
        let bare: &'a str = self.slice(self.at, end);
        if !spelling::has_bare_ends(bare.as_bytes()) {
            return Err(self.bad_bare(self.at, end, ErrorKind::ExpectedValue));
        }
        (self.start, self.at) = (self.at, end);
        Ok((Text::plain(bare), true))
    }

    #[cold]
    fn bad_bare(&mut self, at: usize, end: usize, if_empty: ErrorKind) -> Stop {
        let space: usize = if self.byte(at) == b' ' { at } else { end.wrapping_sub(1) };
        if at >= end { self.fault(if_empty, at) } else { self.fault(ErrorKind::SpaceAroundBareText, space) }
    }

    pub(super) fn quoted(&mut self) -> Result<Text<'a>, Stop> {
        let key: Key<'a> = self.quoted_at(self.at)?;
        (self.start, self.at) = (self.at, key.end);
        Ok(key.text)
    }

    fn quoted_at(&mut self, open: usize) -> Result<Key<'a>, Stop> {
        let stop: usize = scan::find::<QUOTE_STOP>(self.bytes(), open + 1);
        let (found, close): (Quoted, usize) =
            quoted::read(self.bytes(), open + 1, stop, false, &mut Output::new(&mut []))
                .map_err(|fault| self.fault(fault.kind, fault.offset as usize))?;
        let text: Text<'a> = Text { raw: self.slice(open + 1, close), is_escaped: found == Quoted::Unescaped };
        Ok(Key { text, is_bare: false, end: close + 1 })
    }

    /// Checks and unescapes in one pass, or in two where flash is scarce.
    pub(super) fn quoted_str(&mut self) -> Result<&'a str, Stop> {
        if !cfg!(tuned) {
            return self.quoted().map(|text| self.keep(text));
        }
        let (bytes, first): (&[u8], usize) = (self.bytes(), self.at + 1);
        let stop: usize = scan::find::<QUOTE_STOP>(bytes, first);
        let (kept, outcome): (&'a str, Result<(Quoted, usize), Fault>) = match self.byte(stop) {
            b'"' => ("", Ok((Quoted::Clean, stop))),
            _ => self.keep_written(|scratch| quoted::read(bytes, first, stop, false, scratch)),
        };
        let (found, close): (Quoted, usize) = outcome.map_err(|fault| self.fault(fault.kind, fault.offset as usize))?;
        (self.start, self.at) = (self.at, close + 1);
        Ok(if found == Quoted::Unescaped { kept } else { self.slice(first, close) })
    }

    /// Reads the key at `at` without moving.
    #[inline]
    pub(super) fn key_at(&mut self, at: usize) -> Result<Key<'a>, Stop> {
        let end: usize = scan::find::<KEY_END>(self.bytes(), at);
        let bare: &'a str = self.slice(at, end);
        if spelling::has_bare_ends(bare.as_bytes()) {
            Ok(Key { text: Text::plain(bare), is_bare: true, end })
        } else if self.byte(at) == b'"' {
            self.quoted_at(at)
        } else {
            Err(self.bad_bare(at, end, ErrorKind::ExpectedKey))
        }
    }

    /// Reads the key at `at` and its colon.
    pub(super) fn key_and_colon(&mut self, at: usize) -> Result<Key<'a>, Stop> {
        let key: Key<'a> = self.key_at(at)?;
        (self.start, self.at) = (at, key.end);
        self.expect(b':', ErrorKind::ExpectedColon).map(|()| key)
    }

    /// Appends the digits at `at` to `value`, and returns where they end.
    #[inline(always)]
    fn scan_digits(&self, mut at: usize, value: &mut u64) -> usize {
        while let digit @ 0..10 = self.byte(at).wrapping_sub(b'0') {
            *value = value.wrapping_mul(10).wrapping_add(u64::from(digit));
            at += 1;
        }
        at
    }

    /// The number that the reader is at, and its end, if it is short.
    #[inline(always)]
    pub(super) fn scan_short_number(&self) -> Option<(ShortNumber, usize)> {
        let is_negative: bool = self.byte(self.at) == b'-';
        let first: usize = self.at + usize::from(is_negative);
        let mut digits: u64 = 0;
        let point: usize = self.scan_digits(first, &mut digits);
        let (mut end, mut scale): (usize, usize) = (point, 0);
        if self.byte(point) == b'.' {
            end = self.scan_digits(point + 1, &mut digits);
            scale = Some(end - point - 1).filter(|&scale| scale > 0)?;
        }
        let whole: usize = point - first;
        let is_valid: bool = (whole == 1 || (whole > 1 && self.byte(first) != b'0'))
            && whole + scale <= MAX_SHORT_DIGITS
            && matches!(self.byte(end), b'|' | b',' | b'}' | b']' | b'\n');
        is_valid.then_some((ShortNumber { is_negative, digits, scale }, end))
    }
}
