//! The form that a result gets when it arrives, and keeps while it is in the prompt: [`Arrivals::add`].

use std::borrow::Cow;

use super::back_pointing::NOTE_TOKENS;
use super::quotable::{is_wrapper, may_be_quoted};
use super::repeats::Pointer;
use super::steering::is_listed;
use crate::conversation::Conversation;
use crate::json::{Span, Text};
use crate::marker::Long;
use crate::request::block::{BLOCK_TOKENS, Call, Kind};
use crate::workspace::{Workspace, may_be_json};

/// A longer result is shown by its ends.
pub(super) const LARGEST_RESULT_TOKENS: usize = 25_000;
const ENDS_TOKENS: usize = 8_000;
/// The compact form must save this many tokens, and a twentieth, to be worth a second notation.
const LEAST_SAVING: usize = 8;

/// One text of a result, as the prompt shows it.
pub(crate) struct Shown<'r> {
    pub(crate) turn: usize,
    pub(crate) block: usize,
    /// The JSON that it takes the place of.
    pub(crate) span: Span,
    pub(super) tool: Option<&'r str>,
    /// Borrowed if it is the client's own text.
    pub(crate) text: Cow<'r, str>,
    pub(super) saved_tokens: usize,
    /// Whether `text` has only the ends of all the result's texts.
    pub(crate) is_cut: bool,
    pub(super) may_point: bool,
    pub(crate) pointers: Vec<Pointer>,
    /// The block of an answer that has left, and that this one only points back to.
    pub(crate) lost_answer: Option<usize>,
}

#[derive(Default)]
pub(super) struct Arrivals {
    workspace: Workspace,
}

impl Arrivals {
    /// Appends the results of `turn`. A budget leaves `room` for all of them together.
    pub(super) fn add<'r>(
        &mut self,
        conversation: &Conversation<'r>,
        turn: usize,
        room: Option<usize>,
        all: &mut Vec<Shown<'r>>,
    ) {
        let request = conversation.request;
        let exchanges = &request.turns[turn].exchanges;
        let outputs = || {
            conversation
                .blocks_of(turn)
                .filter(|&block| conversation.is_output(block))
        };
        let results = || {
            exchanges
                .iter()
                .map(|exchange| exchange.result)
                .chain(outputs())
        };
        let share =
            room.and_then(|room| share(room, results().map(|block| conversation.tokens[block])));
        let usual = request.tools.may_recall.then_some(LARGEST_RESULT_TOKENS);
        let limit = share.into_iter().chain(usual).min();

        for &exchange in exchanges
            .iter()
            .filter(|exchange| !request.blocks[exchange.result].is_reply)
        {
            let (call, outcome) = request.exchange(exchange);
            // A program reads this result, or the model has just asked for exactly this text.
            if request.blocks[exchange.call].stays || request.is_recall(call) {
                continue;
            }
            let is_exact = is_listed(&call.name, &conversation.options.exact_tools);
            let first = all.len();
            for text in &outcome.texts {
                all.extend(Shown::new(
                    turn,
                    exchange.result,
                    text,
                    Some(&call.name),
                    !is_exact,
                ));
            }
            if !is_exact && !request.tools.is_empty() {
                all[first..]
                    .iter_mut()
                    .for_each(|shown| self.compact(conversation, call, shown));
            }
            let limit = if is_exact { share } else { limit };
            if let Some((limit, content)) = limit.zip(outcome.content.clone()) {
                cut_if_over(
                    conversation,
                    limit,
                    (turn, exchange.result),
                    content,
                    first,
                    all,
                );
            }
        }
        for block in outputs() {
            let text = &request.blocks[block].texts()[0];
            let first = all.len();
            all.extend(Shown::new(turn, block, text, None, true));
            if let Some((limit, span)) = limit.zip(text.span.clone()) {
                cut_if_over(conversation, limit, (turn, block), span, first, all);
            }
        }
    }

    fn compact<'r>(
        &mut self,
        conversation: &Conversation<'r>,
        call: &Call<'_>,
        shown: &mut Shown<'r>,
    ) {
        if !may_be_json(&shown.text) || may_be_quoted(call, &shown.text) {
            return;
        }
        let Some(compact) = self.workspace.compact(&shown.text) else {
            return;
        };
        let block = &conversation.request.blocks[shown.block];
        let before = match (block.texts(), block.attachments()) {
            ([_], []) => conversation.tokens[shown.block] - BLOCK_TOKENS,
            _ => conversation.estimate(&shown.text),
        };
        let saved = before.saturating_sub(conversation.estimate(&compact));
        // A command's output with its real line breaks is also easier to read and to quote.
        let gains_lines = is_wrapper(&shown.text) && compact.contains('\n');
        if saved >= LEAST_SAVING.max(before / 20) || (gains_lines && saved > 0) {
            shown.text = compact.into();
            shown.saved_tokens = saved;
        }
    }
}

