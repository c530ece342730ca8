//! A lock for state whose calls run Python's hooks: [`Lock::with`].

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use accp_core::ErrorKind;

use crate::error::Exception;

/// It refuses the thread that holds it, which would otherwise wait for itself.
pub(crate) struct Lock<T> {
    state: Mutex<T>,
    holder: Mutex<Option<ThreadId>>,
}

/// Says that nobody holds the lock, also when a panic passes.
struct Holding<'a>(&'a Mutex<Option<ThreadId>>);

impl Drop for Holding<'_> {
    fn drop(&mut self) {
        *locked(self.0) = None;
    }
}

impl<T> Lock<T> {
    pub(crate) fn new(state: T) -> Self {
        Self {
            state: Mutex::new(state),
            holder: Mutex::new(None),
        }
    }

    /// Call this without the GIL: the holder may need it for a hook.
    pub(crate) fn with<R>(&self, call: impl FnOnce(&mut T) -> R) -> Result<R, Exception> {
        let caller = Some(thread::current().id());
        if *locked(&self.holder) == caller {
            let words = "a hook cannot use the session or the adapter that is calling it";
            return Err(Exception::new(ErrorKind::OutOfOrder, words));
        }
        let mut state = locked(&self.state);
        *locked(&self.holder) = caller;
        let _holding = Holding(&self.holder);
        Ok(call(&mut state))
    }
}

/// A panic leaves nothing half done: a session takes the call back.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
