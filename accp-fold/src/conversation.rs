//! A request with all that is worked out once for it, and that the policy and the writer both ask.

use std::ops::Range;

use crate::Options;
use crate::reference::References;
use crate::request::Request;
use crate::request::block::Kind;

/// With `user_results`, a message of more tokens counts as a result. People seldom type as many.
const LONGEST_TYPED_MESSAGE: usize = 280;

/// The oldest of the model's words that a user answered are cut to this.
pub(crate) const SHORT_REPLY_TOKENS: usize = 120;

pub(crate) struct Conversation<'r> {
    pub(crate) request: &'r Request<'r>,
    pub(crate) options: &'r Options,
    pub(crate) references: References,
    /// For each block, as the client sent it.
    pub(crate) tokens: Vec<usize>,
    /// Whether commands stand in the model's words, and their output in the user's messages.
    pub(crate) has_user_results: bool,
}

impl<'r> Conversation<'r> {
    pub(crate) fn new(request: &'r Request<'r>, options: &'r Options) -> Self {
        let is_call =
            |kind: &Kind<'_>| matches!(kind, Kind::Call(call) if !request.is_recall(call));
        Self {
            request,
            options,
            references: References::new(request),
            tokens: request.block_tokens(),
            has_user_results: options.user_results
                && !request.tools.has_others
                && !request.blocks.iter().any(|block| is_call(&block.kind)),
        }
    }

    pub(crate) fn estimate(&self, text: &str) -> usize {
        self.request.model.tokenizer.estimate(text)
    }

    pub(crate) fn blocks_of(&self, turn: usize) -> Range<usize> {
        self.request.turns[turn].blocks.clone()
    }

    pub(crate) fn kind(&self, block: usize) -> &'r Kind<'r> {
        &self.request.blocks[block].kind
    }

    /// Whether a block of a turn is a user's message that counts as a result.
    pub(crate) fn is_output(&self, block: usize) -> bool {
        self.has_user_results
            && matches!(self.kind(block), Kind::UserText(_))
            && self.tokens[block] > LONGEST_TYPED_MESSAGE
    }

    /// Whether a block of a turn is something that the user said or showed.
    pub(crate) fn is_from_user(&self, block: usize) -> bool {
        matches!(
            self.kind(block),
            Kind::UserText(_) | Kind::UserAttachment(_)
        ) && !self.is_output(block)
    }

    pub(crate) fn is_answered_by_user(&self, turn: usize) -> bool {
        self.blocks_of(turn).any(|block| self.is_from_user(block))
    }

    fn words_of(&self, turn: usize) -> impl Iterator<Item = (usize, &'r str)> {
        self.blocks_of(turn)
            .filter_map(|block| match self.kind(block) {
                Kind::Words(words) => Some((self.tokens[block], &*words.text)),
                _ => None,
            })
    }

    pub(crate) fn word_tokens(&self, turn: usize) -> usize {
        self.words_of(turn).map(|(tokens, _)| tokens).sum()
    }

    /// Whether the model's words stay beside the user's answer when `turn` leaves, so that "the
    /// second one" keeps its meaning.
    pub(crate) fn keeps_words(&self, turn: usize) -> bool {
        // A model would copy a cut into its next command, so a command stays whole or not at all.
        self.is_answered_by_user(turn)
            && self.words_of(turn).any(|(_, text)| !text.trim().is_empty())
            && (self.word_tokens(turn) <= SHORT_REPLY_TOKENS || !self.is_command(turn))
    }

    /// Whether the model's words in `turn` are a call, written in a fence or in tags, that only
    /// the user's messages answer.
    pub(crate) fn is_command(&self, turn: usize) -> bool {
        self.has_user_results
            && self
                .words_of(turn)
                .any(|(_, text)| text.contains("```") || text.contains("</"))
            && !self
                .blocks_of(turn)
                .any(|block| matches!(self.kind(block), Kind::Instructions(_)))
    }

    pub(crate) fn has_reasoning(&self, turn: usize) -> bool {
        self.blocks_of(turn)
            .any(|block| matches!(self.kind(block), Kind::Reasoning(_)))
    }

    /// The tokens of `blocks`, without system prompts: clients change those, so no decision rests on them.
    pub(crate) fn tokens_of(&self, blocks: Range<usize>) -> usize {
        let counted = blocks.filter(|&block| !matches!(self.kind(block), Kind::Instructions(_)));
        counted.map(|block| self.tokens[block]).sum()
    }

    pub(crate) fn instruction_tokens(&self, blocks: Range<usize>) -> usize {
        self.tokens[blocks.clone()].iter().sum::<usize>() - self.tokens_of(blocks)
    }
}
