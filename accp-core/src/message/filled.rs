//! A tape that a parser or a builder has finished, on its way to a frame, a document or a draft.

use super::frame::Frame;
use crate::registry::abbreviations::NAMES;
use crate::wire::node::{Node, Texts};
use crate::wire::tape::Tape;
use crate::wire::value::Document;
use crate::{Error, ErrorKind};

/// The whole node buffer, how much of it is used, and the texts that it points into.
pub(crate) struct Filled<'t, 'a> {
    pub(super) nodes: &'t mut [Node],
    pub(super) len: usize,
    pub(super) texts: Texts<'a>,
}

impl<'t, 'a> Filled<'t, 'a> {
    #[cfg_attr(for_speed, inline)]
    pub(super) fn new(tape: Tape<'t, 'a>, input: &'a str, schema: &'a str) -> Result<Self, Error> {
        let len = tape.len;
        tape.freeze().map(|(nodes, scratch)| Self {
            nodes,
            len,
            texts: [input, scratch, NAMES, schema],
        })
    }

    /// A copy of `tape` in `nodes`.
    pub(super) fn copy(
        tape: &[Node],
        texts: Texts<'a>,
        nodes: &'t mut [Node],
    ) -> Result<Self, Error> {
        let len = tape.len();
        let too_few = || Error::new(ErrorKind::NodesTooFew).needing(len);
        nodes
            .get_mut(..len)
            .ok_or_else(too_few)?
            .copy_from_slice(tape);
        Ok(Self { nodes, len, texts })
    }

    #[inline]
    pub(super) fn used(&self) -> &[Node] {
        self.nodes.get(..self.len).unwrap_or(&[])
    }

    #[inline]
    pub(super) fn into_document(self) -> Document<'t, 'a> {
        Document {
            nodes: self.nodes.get(..self.len).unwrap_or(&[]),
            texts: self.texts,
        }
    }

    #[inline]
    pub(crate) fn into_frame(self) -> Frame<'t, 'a> {
        let Document { nodes, texts } = self.into_document();
        Frame { nodes, texts }
    }
}
