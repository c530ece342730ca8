//! What one old turn leaves in the prompt, and what that costs: [`Remains::of`].

use super::ledger::{Costs, Part};
use crate::conversation::{Conversation, SHORT_REPLY_TOKENS};
use crate::marker::Long;
use crate::request::block::{BLOCK_TOKENS, Kind};
use crate::trail::{self, CHECKPOINT_TOKENS};

/// A longer text of the model's that the user answered stays by its ends.
const REPLY_TOKENS: usize = 600;
/// The same for the user's own words, once they are past their allowance.
const SHORT_MESSAGE_TOKENS: usize = 400;
const PICTURE_MARKER_TOKENS: usize = 25;

#[derive(Default)]
pub(super) struct Remains {
    pub(super) costs: Costs,
    /// What stays even under a budget: documents, and a checkpoint before each thing that stays.
    pub(super) fixed_tokens: usize,
    pub(super) open: OpenTrail,
}

/// Whether the next turn could join this one's checkpoint, in each of its forms, and need none of its own.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenTrail {
    lines: bool,
    summary: bool,
}

impl Remains {
    pub(super) fn of(conversation: &Conversation<'_>, turn: usize, open: OpenTrail) -> Self {
        let mut remains = Self {
            open: OpenTrail {
                lines: true,
                summary: true,
            },
            ..Self::default()
        };
        let costs = &mut remains.costs;
        let is_command = conversation.is_command(turn);
        let has_lines = trail::has_lines(conversation, turn);
        if (has_lines || is_command) && !open.summary {
            costs.add(Part::Trail, 0, CHECKPOINT_TOKENS);
        }
        if has_lines {
            let checkpoint = if open.lines { 0 } else { CHECKPOINT_TOKENS };
            costs.add(
                Part::Trail,
                checkpoint + trail::line_tokens(conversation, turn),
                0,
            );
        }
        if conversation.keeps_words(turn) {
            let tokens = conversation.word_tokens(turn);
            match is_command {
                true => costs.add(Part::Trail, tokens, 0),
                false => costs.add(
                    Part::Replies,
                    tokens.min(REPLY_TOKENS),
                    tokens.min(SHORT_REPLY_TOKENS),
                ),
            }
        }
        for block in conversation
            .blocks_of(turn)
            .filter(|&block| stays_in_place(conversation, block))
        {
            remains.open = OpenTrail {
                lines: false,
                summary: is_command,
            };
            let tokens = conversation.tokens[block];
            match conversation.kind(block) {
                Kind::UserText(text) => {
                    let short = if text.span.is_some() {
                        tokens.min(SHORT_MESSAGE_TOKENS)
                    } else {
                        tokens
                    };
                    costs.add(Part::UserWords, tokens, short);
                }
                Kind::UserAttachment(attachment) if attachment.is_picture => {
                    costs.add(Part::Pictures, tokens, PICTURE_MARKER_TOKENS);
                }
                _ => {
                    remains.fixed_tokens +=
                        conversation.tokens_of(block..block + 1) + CHECKPOINT_TOKENS
                }
            }
        }
        remains
    }
}

/// Whether a block stays, in some form, when its turn leaves.
pub(crate) fn stays_in_place(conversation: &Conversation<'_>, block: usize) -> bool {
    conversation.is_from_user(block) || matches!(conversation.kind(block), Kind::Instructions(_))
}

/// The model's words that stay beside the user's answer.
pub(crate) fn reply(
    conversation: &Conversation<'_>,
    turn: usize,
    is_short: bool,
) -> Option<String> {
    let words = conversation
        .keeps_words(turn)
        .then(|| conversation.request.words(turn))?;
    let tokens = conversation.word_tokens(turn);
    let limit = if is_short {
        SHORT_REPLY_TOKENS
    } else {
        REPLY_TOKENS
    };
    if tokens <= limit {
        return Some(words);
    }
    let reference = conversation.references.of_turns(turn..turn + 1);
    let long = Long {
        text: &words,
        tokens,
        reference,
        is_own_text: false,
    };
    Some(long.by_ends(limit - BLOCK_TOKENS, conversation.request.model.tokenizer))
}

/// The ends of the user's text in `block`. `None` if it stays as it is.
pub(crate) fn short_message(conversation: &Conversation<'_>, block: usize) -> Option<String> {
    let Kind::UserText(text) = conversation.kind(block) else {
        return None;
    };
    let tokens = conversation.tokens[block];
    let reference = conversation.references.of_block(block);
    let long = Long {
        text: &text.value,
        tokens,
        reference,
        is_own_text: true,
    };
    (tokens > SHORT_MESSAGE_TOKENS).then(|| {
        long.by_ends(
            SHORT_MESSAGE_TOKENS - BLOCK_TOKENS,
            conversation.request.model.tokenizer,
        )
    })
}
