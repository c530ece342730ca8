//! Reads ACCP values with [`value`], and whole fields with [`ShortKey`]. Each function returns
//! where what it read ends.

use super::{FreeNodes, ParseState, bare, containers, quoted, require, take_container};
use crate::wire::grammar::{KEY_END, SPECIAL};
use crate::wire::node::{Node, tag};
use crate::wire::parse::value::BARE;
use crate::wire::scan::wide::{BLOCK, Block, Wide, call_wide};

/// The start of a field: a bare key that lies within one block, and its colon.
#[derive(Clone, Copy)]
pub(crate) struct ShortKey<'b> {
    pub(crate) block: Block<'b>,
    at: usize,
    pub(crate) len: usize,
    /// The lane of the first special byte.
    stop: usize,
}

impl<'b> ShortKey<'b> {
    #[inline(always)]
    pub(crate) fn at(input: &'b Wide<'_>, at: usize) -> Option<Self> {
        let block = input.block(at);
        let len = block.equal_to(b':').trailing_zeros() as usize;
        let stop = block.having::<SPECIAL>().trailing_zeros() as usize;
        let is_key =
            0 < len && len < stop && block.bytes[len - 1] != b' ' && block.bytes[0] != b' ';
        is_key.then_some(Self {
            block,
            at,
            len,
            stop,
        })
    }

    #[inline(always)]
    pub(crate) fn node(self) -> Node {
        Node::span(BARE | tag::TEXT | tag::KEY, self.at, self.at + self.len)
    }

    /// Reads the key's value, which most often ends in the same block.
    #[inline(always)]
    pub(crate) fn value(
        self,
        input: &Wide<'_>,
        free: &mut FreeNodes<'_>,
        state: &mut ParseState<'_>,
    ) -> Option<usize> {
        let start = self.len + 1;
        if self.stop >= BLOCK {
            value(input, self.at + start, free, state)
        } else if self.stop == start {
            opened(input, self.at + start, self.block.bytes[start], free, state)
        } else {
            let slot = free.split_off_first_mut()?;
            bare::read(self.block, self.at, start, self.stop, slot)
        }
    }
}

/// Reads any key and its colon.
#[inline(always)]
pub(crate) fn key(
    input: &Wide<'_>,
    at: usize,
    slot: &mut Node,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let (mut end, _) = input.find::<KEY_END>(at);
    if end == at && input.byte(at) == b'"' {
        end = quoted::read(input, at + 1, slot, &mut state.scratch)?;
    } else {
        require(accp_schemas::spelling::has_bare_ends(
            input.bytes().get(at..end)?,
        ))?;
        *slot = Node::span(BARE | tag::TEXT, at, end);
    }
    slot.tag |= tag::KEY;
    (input.byte(end) == b':').then_some(end + 1)
}

#[inline(always)]
pub(crate) fn value(
    input: &Wide<'_>,
    at: usize,
    free: &mut FreeNodes<'_>,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let block = input.block(at);
    match block.having::<SPECIAL>().trailing_zeros() as usize {
        0 => opened(input, at, block.bytes[0], free, state),
        len @ ..BLOCK => bare::read(block, at, 0, len, free.split_off_first_mut()?),
        _ => {
            let (end, _) = input.find::<SPECIAL>(at + BLOCK);
            bare::read_long(input.bytes(), at, end, free.split_off_first_mut()?)
        }
    }
}

/// Reads a value that starts with the special byte `opener`.
#[inline(always)]
fn opened(
    input: &Wide<'_>,
    at: usize,
    opener: u8,
    free: &mut FreeNodes<'_>,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let end = match opener {
        b'"' => {
            let slot = free.split_off_first_mut()?;
            return quoted::read(input, at + 1, slot, &mut state.scratch);
        }
        b'{' => call_wide!(containers::map, input, at, &mut **free, state)?,
        b'[' => call_wide!(containers::array, input, at, &mut **free, state)?,
        _ => return None,
    };
    take_container(free).map(|()| end)
}
