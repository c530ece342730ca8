//! The results of the turns that are in the prompt, each in its shortest form.

use super::arrival::{Arrivals, Shown};
use super::repeats::Repeats;
use crate::conversation::Conversation;
use crate::request::block::Kind;

#[derive(Default)]
pub(super) struct Window<'r> {
    /// The texts of all results so far, in order.
    pub(super) shown: Vec<Shown<'r>>,
    arrivals: Arrivals,
    repeats: Repeats,
    /// Whether the server may clear old results, so that a pointer could lead nowhere.
    server_edits: bool,
}

impl<'r> Window<'r> {
    pub(super) fn new(conversation: &Conversation<'r>) -> Self {
        let body = conversation.request.body();
        let mut edits = body
            .get("context_management")
            .into_iter()
            .flat_map(|setting| setting.items_of("edits"));
        let clears_results = edits.any(|edit| edit.string_of("type").starts_with("clear_tool"));
        Self {
            server_edits: clears_results || body.says("truncation", "auto"),
            ..Self::default()
        }
    }

    /// Adds the results of `turn`, for which a budget leaves `room`, and returns their texts.
    /// Only with `may_point` do they take part in pointers.
    pub(super) fn add(
        &mut self,
        conversation: &Conversation<'r>,
        turn: usize,
        room: Option<usize>,
        may_point: bool,
    ) -> &[Shown<'r>] {
        let first = self.shown.len();
        self.arrivals.add(conversation, turn, room, &mut self.shown);
        let mut blocks = conversation.blocks_of(turn);
        if blocks.any(|block| matches!(conversation.kind(block), Kind::Compaction(_))) {
            // The model sees nothing that stands before it.
            self.repeats.clear();
        } else if may_point && !self.server_edits {
            for end in first..self.shown.len() {
                self.repeats.point(conversation, &mut self.shown[..=end]);
            }
        }
        &self.shown[first..]
    }
}
