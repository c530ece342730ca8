//! Tells what an unquoted value stands for, settling the common cases without a loop.

use accp_schemas::spelling;

use crate::wire::node::{Node, tag};
use crate::wire::parse::value::kind_of_bare;
use crate::wire::scan::wide::{BLOCK, Block};

/// For each first byte, the lengths at which a value may be other than text, one bit each.
static SUSPECT_LENGTHS: [u32; 256] = {
    let mut lengths: [u32; 256] = [0; 256];
    (
        lengths[b'~' as usize],
        lengths[b't' as usize],
        lengths[b'f' as usize],
    ) = (1 << 1, 1 << 4, 1 << 5);
    (
        lengths[b'$' as usize],
        lengths[b'-' as usize],
        lengths[b' ' as usize],
    ) = (u32::MAX, u32::MAX, u32::MAX);
    let mut digit = b'0' as usize;
    while digit <= b'9' as usize {
        (lengths[digit], digit) = (u32::MAX, digit + 1);
    }
    lengths
};

pub(super) const BARE: u32 = tag::BARE | tag::JSON_CLEAN;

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
        // The byte at `end` is not a digit.
        let others = !block.digits() >> start;
        let whole_len = others.trailing_zeros() as usize;
        let is_number = match block.bytes[(start + whole_len) % BLOCK] {
            _ if whole_len == len => true,
            b'.' if (others & (others - 1)).trailing_zeros() as usize == len => whole_len + 1 < len,
            b'.' | b'e' | b'E' => return by_spelling(block.bytes.get(start..end)?),
            _ => false,
        };
        return Some(if is_number && (first != b'0' || whole_len == 1) {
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
