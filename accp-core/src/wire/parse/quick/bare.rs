//! Tells what an unquoted value stands for. [`read`] settles the common cases without a loop.

use accp_schemas::spelling;

use crate::wire::node::{Node, tag};
use crate::wire::parse::value::{BARE, kind_of_bare};
use crate::wire::scan::wide::{BLOCK, Block, without_lowest};

/// For each first byte, the lengths at which a value may be other than text, one bit each. `t` has
/// bit 4 for `true`, so `task` is looked at, and `ticket` is not.
static SUSPECT_LENGTHS: [u32; 256] = {
    let mut lengths = [0; 256];
    let mut byte = 0;
    while byte < lengths.len() {
        lengths[byte] = match byte as u8 {
            b'~' => 1 << "~".len(),
            b't' => 1 << "true".len(),
            b'f' => 1 << "false".len(),
            b'0'..=b'9' | b'-' | b'$' | b' ' => u32::MAX,
            _ => 0,
        };
        byte += 1;
    }
    lengths
};

/// Reads the value in the lanes from `start` up to `end` of the block at `at`. They are not empty.
#[inline(always)]
pub(super) fn read(
    block: Block<'_>,
    at: usize,
    start: usize,
    end: usize,
    slot: &mut Node,
) -> Option<usize> {
    *slot = Node::span(BARE | tag::TEXT, at + start, at + end);
    if SUSPECT_LENGTHS[usize::from(block.bytes[start % BLOCK])] >> (end - start) & 1 != 0 {
        slot.tag = BARE | kind(block, start, end)?;
    }
    (block.bytes[(end - 1) % BLOCK] != b' ').then_some(at + end)
}

#[inline(always)]
fn kind(block: Block<'_>, start: usize, end: usize) -> Option<u32> {
    let first = block.bytes[start % BLOCK];
    let len = end - start;
    if first.is_ascii_digit() {
        // One bit for each byte that is no digit, as the one at `end` is not: `12.5,` is 0b10100.
        // The lowest ends the whole part and, with that cleared, the next ends the fraction.
        let others = !block.digits() >> start;
        let whole_len = others.trailing_zeros() as usize;
        let is_number = match block.bytes[(start + whole_len) % BLOCK] {
            _ if whole_len == len => true,
            b'.' if without_lowest(others).trailing_zeros() as usize == len => whole_len + 1 < len,
            b'.' | b'e' | b'E' => return by_spelling(block.bytes.get(start..end)?),
            _ => false,
        };
        let has_leading_zero = first == b'0' && whole_len > 1;
        return Some(if is_number && !has_leading_zero {
            tag::NUMBER
        } else {
            tag::TEXT
        });
    }
    match block.bytes.get(start..end)? {
        bare if bare == b"true" => Some(tag::TRUE),
        bare if bare == b"false" => Some(tag::FALSE),
        bare => by_spelling(bare),
    }
}

/// Reads a value that is too long to be a literal.
#[inline(always)]
pub(super) fn read_long(bytes: &[u8], start: usize, end: usize, slot: &mut Node) -> Option<usize> {
    let bare = bytes.get(start..end)?;
    // A number, a reference and a leading space all start with a byte up to `9`.
    let kind = if *bare.first()? > b'9' && *bare.last()? != b' ' {
        tag::TEXT
    } else {
        by_spelling(bare)?
    };
    *slot = Node::span(BARE | kind, start, end);
    Some(end)
}

#[cold]
#[inline(never)]
fn by_spelling(bare: &[u8]) -> Option<u32> {
    spelling::has_bare_ends(bare).then(|| kind_of_bare(spelling::classify(bare)))
}
