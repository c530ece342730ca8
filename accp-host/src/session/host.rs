//! The session, and how it lends the core what each call needs.

use std::fmt;

use accp_core::adapter::Hooked;
use accp_core::session::{self as core_session, Settings, Status, budget};
use accp_core::{Codec, ErrorKind, Node, Registry};

use super::Error;
use super::hooks::OwnedHooks;
use super::storage::Storage;
use super::system::{system_origin, system_time};
use crate::Workspace;

pub(super) type Core = core_session::Session<Storage>;

/// A conversation's state: its messages, named values, checkpoints and audit log.
///
/// Each call takes effect whole or not at all. The rules are those of [`accp_core::session`].
pub struct Session {
    pub(super) hooked: Hooked<Storage, OwnedHooks>,
    #[cfg(feature = "durable")]
    pub(super) sidecar: Option<super::sidecar::Publisher>,
    /// The codec without its registry, whose packed form is `schemas`.
    codec: Codec<'static>,
    schemas: String,
    clock: Box<dyn FnMut() -> u64 + Send>,
    /// What the core is lent.
    loan_buffers: Workspace,
    /// For drafts and results.
    own_buffers: Workspace,
}

/// What one attempt at a call has to work with.
pub(super) struct Attempt<'a> {
    pub(super) core: &'a mut Core,
    pub(super) loan: core_session::Loan<'a>,
    pub(super) codec: Codec<'a>,
    /// For a draft.
    pub(super) nodes: &'a mut [Node],
    pub(super) scratch: &'a mut [u8],
    pub(super) out: &'a mut [u8],
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// A session in memory. It makes its checkpoints when a call needs them, so encoding and decoding stay fast.
    pub fn new() -> Self {
        let mut settings = Settings::DEFAULT;
        settings.defer_checkpoints = true;
        Self::around(
            Core::open(Storage::Memory(Box::default()), settings, system_origin())
                .expect("the store is empty"),
        )
    }

    pub(super) fn around(core: Core) -> Self {
        Self {
            hooked: Hooked {
                session: core,
                hooks: OwnedHooks::default(),
            },
            #[cfg(feature = "durable")]
            sidecar: None,
            codec: Codec::new(),
            schemas: String::new(),
            clock: Box::new(system_time),
            loan_buffers: Workspace::new(),
            own_buffers: Workspace::new(),
        }
    }

    /// The settings. They are not stored.
    pub fn settings(&self) -> &Settings {
        self.hooked.session.settings()
    }

    /// The settings, to change them from the next message on.
    pub fn settings_mut(&mut self) -> &mut Settings {
        self.hooked.session.settings_mut()
    }

    /// The codec for new messages.
    pub fn codec(&self) -> Codec<'_> {
        self.codec
            .with_registry(Registry::from_packed(&self.schemas))
    }

    /// Uses a copy of this codec's schemas and limits for new messages. Recorded ones keep the schemas that they had.
    pub fn set_codec(&mut self, codec: &Codec<'_>) {
        self.codec = codec.with_registry(Registry::BUILTIN);
        codec.registry().packed().clone_into(&mut self.schemas);
    }

    /// Takes the time, in Unix seconds, from `clock` instead of the system.
    pub fn set_clock(&mut self, clock: impl FnMut() -> u64 + Send + 'static) {
        self.clock = Box::new(clock);
    }

    /// How much the session holds.
    pub fn status(&mut self) -> Result<Status, Error> {
        self.call(|Attempt { core, loan, .. }| core.settle(loan).map(|()| core.status()))
    }

    /// Grows what the core is lent to at least these sizes.
    pub(super) fn reserve(&mut self, nodes: usize, scratch: usize) {
        for (kind, len) in [
            (ErrorKind::NodesTooFew, nodes),
            (ErrorKind::ScratchTooSmall, scratch),
        ] {
            while self
                .loan_buffers
                .grow(accp_core::Error::new(kind).needing(len))
                .is_ok()
            {}
        }
    }

    /// Runs a call, and then publishes the sidecar if that is due.
    pub(super) fn call<T>(
        &mut self,
        attempt: impl FnMut(Attempt<'_>) -> Result<T, accp_core::Error>,
    ) -> Result<T, Error> {
        let result = self.lend(attempt)?;
        #[cfg(feature = "durable")]
        self.publish_if_due();
        Ok(result)
    }

    /// Repeats `attempt` with more room until it has enough.
    pub(super) fn lend<T>(
        &mut self,
        mut attempt: impl FnMut(Attempt<'_>) -> Result<T, accp_core::Error>,
    ) -> Result<T, Error> {
        #[cfg(feature = "durable")]
        self.recover()?;
        let codec = self
            .codec
            .with_registry(Registry::from_packed(&self.schemas));
        let now = (self.clock)();
        let outcome = loop {
            let lent = self.loan_buffers.buffers();
            let own = self.own_buffers.buffers();
            let loan = core_session::Loan::new(codec, now, lent.nodes, lent.scratch);
            let error = match attempt(Attempt {
                core: &mut self.hooked.session,
                loan: loan.with_hooks(&mut self.hooked.hooks),
                codec,
                nodes: own.nodes,
                scratch: own.scratch,
                out: own.out,
            }) {
                Ok(result) => break Ok(result),
                Err(error) => error,
            };
            let too_small = match error.subject() {
                Some(budget::LOAN) => &mut self.loan_buffers,
                _ => &mut self.own_buffers,
            };
            if let Err(error) = too_small.grow(error) {
                break Err(error);
            }
        };
        self.loan_buffers.release();
        self.own_buffers.release();
        self.hooked.hooks.end_call();
        outcome.map_err(|error| self.explain(error))
    }

    /// The failure of the disk behind `error`, if there was one.
    pub(super) fn explain(&mut self, error: accp_core::Error) -> Error {
        match self.hooked.session.store_mut() {
            #[cfg(feature = "durable")]
            Storage::Disk(store) => store.explain(error),
            Storage::Memory(_) => Error::Protocol(error),
        }
    }
}

/// The text that the core wrote at the start of `out`.
pub(super) fn written(out: &[u8], len: usize) -> Result<String, accp_core::Error> {
    Ok(str::from_utf8(&out[..len])
        .map_err(|_| ErrorKind::InvalidUtf8)?
        .into())
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Session")
            .field(&self.hooked.session.status())
            .finish()
    }
}
