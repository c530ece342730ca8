//! Fills a tape, for the plain parsers and the builder: [`Tape::push`] for a key or a scalar, and
//! [`Tape::open`] and [`Tape::close`] around a container's items.
//!
//! An open container links to its parent, so nesting needs no stack.

use super::node::{Node, tag};
use super::output::Output;
use super::quoted::{self, Quoted};
use super::scan;
use crate::error::Fault;
use crate::{Error, ErrorKind};

/// The lent buffers while they are being filled.
pub(crate) struct Tape<'t, 'a> {
    pub(crate) nodes: &'t mut [Node],
    pub(crate) len: usize,
    /// Nodes from here up hold the headers of open tables.
    pub(crate) floor: usize,
    /// The innermost open container.
    pub(crate) open: usize,
    pub(crate) depth: usize,
    pub(crate) scratch: Output<'a>,
}

impl<'t, 'a> Tape<'t, 'a> {
    #[inline]
    pub(crate) fn new(nodes: &'t mut [Node], scratch: &'a mut [u8]) -> Self {
        Self {
            floor: nodes.len(),
            nodes,
            len: 0,
            open: 0,
            depth: 0,
            scratch: Output::new(scratch),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn push(&mut self, node: Node) -> Result<(), Fault> {
        match self.nodes.get_mut(self.len) {
            Some(slot) if self.len < self.floor => {
                *slot = node;
                self.len += 1;
                Ok(())
            }
            _ => Err(Fault::new(ErrorKind::NodesTooFew, 0)),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn open(&mut self, tag: u32) -> Result<(), Fault> {
        let index = self.len;
        self.push(Node {
            tag,
            link: self.open as u32,
            ..Node::EMPTY
        })?;
        self.open = index;
        self.depth += 1;
        Ok(())
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn close(&mut self) {
        if let Some(node) = self.nodes.get_mut(self.open) {
            node.start = (self.len - self.open) as u32;
            self.open = node.link as usize;
        }
        self.depth -= 1;
    }

    /// Counts one more item in the open container, and returns that container's tag.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn count_item(&mut self) -> u32 {
        self.nodes.get_mut(self.open).map_or(0, |node| {
            node.len += 1;
            node.tag
        })
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn container(&self) -> Node {
        Node::at(self.nodes, self.open)
    }

    /// Reads quoted text that holds more than plain bytes (see [`quoted::read`]), and returns where
    /// it ends. `flags` are the node's if the text stays where it is.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn quoted(
        &mut self,
        bytes: &[u8],
        start: usize,
        stop: usize,
        is_json: bool,
        flags: u32,
    ) -> Result<(Node, usize), Fault> {
        let mark = self.scratch.len();
        let (found, end) = quoted::read(bytes, start, stop, is_json, &mut self.scratch)?;
        let node = match found {
            Quoted::Clean => Node::span(flags | tag::JSON_CLEAN, start, end),
            Quoted::Raw => Node::span(flags, start, end),
            Quoted::Unescaped if self.scratch.is_overfull() => {
                return Err(Fault::new(ErrorKind::ScratchTooSmall, 0));
            }
            Quoted::Unescaped => {
                let flags = flags & !tag::SOURCE | tag::IN_SCRATCH;
                Node::span(flags, mark, self.scratch.len())
            }
        };
        Ok((node, end + 1))
    }

    /// The whole node buffer, and the scratch that was used, as text.
    #[inline]
    pub(crate) fn freeze(self) -> Result<(&'t mut [Node], &'a str), Error> {
        let needed = self.scratch.len();
        match self.scratch.split() {
            Some((used, _)) => Ok((self.nodes, scratch_text(used))),
            None => Err(Error::new(ErrorKind::ScratchTooSmall).needing(needed)),
        }
    }
}

/// The used part of a tape's scratch, as text. Only whole characters are put there, and checking
/// that once here spares every parser from being trusted with it.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn scratch_text(used: &[u8]) -> &str {
    if cfg!(for_speed) && used.is_empty() {
        return "";
    }
    let text = scan::utf8(used);
    debug_assert!(text.is_ok());
    text.unwrap_or("")
}
