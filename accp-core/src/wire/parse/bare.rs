//! Tells what an unquoted value stands for, settling the common cases without a loop.

use accp_schemas::spelling::{self, Bare};

use crate::wire::node::tag;

const ONES: u64 = u64::MAX / 0xFF;
const TRUE: u64 = u64::from_le_bytes(*b"true\0\0\0\0");
const FALSE: u64 = u64::from_le_bytes(*b"false\0\0\0");

/// The kind of the bare value `bytes[at..end]`, which is not empty.
#[cfg_attr(tuned, inline(always))]
pub(super) fn kind(bytes: &[u8], at: usize, end: usize) -> u32 {
    if cfg!(tuned)
        && let Some(&word) = bytes.get(at..).and_then(<[u8]>::first_chunk)
        && let Some(kind) = kind_from_start(u64::from_le_bytes(word), end - at)
    {
        return kind;
    }
    kind_by_spelling(bytes.get(at..end).unwrap_or(&[]))
}

/// The kind of a value of `len` bytes, if its first eight, `word`, are enough to tell.
#[inline(always)]
fn kind_from_start(word: u64, len: usize) -> Option<u32> {
    let inside: u64 = u64::MAX >> (8 * (8 - len.clamp(1, 8)));
    let (word, first): (u64, u8) = (word & inside, word as u8);
    if first > b'9' {
        let literal = |spelling: u64, kind: u32| -> u32 { u32::from(word == spelling) * (tag::TEXT - kind) };
        return Some(
            tag::TEXT - literal(TRUE, tag::TRUE) - literal(FALSE, tag::FALSE) - literal(b'~'.into(), tag::NULL),
        );
    }
    let offsets: u64 = word ^ (ONES * u64::from(b'0'));
    let non_digits: u64 = (offsets | offsets.wrapping_add(ONES * (0x80 - 10))) & (ONES * 0x80) & inside;
    (non_digits == 0 && len <= 8).then_some(if first != b'0' || len == 1 { tag::NUMBER } else { tag::TEXT })
}

#[inline(never)]
fn kind_by_spelling(bare: &[u8]) -> u32 {
    match spelling::classify(bare) {
        Bare::Null => tag::NULL,
        Bare::False => tag::FALSE,
        Bare::True => tag::TRUE,
        Bare::Number => tag::NUMBER,
        Bare::Reference => tag::REFERENCE,
        Bare::Text => tag::TEXT,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_agrees_with_the_spelling_rules() {
        for start in ["", "0", "1", "-", "tru", "true", "fals", "false", "~", "$hot.", "1234567", "12345678", "1.", "é"]
        {
            for last in 0x20..=0xFF {
                let mut bytes = [b'7'; 20];
                bytes[..start.len()].copy_from_slice(start.as_bytes());
                bytes[start.len()] = last;
                for end in 1..=start.len() + 2 {
                    assert_eq!(kind(&bytes, 0, end), kind_by_spelling(&bytes[..end]), "{:?}", &bytes[..end]);
                }
            }
        }
    }
}
