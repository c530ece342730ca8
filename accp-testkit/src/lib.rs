//! What the tests of every crate share: data, an independent model of JSON, and generators.

mod allocations;
mod data;
pub mod generate;
mod json;

pub use allocations::{CountingAllocator, allocations_in, memory_of};
pub use data::{corpus, shared, skip, vectors};
pub use json::Json;
