//! The stream profile, and the cutting of text into chunks.

use super::message::impl_message;
use crate::typed::AccpSchema;
use crate::{Error, Frame, Header, Intent};

/// A piece of a text: `stream:<operation>`, schema `ST`. A stream's chunks share a correlation id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, accp_derive::AccpSchema)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[accp(code = "ST")]
pub struct Chunk<'a> {
    /// What the stream is about. It stands in the route, not in the payload.
    #[accp(skip)]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub operation: &'a str,
    /// The chunk's place, from 0.
    pub chunk_index: u32,
    /// How many chunks the stream has, if the sender knows.
    #[accp(omit_none)]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub total_chunks: Option<u32>,
    /// The piece.
    pub data: &'a str,
    /// Whether it is the last.
    pub is_final: bool,
}

impl<'a> Chunk<'a> {
    /// A chunk of a stream whose length is not known yet.
    pub const fn new(operation: &'a str, chunk_index: u32, data: &'a str) -> Self {
        Self {
            operation,
            chunk_index,
            total_chunks: None,
            data,
            is_final: false,
        }
    }

    /// Reads a frame on any route.
    pub fn read(frame: &'a Frame<'_, '_>) -> Result<Self, Error> {
        let mut chunk = Self::from_frame(frame)?;
        chunk.operation = frame.operation();
        Ok(chunk)
    }

    /// The profile's route, for [`AccpSchema::encode`].
    pub const fn header(&self, agent_id: &'a str) -> Header<'a> {
        Header::new(agent_id, Intent::Stream, self.operation)
    }
}

impl_message!(Chunk);

/// Cuts `text` between characters into chunks of at most `max_bytes`, or of one character where that is longer.
/// Empty text is one empty chunk.
///
/// ```
/// let chunks: Vec<_> = accp_core::profile::split("answer", "naïve", 3).collect();
/// assert_eq!(chunks.iter().map(|chunk| chunk.data).collect::<Vec<_>>(), ["na", "ïv", "e"]);
/// assert_eq!((chunks[2].total_chunks, chunks[2].is_final), (Some(3), true));
/// ```
pub fn split<'a>(
    operation: &'a str,
    text: &'a str,
    max_bytes: usize,
) -> impl Iterator<Item = Chunk<'a>> + Clone {
    let cut = move |text: &'a str| {
        let one_character = text.ceil_char_boundary(1);
        let end = text.floor_char_boundary(max_bytes).max(one_character);
        text.split_at_checked(end).unwrap_or((text, ""))
    };
    let pieces = core::iter::successors(Some(cut(text)), move |&(_, rest)| {
        (!rest.is_empty()).then(|| cut(rest))
    });
    let total_chunks = u32::try_from(pieces.clone().count()).ok();
    pieces
        .zip(0..=u32::MAX)
        .map(move |((data, rest), chunk_index)| Chunk {
            operation,
            chunk_index,
            total_chunks,
            data,
            is_final: rest.is_empty(),
        })
}
