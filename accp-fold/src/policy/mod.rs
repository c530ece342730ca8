//! Decides what leaves and when, knowing no format. Entered by [`Plan::make`].
//!
//! It replays the conversation, and each decision rests only on the turns before it. So a longer
//! request repeats the decisions of a shorter one, and starts with the same bytes.
//!
//! ```text
//! opening | left: trails, the user's words, held turns | stale, but whole | the newest turns
//!         0                                       first_whole      first_recent
//! ```

mod arrival;
mod back_pointing;
mod budget;
mod ledger;
mod quotable;
pub(crate) mod remains;
mod rent;
mod repeats;
mod sizes;
mod steering;
mod window;

pub(crate) use arrival::Shown;
pub(crate) use ledger::{Ledger, Part};
use remains::{OpenTrail, Remains};
use rent::Rent;
use sizes::Sizes;
use steering::Steering;

use crate::conversation::Conversation;
use crate::recall_tool;
use crate::request::thinking::WayOut;
use crate::request::tools::tool_tokens;
use crate::trail::{self, CHECKPOINT_TOKENS};

/// What the folded request shows.
pub(crate) struct Plan<'r> {
    /// The first turn that no checkpoint has passed.
    pub(crate) first_whole: usize,
    /// For each turn before that, whether it stays whole all the same.
    pub(crate) is_held: Vec<bool>,
    /// The `first_whole` of each checkpoint since the last merge, that one included.
    pub(crate) checkpoint_ends: Vec<usize>,
    pub(crate) ledger: Ledger,
    pub(crate) shown: Vec<Shown<'r>>,
    /// How often the start of the prompt has changed.
    pub(crate) checkpoints: usize,
    /// How many turns there were when it last did.
    pub(crate) changed_after: usize,
    pub(crate) offers_recall: bool,
}

struct Planner<'c, 'r> {
    conversation: &'c Conversation<'r>,
    plan: Plan<'r>,
    sizes: Sizes<'r>,
    steering: Steering<'r>,
    rent: Rent,
    /// How many turns have arrived.
    turns: usize,
    first_recent: usize,
    open_trail: OpenTrail,
    /// The turns that are held only until a newer one of their kind comes.
    held_for_now: Vec<usize>,
    tokens: Tokens,
}

/// Running counts of the prompt's parts. The ledger has the rest.
#[derive(Default)]
struct Tokens {
    /// The tools and every system prompt. Only a budget looks at these.
    instructions: usize,
    /// The recall tool, unless the client lists it.
    recall_tool: usize,
    opening: usize,
    /// What left turns keep for good, and the turns that are held.
    fixed: usize,
    /// The turns from `first_whole` on.
    whole: usize,
    /// Those of them that are stale, what they would leave behind, and those that would be held.
    stale: usize,
    stale_remains: usize,
    stale_held: usize,
}

impl<'r> Plan<'r> {
    /// `prefix_tokens` are those of the tools and of a system prompt outside the history.
    pub(crate) fn make(conversation: &Conversation<'r>, prefix_tokens: usize) -> Self {
        let request = conversation.request;
        let mut planner = Planner::new(conversation, prefix_tokens);
        for turn in 0..request.turns.len() {
            planner.add(turn);
            // A reply that the model is to go on with is no turn yet.
            if request
                .blocks_of(turn)
                .last()
                .is_some_and(|block| !block.is_reply)
            {
                planner.decide();
            }
        }
        let mut plan = planner.plan;
        plan.shown = planner.sizes.into_shown(conversation, &plan);
        plan
    }

    /// Whether `turn` is in the prompt.
    pub(crate) fn is_whole(&self, turn: usize) -> bool {
        self.is_held.get(turn) != Some(&false)
    }
}

impl<'c, 'r> Planner<'c, 'r> {
    fn new(conversation: &'c Conversation<'r>, prefix_tokens: usize) -> Self {
        let request = conversation.request;
        let definition = recall_tool(request.format, &request.tools.recall_name);
        let recall_tool = tool_tokens(&definition, request.model.tokenizer);
        Self {
            conversation,
            plan: Plan {
                first_whole: 0,
                is_held: Vec::new(),
                checkpoint_ends: Vec::new(),
                ledger: Ledger::default(),
                shown: Vec::new(),
                checkpoints: 0,
                changed_after: 0,
                // Added later, it would spoil the cached system prompt.
                offers_recall: !request.tools.is_empty(),
            },
            sizes: Sizes::new(conversation),
            steering: Steering::default(),
            rent: Rent::new(request.model.prices),
            turns: 0,
            first_recent: 0,
            open_trail: OpenTrail::default(),
            held_for_now: Vec::new(),
            tokens: Tokens {
                instructions: prefix_tokens + conversation.instruction_tokens(request.opening()),
                recall_tool: if request.tools.has_recall {
                    0
                } else {
                    recall_tool
                },
                opening: conversation.tokens_of(request.opening()),
                ..Tokens::default()
            },
        }
    }

    fn add(&mut self, turn: usize) {
        let conversation = self.conversation;
        self.turns = turn + 1;
        self.tokens.instructions += conversation.instruction_tokens(conversation.blocks_of(turn));
        self.sizes
            .add(conversation, turn, self.room_for_results(turn));
        self.steering.add(conversation, turn);
        self.tokens.whole += self.sizes.tokens(turn);
        if !self.plan.offers_recall && self.sizes.has_cut() {
            self.note_change();
        }
    }

