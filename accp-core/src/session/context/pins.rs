//! The pinned messages. [`Engine::pin`] adds one, and [`pinned_lines`] says where they stand.
//!
//! They are listed in the order in which they were last said, so that the latest word comes last.

use core::iter;

use crate::Error;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session};
use crate::session::storage::hash::{hash, mix};
use crate::session::storage::list::List;
use crate::session::storage::records::{Line, Message, PINS, Pin, Table};
use crate::session::storage::store::Store;

/// Two prompts whose likenesses differ in at most this many bits are versions of one.
const MOST_DIFFERING_BITS: u32 = 6;
/// Earlier versions of prompts may take this fraction of `pin_tokens`.
const OUTDATED_SHARE: u64 = 8;

impl<S: Store> Session<S> {
    /// Gives `visit` the number of each message that is pinned now, in the order of the context.
    pub fn pins(&mut self, loan: Loan<'_>, visit: &mut dyn FnMut(u64)) -> Result<(), Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            let pins = engine.pins(&mut arena)?;
            pinned_lines(&pins)
                .try_for_each(|number| engine.line(number).map(|line| visit(line.message)))
        })
    }

    /// Takes the pinned message with this number out of the context, and tells whether it was there.
    /// It stays in the history. To replace a pin, pin the new message and then unpin the old one.
    pub fn unpin(&mut self, loan: Loan<'_>, message: u64) -> Result<bool, Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            if !(1..=engine.state.messages).contains(&message) {
                return Ok(false);
            }
            let mut pins = engine.measured_pins(&mut arena)?;
            let text = engine.pin_text(message, &mut arena)?;
            let Some(index) = engine.find_pin(&pins, text, arena)? else {
                return Ok(false);
            };
            pins.remove(index);
            // The context's start changes anyway, so a replacement may move there at once.
            engine.state.leading_pins = engine.state.pins;
            engine.save_pins(&pins).map(|()| true)
        })
    }
}

/// The line at which each pin stands: its first, unless that would put it before one said less recently.
pub(super) fn pinned_lines(pins: &List<'_, Pin>) -> impl Iterator<Item = u64> {
    pins.iter().scan(0, |previous, (_, pin)| {
        *previous = if pin.line > *previous {
            pin.line
        } else {
            pin.latest_line
        };
        Some(*previous)
    })
}

