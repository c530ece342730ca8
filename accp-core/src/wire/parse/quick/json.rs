//! Reads JSON, starting at [`value`], and notes what can be copied into a frame as it stands. Each
//! function returns where what it read ends.

use accp_schemas::spelling;

use super::{FreeNodes, ParseState, quoted, require, take_container};
use crate::wire::grammar::{KEY_END, QUOTE_STOP, SPECIAL, is_blank};
use crate::wire::node::{Node, tag};
use crate::wire::scan::wide::{BLOCK, Block, Wide, call_wide, without_lowest};

/// Text with no escape. The caller has found the input free of the characters that only ACCP
/// escapes.
const CLEAN: u32 = tag::TEXT | tag::JSON_CLEAN | tag::CLEAN;
const BARE: u32 = CLEAN | tag::UNBROKEN | tag::VERBATIM;
const QUOTED: u32 = CLEAN | tag::VERBATIM;

/// The next byte that is not blank, and its place.
#[inline(always)]
fn token(input: &Wide<'_>, mut at: usize) -> Option<(u8, usize)> {
    loop {
        let byte = *input.bytes().get(at)?;
        if byte > b' ' {
            return Some((byte, at));
        }
        core::hint::cold_path();
        at = is_blank(byte).then_some(at + 1)?;
    }
}

#[inline(always)]
pub(super) fn value(
    input: &Wide<'_>,
    at: usize,
    free: &mut FreeNodes<'_>,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let (first, at) = token(input, at)?;
    if first == b'"' {
        return string(input, at + 1, free.split_off_first_mut()?, state);
    }
    let end = match first {
        b'{' => call_wide!(container::<{ tag::MAP }>, input, at, &mut **free, state)?,
        b'[' => call_wide!(container::<{ tag::ARRAY }>, input, at, &mut **free, state)?,
        _ => return unquoted(input, at, free.split_off_first_mut()?),
    };
    take_container(free).map(|()| end)
}

#[inline(always)]
fn container<const KIND: u32>(
    input: &Wide<'_>,
    at: usize,
    nodes: &mut [Node],
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let capacity = nodes.len();
    let closer = if KIND == tag::MAP { b'}' } else { b']' };
    let (head, mut free) = state.open(KIND, nodes)?;
    let (mut next, mut at) = token(input, at + 1)?;
    if next == closer {
        state.close(head, 1);
        return Some(at + 1);
    }
    loop {
        if KIND == tag::MAP {
            at = key(input, at, free.split_off_first_mut()?, state)?;
        }
        (next, at) = token(input, value(input, at, &mut free, state)?)?;
        head.len += 1;
        at += 1;
        if next != b',' {
            state.close(head, capacity - free.len());
            return (next == closer).then_some(at);
        }
    }
}

/// Reads a key and its colon.
#[inline(always)]
fn key(input: &Wide<'_>, at: usize, slot: &mut Node, state: &mut ParseState<'_>) -> Option<usize> {
    let block = input.block(at);
    // Lane 0 is the opening quote, so its mark is cleared.
    let close = (block.having::<KEY_END>() & !1).trailing_zeros() as usize;
    if let Some([b'"', first, ..]) = block.bytes.first_chunk::<2>()
        && (2..BLOCK - 1).contains(&close)
        && block.bytes[close..close + 2] == *b"\":"
        && *first != b' '
        && block.bytes[close - 1] != b' '
    {
        *slot = Node::span(BARE | tag::KEY, at + 1, at + close);
        return Some(at + close + 2);
    }
    call_wide!(any_key, input, at, slot, state)
}

#[inline(always)]
fn any_key(
    input: &Wide<'_>,
    at: usize,
    slot: &mut Node,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let (b'"', open) = token(input, at)? else {
        return None;
    };
    let (mut end, stop) = input.find::<KEY_END>(open + 1);
    if stop == b'"' && spelling::has_bare_ends(input.bytes().get(open + 1..end)?) {
        *slot = Node::span(BARE, open + 1, end);
        end += 1;
    } else {
        end = rest_of_string(input, open + 1, end, slot, state)?;
    }
    slot.tag |= tag::KEY;
    token(input, end).and_then(|(next, colon)| (next == b':').then_some(colon + 1))
}

