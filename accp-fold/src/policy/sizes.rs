//! How many tokens each turn has while it is in the prompt.
//!
//! Shortening a result takes time, and most results of a long request have left. So after the first
//! checkpoint, decisions go by the sizes that the client sent, unless a budget needs better. Before
//! it they go by the shortened sizes, so that folding a folded request decides the same.

use super::Plan;
use super::arrival::{LARGEST_RESULT_TOKENS, Shown};
use super::back_pointing::{NOTE_TOKENS, note_lost_answers, points_back};
use super::window::Window;
use crate::conversation::Conversation;

pub(super) struct Sizes<'r> {
    turns: Vec<Size>,
    window: Window<'r>,
    /// Whether `window` has every turn so far, as it does until the first checkpoint.
    is_measuring: bool,
}

struct Size {
    /// What a budget leaves for the turn's results.
    room: Option<usize>,
    /// The most that it can have, whatever leaves before it.
    written_out: usize,
    /// What it has while nothing has left.
    measured: usize,
}

impl<'r> Sizes<'r> {
    pub(super) fn new(conversation: &Conversation<'r>) -> Self {
        Self {
            turns: Vec::new(),
            window: Window::new(conversation),
            is_measuring: true,
        }
    }

    pub(super) fn add(
        &mut self,
        conversation: &Conversation<'r>,
        turn: usize,
        room: Option<usize>,
    ) {
        let as_sent = conversation.tokens_of(conversation.blocks_of(turn));
        let mut size = Size {
            room,
            written_out: as_sent,
            measured: as_sent,
        };
        if !self.is_measuring {
            self.window.shown.clear();
        }
        if self.is_measuring || room.is_some() || as_sent > LARGEST_RESULT_TOKENS {
            for shown in self.window.add(conversation, turn, room, self.is_measuring) {
                size.measured = shown.shorten(size.measured);
                size.written_out -= shown.saved_tokens;
                if points_back(&conversation.request.blocks[shown.block]) {
                    size.written_out += NOTE_TOKENS;
                }
            }
        }
        self.turns.push(size);
    }

    pub(super) fn stop_measuring(&mut self) {
        self.is_measuring = false;
    }

    pub(super) fn tokens(&self, turn: usize) -> usize {
        let size = &self.turns[turn];
        if self.is_measuring {
            size.measured
        } else {
            size.written_out
        }
    }

    pub(super) fn written_out_tokens(&self, turn: usize) -> usize {
        self.turns[turn].written_out
    }

    /// Whether a result of the newest turn is shown only by its ends.
    pub(super) fn has_cut(&self) -> bool {
        let newest = self
            .window
            .shown
            .iter()
            .rev()
            .take_while(|shown| shown.turn + 1 == self.turns.len());
        newest.into_iter().any(|shown| shown.is_cut)
    }

    /// The results that `plan` keeps in the prompt. What pointed to one that has left is written out again.
    pub(super) fn into_shown(
        self,
        conversation: &Conversation<'r>,
        plan: &Plan<'r>,
    ) -> Vec<Shown<'r>> {
        if self.is_measuring {
            return self.window.shown;
        }
        let mut window = Window::new(conversation);
        for (turn, size) in self
            .turns
            .iter()
            .enumerate()
            .filter(|&(turn, _)| plan.is_whole(turn))
        {
            // A held turn may leave at a later merge.
            window.add(conversation, turn, size.room, turn >= plan.first_whole);
        }
        note_lost_answers(conversation, plan, &mut window.shown);
        window.shown
    }
}
