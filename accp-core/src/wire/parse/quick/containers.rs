//! Reads arrays and maps. Each function starts at the opening bracket, and returns where the closing one ends.

use super::value::{self, ShortKey};
use super::{Free, Room, table};
use crate::wire::grammar::KEY_END;
use crate::wire::node::{Node, tag};
use crate::wire::scan::wide::{Wide, call_wide};

#[inline(always)]
pub(super) fn map(
    input: &Wide<'_>,
    at: usize,
    nodes: &mut [Node],
    room: &mut Room<'_>,
) -> Option<usize> {
    if input.byte(at + 1) == b'{' {
        return call_wide!(table::read, input, at, nodes, room);
    }
    container::<{ tag::MAP }>(input, at, nodes, room)
}

#[inline(always)]
pub(super) fn array(
    input: &Wide<'_>,
    at: usize,
    nodes: &mut [Node],
    room: &mut Room<'_>,
) -> Option<usize> {
    if input.byte(at + 1) == b'{'
        && let (end, b',' | b'{' | b'}') = input.find::<KEY_END>(at + 2)
        && end > at + 2
    {
        return call_wide!(table::read, input, at, nodes, room);
    }
    container::<{ tag::ARRAY }>(input, at, nodes, room)
}

#[inline(always)]
fn container<const KIND: u32>(
    input: &Wide<'_>,
    mut at: usize,
    nodes: &mut [Node],
    room: &mut Room<'_>,
) -> Option<usize> {
    let capacity = nodes.len();
    let closer = if KIND == tag::MAP { b'}' } else { b']' };
    let (head, mut free) = nodes.split_first_mut()?;
    *head = Node {
        tag: KIND,
        start: 1,
        len: 0,
        link: 0,
    };
    room.depth = room.depth.checked_sub(1)?;
    if input.byte(at + 1) == closer {
        room.depth += 1;
        return Some(at + 2);
    }
    loop {
        at = if KIND == tag::MAP {
            field(input, at + 1, &mut free, room)?
        } else {
            value::value(input, at + 1, &mut free, room)?
        };
        head.len += 1;
        let next = *input.bytes().get(at)?;
        if next != b',' {
            (head.start, room.depth) = ((capacity - free.len()) as u32, room.depth + 1);
            return (next == closer).then_some(at + 1);
        }
    }
}

#[inline(always)]
fn field(input: &Wide<'_>, at: usize, free: &mut Free<'_>, room: &mut Room<'_>) -> Option<usize> {
    let slot = free.split_off_first_mut()?;
    let Some(key) = ShortKey::at(input, at) else {
        core::hint::cold_path();
        let start = call_wide!(value::key, input, at, slot, &mut *room)?;
        return value::value(input, start, free, room);
    };
    *slot = key.node();
    key.value(input, free, room)
}
