//! Keeps the prompt within a budget of tokens, which comes before all other rules.
//!
//! It gives up the least first: stale turns, then the detail of what has left, then the newest
//! turns but the last, and in the end all that the left turns kept.

use super::Planner;
use super::rent::Checkpoint;
use crate::request::block::Kind;

/// Results are never cut to less, so that a model can still tell what came back.
const LEAST_RESULT_ROOM: usize = 200;

impl Planner<'_, '_> {
    /// What the budget leaves for turns.
    fn room(&self) -> Option<usize> {
        let tokens = &self.tokens;
        let budget = self.conversation.options.budget?;
        Some(budget.saturating_sub(tokens.instructions + tokens.recall_tool + tokens.opening))
    }

    /// What it leaves for the results of `turn`, were that the only whole one.
    pub(super) fn room_for_results(&self, turn: usize) -> Option<usize> {
        let room = self.room()?;
        let conversation = self.conversation;
        let is_result = |block| {
            matches!(conversation.kind(block), Kind::Result(_)) || conversation.is_output(block)
        };
        let others = conversation
            .blocks_of(turn)
            .filter(|&block| !is_result(block));
        let taken = self.left_tokens() - self.plan.ledger.tokens()
            + others
                .map(|block| conversation.tokens[block])
                .sum::<usize>();
        Some((room.saturating_sub(taken) / 4 * 3).max(LEAST_RESULT_ROOM))
    }

    fn turn_tokens(&self) -> usize {
        let left = self.left_tokens() - self.tokens.stale_remains;
        self.tokens.whole + if self.plan.first_whole > 0 { left } else { 0 }
    }

    pub(super) fn is_over_budget(&self) -> bool {
        self.turns > 1 && self.room().is_some_and(|room| self.turn_tokens() > room)
    }

    pub(super) fn fit_budget(&mut self) {
        let Some(room) = self.room() else { return };
        self.leave();
        self.merge();
        if self.turn_tokens() > room {
            self.plan.ledger.squeeze(room / 2);
        }
        if self.turn_tokens() > room {
            // With a quarter free, the next few turns need no checkpoint.
            self.shed_turns(room / 4 * 3, room / 2);
        }
        let excess = self.turn_tokens().saturating_sub(room);
        self.plan
            .ledger
            .squeeze(self.plan.ledger.tokens().saturating_sub(excess));
        self.rent.start_afresh(&Checkpoint::Merged);
        if self.plan.first_whole > 0 {
            self.note_change();
        }
    }

    fn shed_turns(&mut self, target: usize, for_left: usize) {
        for end in self.first_recent + 1..self.turns {
            if self.turn_tokens() <= target {
                break;
            }
            self.make_stale(end);
            self.leave();
            self.merge();
            self.plan.ledger.squeeze(for_left);
        }
    }
}
