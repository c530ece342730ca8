//! Passes input through a session. The messages at hand share one commit, and are printed only after it.

use std::io::Write;

use accp_core::ErrorKind;
use accp_host::session::{Error, Session};
use anyhow::Context;

use crate::input::{Failure, Handler, Stdout};

/// References can make results far larger than their input, so this much is committed without waiting for more.
const MOST_HELD_BYTES: usize = 1 << 20;

pub(crate) struct Recorder<'s, F> {
    session: &'s mut Session,
    /// Records one message, and appends its result.
    record: F,
    held: Vec<u8>,
    audits_bad_input: bool,
}

impl<'s, F: FnMut(&mut Session, &[u8], &mut Vec<u8>) -> Result<(), Error>> Recorder<'s, F> {
    pub(crate) fn new(session: &'s mut Session, record: F) -> Self {
        Self {
            session,
            record,
            held: Vec::new(),
            audits_bad_input: false,
        }
    }

    /// Logs as a refusal what is too broken to be handed to the session.
    pub(crate) fn auditing_bad_input(self) -> Self {
        Self {
            audits_bad_input: true,
            ..self
        }
    }
}

impl<F: FnMut(&mut Session, &[u8], &mut Vec<u8>) -> Result<(), Error>> Handler for Recorder<'_, F> {
    fn handle(&mut self, text: &[u8], out: &mut Stdout) -> Result<(), Failure> {
        match self
            .session
            .begin_batch()
            .and_then(|_| (self.record)(self.session, text, &mut self.held))
        {
            Ok(()) => self.held.push(b'\n'),
            Err(Error::Protocol(error)) if error.kind() != ErrorKind::Storage => {
                return Err(Failure::Message(error));
            }
            Err(error) => return Err(Failure::Fatal(error.into())),
        }
        if self.held.len() > MOST_HELD_BYTES {
            self.release(out).map_err(Failure::Fatal)
        } else {
            Ok(())
        }
    }

    fn refuse(&mut self, text: &[u8], error: &accp_core::Error) -> anyhow::Result<()> {
        if self.audits_bad_input {
            self.session.refuse(text, error)?;
        }
        Ok(())
    }

    fn release(&mut self, out: &mut Stdout) -> anyhow::Result<()> {
        self.session
            .end_batch()
            .context("only the messages printed so far are stored")?;
        out.write_all(&self.held)
            .context("cannot write the output")?;
        self.held.clear();
        Ok(())
    }
}
