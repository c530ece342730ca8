//! The trail: what a checkpoint says of the turns that have left. Entered by [`Trail::add`].
//!
//! ```text
//! Trail of 2 turns:
//! $cold.481516234 Read /app/cart.py → 88 lines
//! $cold.902113547 Bash pytest -q → FAILED, exit 1, 31 lines with "1 failed, 29 passed"; used cart_total
//! ```

mod clip;
mod names;
mod subject;
mod summary;
mod verdict;

use std::fmt::Write;
use std::ops::Range;

use names::{Id, Names};

use crate::conversation::Conversation;
use crate::json::Tape;
use crate::marker::{counted, tool_name};
use crate::request::turn::Exchange;

/// The most that a checkpoint takes besides its lines and names: the call, and a heading.
pub(crate) const CHECKPOINT_TOKENS: usize = 70;
/// The tokens of lines that a merge keeps.
pub(crate) const ALLOWANCE: usize = 3_000;
/// The most names that one line lists.
const MOST_NAMES: usize = 12;
/// Each of a run's first turns gives its summary room for about one name.
const NAME_TOKENS: usize = 8;
const MOST_SUMMARY_NAMES: usize = 100;

#[derive(Default)]
pub(crate) struct Trail {
    /// The lines of all turns, each after a line break.
    text: String,
    /// The names that each turn used, one turn after another.
    used: Vec<Id>,
    turns: Vec<Entry>,
    names: Names,
    lines: usize,
    tokens: usize,
    /// How many turns in a row have left nothing but lines.
    run: usize,
}

#[derive(Default)]
struct Entry {
    text: Range<usize>,
    used: Range<usize>,
    calls: usize,
    failures: usize,
    /// What it adds to the room for names in a summary.
    name_tokens: usize,
}

impl Trail {
    /// Notes a turn that never leaves.
    pub(crate) fn skip(&mut self) {
        self.turns.push(Entry::default());
        self.run = 0;
    }

    /// Writes the lines of the next turn. Returns their tokens, and its share of a summary.
    pub(crate) fn add(
        &mut self,
        conversation: &Conversation<'_>,
        turn: usize,
        keeps_words: bool,
        ends_run: bool,
    ) -> (usize, usize) {
        let request = conversation.request;
        let exchanges = &request.turns[turn].exchanges;
        let mut entry = Entry {
            text: self.text.len()..0,
            used: self.used.len()..0,
            ..Entry::default()
        };
        let mut words = if keeps_words {
            String::new()
        } else {
            request.words(turn)
        };
        let output = conversation
            .blocks_of(turn)
            .find(|&block| conversation.is_output(block));
        if output.is_some() || (exchanges.is_empty() && !keeps_words) {
            entry.calls += usize::from(output.is_some());
            entry.failures += usize::from(self.add_words(conversation, turn, output));
        }
        for &exchange in exchanges {
            entry.calls += 1;
            entry.failures +=
                usize::from(self.add_call(conversation, exchange, &std::mem::take(&mut words)));
        }
        entry.text.end = self.text.len();
        entry.used.end = self.used.len();

        let line_tokens = conversation.estimate(&self.text[entry.text.clone()]);
        let opens_checkpoint = self.run == 0 && line_tokens > 0;
        let checkpoint_tokens = if opens_checkpoint {
            CHECKPOINT_TOKENS
        } else {
            0
        };
        if line_tokens > 0 && self.run < MOST_SUMMARY_NAMES {
            entry.name_tokens = NAME_TOKENS;
        }
        let tokens = (
            checkpoint_tokens + line_tokens,
            checkpoint_tokens + entry.name_tokens,
        );
        self.tokens += line_tokens;
        self.run = if ends_run { 0 } else { self.run + 1 };
        self.turns.push(entry);
        tokens
    }

