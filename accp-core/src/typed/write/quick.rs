//! Writes short names, strings and numbers in blocks of fixed size, with no calls. Each function returns `false`,
//! having written nothing, for what it leaves to the general writers, which define the spelling.

use accp_schemas::spelling::{self, is_name_byte};

use crate::wire::output::Output;
use crate::wire::scan::{self, HAZARD_LEAD, SPECIAL};
use crate::{Header, Intent};

/// How many digits one word holds.
pub(in crate::typed) const WORD_DIGITS: usize = 8;
const WORD_BOUND: u64 = 10u64.pow(WORD_DIGITS as u32);
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// What follows a number's whole part. The digits are in units of the eighth place.
#[derive(Clone, Copy)]
pub enum Fraction {
    None,
    /// As few places as hold the digits, and at least one.
    Shortest(u64),
    /// So many places.
    Places(u64, usize),
}

/// Lends `fill` the next `N` bytes, and keeps as many as it returns.
#[inline(always)]
fn put<const N: usize>(out: &mut Output<'_>, fill: impl FnOnce(&mut [u8; N]) -> Option<usize>) -> bool {
    let start: usize = out.len();
    out.truncate(start.wrapping_add(N));
    let len: Option<usize> = out.written_mut().get_mut(start..).and_then(<[u8]>::first_chunk_mut).and_then(fill);
    out.truncate(start + len.unwrap_or(0));
    len.is_some()
}

#[inline(always)]
fn store<const N: usize>(room: &mut [u8], at: usize, bytes: [u8; N]) -> Option<()> {
    room.get_mut(at..)?.first_chunk_mut().map(|slot| *slot = bytes)
}

/// Copies text of `N` to `2 * N` bytes as two blocks that overlap, and returns them.
#[inline(always)]
fn copy_ends<const N: usize>(room: &mut [u8], text: &[u8]) -> Option<[[u8; N]; 2]> {
    let ends: [[u8; N]; 2] = [*text.first_chunk()?, *text.last_chunk()?];
    store(room, 0, ends[0])?;
    store(room, text.len() - N, ends[1]).map(|()| ends)
}

#[inline(always)]
fn is_clean(block: &[u8]) -> bool {
    scan::find::<{ SPECIAL | HAZARD_LEAD }>(block, 0) == block.len()
}

/// Writes a string of up to 32 bytes that needs no quotes.
#[inline(always)]
pub(super) fn bare_string(out: &mut Output<'_>, text: &[u8]) -> bool {
    put::<32>(out, |room| {
        let is_unbroken: bool = match *text {
            _ if text.len() > 32 => false,
            _ if text.len() >= 16 => copy_ends::<16>(room, text)?.iter().all(|block| is_clean(block)),
            _ if text.len() >= 8 => is_clean(copy_ends::<8>(room, text)?.as_flattened()),
            _ if text.len() >= 4 => is_clean([copy_ends::<4>(room, text)?; 2].as_flattened().as_flattened()),
            [first, ..] => {
                let (middle, last): (u8, u8) = (*text.get(text.len() / 2)?, *text.last()?);
                store(room, 0, [first, middle, last])?;
                is_clean([[first, middle, last, last]; 4].as_flattened())
            }
            [] => false,
        };
        (is_unbroken && spelling::has_bare_ends(text) && !spelling::is_mistakable(text)).then_some(text.len())
    })
}

/// The digits of a number below [`WORD_BOUND`], one a byte, the most significant in the lowest.
#[inline(always)]
const fn digits(number: u64) -> u64 {
    // Each step splits every lane in two, dividing by a multiplication that is exact in the lane's range.
    let fours: u64 = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds: u64 = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let twos: u64 = ((fours - hundreds * 100) << 16) | hundreds;
    let tens: u64 = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    ((twos - tens * 10) << 8) | tens
}

