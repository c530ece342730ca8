//! An `AccpSession` as an adapter's session. It is locked for one step at a time.

use std::sync::Arc;

use accp_core::adapter::{Accepted, AdapterSession, Stamped, Work};
use accp_core::session::Stamp;
use accp_core::{Draft, Error, ErrorKind, Frame};
use accp_host::session::Session;
use pyo3::prelude::*;

use crate::session::{Screen, Shared};

pub(super) struct LentSession {
    shared: Arc<Shared>,
    /// The policy hooks of the adapter's present call.
    pub(super) screen: Option<Arc<Screen>>,
    /// The first exception of that call.
    raised: Option<PyErr>,
}

impl LentSession {
    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            screen: None,
            raised: None,
        }
    }

    /// Forgets the call's hooks, and gives up its exception.
    pub(super) fn end_call(&mut self) -> Option<PyErr> {
        self.screen = None;
        self.raised.take()
    }

    fn with<T>(&mut self, step: impl FnOnce(&mut Session) -> Result<T, Error>) -> Result<T, Error> {
        // A step that a policy hook denies still ends, and its error is what the peer must get.
        let mut outcome = Err(ErrorKind::Internal.into());
        let called = self
            .shared
            .call(self.screen.clone(), |session| outcome = step(session));
        self.raised = self.raised.take().or(called.err());
        outcome
    }
}

impl AdapterSession for LentSession {
    fn keeps_history(&self) -> bool {
        true
    }

    fn stamp(
        &mut self,
        work: Work<'_>,
        draft: Draft<'_>,
        stamp: &Stamp<'_>,
        out: &mut [u8],
    ) -> Result<Stamped, Error> {
        self.with(|session| session.stamp(work, draft, stamp, out))
    }

    fn take_in(
        &mut self,
        work: Work<'_>,
        frame: &Frame<'_, '_>,
        raw: &[u8],
    ) -> Result<Accepted, Error> {
        self.with(|session| session.take_in(work, frame, raw))
    }

    fn rewritten<'a>(&mut self, work: Work<'a>) -> Result<Frame<'a, 'a>, Error> {
        self.with(|session| session.rewritten(work))
    }

    fn note_refusal(&mut self, work: Work<'_>, raw: &[u8], error: &Error) -> Result<(), Error> {
        self.with(|session| session.note_refusal(work, raw, error))
    }

    fn finish(&mut self, work: Work<'_>) -> Result<(), Error> {
        self.with(|session| session.finish(work))
    }
}
