//! How buffers are shared out, grown and given back, by sessions, the adapter and accp-host.
//!
//! Within one call a step takes just what it uses. A frame of `n` nodes then needs `2 * n`: its
//! tape, and the copy from which its line of the context is written.

/// A decode may take this fraction of the free bytes for text that has escapes.
pub const UNESCAPED_SHARE: usize = 2;
/// The bytes kept for each token of a summary. No vocabulary averages so many on real text.
pub const SUMMARY_BYTES_PER_TOKEN: usize = 12;
/// An adapter whose session has a history drafts a message in this fraction of its work buffers.
pub const DRAFT_SHARE: usize = 4;
/// A buffer that has grown past this many bytes is given back when the call ends.
pub const IDLE_BYTES: usize = 512 << 10;
/// The bytes of a buffer that grows, at first and after it was given back.
pub const FIRST_BYTES: usize = 16 << 10;
/// The nodes that a host lends to a decode with policies, so that they seldom see a message twice.
pub const POLICY_NODES: usize = 8 << 10;
/// The bytes that it lends to one.
pub const POLICY_BYTES: usize = 256 << 10;
/// A small frame can claim a huge tape. Growing by steps lets the expansion limit refuse it first.
pub const MOST_NODE_GROWTH: usize = 4;
/// The subject of an error that says that the loan, and not a draft's buffer, is too small.
pub const LOAN: &str = "loan";
/// The subject of such an error about a draft's buffer.
pub const DRAFT: &str = "draft";

/// The nodes to ask for when `lent` were `lacking` too few. Nodes are most of a large frame's memory,
/// so they grow by only a quarter at least.
pub(crate) fn more_nodes(lent: usize, lacking: usize) -> usize {
    lent.saturating_add(lacking.max(lent / 4).max(64))
}

/// The bytes to ask for. A later step may lack some too, so they double at least.
pub(crate) fn more_bytes(lent: usize, lacking: usize) -> usize {
    lent.saturating_add(lacking.max(lent).max(1024))
}

/// Gives back a buffer whose contents are not needed, if it has grown past [`IDLE_BYTES`].
#[cfg(feature = "alloc")]
#[inline]
pub fn release<T: Clone + Default>(buffer: &mut alloc::vec::Vec<T>) {
    if size_of_val(buffer.as_slice()) > IDLE_BYTES {
        *buffer = alloc::vec![T::default(); FIRST_BYTES / size_of::<T>()];
    }
}
