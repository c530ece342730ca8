//! The tape as libaccp needs it, and a scanner for folding. Nothing here is stable, and only our
//! own crates may use it.
//!
//! [`decode_frame`] gives a [`Decoded`], whose values libaccp names by their indexes. Every call is
//! safe for any arguments.

#[cfg(feature = "alloc")]
use alloc::{borrow::ToOwned, string::String, vec::Vec};

use crate::message::decode;
use crate::message::frame::PAYLOAD;
use crate::registry::abbreviations;
use crate::wire::node::tag;
use crate::wire::scan;
use crate::{Codec, Document, Error, ErrorKind, Frame, Node, Value};

pub use crate::digits::join as join_digits;

/// Changes whenever the nodes of a decoded tape do, since the Go module reads them.
pub const TAPE_VERSION: u32 = 1;

/// The text that nodes of source 2 point into.
pub const NAMES: &str = abbreviations::NAMES;

/// The text, if it is UTF-8.
#[inline]
pub fn utf8(bytes: &[u8]) -> Result<&str, Error> {
    scan::utf8(bytes).map_err(|_| Error::new(ErrorKind::InvalidUtf8))
}

/// Decodes a frame, and gives it to `take`.
#[inline(always)]
pub fn decode_frame<'a>(
    codec: &Codec<'a>,
    input: &'a [u8],
    nodes: &'a mut [Node],
    scratch: &'a mut [u8],
    take: impl FnOnce(Decoded<'a>),
) -> Result<(), Error> {
    decode::frame(codec, input, nodes, scratch, |filled| {
        take(filled.into_frame().into())
    })
}

/// A decoded frame or lone value.
#[derive(Clone, Copy)]
pub struct Decoded<'a> {
    /// For a lone value, only a holder of the nodes and the texts.
    tape: Frame<'a, 'a>,
    /// The nodes before the envelope's, whose numbers are no ranges of text.
    values: &'a [Node],
    is_frame: bool,
}

impl<'a> From<Frame<'a, 'a>> for Decoded<'a> {
    #[inline]
    fn from(frame: Frame<'a, 'a>) -> Self {
        Self {
            tape: frame,
            values: frame.nodes.get(..frame.envelope_start()).unwrap_or(&[]),
            is_frame: true,
        }
    }
}

impl<'a> From<Document<'a, 'a>> for Decoded<'a> {
    #[inline]
    fn from(document: Document<'a, 'a>) -> Self {
        let Document { nodes, texts } = document;
        Self {
            tape: Frame { nodes, texts },
            values: nodes,
            is_frame: false,
        }
    }
}

impl<'a> Decoded<'a> {
    /// The same message, read from copies of its nodes and texts.
    #[cfg(feature = "alloc")]
    pub fn copied_to<'b>(
        &self,
        nodes: &'b mut Vec<Node>,
        texts: &'b mut [String; 4],
    ) -> Decoded<'b> {
        self.nodes().clone_into(nodes);
        for (copy, &text) in texts.iter_mut().zip(self.texts()) {
            text.clone_into(copy);
        }
        let texts = texts.each_ref().map(String::as_str);
        Decoded {
            tape: Frame { nodes, texts },
            values: &nodes[..self.values.len()],
            is_frame: self.is_frame,
        }
    }

    /// The nodes in use.
    #[inline]
    pub fn nodes(&self) -> &'a [Node] {
        self.tape.nodes
    }

    /// The input, the scratch, the built-in names and the schema.
    #[inline]
    pub fn texts(&self) -> &[&'a str; 4] {
        &self.tape.texts
    }

    /// The frame, unless this is a lone value.
    #[inline]
    pub fn frame(&self) -> Option<&Frame<'a, 'a>> {
        self.is_frame.then_some(&self.tape)
    }

    /// The index of the payload, or of the lone value.
    #[inline]
    pub fn root(&self) -> usize {
        if self.is_frame { PAYLOAD } else { 0 }
    }

    /// The value whose node has this index. The envelope's members are none.
    #[inline]
    pub fn value(&self, index: usize) -> Option<Value<'_, 'a>> {
        let tape = self.values.get(index..)?;
        Some(Value {
            node: tape.first()?,
            tape,
            texts: &self.tape.texts,
        })
    }
}

/// The value of a draft, unless that is a frame.
pub fn value_of<'t, 'a>(draft: &'t crate::Draft<'a>) -> Option<Value<'t, 'a>> {
    draft.lone_value()
}

/// The node of a value, within its tape.
#[inline]
pub fn node_of<'t>(value: Value<'t, '_>) -> &'t Node {
    value.node
}

/// What a node says, with no branch taken to learn it.
#[derive(Clone, Copy)]
pub struct Fields {
    /// Null, false, true, number, text, reference, array or map, numbered from 0.
    pub kind: u32,
    /// Whether it is an array or a map.
    pub is_container: bool,
    /// Whether it is a number, text or a reference.
    pub has_text: bool,
    /// Whether it is a map's key.
    pub is_key: bool,
    /// The index of its text in [`Decoded::texts`].
    pub source: usize,
    /// Where its text starts.
    pub start: usize,
    /// The length of its text, or how many items it holds.
    pub len: usize,
    /// How many nodes it spans.
    pub extent: usize,
}

impl From<&Node> for Fields {
    #[inline(always)]
    fn from(node: &Node) -> Self {
        Self {
            kind: node.kind(),
            is_container: node.is_container(),
            has_text: (tag::NUMBER..=tag::REFERENCE).contains(&node.kind()),
            is_key: node.has(tag::KEY),
            source: node.source(),
            start: node.start as usize,
            len: node.len as usize,
            extent: node.extent(),
        }
    }
}

/// How many bytes come before the first quote, backslash or control character: those that a JSON
/// string holds as they are.
#[inline(always)]
pub fn plain_len(bytes: &[u8]) -> usize {
    crate::wire::scan::find::<{ crate::wire::grammar::QUOTE_STOP }>(bytes, 0)
}
