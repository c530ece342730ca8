//! What to give a model: pinned messages, then summaries, then hot state.

use super::block::INDEX_NAME;
use super::lines::frame_text;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session, plain};
use crate::session::envelope::arrival::has_passed;
use crate::session::roles::{chat_role, is_system_role, text_field};
use crate::session::storage::records::{BlockHead, Line, Message, Table, ValueHead};
use crate::session::storage::store::Store;
use crate::text::Text;
use crate::{Error, ErrorKind, Form, Intent, Value, View};

/// Who speaks, as chat APIs name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A system prompt.
    System,
    /// The user, a peer, a summary or a value: whatever must not speak with the system's authority.
    User,
    /// The model.
    Assistant,
    /// A tool.
    Tool,
}

impl Role {
    /// `system`, `user`, `assistant` or `tool`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }
}

/// What a [`ContextMessage`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MessageKind {
    /// A pinned message.
    Pinned,
    /// A summary with its reference, or the reference to the oldest ones.
    Summary,
    /// A hot value.
    Value,
    /// A call. Its content is its arguments, as JSON.
    ToolCall,
    /// The result of a call that stands before it.
    ToolResult,
    /// Any other message.
    Message,
}

/// One entry of the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContextMessage<'a> {
    /// What it is.
    pub kind: MessageKind,
    /// Its role in a chat API.
    pub role: Role,
    /// Its content in a chat API: a chat message's words, a call's arguments, a tool's result, or else `text`.
    pub content: &'a str,
    /// Ties a result to its call: the call's `cid` if no other call has had it, else `call_` and a number.
    pub call_id: Option<&'a str>,
    /// The tool of a call or a result.
    pub tool_name: Option<&'a str>,
    /// Whether a result reports a failure.
    pub is_error: bool,
    /// The entry as it stands in the context's text, without the LF that ends it.
    pub text: &'a str,
}

impl<'a> ContextMessage<'a> {
    fn new(kind: MessageKind, text: &'a str) -> Self {
        Self {
            kind,
            role: Role::User,
            content: text,
            call_id: None,
            tool_name: None,
            is_error: false,
            text,
        }
    }
}

type Visitor<'v> = dyn FnMut(&ContextMessage<'_>) + 'v;

impl<S: Store> Session<S> {
    /// Writes the context as one text, and returns its length. Between checkpoints it only grows at its end,
    /// unless a hot value expires.
    pub fn context(&mut self, loan: Loan<'_>, out: &mut [u8]) -> Result<usize, Error> {
        let mut text = Text::new(out);
        self.context_messages(loan, &mut |message| {
            text.show(format_args!("{}\n", message.text))
        })?;
        if text.fits() {
            Ok(text.len())
        } else {
            Err(Error::new(ErrorKind::OutputTooSmall).needing(text.len()))
        }
    }

    /// Gives `visit` each entry of the context, in order. After an error, discard those that it was given.
    pub fn context_messages(
        &mut self,
        loan: Loan<'_>,
        visit: &mut dyn FnMut(&ContextMessage<'_>),
    ) -> Result<(), Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            engine.visit_context(visit, arena)
        })
    }
}

