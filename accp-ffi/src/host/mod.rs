//! All that needs a heap or files. Each call on a session goes through `session::call`.

pub mod adapter;
pub mod batch;
pub mod blocks;
pub mod context;
pub(crate) mod error;
pub mod exchange;
pub mod hooks;
pub mod options;
mod results;
pub mod schemas;
pub mod session;
mod shared;
pub mod values;
