//! Policies, and the replacement of references by their values: [`Engine::screen`] and [`Session::get`].
//!
//! Each round splices the stored text in and reads the whole again, so the codec's limits bound the
//! result, and the policies see each layer of references before it is fetched.

use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session, plain};
use crate::session::hooks::{Policy, Verdict};
use crate::session::reference::{Reference, references};
use crate::session::storage::store::Store;
use crate::text::full_len;
use crate::{Document, Error, ErrorKind, Form, Frame, Value};

const MAX_ROUNDS: usize = 16;
const MAX_REFERENCES: usize = 65_536;

/// How far one resolution has come.
#[derive(Default)]
struct Progress {
    is_policed: bool,
    next_policy: usize,
    rounds: usize,
    references: usize,
}

impl<S: Store> Session<S> {
    /// The value under `reference`, with the references inside it resolved. Policies play no part.
    pub fn get<'a>(&mut self, loan: Loan<'a>, reference: &str) -> Result<Document<'a, 'a>, Error> {
        self.run(loan, |engine, mut arena| {
            Reference::parse(reference)?;
            engine.settle(arena.reborrow())?;
            let mut progress = Progress::default();
            let text = arena.revise(|last, mut arena| {
                let source = if last.is_empty() { reference } else { last }.as_bytes();
                let document = arena.document(plain(), source)?;
                engine.splice(source, document.root(), &mut progress, arena)
            })?;
            arena.document(plain(), text.as_bytes())
        })
    }
}

impl Engine<'_, '_> {
    /// Runs the policies on `frame`, whose text is `input`, and resolves its references. Returns the
    /// text that it has become, or an empty one if nothing has changed it.
    pub(crate) fn screen<'r>(
        &mut self,
        frame: &Frame<'_, '_>,
        input: &[u8],
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        let mut progress = Progress {
            is_policed: true,
            ..Progress::default()
        };
        arena.revise(|last, mut arena| {
            if last.is_empty() {
                return self.next_version(frame, input, &mut progress, arena);
            }
            let frame = arena.frame(self.codec, last.as_bytes())?;
            self.next_version(&frame, last.as_bytes(), &mut progress, arena)
        })
    }

    fn next_version<'r>(
        &mut self,
        frame: &Frame<'_, '_>,
        source: &[u8],
        progress: &mut Progress,
        mut arena: Arena<'r>,
    ) -> Result<Option<&'r str>, Error> {
        let payload = frame.payload().as_value();
        let was_just_spliced = progress.rounds > 0 && progress.next_policy == 0;
        if was_just_spliced && references(payload).next().is_none() {
            return Ok(None);
        }
        while let Some(policy) = self.policy(progress.next_policy) {
            progress.next_policy += 1;
            let len = match policy.check(frame, arena.bytes) {
                Ok(Verdict::Pass) => continue,
                Ok(Verdict::Deny(reason)) => {
                    return Err(Error::new(ErrorKind::PolicyDenied).with_detail(reason));
                }
                Ok(Verdict::Change(len)) => len,
                Err(error) => full_len(Err(error))?.max(arena.bytes.len() + 1),
            };
            let changed = arena.take(len)?;
            let changed = arena.frame(self.codec, changed)?;
            return arena
                .rewrite(self.codec, &changed, frame.envelope(), Form::Canonical)
                .map(Some);
        }
        progress.next_policy = 0;
        self.splice(source, payload, progress, arena)
    }

    pub(crate) fn policy(&mut self, index: usize) -> Option<&mut dyn Policy> {
        self.hooks.as_mut()?.policy(index)
    }

    /// Whether every policy lets the value be fetched.
    pub(crate) fn is_allowed(&mut self, reference: Reference<'_>) -> bool {
        let mut verdicts = (0..).map_while(|index| Some(self.policy(index)?.allows(reference)));
        verdicts.all(|is_allowed| is_allowed)
    }

    /// Writes `source` with the references in `root` replaced, if it has any.
    fn splice<'r>(
        &mut self,
        source: &[u8],
        root: Value<'_, '_>,
        progress: &mut Progress,
        mut arena: Arena<'r>,
    ) -> Result<Option<&'r str>, Error> {
        if references(root).next().is_none() {
            return Ok(None);
        }
        progress.rounds += 1;
        let limits = self.codec.limits();
        let most_bytes = match progress.is_policed {
            true => limits.size().min(limits.expanded_size()),
            false => limits.expanded_size(),
        };
        let spliced = arena.compose(|out| {
            let mut copied = 0;
            for reference in references(root) {
                let runaway = |detail| {
                    Err(Error::new(ErrorKind::ExpandsTooFar)
                        .about(reference)
                        .with_detail(detail))
                };
                progress.references += 1;
                if progress.rounds > MAX_ROUNDS || progress.references > MAX_REFERENCES {
                    return runaway(
                        "references form a cycle, nest over 16 deep or number over 65,536",
                    );
                }
                // A reference has no escapes, so its text is a part of the source.
                let at = reference
                    .as_ptr()
                    .addr()
                    .wrapping_sub(source.as_ptr().addr());
                out.push_bytes(source.get(copied..at).ok_or(ErrorKind::Internal)?);
                copied = at + reference.len();
                out.push_made(|mut arena| {
                    let found = self.locate(reference, progress.is_policed, arena.reborrow())?;
                    self.found_text(found, &mut arena)
                })?;
                if out.len() > most_bytes {
                    return runaway("its references hold too much");
                }
            }
            out.push_bytes(source.get(copied..).ok_or(ErrorKind::Internal)?);
            Ok(())
        });
        spliced.map(Some)
    }
}
