//! A session that an adapter and its C caller both use.

use accp_core::adapter::{Accepted, AdapterSession, Stamped, Work};
use accp_core::session::Stamp;
use accp_core::{Draft, Error, Frame};
use accp_host::session::Session;

use super::session::{Shared, closed, enter};

/// It is locked for one step at a time, so that the adapter's callbacks can use it too.
pub(super) struct SharedSession(pub(super) Shared);

impl SharedSession {
    pub(super) fn with<T>(
        &self,
        call: impl FnOnce(&mut Session) -> Result<T, Error>,
    ) -> Result<T, Error> {
        call(&mut enter(&self.0)?.as_mut().ok_or_else(closed)?.session)
    }
}

impl AdapterSession for SharedSession {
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
