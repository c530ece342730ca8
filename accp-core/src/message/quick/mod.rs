//! The quick parser of frames. [`frame`] reads the route, the payload and the envelope a block at a
//! time, and returns `None` for whatever it leaves to the plain parser.

mod envelope;
mod payload;
pub(crate) mod route;

use super::codec::Codec;
use super::filled::Filled;
use super::frame::PAYLOAD;
use crate::registry::abbreviations::NAMES;
use crate::wire::node::Node;
use crate::wire::output::Output;
use crate::wire::parse::quick::{ParseState, require};
use crate::wire::scan;
use crate::wire::scan::wide::{Wide, call_wide};
use crate::wire::tape::scratch_text;

/// What a frame has used of its input, the lent buffers and the registry.
pub(super) struct Used<'a> {
    input: &'a str,
    nodes: usize,
    scratch: usize,
    schema: &'a str,
}

impl<'a> Used<'a> {
    /// The tape in the buffers that [`frame`] was given.
    #[inline(always)]
    pub(super) fn of<'t>(self, nodes: &'t mut [Node], scratch: &'a [u8]) -> Filled<'t, 'a> {
        let scratch = scratch_text(scratch.get(..self.scratch).unwrap_or(&[]));
        Filled {
            nodes,
            len: self.nodes,
            texts: [self.input, scratch, NAMES, self.schema],
        }
    }
}

#[inline(always)]
pub(super) fn frame<'a>(
    codec: &Codec<'a>,
    input: &'a [u8],
    nodes: &mut [Node],
    scratch: &mut [u8],
) -> Option<Used<'a>> {
    call_wide!(read, Wide::new(input)?, codec, nodes, scratch)
}

#[inline(always)]
fn read<'a>(
    input: &Wide<'a>,
    codec: &Codec<'a>,
    nodes: &mut [Node],
    scratch: &mut [u8],
) -> Option<Used<'a>> {
    let bytes = input.bytes();
    require(bytes.len() <= codec.limits.size)?;
    let mut state = ParseState::new(Output::new(scratch), codec.limits.depth.checked_sub(1)?);
    let start = route::read(input, nodes.first_chunk_mut()?)?;
    let (mut end, schema) = payload::read(input, start, codec, nodes, &mut state)?;
    let mut len = PAYLOAD + nodes.get(PAYLOAD)?.start as usize;
    if input.byte(end) == b'[' {
        let members = nodes.get_mut(len..)?.first_chunk_mut()?;
        end = call_wide!(envelope::read, input, end, members)?;
        len += envelope::NODES;
    }
    let is_whole = matches!(bytes.get(end..)?, [] | [b'\n'] | [b'\r', b'\n']);
    require(is_whole && state.is_within(end + schema.len(), &codec.limits))?;
    let content = bytes.get(..end)?;
    let text = input.ascii(content).or_else(|| scan::utf8(content).ok())?;
    Some(Used {
        input: text,
        nodes: len,
        scratch: state.scratch.len(),
        schema,
    })
}
