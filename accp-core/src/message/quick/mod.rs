//! Decodes a frame with the quick parser, and leaves to the plain one whatever that gives up on.

mod envelope;
mod payload;
pub(crate) mod route;
#[cfg(test)]
mod tests;

use super::codec::Codec;
use super::decode::{self, Filled};
use super::frame::PAYLOAD;
use crate::Error;
use crate::registry::abbreviations::NAMES;
use crate::wire::node::Node;
use crate::wire::output::Output;
use crate::wire::parse::quick::Room;
use crate::wire::scan;
use crate::wire::scan::wide::{Wide, call_wide};
use crate::wire::tape::{Tape, scratch_text};

/// What a frame left in the lent buffers.
struct Used<'a> {
    nodes: usize,
    scratch: usize,
    schema: &'a str,
}

#[inline(always)]
pub(super) fn frame<'t, 'a>(
    codec: &Codec<'a>,
    input: &'a [u8],
    nodes: &'t mut [Node],
    scratch: &'a mut [u8],
) -> Result<Filled<'t, 'a>, Error> {
    frame_then(codec, input, nodes, scratch, |filled| filled)
}

/// Gives the frame to `take` straight from registers. Returned, it is copied in pieces that stall the loads after it.
#[inline(always)]
pub(super) fn frame_then<'t, 'a, T>(
    codec: &Codec<'a>,
    input: &'a [u8],
    nodes: &'t mut [Node],
    scratch: &'a mut [u8],
    take: impl FnOnce(Filled<'t, 'a>) -> T,
) -> Result<T, Error> {
    let read = |wide: Wide<'a>| call_wide!(read, wide, codec, &mut *nodes, &mut *scratch);
    let Some((text, used)) = Wide::new(input).and_then(read) else {
        return decode::plain_frame(codec, input, Tape::new(nodes, scratch)).map(take);
    };
    let scratch = scratch_text(scratch.get(..used.scratch).unwrap_or(&[]));
    Ok(take(Filled {
        nodes,
        len: used.nodes,
        texts: [text, scratch, NAMES, used.schema],
    }))
}

#[inline(always)]
fn read<'a>(
    input: &Wide<'a>,
    codec: &Codec<'a>,
    nodes: &mut [Node],
    scratch: &mut [u8],
) -> Option<(&'a str, Used<'a>)> {
    let bytes = input.bytes();
    (bytes.len() <= codec.limits.size).then_some(())?;
    let mut room = Room::new(Output::new(scratch), codec.limits.depth.checked_sub(1)?);
    let start = route::read(input, nodes.first_chunk_mut()?)?;
    let (mut end, schema) = payload::read(input, start, codec, nodes, &mut room)?;
    let mut len = PAYLOAD + nodes.get(PAYLOAD)?.start as usize;
    if input.byte(end) == b'[' {
        end = call_wide!(
            envelope::read,
            input,
            end,
            nodes.get_mut(len..)?.first_chunk_mut()?
        )?;
        len += envelope::NODES;
    }
    let is_whole = matches!(bytes.get(end..)?, [] | [b'\n'] | [b'\r', b'\n']);
    (is_whole && room.is_within(end + schema.len(), &codec.limits)).then_some(())?;
    let content = bytes.get(..end)?;
    let text = input.ascii(content).or_else(|| scan::utf8(content).ok())?;
    Some((
        text,
        Used {
            nodes: len,
            scratch: room.scratch.len(),
            schema,
        },
    ))
}
