//! Writes short names, strings and numbers in blocks of fixed size, with no calls. Each function returns `None`,
//! having written nothing, for what it leaves to the general writers, which define the spelling.

use accp_schemas::spelling;

use crate::typed::digits::{self, ASCII_ZEROS, POWERS_OF_TEN, WORD_DIGITS};
use crate::wire::grammar::{Class, HAZARD_LEAD, NAME_END, SPECIAL};
use crate::wire::output::Output;
use crate::wire::scan;
use crate::wire::write::text;
use crate::{Envelope, Header, Intent};

const WORD_BOUND: u64 = POWERS_OF_TEN[WORD_DIGITS];
/// The most bytes of text that are copied as blocks.
const SHORT: usize = 32;
/// A sign, 16 digits, a point and 8 places, with room for a whole word to be stored anywhere.
const NUMBER_ROOM: usize = 32;
const LONGEST_ROUTE: usize = 2 * SHORT + "@>intent:{".len();
/// What bare text may not hold.
const BREAK: Class = SPECIAL | HAZARD_LEAD;

/// What follows a number's whole part. The digits are in units of the eighth place.
#[derive(Clone, Copy)]
pub enum Fraction {
    None,
    /// As few places as hold the digits, and at least one.
    Shortest(u64),
    /// So many places.
    Places(u64, usize),
}

#[inline(always)]
fn store<const N: usize>(room: &mut [u8], at: usize, bytes: [u8; N]) -> Option<()> {
    *room.get_mut(at..)?.first_chunk_mut()? = bytes;
    Some(())
}

/// Copies text of `N` to `2 * N` bytes as two blocks that overlap, and returns them: `hello` is
/// copied as `hell` and `ello`.
#[inline(always)]
fn copy_ends<const N: usize>(room: &mut [u8], text: &[u8]) -> Option<[[u8; N]; 2]> {
    let ends = [*text.first_chunk()?, *text.last_chunk()?];
    store(room, 0, ends[0])?;
    store(room, text.len() - N, ends[1]).map(|()| ends)
}

#[inline(always)]
fn is_free<const CLASS: Class>(block: &[u8]) -> bool {
    scan::find_near::<CLASS>(block, 0) == block.len()
}

/// Copies short text that is not empty and has no byte of `CLASS`, and returns its length.
#[inline(always)]
fn copy_free_of<const CLASS: Class>(room: &mut [u8], text: &[u8]) -> Option<usize> {
    // The scanner looks at 16 bytes at once, so shorter ends are repeated to fill as many.
    let is_copied = match text.len() {
        8..=16 => is_free::<CLASS>(copy_ends::<8>(room, text)?.as_flattened()),
        4..8 => {
            let block = [copy_ends::<4>(room, text)?; 2];
            is_free::<CLASS>(block.as_flattened().as_flattened())
        }
        17..=SHORT => {
            let [first, last] = copy_ends::<16>(room, text)?;
            is_free::<CLASS>(&first) && is_free::<CLASS>(&last)
        }
        2..4 => {
            let block = [copy_ends::<2>(room, text)?; 4];
            is_free::<CLASS>(block.as_flattened().as_flattened())
        }
        1 => is_free::<CLASS>(&[copy_ends::<1>(room, text)?[0][0]; 16]),
        _ => false,
    };
    is_copied.then_some(text.len())
}

/// Writes a short string that needs no quotes.
#[inline(always)]
pub(super) fn bare_string(out: &mut Output<'_>, text: &[u8]) -> Option<()> {
    let len = copy_free_of::<BREAK>(out.room().first_chunk_mut::<SHORT>()?, text)?;
    let is_bare = match text {
        [.., b' '] | b"~" | b"true" | b"false" | b"null" => false,
        // Spaces, numbers, references and frames all start with a lower byte.
        [b'A'..=u8::MAX, ..] => true,
        _ => is_always_bare(text),
    };
    is_bare.then(|| out.advance(len))
}

#[inline(never)]
fn is_always_bare(text: &[u8]) -> bool {
    !text.starts_with(b"@") && spelling::has_bare_ends(text) && !spelling::is_mistakable(text)
}

/// Writes a number of at most eight digits without leading zeros, and returns where it ends.
#[inline(always)]
fn leading_digits(room: &mut [u8], at: usize, number: u64) -> Option<usize> {
    let word = if number < 10_000 {
        digits::of_four(number as u32)
    } else {
        digits::of(number)
    };
    // Leading zeros are the low bytes: 42 is `[0, 0, 0, 0, 0, 0, 4, 2]`, which has six to shift out.
    // The bit that is set in the last byte leaves 0 its one digit.
    let zeros = (word | 1 << 56).trailing_zeros() / 8;
    let text = (word | ASCII_ZEROS) >> (zeros * 8);
    store(room, at, text.to_le_bytes())?;
    Some(at + WORD_DIGITS - zeros as usize)
}

