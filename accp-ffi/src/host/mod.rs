//! All that needs a heap or files.

pub mod adapter;
pub mod blocks;
pub mod context;
pub mod exchange;
pub mod hooks;
mod kept;
pub mod options;
pub mod schemas;
pub mod session;
mod shared;
mod trouble;
pub mod values;
