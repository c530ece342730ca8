//! Sessions, through their public interface.

mod audit;
mod checkpoints;
mod context;
mod envelopes;
mod harness;
mod history;
mod recall;
mod stores;
mod summaries;
mod tiers;
