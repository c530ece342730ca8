//! Parses JSON onto the same tape as ACCP, starting at [`document`]. It notes in each text's tag
//! what the writer would otherwise have to scan for again.

use accp_schemas::spelling;

use super::fault;
use crate::ErrorKind;
use crate::error::Fault;
use crate::wire::grammar::{
    Class, HAZARD_LEAD, KEY_END, QUOTE_STOP, SPECIAL, byte_at, closer_of, is_blank, is_opener,
};
use crate::wire::node::{Node, tag};
use crate::wire::scan;
use crate::wire::tape::Tape;

/// Reads the one value that `bytes` holds from `start` on. At most `max_depth` containers may be
/// open on the tape.
pub(crate) fn document(
    bytes: &[u8],
    start: usize,
    tape: &mut Tape<'_, '_>,
    max_depth: usize,
) -> Result<(), Fault> {
    let outer_depth = tape.depth;
    let mut at = start;
    // Each turn reads one scalar, or opens one container.
    loop {
        let first;
        (first, at) = token(bytes, at);
        if first == b'"' {
            at = string::<{ SPECIAL | HAZARD_LEAD }>(bytes, at, tape, 0)?;
        } else if is_opener(first) {
            if tape.depth >= max_depth {
                return Err(Fault::new(ErrorKind::TooDeep, at));
            }
            tape.open(if first == b'{' { tag::MAP } else { tag::ARRAY })?;
            let (next, inside) = token(bytes, at + 1);
            if next != closer_of(first) {
                at = inside;
                if first == b'{' {
                    at = key(bytes, at, tape)?;
                }
                continue;
            }
            tape.close();
            at = inside + 1;
        } else {
            at = unquoted(bytes, at, tape)?;
        }
        // A value has ended. Containers close until a comma asks for the next one.
        loop {
            let next;
            (next, at) = token(bytes, at);
            if tape.depth == outer_depth {
                return if at < bytes.len() {
                    Err(Fault::new(ErrorKind::TrailingText, at))
                } else {
                    Ok(())
                };
            }
            let is_in_map = tape.count_item() & tag::KIND == tag::MAP;
            match (is_in_map, next) {
                (true, b',') => {
                    at = key(bytes, at + 1, tape)?;
                    break;
                }
                (false, b',') => {
                    at += 1;
                    break;
                }
                (true, b'}') | (false, b']') => tape.close(),
                (true, _) => return Err(fault(bytes, ErrorKind::ExpectedMapEnd, at)),
                (false, _) => return Err(fault(bytes, ErrorKind::ExpectedArrayEnd, at)),
            }
            at += 1;
        }
    }
}

/// The next byte that is not blank, and its place.
#[cfg_attr(for_speed, inline(always))]
fn token(bytes: &[u8], mut at: usize) -> (u8, usize) {
    loop {
        let byte = byte_at(bytes, at);
        if byte > b' ' || !is_blank(byte) {
            return (byte, at);
        }
        at += 1;
    }
}

#[cfg_attr(for_speed, inline(always))]
fn key(bytes: &[u8], at: usize, tape: &mut Tape<'_, '_>) -> Result<usize, Fault> {
    let end = match token(bytes, at) {
        (b'"', at) => string::<{ KEY_END | HAZARD_LEAD }>(bytes, at, tape, tag::KEY)?,
        (_, at) => return Err(fault(bytes, ErrorKind::ExpectedQuotedKey, at)),
    };
    match token(bytes, end) {
        (b':', at) => Ok(at + 1),
        (_, at) => Err(fault(bytes, ErrorKind::ExpectedColon, at)),
    }
}

/// `BREAKS` is what would keep this string from being written bare.
#[cfg_attr(for_speed, inline(always))]
fn string<const BREAKS: Class>(
    bytes: &[u8],
    at: usize,
    tape: &mut Tape<'_, '_>,
    role: u32,
) -> Result<usize, Fault> {
    let start = at + 1;
    let mut flags = tag::TEXT | role | tag::JSON_CLEAN | tag::CLEAN;
    let mut stop = scan::find::<BREAKS>(bytes, start);
    if byte_at(bytes, stop) == b'"' {
        flags |= tag::UNBROKEN;
    } else {
        stop = scan::find::<{ QUOTE_STOP | HAZARD_LEAD }>(bytes, stop);
        if byte_at(bytes, stop) != b'"' {
            stop = scan::find::<QUOTE_STOP>(bytes, stop);
            let (node, end) = tape.quoted(bytes, start, stop, true, tag::TEXT | role)?;
            return tape.push(node).map(|()| end);
        }
    }
    tape.push(Node::span(flags, start, stop)).map(|()| stop + 1)
}

#[cfg_attr(for_speed, inline(always))]
fn unquoted(bytes: &[u8], at: usize, tape: &mut Tape<'_, '_>) -> Result<usize, Fault> {
    let (kind, end) = match bytes.get(at..).unwrap_or(&[]) {
        [b'0'..=b'9' | b'-', ..] => match spelling::number_end(bytes, at) {
            Some(end) if !byte_at(bytes, end).is_ascii_digit() => (tag::NUMBER, end),
            _ => return Err(Fault::new(ErrorKind::InvalidNumber, at)),
        },
        [b'n', b'u', b'l', b'l', ..] => (tag::NULL, at + 4),
        [b't', b'r', b'u', b'e', ..] => (tag::TRUE, at + 4),
        [b'f', b'a', b'l', b's', b'e', ..] => (tag::FALSE, at + 5),
        _ => return Err(fault(bytes, ErrorKind::ExpectedValue, at)),
    };
    tape.push(Node::span(kind, at, end)).map(|()| end)
}
