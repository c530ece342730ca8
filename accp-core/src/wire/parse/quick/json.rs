//! Reads JSON, starting at [`value`], and notes what can be copied into a frame as it stands. Each
//! function returns where what it read ends.

use accp_schemas::spelling;

use super::{FreeNodes, ParseState, quoted, require, take_container};
use crate::wire::grammar::{KEY_END, QUOTE_STOP, SPECIAL, byte_at, is_blank};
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
        let (end, _) = input.find::<SPECIAL>(at + 1);
        return string(input, at + 1, end, free.split_off_first_mut()?, state);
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
        let end = if KIND == tag::MAP {
            member(input, at, &mut free, state)?
        } else {
            value(input, at, &mut free, state)?
        };
        (next, at) = token(input, end)?;
        head.len += 1;
        at += 1;
        if next != b',' {
            state.close(head, capacity - free.len());
            return (next == closer).then_some(at);
        }
    }
}

/// Reads a key and its value. The search for a token's end is slow to answer, and each token must
/// wait for the one before, so one search serves a short key and the text after it.
#[inline(always)]
fn member(
    input: &Wide<'_>,
    at: usize,
    free: &mut FreeNodes<'_>,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let slot = free.split_off_first_mut()?;
    let block = input.block(at);
    let specials = input.having_in_two::<SPECIAL>(at);
    let colon = block.equal_to(b':').trailing_zeros() as usize;
    // The lowest mark is the opening quote, and the next must be the closing one.
    let close = (specials & !1).trailing_zeros() as usize;
    let is_short_key = (3..BLOCK - 1).contains(&colon)
        && close + 1 == colon
        && [block.bytes[0], block.bytes[colon - 1]] == *b"\"\""
        && block.bytes[1] != b' '
        && block.bytes[colon - 2] != b' ';
    let start = if is_short_key {
        *slot = Node::span(BARE | tag::KEY, at + 1, at + close);
        let text_lane = colon + ":\"".len();
        let in_text = specials >> text_lane;
        if block.bytes[colon + 1] == b'"' && in_text != 0 {
            let start = at + text_lane;
            let end = start + in_text.trailing_zeros() as usize;
            return string(input, start, end, free.split_off_first_mut()?, state);
        }
        at + colon + 1
    } else {
        core::hint::cold_path();
        call_wide!(any_key, input, at, slot, &mut *state)?
    };
    value(input, start, free, state)
}

/// Reads a key and its colon.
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

/// Reads the text from `start`, whose first special byte is at `end`.
#[inline(always)]
fn string(
    input: &Wide<'_>,
    start: usize,
    end: usize,
    slot: &mut Node,
    state: &mut ParseState<'_>,
) -> Option<usize> {
    let [text @ .., b'"'] = input.bytes().get(start..end + 1)? else {
        return rest_of_string(input, start, end, slot, state);
    };
    let is_bare =
        text.last().is_some_and(|&last| last != b' ') && !is_mistakable(input, start, text);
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

/// Whether `text`, which stands at `start`, starts with a space or could be taken for another kind
/// of value.
#[inline(always)]
fn is_mistakable(input: &Wide<'_>, start: usize, text: &[u8]) -> bool {
    if SUSPECT_LENGTHS[usize::from(byte_at(text, 0))] >> text.len().min(7) & 1 == 0 {
        return false;
    }
    let block = input.block(start);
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
