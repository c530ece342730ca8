//! Reads what an error frame needs to know from a frame that may not decode.

use crate::wire::skip::Nesting;
use crate::{Codec, Envelope, Intent, Node};

const EMPTY_FRAME: &[u8] = b"@a>ack:x{}";

/// Whether the frame's intent is `fail`, or is cut short where it could still have been.
pub(super) fn is_failure(raw: &[u8]) -> bool {
    let mut nesting = Nesting::OUTSIDE;
    let Some(end) = raw
        .iter()
        .position(|&byte| nesting.step(byte) && byte == b'>')
    else {
        return false;
    };
    let intent = raw[end + 1..]
        .split(|&byte| byte == b':')
        .next()
        .unwrap_or(&[])
        .trim_ascii_end();
    !intent.is_empty() && Intent::Fail.as_str().as_bytes().starts_with(intent)
}

/// The envelope at a frame's end, with its brackets. It is found from the end, since the payload may be long or broken.
fn envelope_text(raw: &[u8]) -> Option<&[u8]> {
    let raw = raw.trim_ascii_end();
    let mut is_quoted = false;
    let start = (0..raw.strip_suffix(b"]")?.len()).rev().find(|&at| {
        is_quoted ^= raw[at] == b'"'
            && raw[..at]
                .iter()
                .rev()
                .take_while(|&&byte| byte == b'\\')
                .count()
                % 2
                == 0;
        !is_quoted && raw[at] == b'['
    })?;
    raw[..start].ends_with(b"}").then(|| &raw[start..])
}

/// The envelope, if that part of the frame is whole. The codec reads it behind an empty payload.
pub(super) fn envelope<'a>(raw: &[u8], scratch: &'a mut [u8]) -> Option<Envelope<'a>> {
    let text = envelope_text(raw)?;
    let (frame, scratch) = scratch.split_at_mut_checked(EMPTY_FRAME.len() + text.len())?;
    frame
        .iter_mut()
        .zip(EMPTY_FRAME.iter().chain(text))
        .for_each(|(slot, &byte)| *slot = byte);
    Codec::new()
        .decode(frame, &mut [Node::EMPTY; 12], scratch)
        .ok()?
        .envelope()
}
