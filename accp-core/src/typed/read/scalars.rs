//! Scalars and keys, straight from the input.

use accp_schemas::spelling::{self, Bare};

use super::Reader;
use super::direct::DirectReader;
use crate::ErrorKind;
use crate::typed::Stop;
use crate::typed::text::{Spelling, Text};
use crate::wire::grammar::{KEY_END, QUOTE_STOP, SPECIAL};
use crate::wire::output::Output;
use crate::wire::quoted::{self, Quoted};
use crate::wire::scan;

/// A key or a scalar that has been checked. It is small enough to travel in registers.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) end: usize,
    pub(super) spelling: Spelling,
}

impl Token {
    #[inline(always)]
    pub(super) fn bare(end: usize) -> Self {
        let spelling = Spelling::Bare;
        Self { end, spelling }
    }

    #[inline(always)]
    pub(super) fn is_bare(self) -> bool {
        self.spelling == Spelling::Bare
    }
}

impl<'a> DirectReader<'a> {
    /// Takes a bare value that is exactly `word`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn take_word(&mut self, word: &str) -> bool {
        let end = self.at + word.len();
        let is_word = self.bytes().get(self.at..end) == Some(word.as_bytes())
            && spelling::is_special(self.byte(end));
        if is_word {
            self.pass_value(end);
        }
        is_word
    }

    /// Reads a bare value of the kind `wanted`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn bare(&mut self, wanted: Bare, expected: &'static str) -> Result<&'a str, Stop> {
        let end = scan::find::<SPECIAL>(self.bytes(), self.at);
        let bare = self.slice(self.at, end);
        if !spelling::has_bare_ends(bare.as_bytes())
            || spelling::classify(bare.as_bytes()) != wanted
        {
            return Err(self.mismatch(expected));
        }
        self.pass_value(end);
        Ok(bare)
    }

    /// Checks the key or scalar at `at`, without moving.
    #[cfg_attr(for_speed, inline(always))]
    fn token_at(&mut self, at: usize, is_key: bool) -> Result<Token, Stop> {
        let bytes = self.bytes();
        let end = if is_key {
            scan::find::<KEY_END>(bytes, at)
        } else {
            scan::find::<SPECIAL>(bytes, at)
        };
        if spelling::has_bare_ends(bytes.get(at..end).unwrap_or(&[])) {
            Ok(Token::bare(end))
        } else if self.byte(at) == b'"' {
            self.quoted_at(at)
        } else {
            Err(self.bad_bare(at, end, is_key))
        }
    }

    /// The text of the token that starts at `start`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn text_of(&self, start: usize, token: Token) -> Text<'a> {
        let quote = usize::from(!token.is_bare());
        Text {
            raw: self.slice(start + quote, token.end - quote),
            spelling: token.spelling,
        }
    }

    /// The text of the token that was read last.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(not(for_speed), inline(never))]
    pub(super) fn last_text(&self, token: Token) -> Text<'a> {
        self.text_of(self.start, token)
    }

    /// Reads any scalar.
    pub(super) fn scalar(&mut self) -> Result<Token, Stop> {
        let token = self.token_at(self.at, false)?;
        self.pass_value(token.end);
        Ok(token)
    }

    /// Refuses bare text that is empty, or has a space at one end.
    #[cold]
    fn bad_bare(&mut self, at: usize, end: usize, is_key: bool) -> Stop {
        let (kind, place) = match self.byte(at) {
            _ if at >= end && is_key => (ErrorKind::ExpectedKey, at),
            _ if at >= end => (ErrorKind::ExpectedValue, at),
            b' ' => (ErrorKind::SpaceAroundBareText, at),
            _ => (ErrorKind::SpaceAroundBareText, end - 1),
        };
        self.fault(kind, place)
    }

    /// Reads any scalar, as text.
    pub(super) fn scalar_text(&mut self) -> Result<Text<'a>, Stop> {
        self.scalar().map(|token| self.last_text(token))
    }

    /// Checks the quoted text whose quote is at `open`, and keeps none of it.
    fn quoted_at(&mut self, open: usize) -> Result<Token, Stop> {
        let stop = scan::find::<QUOTE_STOP>(self.bytes(), open + 1);
        let nowhere = &mut Output::new(&mut []);
        let (found, close) = quoted::read(self.bytes(), open + 1, stop, false, nowhere)
            .map_err(|fault| self.fault(fault.kind, fault.offset as usize))?;
        let spelling = match found {
            Quoted::Unescaped => Spelling::Escaped,
            _ => Spelling::Quoted,
        };
        let end = close + 1;
        Ok(Token { end, spelling })
    }

    /// Checks and unescapes in one pass, or in two where flash is scarce.
    pub(super) fn quoted_str(&mut self) -> Result<&'a str, Stop> {
        if !cfg!(for_speed) {
            return self.scalar_text().map(|text| self.keep(text));
        }
        let bytes = self.bytes();
        let first = self.at + 1;
        let stop = scan::find::<QUOTE_STOP>(bytes, first);
        let (unescaped, outcome) = match self.byte(stop) {
            b'"' => ("", Ok((Quoted::Clean, stop))),
            _ => self.keep_written(|scratch| quoted::read(bytes, first, stop, false, scratch)),
        };
        let (found, close) =
            outcome.map_err(|fault| self.fault(fault.kind, fault.offset as usize))?;
        self.pass_value(close + 1);
        match found {
            Quoted::Unescaped => Ok(unescaped),
            _ => Ok(self.slice(first, close)),
        }
    }

    /// Reads the key at `at` without moving.
    #[inline]
    pub(super) fn key_at(&mut self, at: usize) -> Result<Token, Stop> {
        self.token_at(at, true)
    }

    /// Reads the key at `at` and its colon.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn key_and_colon(&mut self, at: usize) -> Result<Token, Stop> {
        let key = self.key_at(at)?;
        self.start = at;
        self.at = key.end;
        self.expect(b':', ErrorKind::ExpectedColon).map(|()| key)
    }
}
