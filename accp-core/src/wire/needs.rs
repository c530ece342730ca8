//! How large the lent buffers must be, from one quick look at the input.
//!
//! [`Needs::of`] counts separators without parsing. It runs when a caller asks, and when a buffer
//! has turned out too small, to say in the error what would do.

use super::grammar::{MAX_COLUMNS, MAX_HEADER_DEPTH, QUOTE_STOP, SPECIAL, byte_at};
use super::scan;
use super::skip;
use super::write::table::planning_nodes;
use crate::error::Fault;
use crate::{Error, ErrorKind};

/// A frame's header and envelope, the root, and groups that open before they turn out empty.
const FIXED_NODES: usize = 20;

/// Buffer lengths that are enough for one input. They may be somewhat more than it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// The length of the node buffer.
    pub nodes: usize,
    /// The length of the scratch buffer, in bytes.
    pub scratch: usize,
}

impl Needs {
    /// Counts separators, each of which brings one item: a node, or two with its key.
    #[inline(never)]
    pub(crate) fn of(bytes: &[u8], is_json: bool) -> Self {
        let mut needs = Self {
            nodes: FIXED_NODES,
            scratch: 0,
        };
        let mut items = 0;
        let mut rows: usize = 0;
        let mut groups = 0;
        // One bit for each of the innermost open containers, set where items have no keys.
        let mut keyless: u32 = 0;
        let mut at = scan::find::<SPECIAL>(bytes, 0);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'"' => at = needs.add_quoted(bytes, at),
                b'[' | b'{' => {
                    // `[{` may open a table, whose cells get keys.
                    let is_keyless = byte == b'[' && byte_at(bytes, at + 1) != b'{';
                    keyless = keyless << 1 | u32::from(is_keyless);
                }
                b']' | b'}' => keyless >>= 1,
                b'|' | b'\n' if !is_json => rows += 1,
                _ => {}
            }
            if matches!(byte, b'[' | b'{' | b',') {
                items += 1;
                needs.nodes += if keyless & 1 != 0 { 1 } else { 2 };
                // Only in a table's header does a brace follow a key.
                let before = byte_at(bytes, at.wrapping_sub(1));
                let follows_key = !matches!(before, b':' | b'[' | b'{' | b',' | b'|' | b'\n');
                groups += usize::from(byte == b'{' && follows_key);
            }
            at = scan::find::<SPECIAL>(bytes, at + 1);
        }
        // A row brings its own map, its key, its first cell, and each group that holds a cell.
        let by_cells = (items + rows).saturating_mul(MAX_HEADER_DEPTH - 1);
        let filled_groups = by_cells.min(rows.saturating_mul(groups.min(MAX_COLUMNS)));
        let keyed_nodes = rows.saturating_mul(2).saturating_add(filled_groups);
        needs.nodes = needs.nodes.saturating_add(keyed_nodes.saturating_mul(2));
        needs
    }

    /// Adds the scratch that the text in the quotes at `open` takes, and returns where they close.
    fn add_quoted(&mut self, bytes: &[u8], open: usize) -> usize {
        let close = skip::closing_quote(bytes, open);
        let first_stop = scan::find::<QUOTE_STOP>(bytes, open + 1);
        let rest = bytes.get(first_stop..close).unwrap_or(&[]);
        if rest.iter().any(|byte| matches!(byte, b'\\' | b'\r')) {
            self.scratch += close - open;
        }
        close
    }

    /// What restoring one default adds: its key and its value.
    pub(crate) fn of_default(text: &[u8]) -> Self {
        let needs = Self::of(text, true);
        Self {
            nodes: needs.nodes - FIXED_NODES + 2,
            ..needs
        }
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.max(other.nodes),
            scratch: self.scratch.max(other.scratch),
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            scratch: self.scratch.saturating_add(other.scratch),
        }
    }

    /// Adds the nodes in which the compact form plans its tables.
    pub(crate) fn for_writing(self) -> Self {
        self.plus(Self {
            nodes: planning_nodes(self.nodes),
            scratch: 0,
        })
    }

    /// Turns a fault into an error. If a buffer was too small, `needs` says what would do.
    #[cold]
    pub(crate) fn explain(fault: Fault, needs: impl FnOnce() -> Self) -> Error {
        if fault.kind.code().is_some() {
            return fault.into();
        }
        let Self { nodes, scratch } = needs();
        let needed = match fault.kind {
            ErrorKind::NodesTooFew => nodes,
            _ => scratch,
        };
        Error::too_small(fault.kind, needed)
    }
}
