//! The grammar's limits and classes of bytes, which every reader and writer takes from here.
//!
//! docs/wire-format.md gives the grammar itself. How a bare scalar is spelled is in
//! [`accp_schemas::spelling`], since the derive needs that at compile time.

use crate::ErrorKind;

/// How many columns a table's header may have, groups included.
pub(crate) const MAX_COLUMNS: usize = 256;
/// How many levels a header may have, its own included.
pub(crate) const MAX_HEADER_DEPTH: usize = 4;
/// How long a column's key may be, as it is written.
pub(crate) const MAX_KEY_BYTES: usize = 64;
/// What JSON adds to a key: two quotes and a colon.
pub(crate) const KEY_OVERHEAD: usize = 3;
/// The most JSON that one byte of text becomes, as `\u001f`. No other token grows as much.
pub(crate) const MOST_GROWTH: usize = 6;

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
/// The first bytes of U+0085, of U+2028 and U+2029, and of U+FEFF. These four are the hazards:
/// programs take them for a line end or a byte order mark, so a writer always escapes them.
pub(crate) const HAZARD_LEADS: [u8; 3] = [0xC2, 0xE2, 0xEF];
/// The one bit in which `[ \ ]` differ from `{ | }`, as capitals do from small letters.
pub(crate) const CASE_BIT: u8 = 0x20;

/// A set of bytes that a scanner can find, as a union of the parts below.
pub(crate) type Class = u8;

/// `"`, `\` and the control bytes: all that quoted text cannot simply hold.
pub(crate) const QUOTE_STOP: Class = 1;
/// `,` and `[ ] { | }`. It is used only together with [`QUOTE_STOP`].
pub(crate) const PUNCTUATION: Class = 2;
pub(crate) const COLON: Class = 4;
/// The [`HAZARD_LEADS`].
pub(crate) const HAZARD_LEAD: Class = 8;
/// What ends a bare name. It joins no other class.
pub(crate) const NAME_END: Class = 16;

/// What ends a bare value.
pub(crate) const SPECIAL: Class = QUOTE_STOP | PUNCTUATION;
/// What ends a bare key.
pub(crate) const KEY_END: Class = SPECIAL | COLON;

/// Whether `byte` belongs to `class`, which is not [`NAME_END`]. Every scanner is tested against
/// this.
#[inline(always)]
pub(crate) const fn is_in(class: Class, byte: u8) -> bool {
    let part = match byte {
        0..b' ' | b'"' | b'\\' => QUOTE_STOP,
        b':' => COLON,
        _ if byte == HAZARD_LEADS[0] || byte == HAZARD_LEADS[1] || byte == HAZARD_LEADS[2] => {
            HAZARD_LEAD
        }
        _ if byte == b',' || matches!(byte | CASE_BIT, b'{'..=b'}') => PUNCTUATION,
        _ => 0,
    };
    part & class != 0
}

/// The byte at `at`. Past the end it is 0, which no rule of ACCP or JSON accepts.
#[inline(always)]
pub(crate) fn byte_at(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}

#[inline(always)]
pub(crate) const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// Whether `byte` is `10xxxxxx`, which in UTF-8 goes on with a character and starts none.
#[inline(always)]
pub(crate) const fn is_continuation(byte: u8) -> bool {
    // Read as signed, these are the 64 lowest bytes, so one comparison finds them.
    (byte as i8) < -64
}

/// Whether `byte` is `[` or `{`.
#[inline(always)]
pub(crate) const fn is_opener(byte: u8) -> bool {
    byte | CASE_BIT == b'{'
}

/// `]` for `[`, and `}` for `{`. ASCII has both pairs the same distance apart.
#[inline(always)]
pub(crate) const fn closer_of(opener: u8) -> u8 {
    opener + (b']' - b'[')
}

/// Whether `byte` may follow a table's cell: it starts another cell or row, or ends the table.
#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(not(for_speed), inline(never))]
pub(crate) const fn ends_cell(byte: u8) -> bool {
    matches!(byte, b',' | b'|' | b'\n' | b'\r' | b']' | b'}')
}

/// What is wrong where `byte` follows a cell, and is not the separator that was due. Unless it is
/// another separator, the cell goes on, as `5" nail` and `"say "hi""` do after their early quote.
#[inline(always)]
pub(crate) const fn fault_after_cell(byte: u8) -> ErrorKind {
    if ends_cell(byte) {
        ErrorKind::WrongCellCount
    } else {
        ErrorKind::MisquotedCell
    }
}
