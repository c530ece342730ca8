//! Lets an adapter own the session. The adapter's codec, clock and buffers then serve its calls.

use accp_core::adapter::{Accepted, AdapterSession, Hooked, Stamped, Work};
use accp_core::session::Stamp;
use accp_core::{Draft, Error, Frame};

use super::Session;
use super::hooks::OwnedHooks;
use super::storage::Storage;

impl Session {
    fn for_adapter<T>(
        &mut self,
        call: impl FnOnce(&mut Hooked<Storage, OwnedHooks>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        #[cfg(feature = "durable")]
        self.recover().map_err(|error| Error::from(&error))?;
        let outcome = call(&mut self.hooked);
        let will_be_repeated = outcome
            .as_ref()
            .is_err_and(|error| error.needed().is_some());
        if !will_be_repeated {
            self.hooked.hooks.end_call();
        }
        let result = outcome.map_err(|error| Error::from(&self.explain(error)))?;
        #[cfg(feature = "durable")]
        self.publish_if_due();
        Ok(result)
    }
}

impl AdapterSession for Session {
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
        self.for_adapter(|session| session.stamp(work, draft, stamp, out))
    }

    fn take_in(
        &mut self,
        work: Work<'_>,
        frame: &Frame<'_, '_>,
        raw: &[u8],
    ) -> Result<Accepted, Error> {
        self.for_adapter(|session| session.take_in(work, frame, raw))
    }

    fn rewritten<'a>(&mut self, work: Work<'a>) -> Result<Frame<'a, 'a>, Error> {
        self.for_adapter(|session| session.rewritten(work))
    }

    fn note_refusal(&mut self, work: Work<'_>, raw: &[u8], error: &Error) -> Result<(), Error> {
        self.for_adapter(|session| session.note_refusal(work, raw, error))
    }

    fn finish(&mut self, work: Work<'_>) -> Result<(), Error> {
        self.for_adapter(|session| session.finish(work))
    }
}
