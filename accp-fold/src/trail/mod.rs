//! The trail: what a checkpoint says of the turns that have left. Entered by [`Trail::in_full`].
//!
//! ```text
//! Trail of 2 turns:
//! $cold.481516234 Read /app/cart.py → 88 lines
//! $cold.902113547 Bash pytest -q → FAILED, exit 1, 31 lines with "1 failed, 29 passed"; used cart_total
//! ```

mod clip;
mod line;
mod names;
mod subject;
mod summary;
mod verdict;

use std::ops::Range;

use line::Line;
use names::{Id, Names};
pub(crate) use summary::summary_tokens;

use crate::conversation::Conversation;
use crate::json::Tape;
use crate::marker::counted;
use crate::request::block::Kind;

/// The most that a checkpoint takes besides its lines and names: the call, and a heading.
pub(crate) const CHECKPOINT_TOKENS: usize = 60;
/// The most that the names at the end of one line take.
const NAME_TOKENS: usize = 120;
/// What a line usually takes besides its call's arguments, and the most that those usually add.
const USUAL_LINE_TOKENS: usize = 24;
const USUAL_ARGUMENT_TOKENS: usize = 36;

pub(crate) fn has_lines(conversation: &Conversation<'_>, turn: usize) -> bool {
    Line::of_turn(conversation, turn).next().is_some()
}

/// What the lines of `turn` will take. Most are merged away and never written, so this is a guess,
/// unless a budget needs to know the most that they can take.
pub(crate) fn line_tokens(conversation: &Conversation<'_>, turn: usize) -> usize {
    let tokens = |line: Line| match line {
        _ if conversation.options.budget.is_some() => {
            let mut text = String::new();
            line.push(conversation, &mut text);
            conversation.estimate(&text) + NAME_TOKENS
        }
        Line::Call(exchange) => {
            USUAL_LINE_TOKENS + conversation.tokens[exchange.call].min(USUAL_ARGUMENT_TOKENS)
        }
        Line::Words { .. } => USUAL_LINE_TOKENS + USUAL_ARGUMENT_TOKENS,
    };
    Line::of_turn(conversation, turn).map(tokens).sum()
}

/// Writes the trails of one request, which must be asked for in order.
pub(crate) struct Trail {
    /// The names in the lines so far. Each is listed once.
    names: Names,
    /// The turns before this are merged, and have summaries.
    first_listed: usize,
}

impl Trail {
    pub(crate) fn new(first_listed: usize) -> Self {
        Self {
            names: Names::default(),
            first_listed,
        }
    }

    /// The result of a checkpoint that has a line for each call of `turns`.
    pub(crate) fn in_full(
        &mut self,
        conversation: &Conversation<'_>,
        turns: Range<usize>,
    ) -> String {
        let mut text = format!("Trail of {}:", counted(turns.len(), "turn"));
        for turn in turns {
            for (place, line) in Line::of_turn(conversation, turn).enumerate() {
                let start = text.len();
                line.push(conversation, &mut text);
                let used = names_used(conversation, turn, line, place == 0, &mut self.names);
                self.push_names(conversation, used, start, &mut text);
            }
        }
        text
    }

    /// Ends the line at `start` with the names that its call `used` and that no line shows yet.
    fn push_names(
        &mut self,
        conversation: &Conversation<'_>,
        mut used: Vec<Id>,
        start: usize,
        text: &mut String,
    ) {
        let names = &mut self.names;
        used.retain(|&id| {
            let is_shown = names.all[id].is_shown || text[start..].contains(names.text(id));
            names.all[id].is_shown = is_shown;
            !is_shown
        });
        // A name that the model has come back to once is the likeliest to be needed again.
        used.sort_by_key(|&id| (names.all[id].uses == 1, !names.all[id].is_path));
        const HEADING: &str = "; used";
        let mut tokens = conversation.estimate(HEADING);
        for (place, id) in used.into_iter().enumerate() {
            tokens += conversation.estimate(names.text(id));
            if tokens > NAME_TOKENS {
                break;
            }
            text.extend([if place == 0 { HEADING } else { "" }, " ", names.text(id)]);
            names.all[id].is_shown = true;
        }
    }
}

/// The names in a line's call. A turn's first line also has those in words that leave with it.
fn names_used(
    conversation: &Conversation<'_>,
    turn: usize,
    line: Line,
    is_first: bool,
    names: &mut Names,
) -> Vec<Id> {
    let mut used = Vec::new();
    names.start_line();
    if let Line::Call(exchange) = line {
        let arguments = &conversation.request.exchange(exchange).0.arguments;
        match Tape::parse(arguments) {
            Ok(tape) => tape
                .root()
                .scalars()
                .for_each(|value| names.read(&value.string_or_json(), &mut used)),
            Err(_) => names.read(arguments, &mut used),
        }
    }
    if is_first && !conversation.keeps_words(turn) {
        for block in conversation.request.blocks_of(turn) {
            if let Kind::Words(words) = &block.kind {
                names.read(&words.text, &mut used);
            }
        }
    }
    used
}
