//! Sessions, through their public interface.

mod audit;
mod chat;
mod checkpoints;
mod context;
mod envelopes;
mod harness;
mod history;
mod pins;
mod recall;
mod stores;
mod summaries;
mod tiers;
mod words;