#[inline(always)]
fn string(
    input: &Wide<'_>,
    start: usize,
    slot: &mut Node,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let block = input.block(start);
    let len = block.having::<SPECIAL>().trailing_zeros() as usize;
    let (end, stop) = match block.bytes.get(len) {
        Some(&stop) => (start + len, stop),
        None => input.find::<SPECIAL>(start + BLOCK),
    };
    if stop != b'"' {
        return rest_of_string(input, start, end, slot, state);
    }
    let text = input.bytes().get(start..end)?;
    let is_bare = text.last().is_some_and(|&last| last != b' ') && !is_mistakable(block, text);
    *slot = Node::span(if is_bare { BARE } else { QUOTED }, start, end);
    Some(end + 1)
}

/// For each first byte, the lengths at which text may need quotes. The last bit stands for all
/// longer ones.
static SUSPECT_LENGTHS: [u8; 256] = {
    let mut lengths = [0u8; 256];
    let mut byte = 0;
    while byte < lengths.len() {
        lengths[byte] = match byte as u8 {
            b'~' => 1 << "~".len(),
            b't' | b'n' => 1 << "true".len(),
            b'f' => 1 << "false".len(),
            b'0'..=b'9' | b'+' | b'-' | b'.' | b'$' | b' ' => u8::MAX,
            _ => 0,
        };
        byte += 1;
    }
    lengths
};

/// Whether `text`, which `block` starts with, starts with a space or could be taken for another
/// kind of value.
#[inline(always)]
fn is_mistakable(block: Block<'_>, text: &[u8]) -> bool {
    if SUSPECT_LENGTHS[usize::from(block.bytes[0])] >> text.len().min(7) & 1 == 0 {
        return false;
    }
    match block.digits().trailing_ones() as usize {
        digits if digits == text.len() => true,
        digits @ 1..BLOCK if !matches!(block.bytes[digits], b'.' | b'e' | b'E') => false,
        _ => is_mistakable_by_spelling(text),
    }
}

#[cold]
#[inline(never)]
fn is_mistakable_by_spelling(text: &[u8]) -> bool {
    text.starts_with(b" ") || spelling::is_mistakable(text)
}

/// Reads on from `at` in text that needs quotes.
#[inline(always)]
fn rest_of_string(
    input: &Wide<'_>,
    start: usize,
    at: usize,
    slot: &mut Node,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let (end, stop) = input.find::<QUOTE_STOP>(at);
    *slot = Node::span(QUOTED, start, end);
    if stop == b'"' {
        Some(end + 1)
    } else {
        quoted::read_rest::<false>(input, slot, &mut state.scratch)
    }
}

/// What follows the value is left for the caller to judge.
#[inline(always)]
fn unquoted(input: &Wide<'_>, at: usize, slot: &mut Node) -> Option<usize> {
    const AS_IT_STANDS: u32 = tag::UNBROKEN | tag::VERBATIM;
    let block = input.block(at);
    let (flags, len) = match block.bytes {
        [b't', b'r', b'u', b'e', ..] => (tag::TRUE | AS_IT_STANDS, "true".len()),
        [b'f', b'a', b'l', b's', b'e', ..] => (tag::FALSE | AS_IT_STANDS, "false".len()),
        [b'n', b'u', b'l', b'l', ..] => (tag::NULL, "null".len()),
        _ => {
            let len = plain_number_len(block).or_else(|| number_len(input.bytes(), at))?;
            (tag::NUMBER | AS_IT_STANDS, len)
        }
    };
    *slot = Node::span(flags, at, at + len);
    Some(at + len)
}

/// The length of a number with no sign, leading zero or exponent.
#[inline(always)]
fn plain_number_len(block: Block<'_>) -> Option<usize> {
    // The first byte that is no digit ends the whole part, and the second ends a fraction.
    let others = !block.digits();
    let whole_end = others.trailing_zeros() as usize;
    let fraction_end = without_lowest(others).trailing_zeros() as usize;
    let has_fraction = *block.bytes.get(whole_end)? == b'.' && fraction_end > whole_end + 1;
    let len = if has_fraction {
        fraction_end
    } else {
        whole_end
    };
    require(whole_end > 0 && (block.bytes[0] != b'0' || whole_end == 1))?;
    (!block.bytes.get(len)?.eq_ignore_ascii_case(&b'e')).then_some(len)
}

#[cold]
#[inline(never)]
fn number_len(bytes: &[u8], at: usize) -> Option<usize> {
    spelling::number_end(bytes, at).map(|end| end - at)
}
