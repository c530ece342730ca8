//! Python's callables as a session's policy, summariser and token counter.
//!
//! The core knows no exceptions, so a hook's is put into [`Hooks::raised`], and the call is made to
//! fail: by a denial, or by unwinding with [`HookFailed`]. The session takes back either.

use std::panic::resume_unwind;
use std::sync::{Arc, Mutex};

use accp_core::{Error, ErrorKind, Form, Frame};
use accp_host::schemas::Schemas;
use accp_host::session::{Policy, Session, Verdict};
use accp_host::{Buffers, Workspace};
use pyo3::prelude::*;

use crate::error::Raise;
use crate::lock::locked;
use crate::message::{Outgoing, incoming};

/// What a call unwinds with. Unlike a panic, it prints nothing.
pub(super) struct HookFailed;

#[derive(Default)]
pub(super) struct Hooks {
    pub(super) summariser: Option<Py<PyAny>>,
    pub(super) count_tokens: Option<Py<PyAny>>,
    /// Policy hooks belong to a decoder, so each call brings its own.
    pub(super) screen: Mutex<Option<Arc<Screen>>>,
    pub(super) raised: Mutex<Option<PyErr>>,
}

/// A decoder's policy hooks as one callable, and the schemas with which to write what it changes.
pub(crate) struct Screen {
    hook: Py<PyAny>,
    schemas: Arc<Schemas>,
}

impl Screen {
    pub(crate) fn new(hook: Option<Py<PyAny>>, schemas: &Arc<Schemas>) -> Option<Arc<Self>> {
        let schemas = Arc::clone(schemas);
        hook.map(|hook| Arc::new(Self { hook, schemas }))
    }

    /// The frame that the hook has made of `frame`. One that it left alone keeps its spelling.
    fn changed(&self, py: Python<'_>, frame: &Frame<'_, '_>) -> PyResult<Option<String>> {
        let message = incoming(py, frame, None)?;
        let before = Outgoing::of(&message)?;
        let after = Outgoing::of(&self.hook.bind(py).call1((message,))?)?;
        if after == before {
            return Ok(None);
        }
        let mut workspace = Workspace::new();
        let text = workspace.write(
            |Buffers {
                 nodes,
                 scratch,
                 out,
                 ..
             }| {
                let mut draft = after.draft_with(None, &self.schemas.codec(), nodes, scratch)?;
                draft.write(Form::Canonical, out)
            },
        );
        Ok(Some(text.raise()?.into()))
    }
}

impl Hooks {
    pub(super) fn install(self: &Arc<Self>, session: &mut Session) {
        session.add_policy(ScreenPolicy(Arc::clone(self)));
        if self.summariser.is_some() {
            let hooks = Arc::clone(self);
            session.set_summariser(move |request| {
                hooks.call(|py| {
                    let summariser = hooks.summariser.as_ref().into_pyobject(py)?;
                    summariser
                        .call1((request.text, request.max_tokens))?
                        .extract()
                })
            });
        }
        if self.count_tokens.is_some() {
            let hooks = Arc::clone(self);
            session.set_token_counter(move |text| {
                hooks.call(|py| {
                    let count_tokens = hooks.count_tokens.as_ref().into_pyobject(py)?;
                    // The session adds counts up, so each must leave room for that.
                    Ok(count_tokens.call1((text,))?.extract::<u32>()? as usize)
                })
            });
        }
    }

    fn call<T>(&self, hook: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
        Python::attach(hook).unwrap_or_else(|exception| {
            *locked(&self.raised) = Some(exception);
            resume_unwind(Box::new(HookFailed))
        })
    }
}

struct ScreenPolicy(Arc<Hooks>);

impl Policy for ScreenPolicy {
    fn check(&mut self, frame: &Frame<'_, '_>, out: &mut [u8]) -> Result<Verdict, Error> {
        let Some(screen) = locked(&self.0.screen).clone() else {
            return Ok(Verdict::Pass);
        };
        match Python::attach(|py| screen.changed(py, frame)) {
            Ok(None) => Ok(Verdict::Pass),
            Ok(Some(text)) => {
                let too_small = Error::new(ErrorKind::OutputTooSmall).needing(text.len());
                let room = out.get_mut(..text.len()).ok_or(too_small)?;
                room.copy_from_slice(text.as_bytes());
                Ok(Verdict::Change(text.len()))
            }
            Err(exception) => {
                *locked(&self.0.raised) = Some(exception);
                Ok(Verdict::Deny("a hook has raised an exception"))
            }
        }
    }
}
