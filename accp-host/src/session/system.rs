//! The system's clock and entropy.

use std::hash::{BuildHasher, RandomState};
use std::process;
use std::time::{SystemTime, UNIX_EPOCH};

use accp_core::session::Origin;

/// The system's time in Unix seconds, or 0 if its clock stands before 1970.
pub fn system_time() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |elapsed| elapsed.as_secs())
}

/// A fresh origin for message ids, from the system's entropy.
pub fn system_origin() -> Origin {
    // A forked child inherits the random keys, so the process and the time go in too.
    Origin::Entropy(RandomState::new().hash_one((process::id(), SystemTime::now())))
}
