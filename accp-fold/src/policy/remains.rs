//! What one old turn leaves in the prompt, and what that costs: [`Remains::of`].

use super::ledger::{Costs, Part};
use crate::conversation::Conversation;
use crate::marker;
use crate::request::block::{BLOCK_TOKENS, Kind};
use crate::trail::{self, Trail};

/// A longer text of the model's that the user answered stays by its ends.
const REPLY_BYTES: usize = 2_400;
/// The same for the oldest replies.
const SHORT_REPLY_BYTES: usize = 400;
/// And for the user's own words, once they are past their allowance.
const SHORT_MESSAGE_BYTES: usize = 1_600;
/// A text that is only this much too long stays whole, since a marker costs as much.
const MARKER_BYTES: usize = 120;
const PICTURE_MARKER_TOKENS: usize = 25;

#[derive(Default)]
pub(super) struct Remains {
    pub(super) costs: Costs,
    /// What stays even under a budget: documents, and a checkpoint before each thing that stays.
    pub(super) fixed_tokens: usize,
}

impl Remains {
    pub(super) fn of(conversation: &Conversation<'_>, trail: &mut Trail, turn: usize) -> Self {
        let mut costs = Costs::default();
        let mut fixed_tokens = 0;
        let tokens = |text: &str| BLOCK_TOKENS + conversation.estimate(text);
        let full_reply = reply(conversation, turn, false);
        if let Some(full) = &full_reply {
            let short = reply(conversation, turn, true).unwrap_or_default();
            costs.add(Part::Replies, tokens(full), tokens(&short));
        }
        let mut ends_run = false;
        for block in conversation
            .blocks_of(turn)
            .filter(|&block| stays_in_place(conversation, block))
        {
            ends_run = true;
            let full = conversation.tokens[block];
            match conversation.kind(block) {
                Kind::UserText(_) => {
                    let short =
                        short_message(conversation, block).map_or(full, |ends| tokens(&ends));
                    costs.add(Part::UserWords, full, short);
                }
                Kind::UserAttachment(attachment) if attachment.is_picture => {
                    costs.add(Part::Pictures, full, PICTURE_MARKER_TOKENS);
                }
                _ => {
                    fixed_tokens +=
                        conversation.tokens_of(block..block + 1) + trail::CHECKPOINT_TOKENS
                }
            }
        }
        let (full, short) = trail.add(conversation, turn, full_reply.is_some(), ends_run);
        costs.add(Part::Trail, full, short);
        Self {
            costs,
            fixed_tokens,
        }
    }
}

/// Whether a block stays, in some form, when its turn leaves.
pub(crate) fn stays_in_place(conversation: &Conversation<'_>, block: usize) -> bool {
    conversation.is_from_user(block) || matches!(conversation.kind(block), Kind::Instructions(_))
}

/// The model's words that stay beside the user's answer, so that "the second one" keeps its meaning.
pub(crate) fn reply(
    conversation: &Conversation<'_>,
    turn: usize,
    is_short: bool,
) -> Option<String> {
    if !conversation.is_answered_by_user(turn) {
        return None;
    }
    let words = conversation.request.words(turn);
    // Here the words are a call, and a model would copy a cut into its next command.
    let is_long_command = conversation.has_user_results
        && words.len() > SHORT_REPLY_BYTES + MARKER_BYTES
        && (words.contains("```") || words.contains("</"));
    if words.trim().is_empty() || is_long_command {
        return None;
    }
    let bytes = if is_short {
        SHORT_REPLY_BYTES
    } else {
        REPLY_BYTES
    };
    if words.len() <= bytes + MARKER_BYTES {
        return Some(words);
    }
    Some(marker::by_ends(
        &words,
        bytes,
        conversation.references.of_turns(turn..turn + 1),
        false,
    ))
}

/// The ends of the user's text in `block`. `None` if it stays as it is.
pub(crate) fn short_message(conversation: &Conversation<'_>, block: usize) -> Option<String> {
    let Kind::UserText(text) = conversation.kind(block) else {
        return None;
    };
    let reference = conversation.references.of_block(block);
    let is_long = text.value.len() > SHORT_MESSAGE_BYTES + MARKER_BYTES && text.span.is_some();
    is_long.then(|| marker::by_ends(&text.value, SHORT_MESSAGE_BYTES, reference, true))
}
