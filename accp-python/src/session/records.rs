//! What a session has recorded, in the shapes from which `accp.session` makes its dataclasses.

use accp_core::{Codec, Limits};
use accp_host::Buffers;
use accp_host::session::{ContextMessage, Error, Session, Status};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::Raise;
use crate::value::{Objects, Reused};

/// The role, the content, the call's id, the tool, whether it failed, and the text.
pub(super) type ContextRow = (
    &'static str,
    String,
    Option<String>,
    Option<String>,
    bool,
    String,
);

pub(super) fn context_row(entry: ContextMessage) -> ContextRow {
    (
        entry.role.name(),
        entry.content,
        entry.call_id,
        entry.tool_name,
        entry.is_error,
        entry.text,
    )
}

/// The time, the action, the id, the route, the frame, the payload and the error.
pub(super) type AuditRow = (u64, &'static str, String, String, String, Json, String);

pub(super) fn audit_log(session: &mut Session) -> Result<Vec<AuditRow>, Error> {
    let status = session.status()?;
    let mut rows = Vec::new();
    for number in status.audit_dropped + 1..=status.audit_entries {
        rows.extend(session.read_audit_entry(number, |entry| {
            (
                entry.time,
                entry.action.name(),
                entry.id.into(),
                entry.route.into(),
                entry.frame.into(),
                Json(entry.payload.into()),
                entry.error.into(),
            )
        })?);
    }
    Ok(rows)
}

pub(super) fn status<'py>(py: Python<'py>, status: &Status) -> PyResult<Bound<'py, PyDict>> {
    let members = PyDict::new(py);
    members.set_item("messages", status.messages)?;
    members.set_item("checkpointed_messages", status.checkpointed_messages)?;
    members.set_item("checkpoints", status.checkpoints)?;
    members.set_item("hot_tokens", status.hot_tokens)?;
    Ok(members)
}

/// JSON that the session has written. Python gets its value with exact numbers, or `None` for no text.
pub(super) struct Json(pub(super) String);

impl<'py> IntoPyObject<'py> for Json {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if self.0.is_empty() {
            return Ok(py.None().into_bound(py));
        }
        // As JSON, a value may be longer than any frame.
        let codec = Codec::new().with_limits(Limits::DEFAULT.with_size(usize::MAX));
        Reused::lend(|reused| {
            reused.text_len = self.0.len();
            let mut objects = Objects::new(py, &mut reused.keys);
            let read = reused.workspace.run(|Buffers { nodes, scratch, .. }| {
                let document = codec.decode_json(self.0.as_bytes(), nodes, scratch)?;
                Ok(objects.of(document.root()))
            });
            read.raise()?
        })
    }
}
