//! Values between Python and the codec: [`Snapshot::take`] one way, and [`Objects`] the other.

mod keys;
mod nesting;
mod numbers;
mod objects;
mod reused;
mod snapshot;
mod walk;

pub(crate) use objects::{Hooks, Objects};
pub(crate) use reused::{Reused, detach_if_long};
pub(crate) use snapshot::Snapshot;
