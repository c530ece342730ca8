//! The best facts seen so far, in a table of fixed size, and the choice among them.

use super::words::{SENTENCE_BYTES, holds, is_identifier, words};
use crate::Error;
use crate::session::arena::Arena;
use crate::session::storage::hash::hash;
use crate::text::{Text, clip, valid_start};
use crate::tokens::Tokenizer;

pub(super) const MAX_FACTS: usize = 128;
/// The longest value that is kept whole, beside its key.
pub(super) const VALUE_BYTES: usize = 96;
const SOURCE_BYTES: usize = 48;
pub(super) const KEY_BYTES: usize = SENTENCE_BYTES - VALUE_BYTES;
const SLOT_BYTES: usize = SOURCE_BYTES + SENTENCE_BYTES;

/// Below this score a fact is not worth its tokens, unless there is nothing else to say.
pub(super) const WORTH_KEEPING: i16 = 30;
/// What a value gains each time that a later message takes it up, twice at most.
const TAKEN_UP: i16 = 6;

/// Where a fact comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    User,
    Call,
    Result,
    Other,
}

/// A value with its key, or a sentence.
#[derive(Clone, Copy)]
pub(super) struct Statement<'s> {
    /// The role, the tool or the route.
    pub(super) source: &'s str,
    /// Empty for a sentence.
    pub(super) key: &'s str,
    pub(super) text: &'s str,
}

#[derive(Clone, Copy)]
pub(super) struct Fact {
    /// The line of the context, counted from the block's first.
    pub(super) line: u32,
    /// Its place among the line's facts.
    pub(super) order: u32,
    pub(super) voice: Voice,
    pub(super) score: i16,
    /// Text that is not quoted when it is written: a number, a boolean or ACCP.
    pub(super) is_literal: bool,
    /// A sentence that is kept only for an identifier in it.
    pub(super) is_carrier: bool,
    pub(super) is_chosen: bool,
    pub(super) key_hash: u32,
    text_hash: u32,
    mentions: u8,
    lens: [u8; 3],
}

impl Fact {
    pub(super) fn new(line: u32, order: u32, voice: Voice, score: i16) -> Self {
        let is_literal = false;
        let is_carrier = false;
        let is_chosen = false;
        Self {
            line,
            order,
            voice,
            score,
            is_literal,
            is_carrier,
            is_chosen,
            key_hash: 0,
            text_hash: 0,
            mentions: 0,
            lens: [0; 3],
        }
    }

    pub(super) fn literal(self) -> Self {
        Self {
            is_literal: true,
            ..self
        }
    }

    pub(super) fn carrier(self) -> Self {
        Self {
            is_carrier: true,
            ..self
        }
    }
}

pub(super) struct Facts<'r> {
    pub(super) all: heapless::Vec<Fact, MAX_FACTS>,
    slots: &'r mut [[u8; SLOT_BYTES]],
    /// What the context says already.
    known: &'r str,
}

impl<'r> Facts<'r> {
    pub(super) fn new(
        max_tokens: usize,
        known: &'r str,
        arena: &mut Arena<'r>,
    ) -> Result<Self, Error> {
        let slots = arena.take((max_tokens / 2).min(MAX_FACTS) * SLOT_BYTES)?;
        Ok(Self {
            all: heapless::Vec::new(),
            slots: slots.as_chunks_mut().0,
            known,
        })
    }

