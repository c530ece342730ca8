//! The line of one call: its reference, what it was about, and how it ended.

use std::fmt::Write;

use super::{subject, verdict};
use crate::conversation::Conversation;
use crate::json::Tape;
use crate::marker::{counted, tool_name};
use crate::request::turn::Exchange;

/// What a line stands for.
#[derive(Clone, Copy)]
pub(super) enum Line {
    Call(Exchange),
    /// A turn with no calls, and the user's message that is its command's output.
    Words {
        turn: usize,
        output: Option<usize>,
    },
}

impl Line {
    pub(super) fn of_turn(
        conversation: &Conversation<'_>,
        turn: usize,
    ) -> impl Iterator<Item = Self> {
        let exchanges = &conversation.request.turns[turn].exchanges;
        let output = conversation
            .blocks_of(turn)
            .find(|&block| conversation.is_output(block));
        let has_own_line =
            output.is_some() || (exchanges.is_empty() && !conversation.keeps_words(turn));
        let words = has_own_line.then_some(Self::Words { turn, output });
        words
            .into_iter()
            .chain(exchanges.iter().copied().map(Self::Call))
    }

    /// Appends the line, after a line break.
    pub(super) fn push(self, conversation: &Conversation<'_>, text: &mut String) {
        match self {
            Self::Call(exchange) => push_call(conversation, exchange, text),
            Self::Words { turn, output } => push_words(conversation, turn, output, text),
        }
    }
}

fn push_call(conversation: &Conversation<'_>, exchange: Exchange, text: &mut String) {
    let (call, outcome) = conversation.request.exchange(exchange);
    let reference = conversation.references.of_block(exchange.call);
    let _ = write!(text, "\n{reference} {}", tool_name(&call.name));
    match Tape::parse(&call.arguments) {
        Ok(tape) if tape.root().is_object() => subject::push_arguments(text, tape.root()),
        _ => subject::push_text(text, &call.arguments),
    }
    // What a recall fetched has lines of its own.
    if conversation.request.is_recall(call) {
        return;
    }
    text.push_str(" → ");
    verdict::push(text, &outcome.text(), outcome.is_error);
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
            let _ = write!(text, ", {}", counted(count, noun));
        }
    }
}

fn push_words(
    conversation: &Conversation<'_>,
    turn: usize,
    output: Option<usize>,
    text: &mut String,
) {
    let words = conversation.request.words(turn);
    let command = subject::command(&words).filter(|_| conversation.has_user_results);
    let verb = if command.is_some() { "ran" } else { "said" };
    let _ = write!(
        text,
        "\n{} {verb}",
        conversation.references.of_turns(turn..turn + 1)
    );
    subject::push_text(text, command.unwrap_or(&words));
    if let Some(block) = output {
        text.push_str(" → ");
        verdict::push(
            text,
            &conversation.request.blocks[block].texts()[0].value,
            false,
        );
    }
}
