//! Counts the kinds of bytes in a short text, in one pass: [`Census::of`].

/// The kinds of bytes that tell one shape of text from another.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Lower,
    Capital,
    Digit,
    Point,
    Dash,
    Underscore,
    /// `/` and `@`, which join the parts of a path or an address.
    Joint,
    /// All that is no part of a word.
    Other,
}

static KINDS: [Kind; 256] = {
    let mut kinds = [Kind::Other; 256];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        kinds[byte as usize] = match byte {
            b'a'..=b'z' => Kind::Lower,
            b'A'..=b'Z' => Kind::Capital,
            b'0'..=b'9' => Kind::Digit,
            b'.' => Kind::Point,
            b'-' => Kind::Dash,
            b'_' => Kind::Underscore,
            b'/' | b'@' => Kind::Joint,
            _ => Kind::Other,
        };
        byte += 1;
    }
    kinds
};

pub(super) fn is_word_character(character: char) -> bool {
    !matches!(KINDS.get(character as usize), None | Some(Kind::Other))
}

/// One count for each [`Kind`].
#[derive(Clone, Copy)]
pub(super) struct Census([u8; 8]);

impl Census {
    /// The longest text whose counts fit.
    pub(super) const MAX_BYTES: usize = u8::MAX as usize;

    pub(super) fn of(text: &str) -> Self {
        debug_assert!(text.len() <= Self::MAX_BYTES);
        // The counts are the bytes of one word, so that they stay in a register.
        let one_of = |byte: u8| -> u64 { 1 << (8 * KINDS[usize::from(byte)] as u32) };
        Self(text.bytes().map(one_of).sum::<u64>().to_le_bytes())
    }

    pub(super) fn count(self, kind: Kind) -> usize {
        self.0[kind as usize].into()
    }

    pub(super) fn has(self, kind: Kind) -> bool {
        self.count(kind) > 0
    }
}
