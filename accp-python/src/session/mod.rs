//! [`Session`], which `accp.session.AccpSession` wraps. Each of its calls releases the GIL.

mod hooks;
mod open;
mod records;
mod shared;

use std::path::PathBuf;
use std::sync::Arc;

use accp_core::recall::advice;
use accp_host::session::{self as host, BlockName, DecodeOptions, EncodeOptions, Tier};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use crate::error::Raise;
use crate::lone::{dumps, form};
use crate::message::{Outgoing, incoming};
use crate::registry::Registry;
use crate::text::{Input, utf8};
pub(crate) use hooks::Screen;
use records::{AuditRow, ContextRow, Json};
pub(crate) use shared::{Shared, set_tokenizer};

#[pyclass(frozen, module = "accp._native")]
pub(crate) struct Session {
    pub(crate) shared: Arc<Shared>,
    /// The `sid` of each frame that has none of its own.
    pub(crate) session_id: Option<String>,
}

impl Session {
    fn call<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mut host::Session) -> Result<T, host::Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| self.shared.call(None, call))?.raise()
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(py: Python<'_>, path: Option<PathBuf>, options: open::Options) -> PyResult<Self> {
        let session_id = options.session_id.clone();
        let shared = Arc::new(py.detach(|| options.open(path))?);
        Ok(Self { shared, session_id })
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.shared.close())
    }

    fn encode(
        &self,
        registry: &Registry,
        message: &Bound<'_, PyAny>,
        compact: bool,
        pin: bool,
    ) -> PyResult<String> {
        let mut outgoing = Outgoing::of(message)?;
        outgoing.default_session_id(self.session_id.as_deref());
        let schemas = registry.schemas();
        let mut options = EncodeOptions::default().with_form(form(compact));
        options.pins = pin;
        self.call(message.py(), |session| {
            session.set_codec(&schemas.codec());
            session.encode_draft(&outgoing, &options, |outgoing, codec, nodes, scratch| {
                outgoing.draft_to_stamp(&codec, nodes, scratch)
            })
        })
    }

    fn decode(
        &self,
        registry: &Registry,
        raw: &Bound<'_, PyAny>,
        hook: Option<Py<PyAny>>,
        pin: bool,
    ) -> PyResult<Py<PyAny>> {
        let input = Input::new(raw)?;
        let text = input.bytes()?;
        let schemas = registry.schemas();
        let screen = Screen::new(hook, &schemas);
        let mut options = DecodeOptions::default();
        options.pins = pin;
        let decoded = raw.py().detach(|| {
            self.shared.call(screen, |session| {
                session.set_codec(&schemas.codec());
                session.decode_with(text, &options, |frame, gap| {
                    Python::attach(|py| incoming(py, frame, gap).map(Bound::unbind))
                })
            })
        })?;
        match decoded {
            Err(host::Error::Protocol(error)) => Err(input.explain(error)),
            other => other.raise()?,
        }
    }

    fn context(&self, py: Python<'_>) -> PyResult<String> {
        self.call(py, host::Session::context)
    }

    fn context_messages(&self, py: Python<'_>) -> PyResult<Vec<ContextRow>> {
        let entries = self.call(py, host::Session::context_messages)?;
        Ok(entries.into_iter().map(records::context_row).collect())
    }

    /// The answer for the model, also to a bad call.
    fn recall(&self, py: Python<'_>, arguments: &str, max_bytes: usize) -> PyResult<String> {
        self.call(py, |session| {
            match session.recall_json(arguments.as_bytes(), max_bytes) {
                Ok(page) => Ok(page.text),
                Err(host::Error::Protocol(error)) => Ok(advice(&error).to_string()),
                Err(error) => Err(error),
            }
        })
    }

    fn checkpoint(&self, py: Python<'_>) -> PyResult<String> {
        self.call(py, |session| {
            session.checkpoint()?;
            // An empty checkpoint would only take up room in the prompt, so none is made.
            let newest_or_first = session.status()?.checkpoints.max(1);
            Ok(BlockName::Checkpoint(newest_or_first).to_string())
        })
    }

    fn expand(&self, py: Python<'_>, name: &str) -> PyResult<Vec<Py<PyAny>>> {
        let numbers = self.call(py, |session| Ok(session.find_block(name)?.messages))?;
        numbers.map(|number| self.message(py, number)).collect()
    }

    fn message(&self, py: Python<'_>, number: u64) -> PyResult<Py<PyAny>> {
        self.call(py, |session| {
            session.read_message(number, |frame| {
                Python::attach(|py| incoming(py, frame, None).map(Bound::unbind))
            })
        })?
    }

    fn pins(&self, py: Python<'_>) -> PyResult<Vec<u64>> {
        self.call(py, host::Session::pins)
    }

    fn unpin(&self, py: Python<'_>, number: u64) -> PyResult<bool> {
        self.call(py, |session| session.unpin(number))
    }

    fn status<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        records::status(py, &self.call(py, host::Session::status)?)
    }

    fn audit_log(&self, py: Python<'_>) -> PyResult<Vec<AuditRow>> {
        self.call(py, records::audit_log)
    }

    fn set(
        &self,
        name: &str,
        value: &Bound<'_, PyAny>,
        tier: &str,
        ttl: Option<u64>,
    ) -> PyResult<()> {
        let tier: Tier = tier.parse().raise()?;
        let text = dumps(value, false, true, None)?;
        let text = utf8(&text)?.as_bytes();
        self.call(value.py(), |session| {
            session.set_encoded(name, text, tier, ttl)
        })
    }

    /// It goes through JSON, which loses nothing here: the references have been resolved.
    fn get(&self, py: Python<'_>, reference: &str) -> PyResult<Json> {
        self.call(py, |session| session.get_json(reference).map(Json))
    }

    fn demote(&self, py: Python<'_>, reference: &str, tier: &str) -> PyResult<()> {
        let tier: Tier = tier.parse().raise()?;
        self.call(py, |session| session.demote(reference, tier))
    }

    fn remove(&self, py: Python<'_>, name: &str) -> PyResult<bool> {
        self.call(py, |session| session.remove(name))
    }

    /// A hook that is a method of the session's owner makes a cycle, which would keep a store locked.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.shared.hooks.summariser)?;
        visit.call(&self.shared.hooks.count_tokens)
    }
}
