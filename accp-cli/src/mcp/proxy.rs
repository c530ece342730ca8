//! What becomes of each JSON-RPC message. A line that is not changed here goes on byte for byte.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use accp_host::Workspace;
use accp_host::session::Recall;
use serde_json::json;
use serde_json::value::RawValue;

use super::block;
use super::json::{self, Object, Raw};
use super::offload::Offload;
use super::options::{Options, PrimerPlace};
use super::requests::{Request, Requests};
use super::results::Shortener;
use super::tally::Tally;
use crate::report;

/// Protocol versions that have this key in each request also want a `resultType` in each result.
const STATELESS_MARK: &str = "io.modelcontextprotocol/protocolVersion";

pub(super) struct Proxy {
    shortener: Shortener,
    requests: Mutex<Requests>,
    /// The names of the server's tools, as far as it has listed them.
    tools: Mutex<BTreeSet<String>>,
}

/// The messages of one line: one, or those of a batch.
struct Line<'a> {
    messages: Vec<&'a RawValue>,
    is_batch: bool,
}

impl<'a> Line<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        let whole: &RawValue = serde_json::from_slice(bytes).ok()?;
        let is_batch: bool = whole.get().starts_with('[');
        Some(Self {
            messages: if is_batch {
                json::parse(whole)?
            } else {
                vec![whole]
            },
            is_batch,
        })
    }

    /// A line of the same kind with these messages. It is empty if there are none.
    fn with(&self, messages: &[Raw<'_>]) -> Vec<u8> {
        match messages {
            [] => Vec::new(),
            [only] if !self.is_batch => [only.get().as_bytes(), b"\n"].concat(),
            _ => [json::raw(messages).get().as_bytes(), b"\n"].concat(),
        }
    }
}

impl Proxy {
    pub(super) fn new(options: Options, tally: Tally) -> anyhow::Result<Self> {
        Ok(Self {
            shortener: Shortener::new(options, tally)?,
            requests: Mutex::default(),
            tools: Mutex::default(),
        })
    }

    pub(super) fn close(&self) {
        self.shortener.offload.iter().for_each(Offload::close);
    }

    pub(super) fn awaits_answers(&self) -> bool {
        lock(&self.requests).are_open()
    }

