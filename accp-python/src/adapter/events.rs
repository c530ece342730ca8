//! The harness of the core's adapter. It only takes notes, as tuples that start with their kind.

use std::collections::VecDeque;
use std::sync::Mutex;

use accp_core::adapter::{Harness, Incoming, Outbox, Reply};
use accp_core::profile::ToolCall;
use accp_core::{Error, ErrorKind};
use accp_host::session::system_time;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::error::Exception;
use crate::lock::locked;
use crate::message::incoming;

pub(super) struct Events<'a> {
    frames: &'a Mutex<VecDeque<Vec<u8>>>,
    pub(super) gathered: Vec<Py<PyAny>>,
}

impl<'a> Events<'a> {
    pub(super) fn new(frames: &'a Mutex<VecDeque<Vec<u8>>>) -> Self {
        let gathered = Vec::new();
        Self { frames, gathered }
    }

    /// A frame whose value Python cannot hold is the peer's fault, and the error goes to it.
    fn note(&mut self, event: impl FnOnce(Python<'_>) -> PyResult<Py<PyAny>>) -> Result<(), Error> {
        let unfit = Error::new(ErrorKind::OutOfRange).with_detail("Python cannot hold it");
        self.gathered
            .push(Python::attach(event).map_err(|_| unfit)?);
        Ok(())
    }
}

impl Harness for Events<'_> {
    fn on_message_out(&mut self, frame: &[u8]) {
        locked(self.frames).push_back(frame.into());
    }

    fn on_message_in(&mut self, arrived: &Incoming<'_>, _: &mut Outbox<'_>) -> Result<(), Error> {
        self.note(|py| {
            let message = incoming(py, &arrived.frame, arrived.gap)?;
            if let Some(whole) = arrived.stream {
                message.getattr("payload")?.set_item("data", whole)?;
            }
            ("message", message, String::from_utf8_lossy(arrived.raw)).into_py_any(py)
        })
    }

    fn on_tool_call(&mut self, _: &ToolCall<'_>, reply: &mut Reply<'_>) -> Result<(), Error> {
        let arrived = reply.request();
        self.note(|py| {
            let message = incoming(py, &arrived.frame, arrived.gap)?;
            ("call", message, u64::from(reply.later())).into_py_any(py)
        })
    }

    fn now(&mut self) -> u64 {
        system_time()
    }

    fn on_error(&mut self, error: &Error, raw: &[u8]) {
        let exception = PyErr::from(Exception::in_text(*error, raw, true));
        // The peer has been told, and there is nobody else to tell that this failed too.
        let _ = self.note(|py| ("error", exception, String::from_utf8_lossy(raw)).into_py_any(py));
    }
}
