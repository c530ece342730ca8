//! Which lines a checkpoint must leave hot: [`Engine::first_held`].

use crate::Error;
use crate::session::arena::Arena;
use crate::session::engine::Engine;
use crate::session::storage::records::Line;

/// Calls and results hold back at most this many lines. Past it, the older half goes all the same.
pub(super) const MAX_HELD_LINES: u64 = 256;
/// Calls before the model's latest turn hold back at most this many tokens, or `checkpoint_tokens`.
const HELD_TOKENS: u32 = 800;

impl Engine<'_, '_> {
    /// The first line that stays hot: `limit` or one before it.
    pub(super) fn first_held(&mut self, limit: u64, arena: Arena<'_>) -> Result<u64, Error> {
        let first_hot = self.state.closed_lines + 1;
        let last = self.state.lines;
        let unseen = match self.state.unanswered {
            0 => limit,
            result => result.min(limit).max(first_hot),
        };
        let awaited = self.first_awaited_call(arena)?.unwrap_or(unseen);
        let mut held = self.first_call_of_results(awaited.min(unseen))?;
        // One lost call must not stop every checkpoint. A result that comes after all brings it back.
        if self.tokens_of(held..unseen)? > HELD_TOKENS.max(self.settings.checkpoint_tokens).into() {
            held = self.first_call_before(unseen, held)?;
        }
        // A prompt keeps the reply that it answers, if that is not long.
        if held <= last
            && self.line(held)?.kind == Line::PROMPT
            && let Some(question) = self.question_before(held)?
            && self.is_hot(question)
            && self.tokens_of(question..held)? <= self.quote_budget() / 2
        {
            held = question;
        }
        if last + 1 - held > MAX_HELD_LINES {
            held = last + 1 - MAX_HELD_LINES / 2;
        }
        match self.settings.keep_turns {
            0 => Ok(held),
            turns => Ok(held.min(self.start_of_turns(turns, first_hot, last)?)),
        }
    }

    pub(super) fn tokens_of(&mut self, lines: core::ops::Range<u64>) -> Result<u64, Error> {
        lines.map(|number| Ok(self.line(number)?.tokens)).sum()
    }

    /// A result from `held` on keeps its call, and so the results after that call.
    fn first_call_of_results(&mut self, mut held: u64) -> Result<u64, Error> {
        let mut number = self.state.lines;
        while number >= held && self.is_hot(held - 1) {
            let line = self.line(number)?;
            if line.kind == Line::RESULT && self.is_hot(line.link) {
                held = held.min(line.link);
            }
            number -= 1;
        }
        Ok(held)
    }

    /// The first of the calls that the model made together just before the line `end`, from `floor` on.
    fn first_call_before(&mut self, end: u64, floor: u64) -> Result<u64, Error> {
        let mut first = end;
        for number in (floor..end).rev() {
            match self.line(number)?.kind {
                Line::CALL => first = number,
                Line::PIN | Line::VALUE => {}
                Line::PROMPT | Line::REPLY | Line::STREAM if first == end => {}
                _ => break,
            }
        }
        Ok(first)
    }

    /// Where the last `turns` turns among the lines from `first` to `last` start. A turn is one reply
    /// of the model with its calls, the prompts before it and the results after it.
    pub(super) fn start_of_turns(
        &mut self,
        mut turns: u32,
        first: u64,
        last: u64,
    ) -> Result<u64, Error> {
        let mut later = Line::PROMPT;
        for number in (first..=last).rev() {
            let kind = self.line(number)?.kind;
            let ends_reply = Line::is_models(kind) && later != Line::CALL;
            if turns == 0 && (ends_reply || kind == Line::RESULT) {
                return Ok(number + 1);
            }
            turns -= u32::from(ends_reply);
            if !matches!(kind, Line::PIN | Line::VALUE) {
                later = kind;
            }
        }
        Ok(first)
    }
}
