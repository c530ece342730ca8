//! When a checkpoint pays: [`Rent::buy`].
//!
//! Stale tokens cost their read price in every request, like a rent. A checkpoint ends that, but
//! all that stands after it is written to the cache again. Nobody knows when the conversation will
//! end, so it is bought once the rent so far has outgrown its price.

use crate::Prices;

/// The rent, over the price, at which the first checkpoint is bought. A conversation that ends
/// just after it has saved nothing yet to make up for it, so it must wait longer.
const FIRST_PATIENCE: f64 = 1.5;
/// The same for later ones. At 1, a long conversation is cheapest.
const PATIENCE: f64 = 1.0;
/// A turn that just misses a checkpoint is counted to pay rent for this many more requests.
const REQUESTS_TO_THE_NEXT: f64 = 10.0;
/// Even where the cache is free to rewrite, less than this is not worth taking from the model.
const LEAST_SAVING: usize = 500;

/// In tokens.
pub(super) struct Offer {
    pub(super) saving: usize,
    pub(super) rewritten: usize,
    /// What merging the old trails would add to each.
    pub(super) merge_saving: usize,
    pub(super) merge_rewritten: usize,
    /// The size to expect of the next turn.
    pub(super) usual_turn: usize,
}

#[derive(PartialEq)]
pub(super) enum Checkpoint {
    Appended,
    Merged,
}

pub(super) struct Rent {
    read_price: f64,
    /// What a token costs more when it is written again, not read.
    rewrite_price: f64,
    patience: f64,
    /// Paid for stale turns since the last checkpoint.
    for_turns: f64,
    /// Paid for old trails since the last merge.
    for_trails: f64,
}

impl Rent {
    pub(super) fn new(prices: Prices) -> Self {
        Self {
            read_price: prices.read,
            rewrite_price: (prices.write - prices.read).max(0.0),
            patience: FIRST_PATIENCE,
            for_turns: 0.0,
            for_trails: 0.0,
        }
    }

    /// Pays for one more request.
    pub(super) fn pay(&mut self, offer: &Offer) {
        self.for_turns += self.read_price * offer.saving as f64;
        self.for_trails += self.read_price * offer.merge_saving as f64;
    }

    /// Says what to buy, if it is time. `next_stale` has the sizes of the turns that will be stale
    /// next, in their order.
    pub(super) fn buy(
        &mut self,
        offer: &Offer,
        next_stale: impl Iterator<Item = usize>,
    ) -> Option<Checkpoint> {
        let threshold = |tokens: usize| self.patience * self.rewrite_price * tokens as f64;
        let merge_surplus = self.for_trails - threshold(offer.merge_rewritten);
        let merges = merge_surplus > 0.0 && offer.merge_saving >= LEAST_SAVING;
        let paid = self.for_turns + if merges { merge_surplus } else { 0.0 };
        let is_due = paid > threshold(offer.rewritten) && (merges || offer.saving >= LEAST_SAVING);
        if !is_due || self.is_better_soon(offer, next_stale) {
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

    /// Whether a large turn is about to be stale, so that waiting for it saves more than it costs.
    fn is_better_soon(&self, offer: &Offer, next_stale: impl Iterator<Item = usize>) -> bool {
        const FURTHEST: usize = 10;
        let price_of_keeping = self.rewrite_price + REQUESTS_TO_THE_NEXT * self.read_price;
        let rent = self.read_price * (offer.saving + offer.merge_saving) as f64;
        let mut gain = 0.0;
        next_stale.take(FURTHEST).any(|tokens| {
            gain += price_of_keeping * (tokens as f64 - offer.usual_turn as f64) - rent;
            gain > 0.0
        })
    }

    pub(super) fn start_afresh(&mut self, checkpoint: &Checkpoint) {
        self.patience = PATIENCE;
        self.for_turns = 0.0;
        if *checkpoint == Checkpoint::Merged {
            self.for_trails = 0.0;
        }
    }
}
