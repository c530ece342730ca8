//! What becomes of each JSON-RPC message. A line that is not changed here goes on byte for byte.

use std::borrow::Cow;
use std::sync::Mutex;

use accp_host::Workspace;
use serde_json::value::RawValue;

use super::block;
use super::json::{self, Object, Raw};
use super::lock::lock;
use super::options::{Options, PrimerPlace};
use super::requests::{Request, Requests};
use super::results::{Call, Shortener};
use super::tally::Tally;
use super::tools::{Tools, serves_app};
use crate::report;

/// Protocol versions that have this key in each request also want a `resultType` in each result.
const STATELESS_MARK: &str = "io.modelcontextprotocol/protocolVersion";

pub(super) struct Proxy {
    shortener: Shortener,
    requests: Mutex<Requests>,
    tools: Mutex<Tools>,
}

/// The messages of one line: one, or those of a batch.
struct Messages<'a> {
    messages: Vec<&'a RawValue>,
    is_batch: bool,
}

impl<'a> Messages<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        let whole: &RawValue = serde_json::from_slice(bytes).ok()?;
        let is_batch = whole.get().starts_with('[');
        let messages = if is_batch {
            json::parse(whole)?
        } else {
            vec![whole]
        };
        Some(Self { messages, is_batch })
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
        if let Some(offload) = &self.shortener.offload {
            offload.close();
        }
    }

    pub(super) fn awaits_answers(&self) -> bool {
        lock(&self.requests).are_open()
    }

    /// For a line from the client: the bytes for the server, and the proxy's own answer.
    pub(super) fn on_client_line<'a>(&self, bytes: &'a [u8]) -> (Cow<'a, [u8]>, Vec<u8>) {
        let Some(line) = Messages::read(bytes) else {
            return (bytes.into(), Vec::new());
        };
        let mut forwarded = Vec::new();
        let mut answers = Vec::new();
        for &message in &line.messages {
            match self.on_client_message(message) {
                Some(answer) => answers.push(answer),
                None => forwarded.push(Cow::Borrowed(message)),
            }
        }
        if answers.is_empty() {
            return (bytes.into(), Vec::new());
        }
        (line.with(&forwarded).into(), line.with(&answers))
    }

    /// For a line from the server: the bytes for the client.
    pub(super) fn on_server_line<'a>(
        &self,
        bytes: &'a [u8],
        workspace: &mut Workspace,
    ) -> Cow<'a, [u8]> {
        let Some(line) = Messages::read(bytes) else {
            return bytes.into();
        };
        let messages: Vec<Raw<'_>> = (line.messages.iter())
            .map(|&message| {
                self.on_server_message(message, workspace)
                    .unwrap_or(Cow::Borrowed(message))
            })
            .collect();
        let is_changed = messages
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
        let method: String = message.get("method")?;
        let id = message.member("id");
        let params: Object<'_> = message.get("params").unwrap_or_default();
        if method == "tools/call"
            && let Some(id) = id
            && let Some(result) = self.recall(&params)
        {
            return Some(json::raw(&Object(vec![
                ("jsonrpc".into(), json::raw("2.0")),
                ("id".into(), Cow::Borrowed(id)),
                ("result".into(), result),
            ])));
        }
        lock(&self.requests).note(&method, id, &params);
        None
    }

    /// The result, if this call is one of our recall tool.
    fn recall(&self, params: &Object<'_>) -> Option<Raw<'static>> {
        let offload = self.shortener.offload.as_ref()?;
        if params.get::<String>("name")? != offload.tool_name {
            return None;
        }
        let arguments = params.member("arguments").map_or("{}", RawValue::get);
        let mut result = Object::default();
        // The server may have this tool too: it is another proxy, or has a session of its own.
        let server_has_tool = lock(&self.tools).has(&offload.tool_name);
        match offload.recall(arguments) {
            Err(_) if server_has_tool => return None,
            Ok(page) if server_has_tool && page.total == 0 && page.content.is_empty() => {
                return None;
            }
            Ok(page) => {
                let mut content = vec![block::of_text(&page.text)];
                if page.text.starts_with("items") {
                    content.extend(self.shortener.primer.block_if_due(None));
                }
                result.set("content", json::raw(&content));
            }
            Err(error) => {
                result.set("content", json::raw(&[block::of_text(&error.to_string())]));
                result.set("isError", json::raw(&true));
            }
        }
        let meta: Object<'_> = params.get("_meta").unwrap_or_default();
        if meta.member(STATELESS_MARK).is_some() {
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
        let mut message: Object<'_> = json::parse(message)?;
        // The server's own requests have ids too, which may equal the client's.
        if message.member("method").is_none() {
            let result = self.on_response(&message, workspace)?;
            message.set("result", result);
        } else if message.get::<String>("method")? == "notifications/tasks" {
            let params = self.on_task_state(message.get("params")?, workspace)?;
            message.set("params", params);
        } else {
            return None;
        }
        Some(json::raw(&message))
    }

    /// The response's `result`, if it changes.
    fn on_response(
        &self,
        response: &Object<'_>,
        workspace: &mut Workspace,
    ) -> Option<Raw<'static>> {
        let request = lock(&self.requests).close(response.member("id")?)?;
        let result: Object<'_> = response.get("result")?;
        match request {
            Request::Greeting => self.with_primer(result),
            Request::ToolList { is_first_page } => self.with_our_tools(result, is_first_page),
            Request::ToolResult(call) => {
                lock(&self.requests).note_task(&call, &result);
                self.on_tool_result(&call, result, workspace)
            }
            Request::TaskState => self.on_task_state(result, workspace),
            Request::Other => None,
        }
    }

    fn on_task_state(
        &self,
        mut task: Object<'_>,
        workspace: &mut Workspace,
    ) -> Option<Raw<'static>> {
        let call = lock(&self.requests).call_behind(&task);
        let result = self.on_tool_result(&call, task.get("result")?, workspace)?;
        task.set("result", result);
        Some(json::raw(&task))
    }

    fn on_tool_result(
        &self,
        call: &Call,
        result: Object<'_>,
        workspace: &mut Workspace,
    ) -> Option<Raw<'static>> {
        if serves_app(&result) || lock(&self.tools).may_serve_app(call.tool.as_deref()) {
            return None;
        }
        self.shortener.shorten(call, result, workspace)
    }

    fn with_primer(&self, mut greeting: Object<'_>) -> Option<Raw<'static>> {
        if self.shortener.options.primer != PrimerPlace::Instructions {
            return None;
        }
        let own: Option<String> = match greeting.member("instructions") {
            Some(instructions) => json::parse(instructions)?,
            None => None,
        };
        greeting.set(
            "instructions",
            json::raw(&self.shortener.primer.before(own)),
        );
        Some(json::raw(&greeting))
    }

    fn with_our_tools(&self, mut page: Object<'_>, is_first_page: bool) -> Option<Raw<'static>> {
        let options = &self.shortener.options;
        let mut tools: Vec<Object<'_>> = page.get("tools")?;
        let mut known = lock(&self.tools);
        tools.iter().for_each(|tool| known.note(tool));
        if page.get::<String>("nextCursor").is_none() {
            for name in options.named_tools().filter(|name| !known.has(name)) {
                report::print(format_args!("accp mcp: the server lists no tool `{name}`"));
            }
        }
        if !options.is_text_only() {
            return None;
        }
        for tool in tools.iter_mut().filter(|tool| !serves_app(tool)) {
            tool.remove("outputSchema");
        }
        if let Some(offload) = &self.shortener.offload
            && is_first_page
            && !known.has(&offload.tool_name)
        {
            tools.push(offload.tool_definition());
        }
        let tools = json::raw(&tools);
        page.set("tools", tools);
        Some(json::raw(&page))
    }
}