    /// The line of one call. Returns whether the call failed.
    fn add_call(
        &mut self,
        conversation: &Conversation<'_>,
        exchange: Exchange,
        words: &str,
    ) -> bool {
        let (call, outcome) = conversation.request.exchange(exchange);
        let (line_start, first_name) = (self.text.len(), self.used.len());
        let reference = conversation.references.of_block(exchange.call);
        let _ = write!(self.text, "\n{reference} {}", tool_name(&call.name));
        self.names.read(words, self.lines, &mut self.used);
        match Tape::parse(&call.arguments) {
            Ok(tape) if tape.root().is_object() => {
                subject::push_arguments(&mut self.text, tape.root());
                for text in tape.root().strings() {
                    self.names
                        .read(&text.string_or_raw(), self.lines, &mut self.used);
                }
            }
            _ => {
                subject::push_text(&mut self.text, &call.arguments);
                self.names.read(&call.arguments, self.lines, &mut self.used);
            }
        }
        let mut has_failed = false;
        // What a recall fetched has lines of its own.
        if !conversation.request.is_recall(call) {
            self.text.push_str(" → ");
            has_failed = verdict::push(&mut self.text, &outcome.text(), outcome.is_error);
            let pictures = outcome
                .attachments
                .iter()
                .filter(|one| one.is_picture)
                .count();
            for (count, noun) in [
                (pictures, "picture"),
                (outcome.attachments.len() - pictures, "document"),
            ] {
                if count > 0 {
                    let _ = write!(self.text, ", {}", counted(count, noun));
                }
            }
        }
        self.end_line(line_start, first_name);
        has_failed
    }

    /// The line of a turn with no calls, whose `output` may be a command's.
    fn add_words(
        &mut self,
        conversation: &Conversation<'_>,
        turn: usize,
        output: Option<usize>,
    ) -> bool {
        let words = conversation.request.words(turn);
        let (line_start, first_name) = (self.text.len(), self.used.len());
        let command = subject::command(&words).filter(|_| conversation.has_user_results);
        let verb = if command.is_some() { "ran" } else { "said" };
        let _ = write!(
            self.text,
            "\n{} {verb}",
            conversation.references.of_turns(turn..turn + 1)
        );
        subject::push_text(&mut self.text, command.unwrap_or(&words));
        self.names.read(&words, self.lines, &mut self.used);
        let has_failed = output.is_some_and(|block| {
            self.text.push_str(" → ");
            verdict::push(
                &mut self.text,
                &conversation.request.blocks[block].texts()[0].value,
                false,
            )
        });
        self.end_line(line_start, first_name);
        has_failed
    }

    /// Ends a line with the names that its call used and that no recent line shows.
    fn end_line(&mut self, line_start: usize, first_name: usize) {
        let mut unseen = Vec::new();
        for &id in &self.used[first_name..] {
            // An older line may have been merged away.
            let is_shown = self.names.all[id]
                .shown_at
                .is_some_and(|at| self.tokens - at < ALLOWANCE);
            if is_shown {
            } else if self.text[line_start..].contains(self.names.text(id)) {
                self.names.all[id].shown_at = Some(self.tokens);
            } else {
                unseen.push(id);
            }
        }
        // A name that the model has come back to once is the likeliest to be needed again.
        unseen.sort_by_key(|&id| (self.names.all[id].uses == 1, !self.names.all[id].is_path));
        for (place, id) in unseen.into_iter().take(MOST_NAMES).enumerate() {
            self.text.push_str(if place == 0 { "; used " } else { " " });
            self.text.push_str(self.names.text(id));
            self.names.all[id].shown_at = Some(self.tokens);
        }
        self.lines += 1;
    }

    pub(crate) fn has_lines(&self, turn: usize) -> bool {
        !self.turns[turn].text.is_empty()
    }

    /// The result of a checkpoint that has a line for each call of `turns`.
    pub(crate) fn in_full(&self, turns: Range<usize>) -> String {
        let mut text = format!("Trail of {}:", counted(turns.len(), "turn"));
        self.turns[turns]
            .iter()
            .for_each(|entry| text.push_str(&self.text[entry.text.clone()]));
        text
    }
}
