//! Parsers that fill a tape in one validating pass.
//!
//! [`content`] checks the input first. Then `value` and `table` read ACCP and `json` reads JSON,
//! without recursion, and `expansion` bounds the result. These plain parsers are the reference for
//! those in `quick`.

pub(crate) mod expansion;
pub(crate) mod json;
#[cfg(simd_blocks)]
pub(crate) mod quick;
mod table;
pub(crate) mod value;

use super::grammar::{BYTE_ORDER_MARK, is_blank};
use super::scan;
use crate::error::Fault;
use crate::{ErrorKind, Limits};

/// A fault at `at`, unless the real cause is that the input ends there.
#[cold]
#[inline(never)]
pub(crate) fn fault(bytes: &[u8], kind: ErrorKind, at: usize) -> Fault {
    if at < bytes.len() {
        Fault::new(kind, at)
    } else {
        Fault::new(ErrorKind::UnexpectedEnd, bytes.len())
    }
}

/// Checks the input's size and encoding. Returns it without trailing blanks, and where its content
/// starts.
#[inline]
pub(crate) fn content<'a>(mut input: &'a [u8], limits: &Limits) -> Result<(&'a str, usize), Fault> {
    while let [rest @ .., last] = input
        && is_blank(*last)
    {
        input = rest;
    }
    // Blanks and marks go in any order, as in the stream reader, so that both find the same value.
    let mut body = input;
    loop {
        body = match body {
            [first, rest @ ..] if is_blank(*first) => rest,
            _ if let Some(rest) = body.strip_prefix(BYTE_ORDER_MARK) => rest,
            _ => break,
        };
    }
    let start = input.len() - body.len();
    if body.len() > limits.size || u32::try_from(input.len()).is_err() {
        return Err(Fault::new(ErrorKind::TooLarge, start));
    }
    match scan::utf8(input) {
        Ok(text) => Ok((text, start)),
        Err(offset) => Err(Fault::new(ErrorKind::InvalidUtf8, offset)),
    }
}

/// Eight bits that equal keys share, and that different ones seldom do.
#[cfg_attr(for_speed, inline(always))]
pub(crate) const fn fingerprint(key: &[u8]) -> u8 {
    let (&[first, ..], &[.., last]) = (key, key) else {
        return 0;
    };
    let sample = [first, key[key.len() / 2], last, key.len() as u8];
    // Multiplying by 2^32 over the golden ratio mixes all four bytes into the top one.
    (u32::from_le_bytes(sample).wrapping_mul(0x9E37_79B1) >> 24) as u8
}
