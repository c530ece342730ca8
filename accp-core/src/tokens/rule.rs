//! What a byte adds to a count of tokens, given the run of like bytes before it: [`Weights::step`].

/// What each piece of text costs, in sixteenths of a token.
pub(super) struct Weights {
    word: u8,
    late_letter: u8,
    further_capital: u8,
    digit_group: u8,
    further_digit: u8,
    punctuation: u8,
    late_punctuation: u8,
    line_break: u8,
    indent: u8,
    /// Characters of two, three and four bytes.
    wide: [u8; 3],
}

pub(super) const CLAUDE: Weights = Weights {
    word: 16,
    late_letter: 2,
    further_capital: 8,
    digit_group: 19,
    further_digit: 1,
    punctuation: 14,
    late_punctuation: 2,
    line_break: 18,
    indent: 14,
    wide: [9, 16, 38],
};

pub(super) const GPT: Weights = Weights {
    word: 16,
    late_letter: 3,
    further_capital: 4,
    digit_group: 20,
    further_digit: 0,
    punctuation: 11,
    late_punctuation: 3,
    line_break: 15,
    indent: 24,
    wide: [4, 12, 26],
};

pub(super) const GEMINI: Weights = Weights {
    digit_group: 16,
    further_digit: 16,
    ..GPT
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Lower,
    Upper,
    Digit,
    Space,
    Break,
    Wide,
    Punctuation,
}

impl Class {
    pub(super) const fn of(byte: u8) -> Self {
        match byte {
            b'a'..=b'z' => Self::Lower,
            b'A'..=b'Z' => Self::Upper,
            b'0'..=b'9' => Self::Digit,
            b' ' | b'\t' => Self::Space,
            b'\n' | b'\r' => Self::Break,
            0x80.. => Self::Wide,
            _ => Self::Punctuation,
        }
    }
}

/// The bytes of one class that end the text so far.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) class: Class,
    /// How many came after the first, as far as a cost can depend on it. Under 16.
    pub(super) repeats: u8,
}

impl Run {
    pub(super) const START: Self = Self {
        class: Class::Space,
        repeats: 0,
    };

    const fn then(self, class: Class) -> Self {
        let repeats = match class {
            _ if class as u8 != self.class as u8 => 0,
            Class::Digit => (self.repeats + 1) % 3,
            Class::Space | Class::Break => (self.repeats + 1) % 16,
            _ if self.repeats == 15 => 15,
            _ => self.repeats + 1,
        };
        Self { class, repeats }
    }
}

impl Weights {
    /// The run after `byte`, and the byte's cost.
    pub(super) const fn step(&self, before: Run, byte: u8) -> (Run, u8) {
        let run = before.then(Class::of(byte));
        let cost = match (run.class, run.repeats) {
            (Class::Lower, 0) if !matches!(before.class, Class::Upper) => self.word,
            (Class::Lower, 6..) => self.late_letter,
            (Class::Upper, 0) => self.word,
            (Class::Upper, _) => self.further_capital,
            (Class::Digit, 0) => self.digit_group,
            (Class::Digit, _) => self.further_digit,
            (Class::Punctuation, 0) => self.punctuation,
            (Class::Punctuation, 2..) => self.late_punctuation,
            (Class::Break, 0) => self.line_break,
            (Class::Space, 1) => self.indent,
            // In UTF-8, a character's first byte has as many leading ones as the character has bytes.
            (Class::Wide, _) if byte >= 0xC0 => {
                self.wide[(byte >= 0xE0) as usize + (byte >= 0xF0) as usize]
            }
            _ => 0,
        };
        (run, cost)
    }

    #[cfg(any(test, not(for_speed)))]
    pub(super) fn estimate(&self, text: &str) -> usize {
        let mut run = Run::START;
        let mut sixteenths = 0;
        for byte in text.bytes() {
            let (next, cost) = self.step(run, byte);
            run = next;
            sixteenths += u64::from(cost);
        }
        sixteenths.div_ceil(16) as usize
    }
}
