//! A request with all that is worked out once for it, and that the policy and the writer both ask.

use std::ops::Range;

use crate::Options;
use crate::reference::References;
use crate::request::Request;
use crate::request::block::Kind;

/// With `user_results`, a message of more tokens counts as a result. People seldom type as many.
const LONGEST_TYPED_MESSAGE: usize = 300;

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
