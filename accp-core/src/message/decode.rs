//! The ways into a [`Codec`] for ACCP text. Each tries the quick parser first, where there is one.

use super::codec::Codec;
use super::draft::Draft;
use super::filled::Filled;
use super::frame::{Frame, PAYLOAD};
use super::plain;
use crate::Error;
use crate::wire::node::Node;
#[cfg(simd_blocks)]
use crate::wire::parse::quick::document;
use crate::wire::tape::Tape;
use crate::wire::value::{Document, Value};

impl<'r> Codec<'r> {
    /// Decodes one whole frame, in either form.
    #[inline]
    pub fn decode<'t, 'a>(
        &self,
        input: &'a [u8],
        nodes: &'t mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Frame<'t, 'a>, Error>
    where
        'r: 'a,
    {
        frame(self, input, nodes, scratch, |filled| filled).map(Filled::into_frame)
    }

    /// Decodes one whole lone value, in either form.
    pub fn decode_value<'t, 'a>(
        &self,
        input: &'a [u8],
        nodes: &'t mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Document<'t, 'a>, Error> {
        value(self, input, Tape::new(nodes, scratch)).map(Filled::into_document)
    }

    /// Reads a frame, ready to be written again: in the other form, say, or with another envelope.
    pub fn draft_frame<'a>(
        &self,
        input: &'a [u8],
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error>
    where
        'r: 'a,
    {
        let filled = frame(self, input, nodes, scratch, |filled| filled)?;
        let frame = Frame {
            nodes: filled.used(),
            texts: filled.texts,
        };
        self.draft_of_frame(&frame.header(), filled, PAYLOAD)
    }

    /// Makes a decoded frame ready to be written again, in a copy of its tape.
    pub(crate) fn draft_decoded<'a>(
        &self,
        frame: &Frame<'_, 'a>,
        nodes: &'a mut [Node],
    ) -> Result<Draft<'a>, Error>
    where
        'r: 'a,
    {
        let filled = Filled::copy(frame.nodes, frame.texts, nodes)?;
        self.draft_of_frame(&frame.header(), filled, PAYLOAD)
    }

    /// The same, for any part of what was decoded.
    pub(crate) fn draft_decoded_value<'a>(
        &self,
        value: Value<'_, 'a>,
        nodes: &'a mut [Node],
    ) -> Result<Draft<'a>, Error> {
        let tape = value.tape.get(..value.node.extent()).unwrap_or(&[]);
        self.draft_of_value(Filled::copy(tape, *value.texts, nodes)?)
    }

    /// Reads a lone value, ready to be written again.
    pub fn draft_value<'a>(
        &self,
        input: &'a [u8],
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        self.draft_of_value(value(self, input, Tape::new(nodes, scratch))?)
    }
}

/// Gives the frame to `take` straight from registers. Returned, it would be copied in pieces that
/// stall the loads after them.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn frame<'t, 'a, T>(
    codec: &Codec<'a>,
    input: &'a [u8],
    nodes: &'t mut [Node],
    scratch: &'a mut [u8],
    take: impl FnOnce(Filled<'t, 'a>) -> T,
) -> Result<T, Error> {
    #[cfg(simd_blocks)]
    if let Some(used) = super::quick::frame(codec, input, nodes, scratch) {
        return Ok(take(used.of(nodes, scratch)));
    }
    plain::frame(codec, input, Tape::new(nodes, scratch)).map(take)
}

#[inline]
pub(super) fn value<'t, 'a>(
    codec: &Codec<'_>,
    input: &'a [u8],
    #[cfg_attr(not(simd_blocks), expect(unused_mut))] mut tape: Tape<'t, 'a>,
) -> Result<Filled<'t, 'a>, Error> {
    #[cfg(simd_blocks)]
    if let Some(text) = document::read::<false>(input, &mut tape, &codec.limits, codec.limits.depth)
    {
        return Filled::new(tape, text, "");
    }
    plain::value(codec, input, tape)
}
