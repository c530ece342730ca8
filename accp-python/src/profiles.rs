//! What the core's profiles know, for `accp.profiles` to build its messages from.

use accp_core::profile::{Chat, Chunk, Failure, Message, Report, Task};
use accp_core::profile::{ToolCall, ToolResult, Transaction};
use accp_core::typed::AccpSchema;
use accp_core::{Codec, Dynamic, Envelope, Error, ErrorCode, ErrorKind, Header, Number};
use accp_host::{Buffers, Workspace};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::Raise;
use crate::message::incoming;
use crate::text::utf8;

pub(crate) const FAILED: ToolResult<'static> = ToolResult::failed("", ErrorCode::TOOL_EXEC_FAILED);

/// A profile's intent, operation and schema code.
type Route = (&'static str, &'static str, &'static str);

/// Each profile's name, and its route. A chunk's operation is the caller's.
#[pyfunction]
pub(crate) fn routes() -> PyResult<Vec<(&'static str, Route)>> {
    fn route<T: AccpSchema>(profile: &T, header: fn(&T, &'static str) -> Header<'static>) -> Route {
        let header = header(profile, "");
        let code = T::SCHEMA.map_or("", |schema| schema.code);
        (header.intent.as_str(), header.operation, code)
    }
    let zero = Number::new("0").raise()?;
    Ok(vec![
        ("chat", route(&Chat::new(""), Chat::header)),
        (
            "tool_call",
            route(&ToolCall::new("", Dynamic::Null), ToolCall::header),
        ),
        (
            "tool_result",
            route(&ToolResult::new("", Dynamic::Null), ToolResult::header),
        ),
        ("tool_failure", route(&FAILED, ToolResult::header)),
        (
            "transaction",
            route(&Transaction::new("", zero), Transaction::header),
        ),
        ("stream_chunk", route(&Chunk::new("", 0, ""), Chunk::header)),
        ("workflow", route(&Task::new("", ""), Task::header)),
        ("report", route(&Report::new(zero), Report::header)),
    ])
}

/// The message of an error frame.
#[pyfunction]
pub(crate) fn failure<'py>(
    py: Python<'py>,
    agent_id: &str,
    code: &str,
    message: &Bound<'py, PyString>,
    cause: Option<&str>,
    backoff_ms: Option<u64>,
    has_underscores: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let no_code = Error::new(ErrorKind::InvalidValue)
        .about(code)
        .with_detail("an error code is E and four digits");
    let code = ErrorCode::parse(code).ok_or(no_code).raise()?;
    let mut failure = Failure::new(code, utf8(message)?);
    failure.causation_id = cause;
    failure.backoff_ms = backoff_ms;
    failure.has_underscores = has_underscores;

    let codec = Codec::new();
    let envelope = Some(Envelope::new("0", 0, 0));
    let mut workspace = Workspace::new();
    let frame = workspace.write(
        |Buffers {
             nodes,
             scratch,
             out,
             ..
         }| { failure.write(&codec, agent_id, envelope, nodes, scratch, out) },
    );
    let frame = frame.raise()?.to_owned();
    let read = workspace.decode(&codec, frame.as_bytes(), |frame| incoming(py, frame, None));
    let message = read.raise()??;
    // They were there only to have the frame written.
    for member in ["msg_id", "sequence", "timestamp"] {
        message.getattr("envelope")?.setattr(member, py.None())?;
    }
    Ok(message)
}
