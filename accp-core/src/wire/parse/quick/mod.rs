//! The quick parsers: the same tape as the plain ones give, from code that reads a block at a time.
//!
//! [`document::read`] takes a lone value or JSON, and a frame's parser calls into [`value`]. They
//! name no errors. On meeting one, or something rare, they return `None`, and the plain parser
//! starts afresh. They recurse, and so are for hosts only.

mod bare;
mod containers;
pub(crate) mod document;
mod json;
mod quoted;
mod table;
pub(crate) mod value;
pub(crate) mod words;

use crate::Limits;
use crate::wire::grammar::MOST_GROWTH;
use crate::wire::node::Node;
use crate::wire::output::Output;

/// Deeper input goes to the plain parsers, which do not recurse. A debug build takes kilobytes for
/// each level here.
const MAX_DEPTH: usize = 24;

/// What the parsers seldom touch, kept out of their registers.
pub(crate) struct ParseState<'o> {
    pub(crate) scratch: Output<'o>,
    /// How many more containers may open.
    depth_left: usize,
    /// What the keys that tables repeat add to the JSON.
    growth: usize,
}

impl<'o> ParseState<'o> {
    #[inline(always)]
    pub(crate) fn new(scratch: Output<'o>, depth: usize) -> Self {
        Self {
            scratch,
            depth_left: depth.min(MAX_DEPTH),
            growth: 0,
        }
    }

    /// Takes the first of `nodes` for a container of this kind, and returns it with the free ones.
    #[inline(always)]
    fn open<'t>(
        &mut self,
        kind: u32,
        nodes: &'t mut [Node],
    ) -> Option<(&'t mut Node, FreeNodes<'t>)> {
        let (container, free) = nodes.split_first_mut()?;
        *container = Node::container(kind);
        self.depth_left = self.depth_left.checked_sub(1)?;
        Some((container, free))
    }

    /// Ends a container that spans `extent` nodes.
    #[inline(always)]
    fn close(&mut self, container: &mut Node, extent: usize) {
        container.start = extent as u32;
        self.depth_left += 1;
    }

    /// Whether what was read from `text_len` bytes is sure not to expand past the limit.
    #[inline(always)]
    pub(crate) fn is_within(&self, text_len: usize, limits: &Limits) -> bool {
        text_len
            .saturating_add(self.growth)
            .saturating_mul(MOST_GROWTH)
            <= limits.expanded_size
    }
}

/// The nodes that are not yet filled. Each parser takes what it needs from the front.
pub(crate) type FreeNodes<'t> = &'t mut [Node];

/// With `?`, leaves the input to the plain parser unless `holds`.
#[inline(always)]
pub(crate) fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// Takes off `free` the nodes of the container that a call has just put at its front.
#[inline(always)]
fn take_container(free: &mut FreeNodes<'_>) -> Option<()> {
    let extent = free.first()?.start as usize;
    free.split_off_mut(..extent).map(drop)
}
