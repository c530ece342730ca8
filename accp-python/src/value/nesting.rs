//! Keeps hooks that call into the package again from overflowing the stack: [`OpenCall::begin`].

use std::cell::Cell;

use accp_core::ErrorKind;

use crate::error::Exception;

/// Each call may recurse to the depth limit, and Python's own limit does not count those frames.
const MOST_OPEN_CALLS: usize = 16;

thread_local! {
    /// How many of the thread's calls have not returned yet.
    static OPEN_CALLS: Cell<usize> = const { Cell::new(0) };
}

/// Counts as an open call until it is dropped.
pub(super) struct OpenCall;

impl OpenCall {
    #[inline]
    pub(super) fn begin() -> Result<Self, Exception> {
        if OPEN_CALLS.get() == MOST_OPEN_CALLS {
            let words = format!("hooks call into accp more than {MOST_OPEN_CALLS} deep");
            return Err(Exception::new(ErrorKind::TooDeep, words));
        }
        OPEN_CALLS.set(OPEN_CALLS.get() + 1);
        Ok(Self)
    }
}

impl Drop for OpenCall {
    #[inline]
    fn drop(&mut self) {
        OPEN_CALLS.set(OPEN_CALLS.get() - 1);
    }
}
