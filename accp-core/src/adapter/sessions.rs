//! The sessions that an adapter can own.

use crate::session::{Accepted, EnvelopeSession, Hooks, Loan, Session, Stamp, Stamped, Store};
use crate::{Codec, Draft, Error, ErrorKind, Form, Frame, Node};

/// What the adapter lends its session for one call.
pub struct Work<'a> {
    pub(super) codec: Codec<'a>,
    pub(super) now: u64,
    pub(super) nodes: &'a mut [Node],
    pub(super) scratch: &'a mut [u8],
}

/// An [`EnvelopeSession`], a [`Session`], a [`Hooked`] session, accp-host's, or a mutable reference to one.
/// Only ACCP's own crates implement it.
pub trait AdapterSession {
    #[doc(hidden)]
    fn keeps_history(&self) -> bool;

    #[doc(hidden)]
    fn stamp(
        &mut self,
        work: Work<'_>,
        draft: Draft<'_>,
        stamp: &Stamp<'_>,
        out: &mut [u8],
    ) -> Result<Stamped, Error>;

    #[doc(hidden)]
    fn take_in(
        &mut self,
        work: Work<'_>,
        frame: &Frame<'_, '_>,
        raw: &[u8],
    ) -> Result<Accepted, Error>;

    #[doc(hidden)]
    fn rewritten<'a>(&mut self, _: Work<'a>) -> Result<Frame<'a, 'a>, Error> {
        Err(ErrorKind::Internal.into())
    }

    #[doc(hidden)]
    fn note_refusal(&mut self, _: Work<'_>, _raw: &[u8], _: &Error) -> Result<(), Error> {
        Ok(())
    }

    #[doc(hidden)]
    fn finish(&mut self, _: Work<'_>) -> Result<(), Error> {
        Ok(())
    }
}

impl<const SENDERS: usize, const WINDOW: usize> AdapterSession
    for EnvelopeSession<SENDERS, WINDOW>
{
    fn keeps_history(&self) -> bool {
        false
    }

    fn stamp(
        &mut self,
        work: Work<'_>,
        draft: Draft<'_>,
        stamp: &Stamp<'_>,
        out: &mut [u8],
    ) -> Result<Stamped, Error> {
        Self::stamp(self, draft, stamp, work.now, Form::Canonical, out)
    }

    fn take_in(
        &mut self,
        work: Work<'_>,
        frame: &Frame<'_, '_>,
        _: &[u8],
    ) -> Result<Accepted, Error> {
        self.accept(&frame.header(), work.now).map(|gap| Accepted {
            gap,
            is_rewritten: false,
        })
    }
}

/// A session with its policies, summariser and token counter.
#[derive(Debug)]
pub struct Hooked<S, H> {
    /// The session.
    pub session: Session<S>,
    /// What each of its calls is lent.
    pub hooks: H,
}

/// A session with history, and its hooks if it has any.
trait WithHistory {
    type Store: Store;

    fn parts(&mut self) -> (&mut Session<Self::Store>, Option<&mut dyn Hooks>);

    fn lend<'a>(&'a mut self, work: Work<'a>) -> (&'a mut Session<Self::Store>, Loan<'a>) {
        match self.parts() {
            (session, Some(hooks)) => (session, work.into_loan().with_hooks(hooks)),
            (session, None) => (session, work.into_loan()),
        }
    }
}

impl<'a> Work<'a> {
    fn into_loan(self) -> Loan<'a> {
        Loan::new(self.codec, self.now, self.nodes, self.scratch)
    }
}

impl<S: Store> WithHistory for Session<S> {
    type Store = S;

    fn parts(&mut self) -> (&mut Self, Option<&mut dyn Hooks>) {
        (self, None)
    }
}

impl<S: Store, H: Hooks> WithHistory for Hooked<S, H> {
    type Store = S;

    fn parts(&mut self) -> (&mut Session<S>, Option<&mut dyn Hooks>) {
        (&mut self.session, Some(&mut self.hooks))
    }
}

macro_rules! with_history {
    ($type:ident<$($parameter:ident: $bound:ident),*>) => {
        impl<$($parameter: $bound),*> AdapterSession for $type<$($parameter),*> {
            fn keeps_history(&self) -> bool {
                true
            }

            fn stamp(&mut self, work: Work<'_>, draft: Draft<'_>, stamp: &Stamp, out: &mut [u8]) -> Result<Stamped, Error> {
                let (session, work) = self.lend(work);
                Session::stamp(session, work, draft, stamp, Form::Canonical, out)
            }

            fn take_in(&mut self, work: Work<'_>, frame: &Frame<'_, '_>, raw: &[u8]) -> Result<Accepted, Error> {
                let (session, work) = self.lend(work);
                session.accept(work, frame, raw)
            }

            fn rewritten<'a>(&mut self, work: Work<'a>) -> Result<Frame<'a, 'a>, Error> {
                let (session, _) = self.parts();
                session.message(work.into_loan(), session.status().messages)
            }

            fn note_refusal(&mut self, work: Work<'_>, raw: &[u8], error: &Error) -> Result<(), Error> {
                let (session, work) = self.lend(work);
                session.refuse(work, raw, error)
            }

            fn finish(&mut self, work: Work<'_>) -> Result<(), Error> {
                let (session, work) = self.lend(work);
                session.settle(work)
            }
        }
    };
}

with_history!(Session<S: Store>);
with_history!(Hooked<S: Store, H: Hooks>);

macro_rules! through_pointer {
    ($pointer:ty) => {
        impl<S: AdapterSession + ?Sized> AdapterSession for $pointer {
            fn keeps_history(&self) -> bool {
                S::keeps_history(self)
            }

            fn stamp(
                &mut self,
                work: Work<'_>,
                draft: Draft<'_>,
                stamp: &Stamp,
                out: &mut [u8],
            ) -> Result<Stamped, Error> {
                S::stamp(self, work, draft, stamp, out)
            }

            fn take_in(
                &mut self,
                work: Work<'_>,
                frame: &Frame<'_, '_>,
                raw: &[u8],
            ) -> Result<Accepted, Error> {
                S::take_in(self, work, frame, raw)
            }

            fn rewritten<'a>(&mut self, work: Work<'a>) -> Result<Frame<'a, 'a>, Error> {
                S::rewritten(self, work)
            }

            fn note_refusal(
                &mut self,
                work: Work<'_>,
                raw: &[u8],
                error: &Error,
            ) -> Result<(), Error> {
                S::note_refusal(self, work, raw, error)
            }

            fn finish(&mut self, work: Work<'_>) -> Result<(), Error> {
                S::finish(self, work)
            }
        }
    };
}

through_pointer!(&mut S);
#[cfg(feature = "alloc")]
through_pointer!(alloc::boxed::Box<S>);
