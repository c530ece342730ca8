//! What each thread keeps from call to call, so that an everyday message allocates only its result.

use std::cell::Cell;

use accp_host::Workspace;
use pyo3::prelude::*;

use super::keys::Keys;
use super::nesting::OpenCall;
use super::snapshot::Snapshot;

/// After a longer text than this, the buffers are given back.
const LONGEST_KEPT: usize = 256 << 10;
/// A shorter text than this takes less time than it may take to get the GIL again.
const LONG_TEXT: usize = 64 << 10;

#[derive(Default)]
pub(crate) struct Reused {
    pub(crate) workspace: Workspace,
    pub(crate) snapshot: Snapshot,
    pub(crate) keys: Keys,
    /// The length of this call's text, which the call must set.
    pub(crate) text_len: usize,
}

thread_local! {
    static IDLE: Cell<Option<Box<Reused>>> = const { Cell::new(None) };
}

impl Reused {
    /// Lends the thread's own to `call`. A call from inside a hook finds them taken, and gets new ones.
    #[inline]
    pub(crate) fn lend<T>(call: impl FnOnce(&mut Self) -> PyResult<T>) -> PyResult<T> {
        let _open = OpenCall::begin()?;
        let idle = IDLE.try_with(Cell::take).ok().flatten();
        let mut reused = idle.unwrap_or_default();
        let result = call(&mut reused)?;
        if reused.text_len <= LONGEST_KEPT {
            // This fails only in a thread that is ending.
            let _ = IDLE.try_with(|idle| idle.set(Some(reused)));
        }
        Ok(result)
    }
}

/// Runs `work` on a text of `len` bytes, without the GIL if that is long.
#[inline]
pub(crate) fn detach_if_long<T: Send>(
    py: Python<'_>,
    len: usize,
    work: impl FnOnce() -> T + Send,
) -> T {
    if len < LONG_TEXT {
        work()
    } else {
        py.detach(work)
    }
}
