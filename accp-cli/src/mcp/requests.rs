//! The client's requests that the server has yet to answer, and the tasks that they began.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::json::{self, Object};
use super::results::Call;

/// What the proxy must know of a request to treat its response.
pub(super) enum Request {
    /// The response has the server's instructions.
    Greeting,
    ToolList {
        is_first_page: bool,
    },
    /// The response is this tool's result, or else names a task that will have it.
    ToolResult(Call),
    /// The response is a task's state, which holds its result once it has one.
    TaskState,
    Other,
}

/// `1` and `"1"` differ, while a string is the same however it is escaped.
#[derive(PartialEq, Eq, Hash)]
enum Id {
    Text(String),
    Literal(String),
}

impl From<&RawValue> for Id {
    fn from(id: &RawValue) -> Self {
        json::parse(id).map_or_else(|| Self::Literal(id.get().into()), Self::Text)
    }
}

#[derive(Default)]
pub(super) struct Requests {
    open: HashMap<Id, Request>,
    /// The tool of each task, by the task's id.
    tasks: HashMap<String, String>,
}

impl Requests {
    /// Takes note of a request or a notification from the client.
    pub(super) fn note(&mut self, method: &str, id: Option<&RawValue>, params: &Object<'_>) {
        let request = match method {
            "initialize" | "server/discover" => Request::Greeting,
            "tools/list" => Request::ToolList {
                is_first_page: params.get::<String>("cursor").is_none(),
            },
            "tools/call" => Request::ToolResult(Call {
                tool: params.get("name"),
                task: None,
            }),
            "tasks/result" => Request::ToolResult(self.call_behind(params)),
            "tasks/get" => Request::TaskState,
            _ => Request::Other,
        };
        if let Some(id) = id {
            self.open.insert(id.into(), request);
        } else if method == "notifications/cancelled"
            && let Some(cancelled) = params.member("requestId")
        {
            self.close(cancelled);
        }
    }

    /// Takes note of the task that a call's result names, if it does.
    pub(super) fn note_task(&mut self, call: &Call, result: &Object<'_>) {
        // Version 2025-11-25 nests the task in the result. From 2026-07-28 the result is the task.
        let nested: Option<Object<'_>> = result.get("task");
        let id = nested.as_ref().unwrap_or(result).get("taskId");
        if let (Some(id), Some(tool)) = (id, &call.tool) {
            self.tasks.insert(id, tool.clone());
        }
    }

    /// The call that began the task whose `taskId` this object has.
    pub(super) fn call_behind(&self, task: &Object<'_>) -> Call {
        let task: Option<String> = task.get("taskId");
        let tool = task.as_ref().and_then(|id| self.tasks.get(id)).cloned();
        Call { tool, task }
    }

    pub(super) fn close(&mut self, id: &RawValue) -> Option<Request> {
        self.open.remove(&id.into())
    }

    pub(super) fn are_open(&self) -> bool {
        !self.open.is_empty()
    }
}
