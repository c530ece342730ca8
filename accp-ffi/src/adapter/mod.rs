//! The adapter, as a table of callbacks.

pub mod calls;
pub mod harness;
pub mod options;
pub mod state;
