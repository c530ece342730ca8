//! The options of every command that opens a store.

use std::path::{Path, PathBuf};

use accp_host::session::{
    Audit, DenySystemRole, Error, OpenOptions, Session, Settings, SidecarPath, Tokenizer,
};
use clap::builder::PossibleValuesParser;

use super::LOCK_WAIT;
use crate::report;

pub(crate) const EXACT_TOKENIZER: &str = "o200k";

#[derive(clap::Args)]
pub(crate) struct StoreOptions {
    /// Whose tokens to estimate; o200k counts them exactly [default: claude]
    #[arg(long, value_name = "NAME", value_parser = tokenizer_names(), requires = "session", help_heading = "Session")]
    tokenizer: Option<String>,
    /// Use the settings that are cheapest with a prompt cache
    #[arg(long, requires = "session", help_heading = "Session")]
    cached: bool,
    /// Make a checkpoint when hot state passes this many tokens [default: 400]
    #[arg(
        long,
        value_name = "TOKENS",
        requires = "session",
        help_heading = "Session"
    )]
    checkpoint_tokens: Option<u32>,
    /// Keep the model's last turns whole, this many [default: 0]
    #[arg(
        long,
        value_name = "TURNS",
        requires = "session",
        help_heading = "Session"
    )]
    keep_turns: Option<u32>,
    /// Keep the user's own words past checkpoints, within this many tokens [default: 2000]
    #[arg(
        long,
        value_name = "TOKENS",
        requires = "session",
        help_heading = "Session"
    )]
    user_tokens: Option<u32>,
    /// Refuse to decode a chat message whose role is system or developer
    #[arg(long, requires = "session", help_heading = "Session")]
    deny_system_role: bool,
    /// Add nothing to the audit log
    #[arg(long, requires = "session", help_heading = "Session")]
    no_audit: bool,
    /// Publish the blocks in this file [default: the store's path with .acp.json added]
    #[arg(
        long,
        value_name = "FILE",
        requires = "session",
        help_heading = "Session"
    )]
    sidecar: Option<PathBuf>,
    /// Publish no sidecar
    #[arg(
        long,
        conflicts_with = "sidecar",
        requires = "session",
        help_heading = "Session"
    )]
    no_sidecar: bool,
}

pub(crate) fn tokenizer_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        Tokenizer::ALL
            .iter()
            .map(|tokenizer| tokenizer.name())
            .chain([EXACT_TOKENIZER]),
    )
}

impl StoreOptions {
    /// Opens the store, runs `work` and closes it. A sidecar that cannot be published is only a warning, since the
    /// work is stored and must not be done again.
    pub(crate) fn with_session<T>(
        &self,
        path: &Path,
        creates: bool,
        work: impl FnOnce(&mut Session) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let mut session = self.open(path, creates)?;
        let result = work(&mut session)?;
        match session.close() {
            Err(error @ Error::Sidecar { .. }) => {
                report::print(format_args!("accp: warning: {error}"))
            }
            other => other?,
        }
        Ok(result)
    }

    /// As [`with_session`](Self::with_session), for `work` that only reads. It shares the store with
    /// other readers and changes no file, unless `--sidecar` asks for one.
    pub(super) fn with_reader<T>(
        &self,
        path: &Path,
        work: impl FnOnce(&mut Session) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        if self.sidecar.is_some() {
            return self.with_session(path, false, work);
        }
        work(&mut self.configure(Session::open_as_reader(path, LOCK_WAIT)?)?)
    }

    fn open(&self, path: &Path, creates: bool) -> anyhow::Result<Session> {
        let mut options = OpenOptions::default().with_sidecar(match &self.sidecar {
            Some(file) => SidecarPath::At(file.clone()),
            None if self.no_sidecar => SidecarPath::Off,
            None => SidecarPath::BesideStore,
        });
        options.creates = creates;
        options.lock_wait = LOCK_WAIT;
        self.configure(Session::open_with(path, &options)?)
    }

    fn configure(&self, mut session: Session) -> anyhow::Result<Session> {
        let mut settings = if self.cached {
            Settings::CACHED
        } else {
            Settings::DEFAULT
        };
        if self.no_audit {
            settings.audit = Audit::Off;
        }
        if self.deny_system_role {
            session.add_policy(DenySystemRole);
        }
        settings.keep_turns = self.keep_turns.unwrap_or(settings.keep_turns);
        settings.user_tokens = self.user_tokens.unwrap_or(settings.user_tokens);
        settings.checkpoint_tokens = self.checkpoint_tokens.unwrap_or(settings.checkpoint_tokens);
        match self.tokenizer.as_deref() {
            Some(EXACT_TOKENIZER) => session.set_token_counter(accp_host::count_o200k_tokens),
            Some(name) => settings.tokenizer = name.parse()?,
            None => {}
        }
        *session.settings_mut() = settings;
        Ok(session)
    }
}
