//! Quoted text, for frames and JSON alike.

use crate::wire::node::{Node, tag};
use crate::wire::output::Output;
use crate::wire::quoted::{self, Quoted};
#[cfg(scanner = "x86")]
use crate::wire::scan::avx512;
use crate::wire::scan::wide::{BLOCK, Block, QUOTE_STOP, Wide};

/// What each two-byte escape stands for, by its second byte, or 0.
static UNESCAPED: [u8; 256] = {
    let (mut table, mut letter): ([u8; 256], usize) = ([0; 256], 0);
    while letter < table.len() {
        if let Some(byte) = accp_schemas::escape::short(letter as u8) {
            table[letter] = byte;
        }
        letter += 1;
    }
    table
};

/// Reads the text that starts at `start`, after its opening quote. Returns where its closing quote ends.
#[inline(always)]
pub(super) fn read(input: &Wide<'_>, start: usize, slot: &mut Node, scratch: &mut Output<'_>) -> Option<usize> {
    let (stop, byte): (usize, u8) = input.find(start, &QUOTE_STOP);
    *slot = Node::span(tag::TEXT | tag::JSON_CLEAN, start, stop);
    if byte == b'"' { Some(stop + 1) } else { read_rest::<false>(input, slot, scratch) }
}

/// Goes on with the text in `slot`, which so far reaches a backslash or a control byte.
#[inline(always)]
pub(super) fn read_rest<const IS_JSON: bool>(
    input: &Wide<'_>,
    slot: &mut Node,
    scratch: &mut Output<'_>,
) -> Option<usize> {
    input.call(
        slot,
        scratch,
        (),
        #[inline(always)]
        |input, slot, scratch, ()| {
            let (start, stop, mark): (usize, usize, usize) = (slot.range().start, slot.range().end, scratch.len());
            let (found, end): (Quoted, usize) = if input.byte(stop) == b'\\'
                && let Some((end, len)) = copy_short_escapes(input, start, stop, scratch.room())
            {
                scratch.advance(len);
                (Quoted::Unescaped, end)
            } else {
                quoted::read(input.bytes(), start, stop, IS_JSON, scratch).ok().filter(|_| !scratch.is_overfull())?
            };
            *slot = match found {
                Quoted::Unescaped => Node::span(tag::TEXT | tag::IN_SCRATCH, mark, scratch.len()),
                Quoted::Clean | Quoted::Raw => Node::span(tag::TEXT, start, end),
            };
            Some(end + 1)
        },
    )
}

/// Copies text that holds no control byte and only two-byte escapes. Returns its end, and the length copied.
///
/// The blocks that it classifies do not depend on where the escapes are, so they are loaded well ahead.
#[inline(always)]
fn copy_short_escapes(input: &Wide<'_>, start: usize, first_stop: usize, room: &mut [u8]) -> Option<(usize, usize)> {
    #[cfg(scanner = "x86")]
    if avx512::is_available() {
        return avx512::unescape(input.bytes().get(start..)?, room, &UNESCAPED).map(|(end, len)| (start + end, len));
    }
    // `from` is the first byte not yet copied, and it goes `shift` bytes back from its place in the input.
    let (mut from, mut shift): (usize, usize) = (first_stop, start);
    room.get_mut(..from - shift)?.copy_from_slice(input.bytes().get(start..from)?);
    let mut block: usize = first_stop;
    loop {
        let (first, second): (Block<'_>, Block<'_>) = (input.block(block), input.block(block + BLOCK));
        let mut stops: u64 = u64::from(first.having(&QUOTE_STOP)) | u64::from(second.having(&QUOTE_STOP)) << BLOCK;
        stops &= u64::MAX << (from - block);
        loop {
            let run: &mut [u8; 2 * BLOCK] = room.get_mut(from - shift..)?.first_chunk_mut()?;
            run[..BLOCK].copy_from_slice(input.block(from).bytes);
            run[BLOCK..].copy_from_slice(input.block(from + BLOCK).bytes);
            if stops == 0 {
                break;
            }
            let stop: usize = block + stops.trailing_zeros() as usize;
            match input.block(stop).bytes {
                [b'"', ..] => return Some((stop, stop - shift)),
                &[b'\\', letter, ..] if UNESCAPED[usize::from(letter)] != 0 => {
                    *run.get_mut(stop - from)? = UNESCAPED[usize::from(letter)];
                }
                _ => return None,
            }
            (from, shift) = (stop + 2, shift + 1);
            stops &= !((stops & stops.wrapping_neg()).wrapping_mul(0b11));
        }
        block += 2 * BLOCK;
        from = from.max(block);
    }
}
