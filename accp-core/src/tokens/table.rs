//! The rule's steps, worked out at compile time. Text changes class too often for a processor to
//! predict the rule's branches, so looking a step up is several times faster.

use super::rule::{self, Class, Run, Weights};

pub(super) static CLAUDE: Table = Table::new(&rule::CLAUDE);
pub(super) static GPT: Table = Table::new(&rule::GPT);
pub(super) static GEMINI: Table = Table::new(&rule::GEMINI);

/// One byte of each kind that the rule tells apart: one for each class, in the order of [`Class`],
/// then the first bytes of wider characters.
const SAMPLES: [u8; 10] = [b'a', b'A', b'0', b' ', b'\n', 0x80, b'.', 0xC0, 0xE0, 0xF0];
const CLASSES: usize = 7;
const REPEATS: usize = 16;
const STEPS: usize = CLASSES * REPEATS * SAMPLES.len();
/// Each step waits for the one before, so this many parts of a text are walked side by side.
const LANES: usize = 4;
const LEAST_TO_SPLIT: usize = 48;

/// For each byte, the place of its kind in [`SAMPLES`].
static KINDS: [u8; 256] = {
    let mut kinds = [0; 256];
    let mut byte = 0;
    while byte < kinds.len() {
        kinds[byte] = match byte {
            0xF0.. => 9,
            0xE0.. => 8,
            0xC0.. => 7,
            _ => Class::of(byte as u8) as u8,
        };
        byte += 1;
    }
    kinds
};

/// A row for each run, and in it a step for each kind of byte.
pub(super) struct Table([Step; STEPS.next_power_of_two()]);

#[derive(Clone, Copy)]
struct Step {
    next_row: u16,
    cost: u8,
}

const fn row(run: Run) -> usize {
    (run.class as usize * REPEATS + run.repeats as usize) * SAMPLES.len()
}

impl Table {
    const fn new(weights: &Weights) -> Self {
        let mut steps = [Step {
            next_row: 0,
            cost: 0,
        }; _];
        let mut at = 0;
        while at < STEPS {
            let run = at / SAMPLES.len();
            let class = Class::of(SAMPLES[run / REPEATS]);
            let before = Run {
                class,
                repeats: (run % REPEATS) as u8,
            };
            let (after, cost) = weights.step(before, SAMPLES[at % SAMPLES.len()]);
            steps[at] = Step {
                next_row: row(after) as u16,
                cost,
            };
            at += 1;
        }
        Self(steps)
    }

    pub(super) fn estimate(&self, text: &str) -> usize {
        let mut sixteenths = 0;
        let mut advance = |row: &mut usize, byte: u8| {
            // With a length that is a power of two, the remainder is cheaper than a check of bounds.
            let step = &self.0[(*row + usize::from(KINDS[usize::from(byte)])) % self.0.len()];
            *row = usize::from(step.next_row);
            sixteenths += u64::from(step.cost);
        };
        if text.len() < LEAST_TO_SPLIT {
            let mut row = row(Run::START);
            text.bytes().for_each(|byte| advance(&mut row, byte));
            return sixteenths.div_ceil(16) as usize;
        }
        let (parts, mut rows) = split(text.as_bytes());
        let [first, second, third, fourth] = parts;
        for (((&a, &b), &c), &d) in first.iter().zip(second).zip(third).zip(fourth) {
            advance(&mut rows[0], a);
            advance(&mut rows[1], b);
            advance(&mut rows[2], c);
            advance(&mut rows[3], d);
        }
        let shortest = parts.iter().map(|part| part.len()).min().unwrap_or(0);
        for (part, mut row) in parts.into_iter().zip(rows) {
            part[shortest..]
                .iter()
                .for_each(|&byte| advance(&mut row, byte));
        }
        sixteenths.div_ceil(16) as usize
    }
}

/// Parts of about one length, and the row that each starts in. They are cut where the class
/// changes, since there the length of the run before does not matter.
fn split(mut rest: &[u8]) -> ([&[u8]; LANES], [usize; LANES]) {
    let mut parts = [&rest[..0]; LANES];
    let mut rows = [0; LANES];
    let mut run = Run::START;
    for lane in 0..LANES {
        rows[lane] = row(run);
        let mut len = rest.len().div_ceil(LANES - lane);
        if let Some(&last) = rest[..len].last() {
            run.class = Class::of(last);
            len += rest[len..]
                .iter()
                .take_while(|&&byte| Class::of(byte) == run.class)
                .count();
        }
        (parts[lane], rest) = rest.split_at(len);
    }
    (parts, rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_the_rule() {
        let text = "Internationalisation of HTTPServer:\r\n\t1234567 ==> é€😀, \n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\
                    x                                   aaaaaaaaaaaaaaaaaaaaaaaa 12.5";
        let places = || (0..=text.len()).filter(|&at| text.is_char_boundary(at));
        for start in places() {
            for part in places().filter_map(|end| text.get(start..end)) {
                assert_eq!(
                    CLAUDE.estimate(part),
                    rule::CLAUDE.estimate(part),
                    "{part:?}"
                );
                assert_eq!(
                    GEMINI.estimate(part),
                    rule::GEMINI.estimate(part),
                    "{part:?}"
                );
            }
        }
    }
}
