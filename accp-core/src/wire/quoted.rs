//! Reads quoted text, for frames and JSON alike. A parser calls [`read`] once it has met an escape
//! or a control byte, since text without them needs no work.

use accp_schemas::escape::{self, BadEscape};

use super::grammar::{QUOTE_STOP, byte_at};
use super::output::Output;
use super::scan;
use crate::ErrorKind;
use crate::error::Fault;

/// How quoted text was found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoted {
    /// As it stands in the input, with nothing that JSON escapes.
    Clean,
    /// As it stands in the input, with raw line breaks or tabs.
    Raw,
    /// Appended to scratch.
    Unescaped,
}

/// Reads the text that starts at `start`, after its opening quote, and finds its closing quote.
/// `stop` is the first `"`, `\` or control byte from there.
#[inline(never)]
pub(crate) fn read(
    bytes: &[u8],
    start: usize,
    mut stop: usize,
    is_json: bool,
    scratch: &mut Output<'_>,
) -> Result<(Quoted, usize), Fault> {
    let mut found = Quoted::Clean;
    let mut copied = start;
    loop {
        let (character, end) = match byte_at(bytes, stop) {
            b'"' => {
                if found == Quoted::Unescaped {
                    scratch.extend_from(bytes, copied..stop);
                }
                return Ok((found, stop));
            }
            byte if stop + usize::from(byte == b'\\') >= bytes.len() => {
                return Err(Fault::new(ErrorKind::UnexpectedEnd, bytes.len()));
            }
            b'\\' => {
                escape::read(bytes, stop).map_err(|bad| Fault::new(escape_fault(bad), stop))?
            }
            _ if is_json => return Err(Fault::new(ErrorKind::ControlCharacter, stop)),
            b'\r' if byte_at(bytes, stop + 1) == b'\n' => {
                // The line break that follows is kept as it stands.
                scratch.extend_from(bytes, copied..stop);
                found = Quoted::Unescaped;
                stop += 1;
                copied = stop;
                continue;
            }
            b'\n' if byte_at(bytes, stop + 1) == b'@' => {
                return Err(Fault::new(ErrorKind::FrameStartInside, stop + 1));
            }
            b'\n' | b'\t' => {
                found = match found {
                    Quoted::Clean => Quoted::Raw,
                    other => other,
                };
                stop = scan::find::<QUOTE_STOP>(bytes, stop + 1);
                continue;
            }
            _ => return Err(Fault::new(ErrorKind::ControlCharacter, stop)),
        };
        scratch.extend_from(bytes, copied..stop);
        let mut word = utf8_word(character);
        loop {
            scratch.push(word as u8);
            word >>= 8;
            if word == 0 {
                break;
            }
        }
        found = Quoted::Unescaped;
        copied = end;
        stop = scan::find::<QUOTE_STOP>(bytes, end);
    }
}

/// A character's UTF-8, first byte lowest: `é` is 0xA9C3. Where it is not inlined,
/// `char::encode_utf8` links a panic with its formatting.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn utf8_word(character: char) -> u32 {
    let mut code = u32::from(character);
    if character.is_ascii() {
        return code;
    }
    let mut word = 0;
    // The first byte holds what is left of the code once that is under `bound`. It has one bit less
    // for each byte that follows it.
    let mut bound = 0x40;
    while code >= bound {
        let continuation = 0x80 | code & 0x3F;
        word = (word | continuation) << 8;
        code >>= 6;
        bound >>= 1;
    }
    // 0x20, 0x10 and 0x08 give the marks 0xC0, 0xE0 and 0xF0.
    let length_mark = 0x100 - 2 * bound;
    word | length_mark | code
}

fn escape_fault(bad: BadEscape) -> ErrorKind {
    match bad {
        BadEscape::Unknown => ErrorKind::InvalidEscape,
        BadEscape::LoneSurrogate => ErrorKind::LoneSurrogate,
    }
}
