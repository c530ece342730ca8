//! Reads tables whose columns have bare keys, starting at [`read`].
//!
//! The header becomes a list of key nodes at the far end of the tape. A group's link counts the
//! columns inside it.

use accp_schemas::spelling;

use super::{ParseState, require, take_container, value};
use crate::wire::grammar::{
    KEY_END, KEY_OVERHEAD, MAX_COLUMNS, MAX_HEADER_DEPTH, MAX_KEY_BYTES, byte_at, closer_of,
    ends_cell,
};
use crate::wire::node::{Node, tag};
use crate::wire::parse::value::BARE;
use crate::wire::scan;
use crate::wire::scan::wide::{Wide, call_wide};

/// Starts at the outer bracket, and returns where the closing one ends.
#[inline(always)]
pub(super) fn read(
    input: &Wide<'_>,
    start: usize,
    nodes: &mut [Node],
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let is_keyed = input.byte(start) == b'{';
    let most = nodes.len().min(MAX_COLUMNS);
    let columns = &mut nodes[..most];
    let (mut at, count) = header(input.bytes(), start + 1, columns, MAX_HEADER_DEPTH)?;
    let capacity = nodes.len() - count;
    nodes.copy_within(..count, capacity);
    let (nodes, columns) = nodes.split_at_mut_checked(capacity)?;
    let kind = if is_keyed { tag::MAP } else { tag::ARRAY };
    let (head, mut free) = state.open(kind, nodes)?;
    while input.byte(at) == b'|' || (input.byte(at) == b'\n' && input.byte(at + 1) != b'@') {
        if is_keyed {
            // The key's colon is then the mark before the first cell.
            at = value::key(input, at + 1, free.split_off_first_mut()?, state)? - 1;
        }
        at = call_wide!(cells, input, (at, &*columns), &mut *free, &mut *state)?;
        require(free.first()?.len > 0)?;
        take_container(&mut free)?;
        head.len += 1;
    }
    state.close(head, capacity - free.len());
    (head.len > 0 && input.byte(at) == closer_of(input.byte(start))).then_some(at + 1)
}

/// Starts at the opening brace. Returns where the closing one ends, and how many columns stand
/// between.
fn header(
    bytes: &[u8],
    mut at: usize,
    columns: &mut [Node],
    levels: usize,
) -> Option<(usize, usize)> {
    let levels = levels.checked_sub(1)?;
    let mut count = 0;
    loop {
        let start = at + 1;
        let end = scan::find::<KEY_END>(bytes, at + 1);
        let key = bytes
            .get(start..end)
            .filter(|key| spelling::has_bare_ends(key) && key.len() <= MAX_KEY_BYTES)?;
        let (mut earlier, [column, inner @ ..]) = columns.split_at_mut_checked(count)? else {
            return None;
        };
        while let Some(sibling) = earlier.first() {
            require(sibling.len as usize != key.len() || bytes.get(sibling.range())? != key)?;
            earlier = earlier.get_mut(1 + sibling.link as usize..)?;
        }
        let mut inside = 0;
        at = end;
        if byte_at(bytes, end) == b'{' {
            (at, inside) = header(bytes, end, inner, levels)?;
        }
        *column = Node {
            link: inside as u32,
            ..Node::span(BARE | tag::TEXT | tag::KEY, start, end)
        };
        count += 1 + inside;
        if byte_at(bytes, at) != b',' {
            return (byte_at(bytes, at) == b'}').then_some((at + 1, count));
        }
    }
}

/// Reads a row or a group as a map, which may be empty. Starts at the mark before its first cell,
/// and returns where its last one ends.
#[inline(always)]
fn cells(
    input: &Wide<'_>,
    (mut at, mut columns): (usize, &[Node]),
    nodes: &mut [Node],
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let capacity = nodes.len();
    let (head, mut free) = state.open(tag::MAP, nodes)?;
    loop {
        let column = columns.split_off_first()?;
        let is_present;
        if column.link != 0 {
            let group = columns.split_off(..column.link as usize)?;
            at = call_wide!(cells, input, (at, group), free.get_mut(1..)?, &mut *state)?;
            let map = *free.get(1)?;
            is_present = map.len > 0;
            if is_present {
                *free.split_off_mut(..1 + map.start as usize)?.first_mut()? = *column;
            }
        } else {
            at += 1;
            is_present = !ends_cell(input.byte(at));
            if is_present {
                *free.split_off_first_mut()? = *column;
                at = value::value(input, at, &mut free, state)?;
            }
        }
        if is_present {
            head.len += 1;
            state.growth = state
                .growth
                .saturating_add(column.len as usize + KEY_OVERHEAD);
        }
        if columns.is_empty() {
            state.close(head, capacity - free.len());
            return Some(at);
        }
        require(input.byte(at) == b',')?;
    }
}
