//! Short cuts for the writers, which copy whole blocks and then step back to the true end:
//! [`escaped`] for text, and [`as_spelled`] and [`verbatim_fields`] for what the input already spells.

use accp_schemas::escape::{self, Escape};

use super::Form;
use super::text::has_no_hazard;
use crate::wire::grammar::{HAZARD_LEADS, MOST_GROWTH};
use crate::wire::node::{Node, tag};
use crate::wire::output::Output;
use crate::wire::scan::wide::{BLOCK, Wide, call_wide};

/// For each byte, the letter of its two-byte escape, or 0.
static LETTERS: [u8; 256] = {
    let mut letters = [0u8; 256];
    let mut letter: u8 = 0;
    while letter < 0x80 {
        if let Some(byte) = escape::short(letter) {
            letters[byte as usize] = letter;
        }
        letter += 1;
    }
    letters
};

/// Writes `text` with its escapes: JSON's, or with a form ACCP's. `None` means that the text is
/// short or the room is tight, and that nothing was written.
#[inline(always)]
pub(super) fn escaped(out: &mut Output<'_>, text: &[u8], form: Option<Form>) -> Option<()> {
    let input = Wide::new(text)?;
    let len = match form {
        None => call_wide!(escape_into::<false, false>, input, out.room()),
        Some(Form::Canonical) => call_wide!(escape_into::<true, false>, input, out.room()),
        Some(Form::Compact) => call_wide!(escape_into::<true, true>, input, out.room()),
    }?;
    out.advance(len);
    Some(())
}

#[inline(always)]
fn escape_into<const HAS_HAZARDS: bool, const IS_COMPACT: bool>(
    input: &Wide<'_>,
    room: &mut [u8],
) -> Option<usize> {
    let mut at = 0;
    let mut len = 0;
    loop {
        let block = input.block(at);
        let window: &mut [u8; BLOCK + MOST_GROWTH] = room.get_mut(len..)?.first_chunk_mut()?;
        window[..BLOCK].copy_from_slice(block.bytes);
        let mut stops = input.quote_stops::<IS_COMPACT>(at);
        if HAS_HAZARDS && !block.is_ascii() {
            for lead in HAZARD_LEADS {
                stops |= block.equal_to(lead);
            }
        }
        if stops == 0 {
            at += BLOCK;
            len += BLOCK;
            continue;
        }
        let lane = stops.trailing_zeros() as usize;
        at += lane;
        len += lane;
        let Some(&byte) = input.bytes().get(at) else {
            return Some(len);
        };
        let (read, written): (usize, usize) = match LETTERS[usize::from(byte)] {
            0 => Escape::at(input.bytes(), at).map_or((1, 1), |escape| {
                window[lane..][..escape.as_bytes().len()].copy_from_slice(escape.as_bytes());
                (escape.replaces, escape.as_bytes().len())
            }),
            letter => {
                window[lane] = b'\\';
                window[lane + 1] = letter;
                (1, 2)
            }
        };
        at += read;
        len += written;
    }
}

/// Copies text that had escapes as the input spells it, if JSON, or the canonical form, spells it
/// the same. `None` means that nothing was written.
#[inline(always)]
pub(super) fn as_spelled(
    out: &mut Output<'_>,
    node: Node,
    input: &[u8],
    is_json: bool,
) -> Option<()> {
    let spelling = input.get(node.escaped_spelling()?)?;
    let is_usual = call_wide!(is_usual, Wide::new(spelling)?, is_json);
    is_usual.then(|| out.extend(spelling))
}

/// A reader takes more than a writer writes: `\/`, raw lines and tabs, and in ACCP raw hazards.
#[inline(always)]
fn is_usual(spelling: &Wide<'_>, is_json: bool) -> bool {
    let last = spelling.bytes().len() - BLOCK;
    let mut unusual: u32 = 0;
    for at in (0..last).step_by(BLOCK).chain([last]) {
        let block = spelling.block(at);
        unusual |= block.equal_to(b'\n') | block.equal_to(b'\t');
        unusual |= block.equal_to(b'\\') & spelling.block(at + 1).equal_to(b'/');
    }
    unusual == 0 && (is_json || has_no_hazard(spelling.bytes()))
}

/// Where [`verbatim_fields`] stopped.
pub(super) enum Stop {
    /// At the field of this key.
    Field(usize),
    /// At this key's value.
    Value(usize),
    /// After the last field.
    End,
}

/// Writes the fields of the sorted map at the start of `map`, from `key` on, for as long as they
/// are short and the input holds their spelling.
#[inline(always)]
pub(super) fn verbatim_fields(
    out: &mut Output<'_>,
    map: &[Node],
    mut key: usize,
    input: &[u8],
) -> Stop {
    let room = out.room();
    let mut len = 0;
    let stop = loop {
        let Some([name, value]) = map.get(key..).and_then(<[Node]>::first_chunk) else {
            break Stop::Field(key);
        };
        let window = room
            .get_mut(len..)
            .and_then(<[u8]>::first_chunk_mut::<{ 2 * BLOCK }>);
        let bare_name = verbatim(name, input).filter(|_| name.has(tag::UNBROKEN));
        let (Some(window), Some((block, name_len))) = (window, bare_name) else {
            break Stop::Field(key);
        };
        window[..BLOCK].copy_from_slice(block);
        window[name_len] = b':';
        len += name_len + 1;
        let Some((block, value_len)) = verbatim(value, input) else {
            break Stop::Value(key);
        };
        window[name_len + 1..][..BLOCK].copy_from_slice(block);
        len += value_len;
        key = name.link as usize;
        if key == 0 {
            break Stop::End;
        }
        window[name_len + 1 + value_len] = b',';
        len += 1;
    };
    out.advance(len);
    stop
}

/// The block that starts with the node's spelling, and that spelling's length.
#[inline(always)]
fn verbatim<'a>(node: &Node, input: &'a [u8]) -> Option<(&'a [u8; BLOCK], usize)> {
    let core::ops::Range { start, end } = node.verbatim()?;
    let len = Some(end.wrapping_sub(start)).filter(|&len| len < BLOCK)?;
    Some((input.get(start..)?.first_chunk()?, len))
}
