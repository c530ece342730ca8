//! The keywords of `AccpSession`, and the session that they ask for: [`Options::open`].

use std::path::PathBuf;
use std::time::Duration;

use accp_core::ErrorKind;
use accp_host::session::{DenyColdReferences, DenySystemRole, OpenOptions, Session, SidecarPath};
use pyo3::prelude::*;

use super::hooks::Hooks;
use super::shared::Shared;
use crate::error::{Exception, Raise};

/// A setting that is `None` keeps the core's default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Options {
    pub(super) session_id: Option<String>,
    tokenizer: Option<String>,
    checkpoint_tokens: Option<u32>,
    summary_tokens: Option<u32>,
    rollup_tokens: Option<u32>,
    keep_turns: Option<u32>,
    user_tokens: Option<u32>,
    pin_tokens: Option<u32>,
    summariser: Option<Py<PyAny>>,
    count_tokens: Option<Py<PyAny>>,
    deny_cold_references: bool,
    deny_system_role: bool,
    sidecar: bool,
    lock_wait: f64,
}

impl Options {
    pub(super) fn open(self, path: Option<PathBuf>) -> PyResult<Shared> {
        let tokenizer = self
            .tokenizer
            .as_deref()
            .map(str::parse)
            .transpose()
            .raise()?;
        let mut session = match path {
            None => Session::new(),
            Some(path) => Session::open_with(path, &self.of_store()?).raise()?,
        };
        let settings = session.settings_mut();
        for (setting, given) in [
            (&mut settings.checkpoint_tokens, self.checkpoint_tokens),
            (&mut settings.summary_tokens, self.summary_tokens),
            (&mut settings.rollup_tokens, self.rollup_tokens),
            (&mut settings.keep_turns, self.keep_turns),
            (&mut settings.user_tokens, self.user_tokens),
            (&mut settings.pin_tokens, self.pin_tokens),
        ] {
            *setting = given.unwrap_or(*setting);
        }
        if self.deny_cold_references {
            session.add_policy(DenyColdReferences);
        }
        if self.deny_system_role {
            session.add_policy(DenySystemRole);
        }
        let hooks = Hooks {
            summariser: self.summariser,
            count_tokens: self.count_tokens,
            ..Hooks::default()
        };
        Ok(Shared::new(session, tokenizer, hooks))
    }

    fn of_store(&self) -> Result<OpenOptions, Exception> {
        let lock_wait = Duration::try_from_secs_f64(self.lock_wait).map_err(|_| {
            Exception::new(
                ErrorKind::OutOfRange,
                "`lock_wait` must be 0 or more seconds",
            )
        })?;
        let sidecar = match self.sidecar {
            true => SidecarPath::BesideStore,
            false => SidecarPath::Off,
        };
        let options = OpenOptions::default().with_lock_wait(lock_wait);
        Ok(options.with_sidecar(sidecar))
    }
}