/// Writes a number whose whole part has at most 16 digits.
#[inline(always)]
pub(super) fn number(
    out: &mut Output<'_>,
    is_negative: bool,
    whole: u64,
    fraction: Fraction,
) -> Option<()> {
    let room = out.room().first_chunk_mut::<NUMBER_ROOM>()?;
    // The digits overwrite the sign unless it is wanted, which spares a branch.
    room[0] = b'-';
    let mut end = usize::from(is_negative);
    if whole < WORD_BOUND {
        end = leading_digits(room, end, whole)?;
    } else {
        let high = Some(whole / WORD_BOUND).filter(|&high| high < WORD_BOUND)?;
        let low = digits::of(whole % WORD_BOUND);
        end = leading_digits(room, end, high)?;
        store(room, end, (low | ASCII_ZEROS).to_le_bytes())?;
        end += WORD_DIGITS;
    }
    if let Fraction::Shortest(units) | Fraction::Places(units, 1..) = fraction {
        let word = digits::of(units);
        store(room, end, [b'.'])?;
        store(room, end + 1, (word | ASCII_ZEROS).to_le_bytes())?;
        end += 1 + match fraction {
            Fraction::Places(_, places) => places,
            // Trailing zeros are the high bytes: .25 is `[2, 5, 0, 0, 0, 0, 0, 0]`. The bit that is
            // set in the first byte leaves .0 its one place.
            _ => WORD_DIGITS - (word | 1).leading_zeros() as usize / 8,
        };
    }
    out.advance(end);
    Some(())
}

/// Each intent between its `>` and its `:`, and the length of that.
static INTENTS: [([u8; 8], u8); Intent::ALL.len()] = {
    let mut table = [(*b">:::::::", 0); Intent::ALL.len()];
    let mut index = 0;
    while index < table.len() {
        let word = Intent::ALL[index].as_str().as_bytes();
        assert!(word.len() <= 6, "an intent and its marks fit in 8 bytes");
        let (spelled, len) = &mut table[index];
        let (_, after_arrow) = spelled.split_at_mut(">".len());
        after_arrow.split_at_mut(word.len()).0.copy_from_slice(word);
        *len = (">:".len() + word.len()) as u8;
        index += 1;
    }
    table
};

/// Writes a frame up to its payload's opening brace.
#[inline(always)]
pub(super) fn route(out: &mut Output<'_>, header: &Header<'_>) -> Option<()> {
    let room = out.room().first_chunk_mut::<LONGEST_ROUTE>()?;
    room[0] = b'@';
    let mut at = 1 + copy_free_of::<NAME_END>(&mut room[1..], header.agent_id.as_bytes())?;
    let (intent, len) = *INTENTS.get(header.intent as usize)?;
    store(room, at, intent)?;
    at += usize::from(len);
    let rest = room.get_mut(at..)?.first_chunk_mut::<SHORT>()?;
    at += copy_free_of::<NAME_END>(rest, header.operation.as_bytes())?;
    store(room, at, [b'{'])?;
    out.advance(at + 1);
    Some(())
}

#[inline(never)]
fn id(out: &mut Output<'_>, id: &str) {
    let id = id.as_bytes();
    let room = out.room().first_chunk_mut::<SHORT>();
    match room.and_then(|room| copy_free_of::<BREAK>(room, id)) {
        Some(len) if spelling::has_bare_ends(id) => out.advance(len),
        _ => text::id(out, id),
    }
}

#[inline(always)]
fn whole_number(out: &mut Output<'_>, whole: u64) {
    if number(out, false, whole, Fraction::None).is_none() {
        out.integer(whole);
    }
}

/// Writes a frame from its payload's closing brace on, if no id is empty.
#[inline(never)]
pub(super) fn envelope(out: &mut Output<'_>, envelope: &Envelope<'_>) -> bool {
    let ids = [
        (b",cid:", envelope.correlation_id),
        (b",aid:", envelope.causation_id),
        (b",sid:", envelope.session_id),
    ];
    if envelope.msg_id.is_empty() || ids.iter().any(|&(_, id)| id == Some("")) {
        return false;
    }
    out.extend(b"}[mid:");
    id(out, envelope.msg_id);
    out.extend(b",seq:");
    whole_number(out, envelope.sequence);
    out.extend(b",ts:");
    whole_number(out, envelope.timestamp);
    for (key, text) in ids.into_iter().filter_map(|(key, text)| Some((key, text?))) {
        out.extend(key);
        id(out, text);
    }
    if let Some(seconds) = envelope.time_to_live {
        out.extend(b",ttl:");
        out.integer(seconds);
    }
    out.push(b']');
    true
}
