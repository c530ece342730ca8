//! JSON strings: [`Text::unescaped`] takes the escapes out, and [`quoted`] puts them in.

use std::borrow::Cow;
use std::fmt;

use accp_core::raw::plain_len;

use super::Span;

/// A text of the request.
#[derive(Clone)]
pub(crate) struct Text<'a> {
    pub(crate) value: Cow<'a, str>,
    /// Where its JSON string stands. `None` if it must not be written anew.
    pub(crate) span: Option<Span>,
}

impl<'a> Text<'a> {
    /// A text that is only ever read.
    pub(crate) fn fixed(value: impl Into<Cow<'a, str>>) -> Self {
        Self {
            value: value.into(),
            span: None,
        }
    }

    /// `rest` is the inside of a string that the parser has checked.
    pub(super) fn unescaped(mut rest: &str, span: Span) -> Self {
        let mut plain = plain_len(rest.as_bytes());
        let mut span = Some(span);
        let mut value = String::with_capacity(rest.len());
        while plain < rest.len() {
            value.push_str(&rest[..plain]);
            let (letter, len) = escaped(&rest[plain..]);
            if letter.is_none() {
                span = None;
            }
            value.push(letter.unwrap_or(char::REPLACEMENT_CHARACTER));
            rest = &rest[plain + len..];
            plain = plain_len(rest.as_bytes());
        }
        value.push_str(rest);
        Self {
            value: Cow::Owned(value),
            span,
        }
    }
}

/// The character of the escape that starts `text`, and the escape's length. Half a surrogate pair
/// is no character.
#[inline]
fn escaped(text: &str) -> (Option<char>, usize) {
    let letter = match text.as_bytes()[1] {
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'b' => '\u{8}',
        b'f' => '\u{C}',
        b'u' => {
            let unit = |at: usize| {
                u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
            };
            let letter = char::decode_utf16([0, 6].into_iter().map_while(unit))
                .next()
                .and_then(Result::ok);
            return (letter, 6 * letter.map_or(1, char::len_utf16));
        }
        sign => char::from(sign),
    };
    (Some(letter), 2)
}

/// `text` as a JSON string.
pub(crate) fn quoted(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        out.write_str("\"")?;
        let mut rest = text;
        loop {
            let plain = plain_len(rest.as_bytes());
            out.write_str(&rest[..plain])?;
            match rest.as_bytes().get(plain) {
                None => return out.write_str("\""),
                Some(b'"') => out.write_str("\\\"")?,
                Some(b'\\') => out.write_str("\\\\")?,
                Some(b'\n') => out.write_str("\\n")?,
                Some(b'\t') => out.write_str("\\t")?,
                Some(b'\r') => out.write_str("\\r")?,
                Some(b'\x08') => out.write_str("\\b")?,
                Some(b'\x0C') => out.write_str("\\f")?,
                Some(control) => write!(out, "\\u{control:04x}")?,
            }
            rest = &rest[plain + 1..];
        }
    })
}