impl<'r> Shown<'r> {
    /// What is left of the `tokens` that its block had.
    pub(crate) fn shorten(&self, tokens: usize) -> usize {
        let by_pointers: usize = self
            .pointers
            .iter()
            .map(|pointer| pointer.saved_tokens)
            .sum();
        let note = if self.lost_answer.is_some() {
            NOTE_TOKENS
        } else {
            0
        };
        tokens.saturating_sub(self.saved_tokens + by_pointers) + note
    }

    fn new(
        turn: usize,
        block: usize,
        text: &'r Text<'r>,
        tool: Option<&'r str>,
        may_point: bool,
    ) -> Option<Self> {
        Some(Self {
            tool,
            may_point,
            ..Self::plain(turn, block, text.span.clone()?, Cow::Borrowed(&text.value))
        })
    }

    fn plain(turn: usize, block: usize, span: Span, text: Cow<'r, str>) -> Self {
        Self {
            turn,
            block,
            span,
            tool: None,
            text,
            saved_tokens: 0,
            is_cut: false,
            may_point: false,
            pointers: Vec::new(),
            lost_answer: None,
        }
    }
}

/// The most that each of `sizes` may keep for all to fit `room`. `None` if they fit as they are.
fn share(mut room: usize, sizes: impl Iterator<Item = usize>) -> Option<usize> {
    let mut sizes: Vec<usize> = sizes.collect();
    sizes.sort_unstable();
    for (place, &size) in sizes.iter().enumerate() {
        let even = room / (sizes.len() - place);
        if size > even {
            return Some(even);
        }
        room -= size;
    }
    None
}

/// Puts the ends of a result in place of its texts, `all[first..]`, if those have over `limit` tokens.
fn cut_if_over<'r>(
    conversation: &Conversation<'r>,
    limit: usize,
    (turn, block): (usize, usize),
    span: Span,
    first: usize,
    all: &mut Vec<Shown<'r>>,
) {
    let tokenizer = conversation.request.model.tokenizer;
    let attachments = conversation.request.blocks[block].attachments().iter();
    let tokens =
        conversation.tokens[block] - attachments.map(|one| one.tokens(tokenizer)).sum::<usize>();
    let saved: usize = all[first..].iter().map(|shown| shown.saved_tokens).sum();
    if tokens - saved <= limit {
        return;
    }
    let whole = match conversation.kind(block) {
        Kind::Result(outcome) => outcome.text(),
        _ => Cow::Borrowed(&*conversation.request.blocks[block].texts()[0].value),
    };
    let reference = conversation.references.of_block(block);
    let long = Long {
        text: &whole,
        tokens,
        reference,
        is_own_text: true,
    };
    let text = long.by_ends(limit.min(ENDS_TOKENS) - BLOCK_TOKENS.min(limit), tokenizer);
    let ends_tokens = BLOCK_TOKENS + conversation.estimate(&text);
    if ends_tokens < tokens - saved {
        all.truncate(first);
        let cut = Shown::plain(turn, block, span, text.into());
        all.push(Shown {
            is_cut: true,
            saved_tokens: tokens - ends_tokens,
            ..cut
        });
    }
}
