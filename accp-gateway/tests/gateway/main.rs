//! The gateway between a client and a mock provider, all on loopback.

mod client;
mod faults;
mod folding;
mod harness;
mod limits;
mod passing;
mod recalls;
mod refusals;
mod streams;