    /// For a line from the client: the bytes for the server, and the proxy's own answer.
    pub(super) fn on_client_line<'a>(&self, bytes: &'a [u8]) -> (Cow<'a, [u8]>, Vec<u8>) {
        let Some(line) = Line::read(bytes) else {
            return (bytes.into(), Vec::new());
        };
        let (mut forwarded, mut answers): (Vec<Raw<'_>>, Vec<Raw<'_>>) = Default::default();
        for &message in &line.messages {
            match self.on_client_message(message) {
                Some(answer) => answers.push(answer),
                None => forwarded.push(Cow::Borrowed(message)),
            }
        }
        (
            if answers.is_empty() {
                bytes.into()
            } else {
                line.with(&forwarded).into()
            },
            line.with(&answers),
        )
    }

    /// For a line from the server: the bytes for the client.
    pub(super) fn on_server_line<'a>(
        &self,
        bytes: &'a [u8],
        workspace: &mut Workspace,
    ) -> Cow<'a, [u8]> {
        let Some(line) = Line::read(bytes) else {
            return bytes.into();
        };
        let messages: Vec<Raw<'_>> = (line.messages.iter())
            .map(|&message| {
                self.on_server_message(message, workspace)
                    .unwrap_or(Cow::Borrowed(message))
            })
            .collect();
        let is_changed: bool = messages
            .iter()
            .any(|message| matches!(message, Cow::Owned(_)));
        if is_changed {
            line.with(&messages).into()
        } else {
            bytes.into()
        }
    }

    /// The response, if the message is one that the proxy answers itself.
    fn on_client_message(&self, message: &RawValue) -> Option<Raw<'static>> {
        let message: Object<'_> = json::parse(message)?;
        let (method, id): (String, Option<&RawValue>) =
            (message.get("method")?, message.member("id"));
        let params: Object<'_> = message.get("params").unwrap_or_default();
        if let Some(id) = id.filter(|_| method == "tools/call")
            && let Some(result) = self.recall(&params)
        {
            let members: [(&str, Raw<'_>); 3] = [
                ("jsonrpc", json::raw("2.0")),
                ("id", Cow::Borrowed(id)),
                ("result", result),
            ];
            return Some(json::raw(&Object(
                members.map(|(key, value)| (key.into(), value)).into(),
            )));
        }
        lock(&self.requests).note(&method, id, &params);
        None
    }

    fn recall(&self, params: &Object<'_>) -> Option<Raw<'static>> {
        let offload: &Offload = self.shortener.offload.as_ref()?;
        (params.get::<String>("name")? == Recall::NAME).then_some(())?;
        let mut result: Object<'_> = Object::default();
        match offload.recall(params.member("arguments").map_or("{}", RawValue::get)) {
            Ok(page) => {
                let primer: Option<Raw<'_>> = page
                    .starts_with("items")
                    .then(|| self.shortener.primer_if_due())
                    .flatten();
                result.set(
                    "content",
                    json::raw(
                        &[block::of_text(&page)]
                            .into_iter()
                            .chain(primer)
                            .collect::<Vec<_>>(),
                    ),
                );
            }
            // The server is another proxy, or has a session of its own.
            Err(_) if lock(&self.tools).contains(Recall::NAME) => return None,
            Err(error) => {
                result.set("content", json::raw(&[block::of_text(&error.to_string())]));
                result.set("isError", json::raw(&true));
            }
        }
        if params
            .get("_meta")
            .is_some_and(|meta: Object<'_>| meta.member(STATELESS_MARK).is_some())
        {
            result.set("resultType", json::raw("complete"));
        }
        Some(json::raw(&result))
    }

    /// The message to send instead, if it changes.
    fn on_server_message(
        &self,
        message: &RawValue,
        workspace: &mut Workspace,
    ) -> Option<Raw<'static>> {
        // The server's own requests have ids too, which may equal the client's.
        let mut response: Object<'_> =
            json::parse(message).filter(|it: &Object<'_>| it.member("method").is_none())?;
        let request: Request = lock(&self.requests).close(response.member("id")?)?;
        let result: Object<'_> = response.get("result")?;
        let changed: Raw<'static> = match request {
            Request::Greeting => self.with_primer(result)?,
            Request::ToolList { is_first_page } => self.with_our_tools(result, is_first_page)?,
            Request::ToolResult { tool } => {
                if let Some(task) = result
                    .get("task")
                    .and_then(|task: Object<'_>| task.get("taskId"))
                {
                    lock(&self.requests).note_task(task, tool.clone());
                }
                self.shortener.shorten(&tool, result, workspace)?
            }
            Request::Other => return None,
        };
        response.set("result", changed);
        Some(json::raw(&response))
    }

    fn with_primer(&self, mut greeting: Object<'_>) -> Option<Raw<'static>> {
        (self.shortener.options.primer == PrimerPlace::Instructions).then_some(())?;
        let own: Option<String> = greeting
            .member("instructions")
            .map_or(Some(None), json::parse)?;
        let parts: Vec<String> = own.into_iter().chain([self.shortener.primer()]).collect();
        greeting.set("instructions", json::raw(&parts.join("\n\n")));
        Some(json::raw(&greeting))
    }

    fn with_our_tools(&self, mut page: Object<'_>, is_first_page: bool) -> Option<Raw<'static>> {
        let mut tools: Vec<Object<'_>> = page.get("tools")?;
        let mut names: MutexGuard<'_, BTreeSet<String>> = lock(&self.tools);
        names.extend(tools.iter().filter_map(|tool| tool.get("name")));
        if page.get::<String>("nextCursor").is_none() {
            for name in self
                .shortener
                .options
                .named_tools()
                .filter(|&name| !names.contains(name))
            {
                report::print(format_args!("accp mcp: the server lists no tool `{name}`"));
            }
        }
        self.shortener.options.is_text_only().then_some(())?;
        tools
            .iter_mut()
            .for_each(|tool| tool.remove("outputSchema"));
        if is_first_page && self.shortener.offload.is_some() && !names.contains(Recall::NAME) {
            let mut recall: Object<'_> = serde_json::from_str(Recall::DEFINITION).ok()?;
            recall.set(
                "annotations",
                json::raw(&json!({"readOnlyHint": true, "openWorldHint": false})),
            );
            tools.push(recall);
        }
        let tools: Raw<'static> = json::raw(&tools);
        page.set("tools", tools);
        Some(json::raw(&page))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