impl Engine<'_, '_> {
    /// With room for one more. Those that an earlier version made are not measured yet.
    pub(super) fn pins<'r>(&mut self, arena: &mut Arena<'r>) -> Result<List<'r, Pin>, Error> {
        let listed = self.find::<u64>(PINS)?.unwrap_or(0);
        let unlisted = self.state.pins.saturating_sub(listed) as usize;
        let mut pins = self.list::<u64, Pin>(PINS, unlisted.saturating_add(1), arena)?;
        for number in listed + 1..=self.state.pins {
            let line = self.head(Table::Pin.key(number))?;
            pins.push(&Pin {
                line,
                latest_line: line,
                ..Pin::default()
            });
        }
        Ok(pins)
    }

    fn measured_pins<'r>(&mut self, arena: &mut Arena<'r>) -> Result<List<'r, Pin>, Error> {
        let mut pins = self.pins(arena)?;
        for index in 0..pins.len() {
            let Pin { line, tokens, .. } = pins.get(index);
            if tokens == 0 {
                let message = self.line(line)?.message;
                let text = self.pin_text(message, &mut arena.reborrow())?;
                pins.set(index, &self.measure_pin(line, message, text)?);
            }
        }
        Ok(pins)
    }

    fn measure_pin(&mut self, line: u64, message: u64, text: &str) -> Result<Pin, Error> {
        let flags = self.head::<Message>(Table::Message.key(message))?.flags;
        Ok(Pin {
            line,
            latest_line: line,
            tokens: self.count_tokens(text).max(1),
            text_hash: hash(0, text),
            likeness: likeness(text),
            is_for_good: u64::from(flags & Message::PINNED != 0),
            is_outdated: 0,
        })
    }

    fn save_pins(&mut self, pins: &List<'_, Pin>) -> Result<(), Error> {
        self.put(PINS, &{ self.state.pins }, pins.as_bytes())
    }

    fn pin_text<'r>(&mut self, message: u64, arena: &mut Arena<'r>) -> Result<&'r str, Error> {
        self.line_text(
            &Line {
                kind: Line::PIN,
                message,
                ..Line::default()
            },
            "",
            arena,
        )
    }

    fn find_pin(
        &mut self,
        pins: &List<'_, Pin>,
        text: &str,
        mut arena: Arena<'_>,
    ) -> Result<Option<usize>, Error> {
        let text_hash = hash(0, text);
        for (index, pin) in pins.iter().filter(|(_, pin)| pin.text_hash == text_hash) {
            let message = self.line(pin.line)?.message;
            if self.pin_text(message, &mut arena.reborrow())? == text {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Pins the message with this number, which the context shows as `text`. One that is pinned
    /// already, as after a restart, stands once.
    pub(super) fn pin(
        &mut self,
        message: u64,
        text: &str,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let mut pins = self.measured_pins(&mut arena)?;
        let mut pin = self.measure_pin(self.state.lines + 1, message, text)?;
        if let Some(index) = self.find_pin(&pins, text, arena)? {
            let same = pins.remove(index);
            pin.line = same.line;
            pin.is_for_good |= same.is_for_good;
            if index == pins.len() {
                pin.latest_line = same.latest_line;
            }
        }
        if pin.latest_line > self.state.lines {
            self.add_pin_line(message)?;
        }
        for index in 0..pins.len() {
            pins.update(index, |other| {
                let differing_bits = (other.likeness ^ pin.likeness).count_ones();
                other.is_outdated |= u64::from(differing_bits <= MOST_DIFFERING_BITS);
            });
        }
        pins.push(&pin);
        while let Some(index) = surplus_pin(&pins, self.settings.pin_tokens.into()) {
            pins.remove(index);
        }
        self.save_pins(&pins)
    }

    fn add_pin_line(&mut self, message: u64) -> Result<(), Error> {
        self.state.pins += 1;
        if self.state.lines == self.state.leading_pins {
            self.state.leading_pins = self.state.pins;
        }
        self.state.lines += 1;
        let line = Line {
            kind: Line::PIN,
            message,
            link: self.state.pins,
            ..Line::default()
        };
        self.put(Table::Line.key(self.state.lines), &line, &[])?;
        self.put(Table::Pin.key(self.state.pins), &{ self.state.lines }, &[])
    }
}

/// The system prompt that must go: the oldest version of a later one, or else the oldest between the
/// first and the newest.
fn surplus_pin(pins: &List<'_, Pin>, budget: u64) -> Option<usize> {
    let prompts = pins
        .iter()
        .filter(|(index, pin)| pin.is_for_good == 0 && index + 1 < pins.len());
    let outdated = prompts.clone().filter(|(_, pin)| pin.is_outdated != 0);
    oldest_if_over(outdated, budget / OUTDATED_SHARE)
        .or_else(|| oldest_if_over(prompts.skip(1), budget))
}

fn oldest_if_over(
    mut pins: impl Iterator<Item = (usize, Pin)> + Clone,
    budget: u64,
) -> Option<usize> {
    let tokens: u64 = pins.clone().map(|(_, pin)| pin.tokens).sum();
    pins.next()
        .filter(|_| tokens > budget)
        .map(|(index, _)| index)
}

/// A MinHash of the text's pairs of words: for each of 64 ways to hash them, the last bit of the
/// least hash. A changed time changes none of the pairs, and a changed weekday few, so most bits stay.
fn likeness(text: &str) -> u64 {
    let words = text
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty());
    let hashes = words.map(|word| hash(0, word));
    let mut least = [u64::MAX; u64::BITS as usize];
    for (first, second) in iter::zip(iter::once(0).chain(hashes.clone()), hashes) {
        let pair = mix(first, second);
        for (way, least) in (1..).zip(&mut least) {
            *least = mix(pair, way).min(*least);
        }
    }
    least.iter().fold(0, |bits, least| bits << 1 | least & 1)
}
