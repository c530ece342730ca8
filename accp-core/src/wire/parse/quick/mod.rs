//! The quick parsers: the same tape as the plain ones give, from code that reads a block at a time.
//!
//! They name no errors. On meeting one, or something rare, they return `None`, and the plain parser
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

/// Deeper input goes to the plain parsers, which do not recurse. A debug build takes kilobytes for each level here.
const MAX_DEPTH: usize = 24;

/// What the parsers seldom touch, kept out of their registers.
pub(crate) struct Room<'o> {
    pub(crate) scratch: Output<'o>,
    /// How many more containers may open.
    depth: usize,
    /// What the keys that tables repeat add to the JSON.
    growth: usize,
}

impl<'o> Room<'o> {
    #[inline(always)]
    pub(crate) fn new(scratch: Output<'o>, depth: usize) -> Self {
        Self {
            scratch,
            depth: depth.min(MAX_DEPTH),
            growth: 0,
        }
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
pub(crate) type Free<'t> = &'t mut [Node];
