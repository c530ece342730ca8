//! Each scanner against the plain rules, on every byte, length and place.

use accp_schemas::spelling::is_special;

use super::*;
use crate::wire::grammar::*;

fn belongs(class: Class, byte: u8) -> bool {
    (class & QUOTE_STOP != 0 && (byte < 0x20 || byte == b'"' || byte == b'\\'))
        || (class & PUNCTUATION != 0 && is_special(byte))
        || (class & COLON != 0 && byte == b':')
        || (class & HAZARD_LEAD != 0 && matches!(byte, 0xC2 | 0xE2 | 0xEF))
}

fn agree<const CLASS: Class>(bytes: &[u8], from: usize) {
    let naive = (from..bytes.len())
        .find(|&at| belongs(CLASS, bytes[at]))
        .unwrap_or(bytes.len());
    assert_eq!(
        portable::find::<CLASS>(bytes, from),
        naive,
        "portable, class {CLASS}, {bytes:?} from {from}"
    );
    assert_eq!(
        portable::find_bytewise(bytes, from, CLASS),
        naive,
        "bytewise, class {CLASS}, {bytes:?} from {from}"
    );
    assert_eq!(
        find::<CLASS>(bytes, from),
        naive,
        "{}, class {CLASS}, {bytes:?} from {from}",
        scanner_name()
    );
    assert_eq!(
        find_near::<CLASS>(bytes, from.min(bytes.len())),
        naive,
        "near, class {CLASS}, {bytes:?} from {from}"
    );
    #[cfg(scanner = "x86")]
    assert_eq!(
        x86::find_sse2::<CLASS>(bytes, from),
        naive,
        "sse2, class {CLASS}, {bytes:?} from {from}"
    );
}

fn all_classes_agree(bytes: &[u8], from: usize) {
    agree::<QUOTE_STOP>(bytes, from);
    agree::<SPECIAL>(bytes, from);
    agree::<KEY_END>(bytes, from);
    agree::<HAZARD_LEAD>(bytes, from);
    agree::<{ QUOTE_STOP | HAZARD_LEAD }>(bytes, from);
    agree::<{ KEY_END | HAZARD_LEAD }>(bytes, from);
    let from = from.min(bytes.len());
    let name_end = from
        + bytes[from..]
            .iter()
            .take_while(|&&byte| accp_schemas::spelling::is_name_byte(byte))
            .count();
    assert_eq!(
        (
            find_near::<NAME_END>(bytes, from),
            portable::find::<NAME_END>(bytes, from)
        ),
        (name_end, name_end)
    );
}

#[test]
fn every_byte_is_classed_alike_beside_any_neighbour() {
    for filler in [b'a', b' ', b'z', b'~', 0x7F, 0x80, 0xDB, 0xFF] {
        for byte in 0..=255 {
            for at in [0, 1, 7, 15, 16, 47, 48, 69] {
                let mut bytes = [filler; 70];
                bytes[at] = byte;
                all_classes_agree(&bytes, 0);
            }
        }
    }
}

#[test]
fn every_length_start_and_place_agrees() {
    for len in 0..70 {
        for at in 0..=len {
            let mut bytes = [b'a'; 72];
            bytes[at..at + 2].copy_from_slice(&[b'"', 0xE2]);
            for from in [0, 1, at.saturating_sub(1), at, at + 1, at + 2, len, len + 1] {
                all_classes_agree(&bytes[..len], from);
            }
        }
    }
}

#[test]
fn utf8_is_judged_as_the_standard_library_does() {
    for len in 1..100 {
        for at in 0..len {
            for odd in [&[0x80][..], &[0xC3, 0xA9], &[0xED, 0xA0, 0x80]] {
                let mut bytes = [b'a'; 103];
                bytes[at..at + odd.len()].copy_from_slice(odd);
                assert_eq!(
                    utf8(&bytes[..len]),
                    str::from_utf8(&bytes[..len]).map_err(|error| error.valid_up_to())
                );
            }
        }
    }
}

#[cfg(simd_blocks)]
#[test]
fn a_block_classes_every_byte_as_the_plain_rules_do() {
    for byte in 0..=255 {
        for (from, lane) in [(0, 0), (0, 15), (3, 16), (8, 31), (20, 19)] {
            let mut bytes = [0x80; 40];
            bytes[from + lane] = byte;
            let Some(input) = wide::Wide::new(&bytes) else {
                return;
            };
            let block = input.block(from);
            let past_end = u32::MAX.unbounded_shl((bytes.len() - from) as u32);
            let marked = |is_marked: bool| u32::from(is_marked) << lane;
            assert_eq!(
                block.having::<SPECIAL>(),
                marked(belongs(SPECIAL, byte)) | past_end
            );
            assert_eq!(
                block.having::<KEY_END>(),
                marked(belongs(KEY_END, byte)) | past_end
            );
            assert_eq!(
                block.having::<QUOTE_STOP>(),
                marked(belongs(QUOTE_STOP, byte)) | past_end
            );
            assert_eq!(
                block.having::<NAME_END>(),
                !marked(accp_schemas::spelling::is_name_byte(byte))
            );
            assert_eq!(
                (block.digits(), block.equal_to(b':')),
                (marked(byte.is_ascii_digit()), marked(byte == b':'))
            );
            let mut ascii = [b'a'; 200];
            ascii[from * 9 + lane] = byte;
            assert_eq!(input.ascii(&ascii).is_some(), byte.is_ascii());
        }
    }
}

#[test]
fn the_small_utf8_check_agrees_on_every_start_of_a_sequence() {
    let later = [0x41, 0x80, 0xBF, 0xC0];
    for start in 0..=u16::MAX {
        let [first, second] = start.to_be_bytes();
        for (third, fourth) in later
            .into_iter()
            .flat_map(|third| later.map(|fourth| (third, fourth)))
        {
            let bytes = [first, second, third, fourth, 0x80];
            let bytes = &bytes[..if third == fourth {
                2 + usize::from(third) % 4
            } else {
                4
            }];
            assert_eq!(
                portable::utf8_bytewise(bytes),
                str::from_utf8(bytes).map_err(|error| error.valid_up_to())
            );
        }
    }
}