    pub(super) fn statement(&self, index: usize) -> Statement<'_> {
        let mut rest: &[u8] = &self.slots[index];
        let [source, key, text]: [&str; 3] = self.all[index]
            .lens
            .map(|len| valid_start(rest.split_off(..usize::from(len)).unwrap_or_default()));
        Statement { source, key, text }
    }

    pub(super) fn is_known(&self, text: &str) -> bool {
        holds(self.known, text)
    }

    /// How many of the facts kept from `line` have this key.
    pub(super) fn count_under(&self, key: &str, line: u32) -> usize {
        let key_hash = hash(0, key) as u32;
        self.all
            .iter()
            .filter(|fact| fact.line == line && fact.key_hash == key_hash)
            .count()
    }

    /// Notes that `line` mentions `text`, and returns the first line whose fact has it.
    pub(super) fn mention(&mut self, text: &str, line: u32, is_taken_up: bool) -> Option<u32> {
        let text_hash = hash(0, text) as u32;
        let fact = self
            .all
            .iter_mut()
            .find(|fact| fact.text_hash == text_hash)?;
        if is_taken_up && fact.line < line && fact.mentions < 2 {
            fact.mentions += 1;
            fact.score += TAKEN_UP;
        }
        Some(fact.line)
    }

    /// Keeps the fact if there is room, or in place of a weaker one.
    pub(super) fn offer(&mut self, mut fact: Fact, statement: Statement<'_>) {
        if fact.score + 2 * TAKEN_UP < WORTH_KEEPING {
            return;
        }
        let parts = [
            clip(statement.source, SOURCE_BYTES),
            clip(statement.key, KEY_BYTES),
            statement.text,
        ];
        fact.lens = parts.map(|part| part.len() as u8);
        (fact.key_hash, fact.text_hash) = (
            hash(0, statement.key) as u32,
            hash(0, statement.text) as u32,
        );
        let index = if self.all.len() < self.slots.len() && self.all.push(fact).is_ok() {
            self.all.len() - 1
        } else {
            let weakest = self
                .all
                .iter()
                .enumerate()
                .min_by_key(|(_, old)| (old.score, old.line));
            let Some((index, _)) =
                weakest.filter(|(_, old)| (old.score, old.line) < (fact.score, fact.line))
            else {
                return;
            };
            self.all[index] = fact;
            index
        };
        let mut slot = Text::new(&mut self.slots[index]);
        parts.into_iter().for_each(|part| slot.push(part));
    }

    pub(super) fn chosen(&self) -> impl Iterator<Item = (usize, &Fact)> + Clone {
        self.all
            .iter()
            .enumerate()
            .filter(|(_, fact)| fact.is_chosen)
    }

    fn is_said(&self, word: &str) -> bool {
        self.is_known(word)
            || self
                .chosen()
                .any(|(index, _)| holds(self.statement(index).text, word))
    }

    /// Takes facts from the strongest down, as far as `budget` tokens go.
    pub(super) fn choose(&mut self, mut budget: usize, tokenizer: Tokenizer) {
        let mut ranked: heapless::Vec<u8, MAX_FACTS> = (0..self.all.len() as u8).collect();
        ranked.sort_unstable_by_key(|&index| {
            let fact = &self.all[usize::from(index)];
            (-fact.score, u32::MAX - fact.line, fact.order)
        });
        for index in ranked.into_iter().map(usize::from) {
            let fact = self.all[index];
            let statement = self.statement(index);
            let is_news = |word: &str| is_identifier(word) && !self.is_said(word);
            let is_slight = fact.score < WORTH_KEEPING && self.chosen().next().is_some();
            if is_slight || fact.is_carrier && !words(statement.text).any(is_news) {
                continue;
            }
            let beside = self
                .chosen()
                .map(|(_, other)| other)
                .filter(|other| other.line == fact.line);
            let has_key = beside.clone().any(|other| other.key_hash == fact.key_hash);
            let cost = |text: &str, is_paid: bool| {
                if is_paid {
                    0
                } else {
                    tokenizer.estimate(text) + 1
                }
            };
            let tokens = cost(statement.text, false)
                + cost(statement.key, has_key)
                + cost(statement.source, beside.count() > 0);
            if tokens <= budget {
                budget -= tokens;
                self.all[index].is_chosen = true;
            }
        }
    }

    /// Gives up the weakest fact that was chosen, if there is one.
    pub(super) fn drop_weakest(&mut self) -> bool {
        let weakest = self
            .all
            .iter_mut()
            .filter(|fact| fact.is_chosen)
            .min_by_key(|fact| (fact.score, fact.line));
        weakest.map(|fact| fact.is_chosen = false).is_some()
    }
}