impl Engine<'_, '_> {
    fn visit_context(
        &mut self,
        visit: &mut Visitor<'_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        for pin in 1..=self.state.leading_pins {
            let line = self.head(Table::Pin.key(pin))?;
            visit(&self.entry(line, arena.reborrow())?);
        }
        if self.state.retired > 0 {
            let words = "lists the summaries of all that came earlier";
            let text = arena
                .reborrow()
                .show(format_args!("$cold.{INDEX_NAME} {words}"))?;
            visit(&ContextMessage::new(MessageKind::Summary, text));
        }
        for block in self.shown_blocks()? {
            visit(&ContextMessage::new(
                MessageKind::Summary,
                self.summary_text(block, arena.reborrow())?,
            ));
        }
        for number in self.state.closed_lines + 1..=self.state.lines {
            let line = self.line(number)?;
            if line.kind == Line::PIN && line.link <= self.state.leading_pins
                || self.has_expired(&line)?
            {
                continue;
            }
            // A result that came after its call was given up for lost brings the call back.
            if line.kind == Line::RESULT && (1..=self.state.closed_lines).contains(&line.link) {
                visit(&self.entry(line.link, arena.reborrow())?);
            }
            visit(&self.entry(number, arena.reborrow())?);
        }
        Ok(())
    }

    /// A value's earlier lines go with its last, or an outdated one would seem to hold again.
    pub(crate) fn has_expired(&mut self, line: &Line) -> Result<bool, Error> {
        Ok(line.kind == Line::VALUE
            && (has_passed(line.expires, self.now)
                || has_passed(
                    self.head::<ValueHead>(Table::Value.key(line.link))?.expires,
                    self.now,
                )))
    }

    pub(crate) fn summary_text<'r>(
        &mut self,
        block: u64,
        mut arena: Arena<'r>,
    ) -> Result<&'r str, Error> {
        let (head, summary): (BlockHead, &str) = self.load(Table::Block.key(block), &mut arena)?;
        arena.show(format_args!("$warm.{} {summary}", head.name()))
    }

    fn entry<'r>(
        &mut self,
        number: u64,
        mut arena: Arena<'r>,
    ) -> Result<ContextMessage<'r>, Error> {
        let (line, body) = self.load::<Line>(Table::Line.key(number), &mut arena)?;
        if line.kind == Line::VALUE {
            return Ok(ContextMessage::new(
                MessageKind::Value,
                self.line_text(&line, body, &mut arena)?,
            ));
        }
        let recorded = self.line_message(&line, body, &mut arena)?;
        let frame = recorded.frame(&mut arena)?;
        let text = frame_text(&line, recorded.codec, &frame, &mut arena)?;
        let kind = if line.kind == Line::PIN {
            MessageKind::Pinned
        } else {
            MessageKind::Message
        };
        let mut entry = ContextMessage::new(kind, text);
        let payload = frame.payload();
        let has_only =
            |keys: &[&str]| -> bool { payload.iter().all(|(key, _)| keys.contains(&key)) };
        if line.kind == Line::CALL {
            (entry.kind, entry.role) = (MessageKind::ToolCall, Role::Assistant);
            entry.tool_name = text_field(payload, "tool_name").or(Some(frame.header().operation));
            entry.call_id = Some(self.call_id(number, &mut arena)?);
            entry.content = match payload.get("arguments") {
                None if has_only(&["tool_name", "status"]) => "{}",
                arguments => {
                    arena.write(|to| arguments.unwrap_or(payload.as_value()).write_json(to))?
                }
            };
        } else if line.kind == Line::RESULT && line.link != 0 {
            (entry.kind, entry.role) = (MessageKind::ToolResult, Role::Tool);
            entry.tool_name = text_field(payload, "tool_name");
            entry.call_id = Some(self.call_id(line.link, &mut arena)?);
            let status = text_field(payload, "status").unwrap_or("ok");
            entry.is_error = frame.header().intent == Intent::Fail || status == "error";
            if let Some(result) = payload
                .get("result")
                .filter(|_| status == "ok" && has_only(&RESULT_KEYS))
            {
                entry.content = as_content(result, arena)?;
            }
        } else if let Some(role) = chat_role(&frame) {
            entry.role = match role {
                "assistant" => Role::Assistant,
                _ if is_system_role(role) => Role::System,
                _ => Role::User,
            };
            let words = text_field(
                payload,
                if line.kind == Line::STREAM {
                    "data"
                } else {
                    "content"
                },
            );
            entry.content = words.filter(|_| has_only(&CHAT_KEYS)).unwrap_or(text);
        } else if recorded.flags & Message::OUTGOING != 0 && line.kind != Line::RESULT {
            entry.role = Role::Assistant;
        }
        Ok(entry)
    }

    fn call_id<'r>(&mut self, call: u64, arena: &mut Arena<'r>) -> Result<&'r str, Error> {
        let line = self.line(call)?;
        if line.link == 0 {
            return arena.show(format_args!("call_{}", line.message));
        }
        let envelope = self.message(line.message, arena)?.header().envelope;
        envelope
            .and_then(|envelope| envelope.correlation_id)
            .ok_or_else(crate::text::damaged)
    }
}

/// A message with other fields than these is given whole, so that none is hidden from the model.
const RESULT_KEYS: [&str; 3] = ["tool_name", "result", "status"];
const CHAT_KEYS: [&str; 6] = ["role", "content", "data", "turn", "lang", "reply_to"];

/// Text as it is, and any other value in the compact form.
fn as_content<'r>(value: Value<'_, 'r>, mut arena: Arena<'r>) -> Result<&'r str, Error> {
    if let View::Text(text) = value.view() {
        return Ok(text);
    }
    arena.write_value(plain(), value, Form::Compact)
}
