//! Quoted text, for frames and JSON alike. [`read`] takes text without escapes in one search, and
//! leaves the rest to [`read_rest`].

use crate::wire::grammar::QUOTE_STOP;
use crate::wire::node::{Node, tag};
use crate::wire::output::Output;
use crate::wire::quoted::{self, Quoted};
#[cfg(scanner = "x86")]
use crate::wire::scan::avx512;
use crate::wire::scan::wide::{BLOCK, Wide, call_wide};

/// What each two-byte escape stands for, by its second byte, or 0.
static UNESCAPED: [u8; 256] = {
    let mut table = [0u8; 256];
    let mut letter = 0;
    while letter < table.len() {
        if let Some(byte) = accp_schemas::escape::short(letter as u8) {
            table[letter] = byte;
        }
        letter += 1;
    }
    table
};

/// Reads the text that starts at `start`, after its opening quote. Returns where its closing quote
/// ends.
#[inline(always)]
pub(super) fn read(
    input: &Wide<'_>,
    start: usize,
    slot: &mut Node,
    scratch: &mut Output<'_>,
) -> Option<usize> {
    let (stop, byte) = input.find::<QUOTE_STOP>(start);
    *slot = Node::span(tag::TEXT | tag::JSON_CLEAN, start, stop);
    if byte == b'"' {
        Some(stop + 1)
    } else {
        read_rest::<true>(input, slot, scratch)
    }
}

/// Goes on with the text in `slot`, which so far reaches a backslash or a control byte. JSON has no
/// raw lines.
#[inline(always)]
pub(super) fn read_rest<const HAS_LINES: bool>(
    input: &Wide<'_>,
    slot: &mut Node,
    scratch: &mut Output<'_>,
) -> Option<usize> {
    call_wide!(rest::<HAS_LINES>, input, slot, scratch)
}

#[inline(always)]
fn rest<const HAS_LINES: bool>(
    input: &Wide<'_>,
    slot: &mut Node,
    scratch: &mut Output<'_>,
) -> Option<usize> {
    let start = slot.range().start;
    let mut stop = slot.range().end;
    let mark = scratch.len();
    // Raw line breaks and tabs need no copy, so they are passed over first.
    while HAS_LINES && input.byte(stop) != b'\\' {
        let lane = input.quote_stops::<HAS_LINES>(stop).trailing_zeros() as usize;
        if lane < BLOCK {
            stop += lane;
            break;
        }
        stop += BLOCK;
    }
    let (found, end) = match input.byte(stop) {
        b'"' => (Quoted::Raw, stop),
        b'\\'
            if let Some((end, len)) =
                copy_short_escapes::<HAS_LINES>(input, start, stop, scratch.room()) =>
        {
            scratch.advance(len);
            let text = Node::span(tag::TEXT | tag::IN_SCRATCH, mark, scratch.len());
            *slot = text.escaped_at(start, end);
            return Some(end + 1);
        }
        _ => quoted::read(input.bytes(), start, stop, !HAS_LINES, scratch)
            .ok()
            .filter(|_| !scratch.is_overfull())?,
    };
    *slot = match found {
        Quoted::Unescaped => Node::span(tag::TEXT | tag::IN_SCRATCH, mark, scratch.len()),
        Quoted::Clean | Quoted::Raw => Node::span(tag::TEXT, start, end),
    };
    Some(end + 1)
}

/// Copies text that needs nothing done but two-byte escapes resolved. Returns its end, and the
/// length copied.
#[inline(always)]
fn copy_short_escapes<const HAS_LINES: bool>(
    input: &Wide<'_>,
    start: usize,
    first_stop: usize,
    room: &mut [u8],
) -> Option<(usize, usize)> {
    #[cfg(scanner = "x86")]
    if avx512::is_available() {
        return avx512::unescape::<HAS_LINES>(input.bytes().get(start..)?, room, &UNESCAPED)
            .map(|(end, len)| (start + end, len));
    }
    copy_by_blocks::<HAS_LINES>(input, start, first_stop, room)
}

