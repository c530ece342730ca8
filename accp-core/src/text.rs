//! Text written into a lent buffer: [`Text`], and the helpers that sessions and recall share.

use core::fmt::{self, Write};

use accp_schemas::escape::Escape;

use crate::excerpt::Excerpt;
use crate::wire::grammar::{HAZARD_LEAD, QUOTE_STOP};
use crate::wire::output::Output;
use crate::wire::scan;
use crate::{Error, ErrorKind};

pub(crate) fn too_small(needed: usize) -> Error {
    Error::new(ErrorKind::ScratchTooSmall).needing(needed)
}

pub(crate) fn damaged() -> Error {
    Error::new(ErrorKind::Storage).with_detail("a record is missing or damaged")
}

pub(crate) fn stored_text(bytes: &[u8]) -> Result<&str, Error> {
    scan::utf8(bytes).map_err(|_| damaged())
}

/// The length of what a writer wrote, or would have written with more room.
pub(crate) fn full_len(written: Result<usize, Error>) -> Result<usize, Error> {
    written.or_else(|error| {
        error
            .needed()
            .filter(|_| error.kind() == ErrorKind::OutputTooSmall)
            .ok_or(error)
    })
}

/// The codec's sink, for text: it goes on counting once it is full.
pub(crate) struct Text<'b>(Output<'b>);

impl<'b> Text<'b> {
    pub(crate) fn new(buffer: &'b mut [u8]) -> Self {
        Self(Output::new(buffer))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn fits(&self) -> bool {
        !self.0.is_overfull()
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Keeps as much as fits, for [`cut_to_fit`](Self::cut_to_fit).
    pub(crate) fn push_bytes(&mut self, bytes: &[u8]) {
        let spare = self.0.room();
        let len = bytes.len().min(spare.len());
        spare[..len].copy_from_slice(&bytes[..len]);
        self.0.advance(bytes.len());
    }

    pub(crate) fn push(&mut self, text: &str) {
        self.push_bytes(text.as_bytes());
    }

    pub(crate) fn show(&mut self, item: impl fmt::Display) {
        // Writing here cannot fail.
        let _ = write!(self, "{item}");
    }

    /// Ends a text that does not fit with `mark`, after as many whole characters as do.
    pub(crate) fn cut_to_fit(&mut self, mark: &str) {
        if !self.fits() {
            self.truncate(0);
            let buffer = self.0.room();
            let kept = valid_start(&buffer[..buffer.len().saturating_sub(mark.len())]).len();
            self.0.advance(kept);
            self.push(mark);
        }
    }

    /// Appends what a writer into a slice writes.
    pub(crate) fn fill(
        &mut self,
        write: impl FnOnce(&mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        let len = full_len(write(self.0.room()))?;
        self.0.advance(len);
        Ok(())
    }

    pub(crate) fn as_str(&self) -> Result<&str, Error> {
        if self.fits() {
            stored_text(self.0.written())
        } else {
            Err(too_small(self.len()))
        }
    }
}

impl Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}

/// `item` with the escapes that both JSON and ACCP need between quotes, and those of [`controls_escaped`].
pub(crate) fn escaped(item: impl fmt::Display) -> impl fmt::Display {
    struct Escaping<'f, 'o>(&'f mut fmt::Formatter<'o>);

    impl Write for Escaping<'_, '_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let mut copied = 0;
            let next =
                |from: usize| scan::find::<{ QUOTE_STOP | HAZARD_LEAD }>(text.as_bytes(), from);
            let mut at = next(0);
            while at < text.len() {
                if let Some(escape) = Escape::at(text.as_bytes(), at) {
                    write!(self.0, "{}", controls_escaped(&text[copied..at]))?;
                    self.0.write_str(scan::stored_text(escape.as_bytes()))?;
                    copied = at + escape.replaces;
                }
                at = next(at + 1);
            }
            write!(self.0, "{}", controls_escaped(&text[copied..]))
        }
    }

    fmt::from_fn(move |out| write!(Escaping(out), "{item}"))
}

/// `text` with an escape for each control that JSON lets stand, such as U+009B, which terminals obey.
pub fn controls_escaped(text: &str) -> impl fmt::Display {
    let is_control = |letter| matches!(letter, '\u{7F}'..='\u{9F}');
    fmt::from_fn(move |out| {
        if !may_hold_controls(text) {
            return out.write_str(text);
        }
        text.split_inclusive(is_control)
            .try_for_each(|part| match part.chars().next_back() {
                Some(last) if is_control(last) => {
                    write!(
                        out,
                        "{}\\u{:04x}",
                        part.trim_end_matches(last),
                        u32::from(last)
                    )
                }
                _ => out.write_str(part),
            })
    })
}

/// Whether [`controls_escaped`] may change `text`. In UTF-8 its controls are 7F, and C2 80 to C2 9F.
pub(crate) fn may_hold_controls(text: &str) -> bool {
    let is_suspect = |byte: u8| u8::from(byte == 0x7F) | u8::from(byte == 0xC2);
    // With no early exit, the loop is vectorised.
    text.bytes()
        .fold(0, |found: u8, byte| found | is_suspect(byte))
        != 0
}

pub(crate) fn quoted(item: impl fmt::Display) -> impl fmt::Display {
    fmt::from_fn(move |out| write!(out, "\"{}\"", escaped(&item)))
}

/// Whether `text` cannot pass for a reference, or for the punctuation of a summary.
pub(crate) fn is_plain_word(text: &str) -> bool {
    !text.is_empty()
        && text.chars().all(|letter| {
            letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.' | '/' | '@' | ':' | '+')
        })
}

/// A key or a name in a summary: as it is if it is a plain word, or else in quotes.
pub(crate) fn word(text: &str) -> impl fmt::Display {
    const LONGEST: usize = 96;
    fmt::from_fn(move |out| {
        let excerpt = Excerpt::new(text, LONGEST);
        if is_plain_word(text) && excerpt.is_whole() {
            out.write_str(text)
        } else {
            write!(out, "{}", quoted(excerpt))
        }
    })
}

/// The start of `text`, in at most `len` bytes.
pub(crate) fn clip(text: &str, len: usize) -> &str {
    // Indexing would link the words of its panic, and Unicode's tables with them.
    text.get(..text.floor_char_boundary(len)).unwrap_or("")
}

/// The start of `bytes`, as far as it is UTF-8.
pub(crate) fn valid_start(bytes: &[u8]) -> &str {
    str::from_utf8(bytes)
        .or_else(|error| str::from_utf8(&bytes[..error.valid_up_to()]))
        .unwrap_or_default()
}
