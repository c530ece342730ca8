//! The turns that are in the prompt whole, and what they cost there.

use std::ops::Range;

use super::arrival::{Arrivals, Shown};
use super::repeats::Repeats;
use crate::conversation::Conversation;
use crate::request::block::Kind;

/// What the note of [`marker::earlier_answer`](crate::marker::earlier_answer) takes at most.
const NOTE_TOKENS: usize = 30;

#[derive(Default)]
pub(super) struct Window<'r> {
    /// The texts of all results so far, in order.
    pub(super) shown: Vec<Shown<'r>>,
    /// For each turn, the places of its texts in `shown`.
    texts: Vec<Range<usize>>,
    /// For each turn, its tokens without pointers.
    written_out: Vec<usize>,
    /// The newest turn before which the model sees nothing, whatever the request holds.
    first_visible: usize,
    arrivals: Arrivals<'r>,
    repeats: Repeats,
    /// Whether the server may clear old results, so that a pointer could lead nowhere.
    server_edits: bool,
}

impl<'r> Window<'r> {
    pub(super) fn new(conversation: &Conversation<'r>) -> Self {
        let body = conversation.request.body();
        let edits = body
            .get("context_management")
            .into_iter()
            .flat_map(|setting| setting.items_of("edits"));
        let clears_results = edits
            .into_iter()
            .any(|edit| edit.string_of("type").starts_with("clear_tool"));
        Self {
            server_edits: clears_results || body.says("truncation", "auto"),
            ..Self::default()
        }
    }

    pub(super) fn add(
        &mut self,
        conversation: &Conversation<'r>,
        turn: usize,
        room: Option<usize>,
    ) {
        let first = self.shown.len();
        self.arrivals.add(conversation, turn, room, &mut self.shown);
        self.texts.push(first..self.shown.len());

        let texts = &self.shown[first..];
        let saved: usize = texts.iter().map(|shown| shown.saved_tokens).sum();
        let notes = texts
            .iter()
            .filter(|shown| shown.earlier_answer.is_some())
            .count();
        self.written_out.push(
            conversation.tokens_of(conversation.blocks_of(turn)) - saved + notes * NOTE_TOKENS,
        );

        let mut blocks = conversation.blocks_of(turn);
        if blocks.any(|block| matches!(conversation.kind(block), Kind::Compaction(_))) {
            self.repeats.clear();
            self.first_visible = turn + 1;
        }
        self.point(conversation, turn);
    }

    fn point(&mut self, conversation: &Conversation<'r>, turn: usize) {
        for at in self.texts[turn].clone() {
            self.shown[at].pointers.clear();
            if !self.server_edits && turn >= self.first_visible {
                self.repeats.point(conversation, &mut self.shown[..=at]);
            }
        }
    }

    /// Lets `turns` go. What pointed to them is written out again.
    pub(super) fn leave(&mut self, conversation: &Conversation<'r>, turns: Range<usize>) {
        let first_kept = self.texts[turns.end].start;
        let (left, kept) = self.shown.split_at_mut(first_kept);
        // Those that are held stay in the prompt, but what they point to may not.
        left[self.texts[turns.start].start..]
            .iter_mut()
            .for_each(|shown| shown.pointers.clear());
        if kept
            .iter()
            .flat_map(|shown| &shown.pointers)
            .any(|pointer| pointer.source_turn < turns.end)
        {
            self.repeats.clear();
            (turns.end..self.texts.len()).for_each(|turn| self.point(conversation, turn));
        } else {
            self.repeats.forget_before(first_kept);
        }
    }

    pub(super) fn written_out_tokens(&self, turn: usize) -> usize {
        self.written_out[turn]
    }

    pub(super) fn tokens(&self, turn: usize) -> usize {
        let pointers = self.shown[self.texts[turn].clone()]
            .iter()
            .flat_map(|shown| &shown.pointers);
        self.written_out[turn].saturating_sub(pointers.map(|pointer| pointer.saved_tokens).sum())
    }

    pub(super) fn has_cut(&self, turn: usize) -> bool {
        self.shown[self.texts[turn].clone()]
            .iter()
            .any(|shown| shown.is_cut)
    }
}
