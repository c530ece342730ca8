//! [`Adapter`], which `accp.adapter.AccpAdapter` wraps.
//!
//! It calls none of the user's callbacks. Each call runs to its end and leaves events, which Python
//! then acts on with no lock held. So a callback may send, or hand a frame straight to another adapter.

mod events;
mod lent_session;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use accp_core::adapter::{self as core_adapter, Answer, Buffers, Growing, Settings};
use accp_core::session::Stamp;
use accp_core::{Dynamic, Error};
use accp_host::schemas::Schemas;
use pyo3::prelude::*;
use pyo3::types::PyList;
use self_cell::self_cell;

use crate::error::Raise;
use crate::lock::{Lock, locked};
use crate::message::Outgoing;
use crate::registry::Registry;
use crate::session::{Screen, Session};
use events::Events;
use lent_session::LentSession;

type Engine<'a> = core_adapter::Adapter<'a, LentSession, Growing>;

/// What the core's adapter borrows.
struct Parts {
    agent_id: String,
    session_id: Option<String>,
    schemas: Arc<Schemas>,
}

self_cell!(
    struct Owned {
        owner: Parts,
        #[not_covariant]
        dependent: Engine,
    }
);

#[pyclass(frozen, module = "accp._native")]
pub(crate) struct Adapter {
    engine: Lock<Owned>,
    schemas: Arc<Schemas>,
    /// The frames to send, in the order of their sequence numbers.
    frames: Mutex<VecDeque<Vec<u8>>>,
}

impl Adapter {
    /// Runs `call` without the GIL. Its events are appended to `report`, also if it fails.
    fn run<T: Send>(
        &self,
        report: &Bound<'_, PyList>,
        call: impl FnOnce(&mut Engine<'_>, &mut Events<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let mut events = Events::new(&self.frames);
        let (outcome, raised) = report.py().detach(|| {
            self.engine.with(|owned| {
                owned.with_dependent_mut(|_, engine| {
                    let outcome = call(engine, &mut events);
                    (outcome, engine.session().end_call())
                })
            })
        })?;
        for event in events.gathered {
            report.append(event)?;
        }
        match raised {
            Some(exception) => Err(exception),
            None => outcome.raise(),
        }
    }
}

#[pymethods]
impl Adapter {
    #[new]
    fn new(
        agent_id: String,
        session: &Session,
        registry: &Registry,
        assumes_same_registry: bool,
    ) -> Self {
        let schemas = registry.schemas();
        let parts = Parts {
            agent_id,
            session_id: session.session_id.clone(),
            schemas: Arc::clone(&schemas),
        };
        let mut settings = Settings::DEFAULT;
        settings.assumes_same_registry = assumes_same_registry;
        let session = LentSession::new(Arc::clone(&session.shared));
        let owned = Owned::new(parts, |parts| {
            let engine = Engine::new(&parts.agent_id, session, Buffers::growing())
                .with_codec(parts.schemas.codec())
                .with_settings(settings);
            match &parts.session_id {
                Some(session_id) => engine.with_session_id(session_id),
                None => engine,
            }
        });
        Self {
            engine: Lock::new(owned),
            schemas,
            frames: Mutex::default(),
        }
    }

    fn has_frames(&self) -> bool {
        !locked(&self.frames).is_empty()
    }

    /// Takes the next frame to send, without its line break.
    fn next_frame(&self) -> Option<String> {
        let frame = locked(&self.frames).pop_front()?;
        Some(String::from_utf8_lossy(frame.trim_ascii_end()).into())
    }

    fn start(&self, report: &Bound<'_, PyList>) -> PyResult<()> {
        self.run(report, |engine, events| engine.on_session_start(events))
    }

    fn end(&self, report: &Bound<'_, PyList>) -> PyResult<()> {
        self.run(report, |engine, events| engine.on_session_end(events))
    }

    fn send(&self, report: &Bound<'_, PyList>, message: &Bound<'_, PyAny>) -> PyResult<String> {
        let message = Outgoing::of(message)?;
        self.run(report, |engine, events| {
            Ok(engine.send(events, &message, &Stamp::NONE)?.to_string())
        })
    }

    fn send_stream(
        &self,
        report: &Bound<'_, PyList>,
        operation: &str,
        text: &str,
        max_bytes: usize,
    ) -> PyResult<String> {
        self.run(report, |engine, events| {
            let id = engine.send_stream(events, operation, text, max_bytes, &Stamp::NONE)?;
            Ok(id.to_string())
        })
    }

    /// Reads `data` from `start` on, up to the end of a frame or of all. Returns where it stopped,
    /// and leaves this side's failures in `report`, so that the rest can still be read.
    fn receive(
        &self,
        report: &Bound<'_, PyList>,
        data: &[u8],
        start: usize,
        hook: Option<Py<PyAny>>,
    ) -> PyResult<usize> {
        let screen = Screen::new(hook, &self.schemas);
        let mut at = start;
        let outcome = self.run(report, |engine, events| {
            engine.session().screen = screen;
            let rest = data.get(start..).unwrap_or(&[]);
            if rest.is_empty() {
                return engine.receive(events, rest);
            }
            for line in rest.split_inclusive(|&byte| byte == b'\n') {
                at += line.len();
                engine.receive(events, line)?;
                if !events.gathered.is_empty() {
                    break;
                }
            }
            Ok(())
        });
        match outcome {
            Err(failure) if at == start => return Err(failure),
            Err(failure) => report.append(("raised", failure))?,
            Ok(()) => {}
        }
        Ok(at)
    }

    /// Answers a tool call with a message, or with null for `None`.
    fn answer(
        &self,
        report: &Bound<'_, PyList>,
        call: u64,
        message: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let message = message.map(Outgoing::of).transpose()?;
        self.run(report, |engine, events| {
            let answer = match &message {
                Some(message) => Answer::Message(message),
                None => Answer::Result(Dynamic::Null),
            };
            engine.answer(events, call.into(), answer)
        })
    }

    /// Answers a tool call with E4002 and these words, or with E4001 for `None`.
    fn fail(&self, report: &Bound<'_, PyList>, call: u64, words: Option<&str>) -> PyResult<()> {
        self.run(report, |engine, events| {
            let answer = words.map_or(Answer::NotFound, Answer::Failed);
            engine.answer(events, call.into(), answer)
        })
    }
}
