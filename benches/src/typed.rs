//! Races on typed messages.

use crate::Race;

pub(crate) fn races() -> Vec<Race> {
    Vec::new()
}
