//! An adapter's memory: fixed and lent, or growing.

use core::marker::PhantomData;

use crate::session::budget::{DRAFT_SHARE, MOST_NODE_GROWTH};
use crate::{Error, ErrorKind, Node, StreamBuffer};

/// The kind of an adapter's buffers: [`Lent`] or, with `alloc`, `Growing`.
pub trait Memory {
    /// A buffer of bytes.
    type Bytes: StreamBuffer;
    /// A buffer of nodes.
    type Nodes: AsMut<[Node]>;

    /// Makes `nodes` at least `len` long, if it is a buffer that grows.
    fn grow(nodes: &mut Self::Nodes, len: usize) {
        let _ = (nodes, len);
    }

    /// Gives back what `nodes` have grown by for one large message.
    #[doc(hidden)]
    fn release_nodes(_: &mut Self::Nodes) {}

    /// The same, for bytes that hold nothing.
    #[doc(hidden)]
    fn release_bytes(_: &mut Self::Bytes) {}
}

/// Slices that the caller lends. A frame that does not fit them is refused with E1901.
#[derive(Debug)]
pub struct Lent<'b>(PhantomData<&'b mut [u8]>);

impl<'b> Memory for Lent<'b> {
    type Bytes = &'b mut [u8];
    type Nodes = &'b mut [Node];
}

/// Vectors that grow as far as the limits allow.
#[cfg(feature = "alloc")]
#[derive(Debug)]
pub struct Growing(());

#[cfg(feature = "alloc")]
impl Memory for Growing {
    type Bytes = alloc::vec::Vec<u8>;
    type Nodes = alloc::vec::Vec<Node>;

    fn grow(nodes: &mut Self::Nodes, len: usize) {
        let added = len.saturating_sub(nodes.len());
        // Without the memory they stay as they are, and the frame is refused.
        if nodes.try_reserve_exact(added).is_ok() {
            nodes.resize(nodes.len() + added, Node::EMPTY);
        }
    }

    fn release_nodes(nodes: &mut Self::Nodes) {
        crate::session::budget::release(nodes);
    }

    fn release_bytes(bytes: &mut Self::Bytes) {
        crate::session::budget::release(bytes);
    }
}

/// All of an adapter's memory. Replace any buffer to size it by itself.
#[non_exhaustive]
pub struct Buffers<M: Memory> {
    /// Gathers one incoming frame.
    pub frame: M::Bytes,
    /// Takes that frame's keys and values.
    pub nodes: M::Nodes,
    /// Takes its text that has escapes.
    pub scratch: M::Bytes,
    /// Takes an outgoing message's keys and values. A session with history uses three quarters of it.
    pub work_nodes: M::Nodes,
    /// Takes that message's text. A session with history uses three quarters of it.
    pub work_scratch: M::Bytes,
    /// Holds the frames that one callback sends.
    pub out: M::Bytes,
    /// Holds unfinished streams.
    pub streams: M::Bytes,
    /// Holds open tool calls and remembered answers.
    pub calls: M::Bytes,
}

impl<'b> Buffers<Lent<'b>> {
    /// Shares out two slices. Each direction gets half of the nodes. `frame` and `scratch` get an eighth of the
    /// bytes each, and the other four buffers three sixteenths each.
    pub fn lent(nodes: &'b mut [Node], mut bytes: &'b mut [u8]) -> Self {
        let (nodes, work_nodes) = nodes.split_at_mut(nodes.len() / 2);
        let unit = bytes.len() / 16;
        let [frame, scratch, work_scratch, out, streams, calls] = [2, 2, 3, 3, 3, 3]
            .map(|sixteenths: usize| bytes.split_off_mut(..sixteenths * unit).unwrap_or_default());
        Self {
            frame,
            nodes,
            scratch,
            work_nodes,
            work_scratch,
            out,
            streams,
            calls,
        }
    }
}

#[cfg(feature = "alloc")]
impl Buffers<Growing> {
    /// Buffers with room for everyday messages, which grow for larger ones.
    pub fn growing() -> Self {
        use alloc::vec;
        Self {
            frame: vec![],
            nodes: vec![Node::EMPTY; 256],
            scratch: vec![0; 4096],
            work_nodes: vec![Node::EMPTY; 1024],
            work_scratch: vec![0; 16384],
            out: vec![0; 4096],
            streams: vec![],
            calls: vec![],
        }
    }
}

/// Nodes and scratch that are lent together.
pub(super) struct Workspace<M: Memory> {
    pub(super) nodes: M::Nodes,
    pub(super) scratch: M::Bytes,
}

impl<M: Memory> Workspace<M> {
    pub(super) fn release(&mut self) {
        M::release_nodes(&mut self.nodes);
        M::release_bytes(&mut self.scratch);
    }

    /// Grows the buffer that `error` finds too small, and returns whether to try again.
    #[cold]
    pub(super) fn grow(&mut self, error: &Error) -> bool {
        let nodes = self.nodes.as_mut().len();
        let scratch = self.scratch.as_ref().len();
        match error.kind() {
            ErrorKind::NodesTooFew => {
                let most = nodes.max(16).saturating_mul(MOST_NODE_GROWTH);
                // A need that is met already is that of a draft, which has only its share.
                let needed = error.needed().filter(|&needed| needed > nodes);
                let with_draft =
                    needed.map(|needed| needed.saturating_add(needed / (DRAFT_SHARE - 1)));
                M::grow(&mut self.nodes, with_draft.unwrap_or(most).min(most));
            }
            ErrorKind::ScratchTooSmall => {
                self.scratch.grow(
                    error
                        .needed()
                        .unwrap_or(0)
                        .max(scratch.max(16).saturating_mul(2)),
                );
            }
            _ => {}
        }
        self.nodes.as_mut().len() > nodes || self.scratch.as_ref().len() > scratch
    }
}
