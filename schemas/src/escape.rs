//! Escapes in quoted text, which are JSON's. A writer asks [`Escape::at`], and a reader [`read`].

const BACKSPACE: u8 = 0x08;
const FORM_FEED: u8 = 0x0C;
/// The length of `\uXXXX`.
const NUMERIC_LEN: usize = 6;

/// The character at `at`, if it is one that programs take for a line end or a byte order mark.
#[inline]
pub fn hazard_at(text: &[u8], at: usize) -> Option<char> {
    match text.get(at..)? {
        [0xC2, 0x85, ..] => Some('\u{85}'),
        [0xE2, 0x80, 0xA8, ..] => Some('\u{2028}'),
        [0xE2, 0x80, 0xA9, ..] => Some('\u{2029}'),
        [0xEF, 0xBB, 0xBF, ..] => Some('\u{FEFF}'),
        _ => None,
    }
}

/// The escape that a writer uses for one character.
#[derive(Clone, Copy, Debug)]
pub struct Escape {
    bytes: [u8; NUMERIC_LEN],
    /// How many bytes of the text the escape stands for.
    pub replaces: usize,
}

impl Escape {
    /// The escape for the character at `at`, or `None` where it stands raw.
    #[inline]
    pub fn at(text: &[u8], at: usize) -> Option<Self> {
        let letter = match *text.get(at)? {
            byte @ (b'"' | b'\\') => byte,
            BACKSPACE => b'b',
            FORM_FEED => b'f',
            b'\n' => b'n',
            b'\r' => b'r',
            b'\t' => b't',
            byte @ 0..b' ' => return Some(Self::numeric(char::from(byte))),
            _ => return hazard_at(text, at).map(Self::numeric),
        };
        Some(Self {
            bytes: [b'\\', letter, 0, 0, 0, 0],
            replaces: 1,
        })
    }

    fn numeric(character: char) -> Self {
        let digit = |shift: u32| b"0123456789abcdef"[(character as usize >> shift) & 0xF];
        Self {
            bytes: [b'\\', b'u', digit(12), digit(8), digit(4), digit(0)],
            replaces: character.len_utf8(),
        }
    }

    /// The escape as it is written.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        if self.bytes[1] == b'u' {
            &self.bytes
        } else {
            &self.bytes[..2]
        }
    }
}

/// Why an escape cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadEscape {
    /// It is not one of JSON's.
    Unknown,
    /// It is half a surrogate pair, which no UTF-8 text can hold.
    LoneSurrogate,
}

/// Reads the escape whose backslash is at `at`: its character, and where it ends.
#[inline]
pub fn read(text: &[u8], at: usize) -> Result<(char, usize), BadEscape> {
    match text.get(at + 1).copied().and_then(short) {
        Some(byte) => Ok((char::from(byte), at + 2)),
        None => read_numeric(text, at),
    }
}

/// What a backslash and `letter` stand for, if they are a whole escape.
#[inline]
pub const fn short(letter: u8) -> Option<u8> {
    match letter {
        b'n' => Some(b'\n'),
        b'"' | b'\\' | b'/' => Some(letter),
        b'b' => Some(BACKSPACE),
        b'f' => Some(FORM_FEED),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        _ => None,
    }
}

fn read_numeric(text: &[u8], at: usize) -> Result<(char, usize), BadEscape> {
    let first = code_unit(text, at).ok_or(BadEscape::Unknown)?;
    let next = at + NUMERIC_LEN;
    let (scalar, end) = match (first, code_unit(text, next)) {
        // Each half of a surrogate pair holds ten bits of the character's distance from U+10000:
        // D83D DE00 is U+10000 + (0x3D << 10) + 0x200, or U+1F600.
        (0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) => {
            let distance = ((first - 0xD800) << 10) + (low - 0xDC00);
            (0x10000 + distance, next + NUMERIC_LEN)
        }
        _ => (first, next),
    };
    char::from_u32(scalar)
        .map(|character| (character, end))
        .ok_or(BadEscape::LoneSurrogate)
}

fn code_unit(text: &[u8], at: usize) -> Option<u32> {
    let [b'\\', b'u', digits @ ..] = text.get(at..at + NUMERIC_LEN)? else {
        return None;
    };
    digits.iter().try_fold(0, |unit: u32, &digit| {
        Some(unit << 4 | char::from(digit).to_digit(16)?)
    })
}

/// Appends `text` in quotes, as the canonical form writes it.
#[cfg(feature = "toml")]
pub fn push_quoted(out: &mut std::string::String, text: &str) {
    out.push('"');
    for (at, character) in text.char_indices() {
        match Escape::at(text.as_bytes(), at) {
            Some(escape) => out.extend(escape.as_bytes().iter().map(|&byte| char::from(byte))),
            None => out.push(character),
        }
    }
    out.push('"');
}