/// The blocks that it classifies do not depend on where the escapes are, so they are loaded well
/// ahead.
#[inline(always)]
fn copy_by_blocks<const HAS_LINES: bool>(
    input: &Wide<'_>,
    start: usize,
    first_stop: usize,
    room: &mut [u8],
) -> Option<(usize, usize)> {
    // `from` is the first byte not yet copied, and it goes `shift` bytes back from its place in the
    // input.
    let mut from = first_stop;
    let mut shift = start;
    room.get_mut(..from - shift)?
        .copy_from_slice(input.bytes().get(start..from)?);
    let mut block = first_stop;
    loop {
        let first = input.quote_stops::<HAS_LINES>(block);
        let second = input.quote_stops::<HAS_LINES>(block + BLOCK);
        let mut stops = u64::from(first) | u64::from(second) << BLOCK;
        // An escape at the end of the blocks before may have its letter in lane 0.
        stops &= u64::MAX << (from - block);
        loop {
            // Two whole blocks are copied, and the next run overwrites what is too much.
            let run: &mut [u8; 2 * BLOCK] = room.get_mut(from - shift..)?.first_chunk_mut()?;
            run[..BLOCK].copy_from_slice(input.block(from).bytes);
            run[BLOCK..].copy_from_slice(input.block(from + BLOCK).bytes);
            if stops == 0 {
                break;
            }
            let stop = block + stops.trailing_zeros() as usize;
            match input.block(stop).bytes {
                [b'"', ..] => return Some((stop, stop - shift)),
                &[b'\\', letter, ..] if UNESCAPED[usize::from(letter)] != 0 => {
                    *run.get_mut(stop - from)? = UNESCAPED[usize::from(letter)];
                }
                _ => return None,
            }
            from = stop + 2;
            shift += 1;
            // The escape is done with: its backslash is the lowest mark, and its letter may be the
            // next, as in `\"`. Negating keeps only the lowest bit in common, so 0b10110 gives
            // 0b00010. Times 0b11 that covers both lanes, and 0b10000 is left.
            let backslash = stops & stops.wrapping_neg();
            stops &= !backslash.wrapping_mul(0b11);
        }
        block += 2 * BLOCK;
        from = from.max(block);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const PIECES: &[&str] = &[
        "\\n",
        "\\\\",
        "\\\"",
        "\\/",
        "a",
        "é",
        "@",
        "\n",
        "\t",
        "some plain bytes",
    ];

    proptest! {
        #![proptest_config(accp_testkit::generate::seeded(1000))]

        /// Where AVX-512 takes over, no other test reaches the blocks.
        #[test]
        fn both_ways_to_copy_agree_with_the_plain_one(
            pieces in vec(select(PIECES), 0..40),
            end in select(&["\"", "\"", "\\", "\\q\""][..]),
        ) {
            let text = ["a whole block of the frame before", "\"\\t", &pieces.concat(), end].concat();
            let (Some(input), start) = (Wide::new(text.as_bytes()), 34) else { return Ok(()) };
            let mut plain = [0; 1024];
            let mut by_blocks = [0; 1024];
            let mut best = [0; 1024];
            let mut scratch = Output::new(&mut plain);
            let expected = quoted::read(text.as_bytes(), start, start, false, &mut scratch).ok();
            let expected = expected.map(|(_, end)| (end, scratch.len()));
            prop_assert_eq!(copy_by_blocks::<true>(&input, start, start, &mut by_blocks), expected);
            prop_assert_eq!(copy_short_escapes::<true>(&input, start, start, &mut best), expected);
            let len = expected.map_or(0, |(_, len)| len);
            prop_assert_eq!([&by_blocks[..len], &best[..len]], [&plain[..len]; 2]);
        }
    }
}
