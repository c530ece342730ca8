//! [`lock`] guards what the relay's two directions share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic in one direction must not stop the other.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
