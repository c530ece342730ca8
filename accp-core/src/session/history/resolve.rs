//! Policies, and the replacement of references by their values.
//!
//! Each round splices the stored text in and reads the whole again, so the codec's limits bound the result, and
//! the policies see each layer of references before it is fetched.

use core::mem;

use crate::session::arena::{Arena, Text};
use crate::session::engine::{Engine, Loan, Session, plain};
use crate::session::hooks::Verdict;
use crate::session::reference::Reference;
use crate::session::storage::store::Store;
use crate::wire::node::tag;
use crate::{Document, Envelope, Error, ErrorKind, Form, Frame, Value};

const MAX_ROUNDS: usize = 16;
const MAX_REFERENCES: usize = 65_536;

/// The references in `value`, at any depth, in the order of the text.
pub(crate) fn references<'a>(value: Value<'_, 'a>) -> impl Iterator<Item = &'a str> {
    let nodes = core::iter::once(value.node).chain(value.inner());
    nodes
        .filter(|node| node.kind() == tag::REFERENCE)
        .map(move |node| node.text(value.texts))
}

/// What one resolution has used up.
#[derive(Default)]
struct Spent {
    rounds: usize,
    references: usize,
}

impl<S: Store> Session<S> {
    /// The value under `reference`, with the references inside it resolved. Policies play no part.
    pub fn get<'a>(&mut self, loan: Loan<'a>, reference: &str) -> Result<Document<'a, 'a>, Error> {
        self.run(loan, |engine, mut arena| {
            Reference::parse(reference)?;
            engine.settle(arena.reborrow())?;
            let mut text = Text::new(arena.share(4));
            let mut next = Text::new(arena.share(3));
            text.push(reference);
            let mut spent = Spent::default();
            loop {
                let mut spare = arena.reborrow();
                let source = text.as_bytes()?;
                let document = spare.half().document(plain(), source)?;
                if !engine.splice(source, document.root(), false, &mut spent, &mut next, spare)? {
                    return arena.document(plain(), text.finish()?.as_bytes());
                }
                mem::swap(&mut text, &mut next);
            }
        })
    }
}

impl<'a> Engine<'_, 'a> {
    /// Runs the policies on `input` and resolves its references. Returns the outcome and its text.
    pub(crate) fn screen(
        &mut self,
        input: &[u8],
        envelope: Envelope<'_>,
        mut arena: Arena<'a>,
        mut spare: Arena<'_>,
    ) -> Result<(Frame<'a, 'a>, &'a [u8]), Error> {
        let mut text = Text::new(arena.share(3));
        let mut next = Text::new(arena.share(2));
        text.push_bytes(input);
        let mut spent = Spent::default();
        self.run_policies(&mut text, &mut next, envelope, arena.reborrow())?;
        loop {
            let source = text.as_bytes()?;
            let frame = arena.reborrow().frame(self.codec, source)?;
            if !self.splice(
                source,
                frame.payload().as_value(),
                true,
                &mut spent,
                &mut next,
                spare.reborrow(),
            )? {
                let source = text.finish()?.as_bytes();
                return Ok((arena.frame(self.codec, source)?, source));
            }
            mem::swap(&mut text, &mut next);
            let frame = arena.reborrow().frame(self.codec, text.as_bytes()?)?;
            if references(frame.payload().as_value()).next().is_some() {
                self.run_policies(&mut text, &mut next, envelope, arena.reborrow())?;
            }
        }
    }

    fn run_policies(
        &mut self,
        text: &mut Text<'_>,
        changed: &mut Text<'_>,
        envelope: Envelope<'_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        for index in 0.. {
            let Some(policy) = self.hooks.as_mut().and_then(|hooks| hooks.policy(index)) else {
                break;
            };
            changed.clear();
            let frame = arena.reborrow().frame(self.codec, text.as_bytes()?)?;
            let len = match policy.check(&frame, changed.spare()) {
                Ok(Verdict::Pass) => continue,
                Ok(Verdict::Deny(reason)) => {
                    return Err(Error::new(ErrorKind::PolicyDenied).with_detail(reason));
                }
                Ok(Verdict::Change(len)) => len,
                Err(error) => {
                    crate::session::arena::full_len(Err(error))?.max(changed.spare().len() + 1)
                }
            };
            changed.fill(|_| Ok(len))?;
            text.clear();
            arena.reborrow().rewrite(
                self.codec,
                changed.as_bytes()?,
                Some(envelope),
                Form::Canonical,
                text,
            )?;
        }
        Ok(())
    }

    /// Refuses a fetch that some policy does not allow.
    pub(crate) fn ask_policies(&mut self, reference: Reference<'_>) -> Result<(), Error> {
        for index in 0.. {
            let Some(policy) = self.hooks.as_mut().and_then(|hooks| hooks.policy(index)) else {
                break;
            };
            if !policy.allows(reference) {
                let denied = Error::new(ErrorKind::PolicyDenied).about(reference.name);
                return Err(
                    denied.with_detail("the value may not be fetched from the tier that it is in")
                );
            }
        }
        Ok(())
    }

    /// Writes `source` with the references in `root` replaced, and tells whether it had any.
    fn splice(
        &mut self,
        source: &[u8],
        root: Value<'_, '_>,
        is_policed: bool,
        spent: &mut Spent,
        out: &mut Text<'_>,
        mut arena: Arena<'_>,
    ) -> Result<bool, Error> {
        let runaway = |reference: &str, detail: &'static str| -> Result<bool, Error> {
            Err(Error::new(ErrorKind::ExpandsTooFar)
                .about(reference)
                .with_detail(detail))
        };
        out.clear();
        spent.rounds += 1;
        let mut copied = 0;
        for reference in references(root) {
            spent.references += 1;
            if spent.rounds > MAX_ROUNDS || spent.references > MAX_REFERENCES {
                return runaway(
                    reference,
                    "references form a cycle, nest over 16 deep or number over 65,536",
                );
            }
            let at = reference
                .as_ptr()
                .addr()
                .wrapping_sub(source.as_ptr().addr());
            out.push_bytes(source.get(copied..at).ok_or(ErrorKind::Internal)?);
            copied = at + reference.len();
            let found = self.locate(reference, is_policed, arena.reborrow())?;
            self.write_found(found, out, arena.reborrow())?;
            if is_policed && out.len() > self.codec.limits().size()
                || out.len() > self.codec.limits().expanded_size()
            {
                return runaway(reference, "its references hold too much");
            }
        }
        out.push_bytes(source.get(copied..).ok_or(ErrorKind::Internal)?);
        Ok(copied > 0)
    }
}
