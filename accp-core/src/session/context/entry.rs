//! One line of the context as a chat message: [`Engine::entry`].

use super::calls::id_hash;
use super::inert::has_posing_line;
use super::line_text::frame_text;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, plain};
use crate::session::roles::{chat_role, chat_words, is_failure, is_system_role, text_field};
use crate::session::storage::records::{Line, Message, Table};
use crate::{Error, Form, Frame, Map, View};

/// A message with other fields than these is given whole, so that none is hidden from the model.
const CALL_KEYS: [&str; 2] = ["tool_name", "status"];
const RESULT_KEYS: [&str; 3] = ["tool_name", "result", "status"];
const CHAT_KEYS: [&str; 6] = ["role", "content", "data", "turn", "lang", "reply_to"];
/// The longest id of a call that every chat API takes.
const MAX_ID_BYTES: usize = 40;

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
    /// Ties a result to its call: the call's `cid` if chat APIs allow it and no other call has had it,
    /// else `call_` and a number.
    pub call_id: Option<&'a str>,
    /// The tool of a call or a result.
    pub tool_name: Option<&'a str>,
    /// Whether a result reports a failure.
    pub is_error: bool,
    /// The entry as it stands in the context's text, without the LF that ends it.
    pub text: &'a str,
}

impl<'a> ContextMessage<'a> {
    pub(super) fn new(kind: MessageKind, text: &'a str) -> Self {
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

impl Engine<'_, '_> {
    /// The entry for a line, without a call id.
    pub(super) fn entry<'r>(
        &mut self,
        number: u64,
        arena: &mut Arena<'r>,
    ) -> Result<ContextMessage<'r>, Error> {
        let (line, body) = self.load::<Line>(Table::Line.key(number), arena)?;
        if line.kind == Line::VALUE {
            return Ok(ContextMessage::new(
                MessageKind::Value,
                self.line_text(&line, body, arena)?,
            ));
        }
        let recorded = self.line_message(&line, body, arena)?;
        let frame = recorded.frame(arena)?;
        let text = frame_text(&line, recorded.codec, &frame, arena)?;
        let mut entry = ContextMessage::new(MessageKind::Message, text);
        if line.kind == Line::PIN {
            entry.kind = MessageKind::Pinned;
        }
        if line.kind == Line::CALL {
            entry.make_call(&frame, arena)?;
        } else if line.kind == Line::RESULT && line.link != 0 {
            entry.make_result(&frame, arena)?;
        } else if let Some(role) = chat_role(&frame) {
            entry.make_chat(&frame, role);
        } else if recorded.flags & Message::OUTGOING != 0 && line.kind != Line::RESULT {
            entry.role = Role::Assistant;
        }
        Ok(entry)
    }

    /// The id of the call at line `call`.
    pub(super) fn call_id<'r>(
        &mut self,
        call: u64,
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        let line = self.line(call)?;
        arena.compose(|id| {
            id.push_made(|mut arena| {
                if line.link != 0 {
                    let envelope = self.message(line.message, &mut arena)?.envelope();
                    let own = envelope.and_then(|envelope| envelope.correlation_id);
                    if let Some(own) = own.filter(|own| is_legal_id(own)) {
                        return arena.show(own);
                    }
                }
                self.made_up_id(line.message, &mut arena)
            })
        })
    }

    /// An id made of a message's number, which no call has for its own.
    pub(super) fn made_up_id<'r>(
        &mut self,
        message: u64,
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        let mut id = arena.show(format_args!("call_{message}"))?;
        let mut tries = 0;
        while self
            .find::<()>(Table::Taken.key(id_hash(Some(id))))?
            .is_some()
        {
            tries += 1;
            id = arena.show(format_args!("call_{message}_{tries}"))?;
        }
        Ok(id)
    }
}

impl<'r> ContextMessage<'r> {
    fn make_call(&mut self, frame: &Frame<'_, 'r>, arena: &mut Arena<'r>) -> Result<(), Error> {
        let payload = frame.payload();
        self.kind = MessageKind::ToolCall;
        self.role = Role::Assistant;
        self.tool_name = text_field(payload, "tool_name").or(Some(frame.operation()));
        self.content = match payload.get("arguments") {
            Some(arguments) if arguments.is_null() => "{}",
            None if has_only(payload, &CALL_KEYS) => "{}",
            arguments => {
                arena.write(|to| arguments.unwrap_or(payload.as_value()).write_json(to))?
            }
        };
        Ok(())
    }

    fn make_result(&mut self, frame: &Frame<'_, 'r>, arena: &mut Arena<'r>) -> Result<(), Error> {
        let payload = frame.payload();
        self.kind = MessageKind::ToolResult;
        self.role = Role::Tool;
        self.tool_name = text_field(payload, "tool_name");
        self.is_error = is_failure(frame);
        // `is_error` says all that these statuses do.
        let status = payload.get("status").map(|status| status.as_str());
        let is_plain = matches!(status, None | Some(Ok("ok" | "success" | "error")));
        if is_plain && has_only(payload, &RESULT_KEYS) {
            let result = payload.get("result").map(|result| (result, result.view()));
            self.content = match result {
                None | Some((_, View::Null | View::Text(""))) if self.is_error => {
                    "The call failed."
                }
                None | Some((_, View::Null)) => "",
                // Not every API has a flag for a failure, so its words must say it.
                Some(_) if self.is_error => self.text,
                Some((_, View::Text(text))) => text,
                Some((result, _)) => arena.write_value(plain(), result, Form::Compact)?,
            };
        }
        Ok(())
    }

    fn make_chat(&mut self, frame: &Frame<'_, 'r>, role: &str) {
        self.role = match role {
            "assistant" => Role::Assistant,
            _ if is_system_role(role) => Role::System,
            _ => Role::User,
        };
        let words = chat_words(frame).and_then(|words| words.as_str().ok());
        // Values and summaries have the user's role too. Inside their frame, words cannot pass for one.
        let is_safe = |words: &&str| self.role != Role::User || !has_posing_line(words);
        if let Some(words) = words
            .filter(is_safe)
            .filter(|_| has_only(frame.payload(), &CHAT_KEYS))
        {
            self.content = words;
        }
    }
}

fn has_only(payload: Map<'_, '_>, keys: &[&str]) -> bool {
    payload.iter().all(|(key, _)| keys.contains(&key))
}

fn is_legal_id(id: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    (1..=MAX_ID_BYTES).contains(&id.len()) && id.bytes().all(is_allowed)
}
