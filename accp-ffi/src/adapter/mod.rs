//! The adapter, as a table of callbacks. `options` starts one, `calls` drives it, and `harness` calls back to C.
//! `state` lets those callbacks enter it again.

pub mod calls;
pub mod harness;
pub mod options;
pub mod state;
