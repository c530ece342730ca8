//! How a message gets into the history. [`exchange`] has the two ways in, `encode` and `decode`.

pub(crate) mod audit;
pub(crate) mod exchange;
pub(crate) mod resolve;