/// Writes a number below [`WORD_BOUND`] without leading zeros, and returns where it ends.
#[inline(always)]
fn leading_digits(room: &mut [u8], at: usize, number: u64) -> Option<usize> {
    let word: u64 = digits(number);
    let zeros: u32 = (word | 1 << 56).trailing_zeros() / 8;
    store(room, at, ((word | ASCII_ZEROS) >> (zeros * 8)).to_le_bytes()).map(|()| at + WORD_DIGITS - zeros as usize)
}

/// Writes a number whose whole part has at most 16 digits.
#[inline(always)]
pub(super) fn number(out: &mut Output<'_>, is_negative: bool, whole: u64, fraction: Fraction) -> bool {
    put::<32>(out, |room| {
        room[0] = b'-';
        let mut end: usize = usize::from(is_negative);
        if whole < WORD_BOUND {
            end = leading_digits(room, end, whole)?;
        } else {
            end = leading_digits(room, end, Some(whole / WORD_BOUND).filter(|&high| high < WORD_BOUND)?)?;
            store(room, end, (digits(whole % WORD_BOUND) | ASCII_ZEROS).to_le_bytes())?;
            end += WORD_DIGITS;
        }
        let (word, places): (u64, usize) = match fraction {
            Fraction::None | Fraction::Places(_, 0) => return Some(end),
            Fraction::Places(units, places) => (digits(units), places),
            Fraction::Shortest(units) => {
                (digits(units), WORD_DIGITS - (digits(units) | 1).leading_zeros() as usize / 8)
            }
        };
        store(room, end, [b'.'])?;
        store(room, end + 1, (word | ASCII_ZEROS).to_le_bytes()).map(|()| end + 1 + places)
    })
}

/// Which bytes may stand in a bare name.
pub(in crate::typed) static NAME_BYTES: [bool; 256] = {
    let (mut table, mut byte): ([bool; 256], usize) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = is_name_byte(byte as u8);
        byte += 1;
    }
    table
};

/// Each intent between its `>` and its `:`, and the length of that.
static INTENTS: [([u8; 8], u8); Intent::ALL.len()] = {
    let (mut table, mut index) = ([(*b">:::::::", 0); Intent::ALL.len()], 0);
    while index < table.len() {
        let word: &[u8] = Intent::ALL[index].as_str().as_bytes();
        table[index].0.split_at_mut(1).1.split_at_mut(word.len()).0.copy_from_slice(word);
        table[index].1 = word.len() as u8 + 2;
        assert!(word.len() <= 6, "an intent and its two marks fill one word at most");
        index += 1;
    }
    table
};

/// Copies a bare name of up to 16 bytes, and returns where it ends.
#[inline(always)]
fn name(room: &mut [u8], at: usize, name: &[u8]) -> Option<usize> {
    let is_bare = |bytes: &[u8]| -> bool { bytes.iter().fold(true, |all, &byte| all & NAME_BYTES[usize::from(byte)]) };
    let room: &mut [u8] = room.get_mut(at..)?;
    let is_copied: bool = match name.len() {
        8..=16 => is_bare(copy_ends::<8>(room, name)?.as_flattened()),
        4..8 => is_bare(copy_ends::<4>(room, name)?.as_flattened()),
        2..4 => is_bare(copy_ends::<2>(room, name)?.as_flattened()),
        _ => false,
    };
    is_copied.then_some(at + name.len())
}

/// Writes a frame up to its payload's opening brace.
#[inline(always)]
pub(super) fn route(out: &mut Output<'_>, header: &Header<'_>) -> bool {
    put::<48>(out, |room| {
        room[0] = b'@';
        let at: usize = name(room, 1, header.agent_id.as_bytes())?;
        let (intent, len): ([u8; 8], u8) = *INTENTS.get(header.intent as usize)?;
        store(room, at, intent)?;
        let at: usize = name(room, at + usize::from(len), header.operation.as_bytes())?;
        store(room, at, [b'{']).map(|()| at + 1)
    })
}
