//! Reads arrays and maps. Each function starts at the opening bracket, and returns where the
//! closing one ends.

use super::value::{self, ShortKey};
use super::{FreeNodes, ParseState, table};
use crate::wire::grammar::KEY_END;
use crate::wire::node::{Node, tag};
use crate::wire::scan::wide::{Wide, call_wide};

#[inline(always)]
pub(super) fn map(
    input: &Wide<'_>,
    at: usize,
    nodes: &mut [Node],
    state: &mut ParseState<'_>,
) -> Option<usize> {
    if input.byte(at + 1) == b'{' {
        return call_wide!(table::read, input, at, nodes, state);
    }
    container::<{ tag::MAP }>(input, at, nodes, state)
}

#[inline(always)]
pub(super) fn array(
    input: &Wide<'_>,
    at: usize,
    nodes: &mut [Node],
    state: &mut ParseState<'_>,
) -> Option<usize> {
    // A table's first key has no colon after it: `[{a,b}`.
    if input.byte(at + 1) == b'{'
        && let (end, b',' | b'{' | b'}') = input.find::<KEY_END>(at + 2)
        && end > at + 2
    {
        return call_wide!(table::read, input, at, nodes, state);
    }
    container::<{ tag::ARRAY }>(input, at, nodes, state)
}

#[inline(always)]
fn container<const KIND: u32>(
    input: &Wide<'_>,
    mut at: usize,
    nodes: &mut [Node],
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let capacity = nodes.len();
    let closer = if KIND == tag::MAP { b'}' } else { b']' };
    let (head, mut free) = state.open(KIND, nodes)?;
    if input.byte(at + 1) == closer {
        state.close(head, 1);
        return Some(at + 2);
    }
    loop {
        at = if KIND == tag::MAP {
            field(input, at + 1, &mut free, state)?
        } else {
            value::value(input, at + 1, &mut free, state)?
        };
        head.len += 1;
        let next = *input.bytes().get(at)?;
        if next != b',' {
            state.close(head, capacity - free.len());
            return (next == closer).then_some(at + 1);
        }
    }
}

#[inline(always)]
fn field(
    input: &Wide<'_>,
    at: usize,
    free: &mut FreeNodes<'_>,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let slot = free.split_off_first_mut()?;
    let Some(key) = ShortKey::at(input, at) else {
        core::hint::cold_path();
        let start = call_wide!(value::key, input, at, slot, &mut *state)?;
        return value::value(input, start, free, state);
    };
    *slot = key.node();
    key.value(input, free, state)
}
