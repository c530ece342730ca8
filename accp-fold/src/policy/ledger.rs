//! Counts what old turns leave behind, and what a merge would save of that.
//!
//! Each [`Part`] has a full and a short form. The newest have the full one, up to an allowance of
//! tokens, and a merge moves the border between the two.

/// Something that an old turn leaves in the prompt.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// A line for each call; or one summary for many.
    Trail,
    /// What the user said; or its ends.
    UserWords,
    /// What the model said and the user answered; or less of it.
    Replies,
    /// The user's pictures; or their references.
    Pictures,
}

const PARTS: usize = 4;
/// The tokens that each part may have in its full form.
const ALLOWANCES: [usize; PARTS] = [1_600, 20_000, 8_000, 5_000];
/// Under a budget, how many shares of it each part may have. One more is for all the short forms.
const SHARES: [usize; PARTS] = [1, 2, 1, 1];
const ALL_SHARES: usize = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) full: usize,
    pub(super) short: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Costs([Cost; PARTS]);

impl Costs {
    pub(super) fn add(&mut self, part: Part, full: usize, short: usize) {
        self.0[part as usize].full += full;
        self.0[part as usize].short += short;
    }

    pub(super) fn in_full(&self) -> usize {
        self.0.iter().map(|cost| cost.full).sum()
    }
}

#[derive(Clone, Copy, Default)]
struct Border {
    /// The first turn that has the full form now.
    now: usize,
    /// The first that would have it after a merge.
    wanted: usize,
    /// The tokens of the full forms from `wanted` on.
    recent_tokens: usize,
}

#[derive(Default)]
pub(crate) struct Ledger {
    turns: Vec<Costs>,
    borders: [Border; PARTS],
    /// The turns before this have left nothing but a count. Only a budget moves it.
    gone: usize,
    tokens: usize,
    tokens_after_merge: usize,
}

impl Ledger {
    pub(crate) fn is_short(&self, part: Part, turn: usize) -> bool {
        turn < self.first_full(part)
    }

    pub(crate) fn first_full(&self, part: Part) -> usize {
        self.borders[part as usize].now
    }

    pub(crate) fn is_gone(&self, turn: usize) -> bool {
        turn < self.gone
    }

    pub(super) fn tokens(&self) -> usize {
        self.tokens
    }

    pub(super) fn merge_saving(&self) -> usize {
        self.tokens.saturating_sub(self.tokens_after_merge)
    }

    pub(super) fn push(&mut self, costs: Costs) {
        self.turns.push(costs);
        self.tokens += costs.in_full();
        self.tokens_after_merge += costs.in_full();
        for (part, allowance) in ALLOWANCES.into_iter().enumerate() {
            self.borders[part].recent_tokens += costs.0[part].full;
            self.want_at_most(part, allowance);
        }
    }

    fn want_at_most(&mut self, part: usize, allowance: usize) {
        while self.borders[part].recent_tokens > allowance {
            self.want_one_more_short(part);
        }
    }

    fn want_one_more_short(&mut self, part: usize) {
        let border = &mut self.borders[part];
        let cost = self.turns[border.wanted].0[part];
        border.wanted += 1;
        border.recent_tokens -= cost.full;
        self.tokens_after_merge = self.tokens_after_merge + cost.short - cost.full;
    }

    pub(super) fn merge(&mut self) {
        self.borders
            .iter_mut()
            .for_each(|border| border.now = border.wanted);
        self.tokens = self.tokens_after_merge;
    }

    /// Merges until at most `tokens` are left.
    pub(super) fn squeeze(&mut self, tokens: usize) {
        if self.tokens_after_merge > tokens {
            for (part, shares) in SHARES.into_iter().enumerate() {
                self.want_at_most(part, tokens / ALL_SHARES * shares);
            }
        }
        while self.tokens_after_merge > tokens {
            for part in 0..PARTS {
                if self.borders[part].wanted == self.gone {
                    self.want_one_more_short(part);
                }
                self.tokens_after_merge -= self.turns[self.gone].0[part].short;
            }
            self.gone += 1;
        }
        self.merge();
    }
}
