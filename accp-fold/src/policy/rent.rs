//! When a checkpoint pays: [`Rent::pay`].
//!
//! Stale tokens cost their read price in every request, like a rent. A checkpoint ends that, but
//! all that stands after it is written to the cache again. Nobody knows when the conversation will
//! end, so it is bought once the rent so far has outgrown its price.

use crate::Prices;

/// The rent, over the price, at which we buy. At 1 a long conversation is cheapest, but one that
/// ends just after a checkpoint loses more.
const PATIENCE: f64 = 1.5;
/// Even where the cache is free to rewrite, less than this is not worth taking from the model.
const LEAST_SAVING: usize = 500;

/// In tokens.
pub(super) struct Offer {
    pub(super) saving: usize,
    pub(super) rewritten: usize,
    /// What merging the old trails would add to each.
    pub(super) merge_saving: usize,
    pub(super) merge_rewritten: usize,
}

#[derive(PartialEq)]
pub(super) enum Checkpoint {
    Appended,
    Merged,
}

pub(super) struct Rent {
    prices: Prices,
    /// Paid for stale turns since the last checkpoint.
    for_turns: f64,
    /// Paid for old trails since the last merge.
    for_trails: f64,
}

impl Rent {
    pub(super) fn new(prices: Prices) -> Self {
        Self {
            prices,
            for_turns: 0.0,
            for_trails: 0.0,
        }
    }

    /// Pays for one more request, and says if it is time to buy.
    pub(super) fn pay(&mut self, offer: &Offer) -> Option<Checkpoint> {
        let Prices { read, write } = self.prices;
        let threshold = |tokens: usize| PATIENCE * (write - read).max(0.0) * tokens as f64;
        self.for_turns += read * offer.saving as f64;
        self.for_trails += read * offer.merge_saving as f64;

        let merge_surplus = self.for_trails - threshold(offer.merge_rewritten);
        let merges = merge_surplus > 0.0 && offer.merge_saving >= LEAST_SAVING;
        let paid = self.for_turns + if merges { merge_surplus } else { 0.0 };
        if paid <= threshold(offer.rewritten) || (offer.saving < LEAST_SAVING && !merges) {
            return None;
        }
        let checkpoint = if merges {
            Checkpoint::Merged
        } else {
            Checkpoint::Appended
        };
        self.start_afresh(&checkpoint);
        Some(checkpoint)
    }

    pub(super) fn start_afresh(&mut self, checkpoint: &Checkpoint) {
        self.for_turns = 0.0;
        if *checkpoint == Checkpoint::Merged {
            self.for_trails = 0.0;
        }
    }
}
