//! A session that Python's threads and an adapter share. Every call goes through [`Shared::call`].

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

use accp_core::ErrorKind;
use accp_host::session::{Session, Tokenizer};
use pyo3::prelude::*;

use super::hooks::{HookFailed, Hooks, Screen};
use crate::error::{Exception, Raise};
use crate::lock::{Lock, locked};

/// For the sessions that have none of their own.
static TOKENIZER: Mutex<Tokenizer> = Mutex::new(Tokenizer::Claude);

#[pyfunction]
pub(crate) fn set_tokenizer(name: &str) -> PyResult<()> {
    let tokenizer = name.parse().raise()?;
    *locked(&TOKENIZER) = tokenizer;
    Ok(())
}

pub(crate) struct Shared {
    /// `None` once it is closed.
    session: Lock<Option<Session>>,
    tokenizer: Option<Tokenizer>,
    pub(super) hooks: Arc<Hooks>,
}

impl Shared {
    pub(super) fn new(mut session: Session, tokenizer: Option<Tokenizer>, hooks: Hooks) -> Self {
        let hooks = Arc::new(hooks);
        hooks.install(&mut session);
        Self {
            session: Lock::new(Some(session)),
            tokenizer,
            hooks,
        }
    }

    /// Runs `call`, without the GIL. It fails if a hook has raised, or the session cannot be had.
    pub(crate) fn call<T>(
        &self,
        screen: Option<Arc<Screen>>,
        call: impl FnOnce(&mut Session) -> T,
    ) -> PyResult<T> {
        self.guarded(screen, |session| {
            let closed = || Exception::new(ErrorKind::OutOfOrder, "the session is closed");
            let session = session.as_mut().ok_or_else(closed)?;
            let tokenizer = self.tokenizer.unwrap_or_else(|| *locked(&TOKENIZER));
            session.settings_mut().tokenizer = tokenizer;
            Ok(call(session))
        })
    }

    pub(super) fn close(&self) -> PyResult<()> {
        self.guarded(None, |session| {
            session.take().map_or(Ok(()), Session::close).raise()
        })
    }

    fn guarded<T>(
        &self,
        screen: Option<Arc<Screen>>,
        call: impl FnOnce(&mut Option<Session>) -> PyResult<T>,
    ) -> PyResult<T> {
        self.session.with(|session| {
            *locked(&self.hooks.screen) = screen;
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| call(session)));
            *locked(&self.hooks.screen) = None;
            match (outcome, locked(&self.hooks.raised).take()) {
                (Ok(result), None) => result,
                (Ok(_), Some(exception)) => Err(exception),
                (Err(cause), Some(exception)) if cause.is::<HookFailed>() => Err(exception),
                (Err(cause), _) => panic::resume_unwind(cause),
            }
        })?
    }
}
