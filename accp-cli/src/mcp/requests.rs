//! The client's requests that the server has yet to answer.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::json::{self, Object};

/// What the proxy must know of a request to treat its response.
pub(super) enum Request {
    /// The response has the server's instructions.
    Greeting,
    ToolList {
        is_first_page: bool,
    },
    /// The response is this tool's result, or else names a task that will have it.
    ToolResult {
        tool: String,
    },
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
        let of_tool = |tool: Option<String>| -> Request {
            tool.map_or(Request::Other, |tool| Request::ToolResult { tool })
        };
        let request: Request = match method {
            "initialize" | "server/discover" => Request::Greeting,
            "tools/list" => Request::ToolList {
                is_first_page: params.get::<String>("cursor").is_none(),
            },
            "tools/call" => of_tool(params.get("name")),
            "tasks/result" => of_tool(
                params
                    .get("taskId")
                    .and_then(|task: String| self.tasks.get(&task).cloned()),
            ),
            _ => Request::Other,
        };
        if let Some(id) = id {
            self.open.insert(id.into(), request);
        } else if let ("notifications/cancelled", Some(cancelled)) =
            (method, params.member("requestId"))
        {
            self.close(cancelled);
        }
    }

    pub(super) fn note_task(&mut self, task: String, tool: String) {
        self.tasks.insert(task, tool);
    }

    pub(super) fn close(&mut self, id: &RawValue) -> Option<Request> {
        self.open.remove(&id.into())
    }

    pub(super) fn are_open(&self) -> bool {
        !self.open.is_empty()
    }
}