    fn decide(&mut self) {
        let newest_kept = self
            .turns
            .saturating_sub(self.conversation.options.keep_turns);
        self.make_stale(newest_kept);
        if self.is_over_budget() {
            self.fit_budget();
        } else if self.first_recent > 0 {
            self.rent_or_buy();
        }
    }

    fn rent_or_buy(&mut self) {
        let offer = self.offer();
        self.rent.pay(&offer);
        if !self.may_make_checkpoint() {
            return;
        }
        let next_stale = (self.first_recent..self.turns - 1).map(|turn| self.sizes.tokens(turn));
        if let Some(checkpoint) = self.rent.buy(&offer, next_stale) {
            self.leave();
            if checkpoint == rent::Checkpoint::Merged {
                self.merge();
            }
            self.note_change();
        }
    }

    /// Works out what the turns before `end` would leave behind, as far as they can leave without it.
    fn make_stale(&mut self, end: usize) {
        let end = (self.first_recent..=end).rfind(|&turn| self.steering.starts_group(turn));
        for turn in self.first_recent..end.unwrap_or(0) {
            if self.steering.holds(turn) {
                self.tokens.stale_held += self.held_tokens(turn);
            }
            let mut remains = Remains::default();
            if !self.steering.holds_for_good(turn) {
                remains = Remains::of(self.conversation, turn, self.open_trail);
            }
            self.open_trail = remains.open;
            self.plan.ledger.push(remains.costs);
            self.tokens.fixed += remains.fixed_tokens;
            self.tokens.stale += self.sizes.tokens(turn);
            self.tokens.stale_remains += remains.costs.in_full() + remains.fixed_tokens;
            self.first_recent = turn + 1;
        }
    }

    /// A held turn also cuts the trail around it in two.
    fn held_tokens(&self, turn: usize) -> usize {
        self.sizes.written_out_tokens(turn) + CHECKPOINT_TOKENS
    }

    fn may_make_checkpoint(&self) -> bool {
        let conversation = self.conversation;
        let newest = self.turns - 1;
        // Stale thinking that we must take out ourselves may not go in the middle of a round of calls.
        let is_mid_round = WayOut::of(conversation.request) == WayOut::Strip
            && conversation.has_reasoning(newest)
            && !conversation.request.turns[newest].exchanges.is_empty();
        conversation.request.tools.may_recall && !is_mid_round
    }

    /// What a checkpoint would save in each later request, and what it would have written again.
    fn offer(&self) -> rent::Offer {
        let tokens = &self.tokens;
        let ledger = &self.plan.ledger;
        // The newest turn is written to the cache in any case.
        let recent = tokens.whole - tokens.stale - self.sizes.tokens(self.turns - 1);
        let (tool, spoiled) = match self.plan.offers_recall {
            true => (0, 0),
            false => (tokens.recall_tool, tokens.recall_tool + tokens.opening),
        };
        let superseded = self
            .held_for_now
            .iter()
            .filter(|&&turn| !self.steering.holds(turn));
        let merge_saving = ledger.merge_saving()
            + superseded
                .map(|&turn| self.held_tokens(turn))
                .sum::<usize>()
            + self.plan.checkpoint_ends.len() * CHECKPOINT_TOKENS;
        let appended = tokens.stale_remains + tokens.stale_held + CHECKPOINT_TOKENS;
        rent::Offer {
            saving: tokens.stale.saturating_sub(appended + tool),
            rewritten: appended + recent + spoiled,
            usual_turn: tokens.whole / (self.turns - self.plan.first_whole),
            merge_saving,
            merge_rewritten: self
                .left_tokens()
                .saturating_sub(tokens.stale_remains + merge_saving),
        }
    }

    /// What the left and the stale turns come to, once they have left.
    fn left_tokens(&self) -> usize {
        // A checkpoint's end cuts a trail in two, and so do the ledger's borders.
        let cuts = self.plan.checkpoint_ends.len() + 2;
        let names = trail::summary_tokens(self.conversation.options);
        self.plan.ledger.tokens() + self.tokens.fixed + cuts * CHECKPOINT_TOKENS + names
    }

    /// Lets the stale turns leave.
    fn leave(&mut self) {
        let leaving = self.plan.first_whole..self.first_recent;
        if leaving.is_empty() {
            return;
        }
        for turn in leaving {
            let is_held = self.steering.holds(turn);
            self.plan.is_held.push(is_held);
            if is_held {
                self.tokens.fixed += self.held_tokens(turn);
            }
            if is_held && !self.steering.holds_for_good(turn) {
                self.held_for_now.push(turn);
            }
        }
        self.sizes.stop_measuring();
        self.plan.first_whole = self.first_recent;
        self.plan.checkpoint_ends.push(self.first_recent);
        self.tokens.whole = (self.first_recent..self.turns)
            .map(|turn| self.sizes.tokens(turn))
            .sum();
        self.tokens.stale = 0;
        self.tokens.stale_remains = 0;
        self.tokens.stale_held = 0;
    }

    /// Writes all that has left anew, as one checkpoint.
    fn merge(&mut self) {
        self.plan.ledger.merge();
        self.plan.checkpoint_ends = vec![self.plan.first_whole];
        for turn in std::mem::take(&mut self.held_for_now) {
            if self.steering.holds(turn) {
                self.held_for_now.push(turn);
            } else {
                self.plan.is_held[turn] = false;
                self.tokens.fixed -= self.held_tokens(turn);
            }
        }
    }

    fn note_change(&mut self) {
        self.plan.checkpoints += usize::from(self.plan.changed_after != self.turns);
        self.plan.changed_after = self.turns;
        self.plan.offers_recall = true;
    }
}
