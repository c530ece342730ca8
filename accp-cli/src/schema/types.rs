//! `--check-types`: a [`TypeCheck`] looks at each message before a command acts on it.

use accp_core::{Codec, Error, Form};
use accp_host::Workspace;
use accp_host::schemas::{Schemas, TypeChecker};

/// Checks nothing unless it was asked for.
pub(crate) struct TypeCheck<'c> {
    checker: Option<TypeChecker>,
    codec: Codec<'c>,
    drafting: Workspace,
    reading: Workspace,
}

impl<'c> TypeCheck<'c> {
    pub(crate) fn new(is_wanted: bool, schemas: &Schemas, codec: Codec<'c>) -> Self {
        Self {
            checker: is_wanted.then(|| schemas.type_checker()),
            codec,
            drafting: Workspace::new(),
            reading: Workspace::new(),
        }
    }

    /// Checks a frame. One that does not decode passes, for the command to refuse in its own way.
    pub(crate) fn frame(&mut self, frame: &[u8]) -> Result<(), Error> {
        let Some(checker) = &self.checker else {
            return Ok(());
        };
        let verdict = (self.reading).decode(&self.codec, frame, |frame| checker.check(frame));
        verdict.unwrap_or(Ok(()))
    }

    /// Checks a message as JSON, likewise.
    pub(crate) fn json(&mut self, json: &[u8]) -> Result<(), Error> {
        let Some(checker) = &self.checker else {
            return Ok(());
        };
        let frame = self.drafting.write(|lent| {
            let mut draft = self.codec.draft_json(json, lent.nodes, lent.scratch)?;
            draft.set_envelope(None);
            draft.write(Form::Canonical, lent.out)
        });
        let verdict = frame.and_then(|frame| {
            (self.reading).decode(&self.codec, frame.as_bytes(), |frame| checker.check(frame))
        });
        // The offset is into the frame, which the user never sees, so the report points at the message.
        verdict.unwrap_or(Ok(())).map_err(|error| error.at(0))
    }
}
