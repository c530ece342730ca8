//! Reads quoted text, for frames and JSON alike.

use accp_schemas::escape::{self, BadEscape};

use super::output::Output;
use super::scan::{self, QUOTE_STOP};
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
    let mut found: Quoted = Quoted::Clean;
    let mut copied: usize = start;
    loop {
        let (character, end): (char, usize) = match bytes.get(stop..).unwrap_or(&[]) {
            [b'"', ..] => {
                if found == Quoted::Unescaped {
                    scratch.extend_from(bytes, copied..stop);
                }
                return Ok((found, stop));
            }
            [] | [b'\\'] => return Err(Fault::new(ErrorKind::UnexpectedEnd, bytes.len())),
            [b'\\', ..] => escape::read(bytes, stop).map_err(|bad| Fault::new(escape_fault(bad), stop))?,
            _ if is_json => return Err(Fault::new(ErrorKind::ControlCharacter, stop)),
            [b'\n', b'@', ..] => return Err(Fault::new(ErrorKind::FrameStartInside, stop + 1)),
            [b'\r', b'\n', b'@', ..] => return Err(Fault::new(ErrorKind::FrameStartInside, stop + 2)),
            [b'\r', b'\n', ..] => ('\n', stop + 2),
            [b'\n' | b'\t', ..] => {
                found = if found == Quoted::Clean { Quoted::Raw } else { found };
                stop = scan::find::<QUOTE_STOP>(bytes, stop + 1);
                continue;
            }
            _ => return Err(Fault::new(ErrorKind::ControlCharacter, stop)),
        };
        scratch.extend_from(bytes, copied..stop);
        push_char(scratch, character);
        (found, copied) = (Quoted::Unescaped, end);
        stop = scan::find::<QUOTE_STOP>(bytes, end);
    }
}

/// Where it is not inlined, `char::encode_utf8` links a panic with its formatting.
#[cfg_attr(tuned, inline(always))]
pub(crate) fn push_char(out: &mut Output<'_>, character: char) {
    let (code, more): (u32, u32) = (character.into(), character.len_utf8() as u32 - 1);
    out.push(if more == 0 { code } else { 0xFF80 >> more | code >> (6 * more) } as u8);
    for place in (0..more).rev() {
        out.push(0x80 | (code >> (6 * place)) as u8 & 0x3F);
    }
}

fn escape_fault(bad: BadEscape) -> ErrorKind {
    match bad {
        BadEscape::Unknown => ErrorKind::InvalidEscape,
        BadEscape::LoneSurrogate => ErrorKind::LoneSurrogate,
    }
}
