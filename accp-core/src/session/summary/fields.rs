//! A message as a summary sees it: who speaks, and which fields are worth showing.
//! [`Outline::of`] is used alike to find the facts and to write them.

use core::fmt;

use crate::session::roles::{chat_role, is_tool_role, text_field};
use crate::session::storage::records::Line;
use crate::text::word;
use crate::{Entries, Frame, Intent, Map, Node, Value, View};

/// Where a message comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Call,
    Result,
    /// A user's fields other than its words, which are quoted apart.
    User,
    /// A peer's request, which is to an agent what a user's is to a model.
    Request,
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Outline<'f, 'a> {
    pub(super) frame: &'f Frame<'a, 'a>,
    pub(super) voice: Voice,
    role: Option<&'a str>,
}

impl<'f, 'a> Outline<'f, 'a> {
    pub(super) fn of(line: &Line, frame: &'f Frame<'a, 'a>) -> Self {
        let role = chat_role(frame);
        let voice = match (line.kind, role) {
            (Line::CALL, _) => Voice::Call,
            (Line::RESULT, _) => Voice::Result,
            (Line::PROMPT, Some(role)) if !is_tool_role(role) => Voice::User,
            (_, None) if matches!(frame.intent(), Intent::Req | Intent::Qry) => Voice::Request,
            _ => Voice::Other,
        };
        Self { frame, voice, role }
    }

    pub(super) fn is_chat(self) -> bool {
        self.role.is_some()
    }

    fn is_tool(self) -> bool {
        matches!(self.voice, Voice::Call | Voice::Result)
    }

    /// The tool, the role or the route.
    pub(super) fn source(self) -> impl fmt::Display {
        let frame = self.frame;
        fmt::from_fn(move |out| match self.role {
            _ if self.is_tool() => write!(
                out,
                "{}",
                word(text_field(frame.payload(), "tool_name").unwrap_or(frame.operation()))
            ),
            Some(role) => write!(out, "{}", word(role)),
            None => write!(
                out,
                "{}>{}:{}",
                word(frame.agent_id()),
                frame.intent(),
                word(frame.operation())
            ),
        })
    }

    /// Whether `key` holds a chat message's words, which need no key before them.
    pub(super) fn is_words(self, key: &str) -> bool {
        self.is_chat() && matches!(key, "content" | "data")
    }

    /// The payload's fields, without those that the source implies. The members of a tool's arguments
    /// or result stand for it.
    pub(super) fn fields(self) -> impl Iterator<Item = (&'a str, Value<'f, 'a>)> + Clone {
        let mut fields = self.frame.payload().iter();
        let mut members: Option<Entries<'f, 'a>> = None;
        core::iter::from_fn(move || {
            loop {
                if let Some(member) = members.as_mut().and_then(Entries::next) {
                    return Some(member);
                }
                let (key, value) = fields.next()?;
                match self.wrapped(key, value) {
                    Some(map) => members = Some(map.iter()),
                    None if self.is_implied(key, value) => {}
                    None => return Some((key, value)),
                }
            }
        })
    }

    fn is_implied(self, key: &str, value: Value<'_, '_>) -> bool {
        match key {
            "tool_name" => self.is_tool(),
            "status" => self.is_tool() && value.as_str() == Ok("ok"),
            "role" | "turn" | "lang" => self.is_chat(),
            _ => self.voice == Voice::User && self.is_words(key),
        }
    }

    /// The map whose members stand for this field, if there is one.
    fn wrapped(self, key: &str, value: Value<'f, 'a>) -> Option<Map<'f, 'a>> {
        match (key, value.view()) {
            ("arguments", View::Map(map)) if self.is_tool() => Some(map),
            ("result", View::Map(map)) if self.is_tool() && !map.is_empty() => Some(map),
            _ => None,
        }
    }

    /// The place of `value` on the tape, counted from the payload. A member's key stands just before it.
    pub(super) fn place(self, value: Value<'_, '_>) -> u32 {
        let address = |value: Value<'_, '_>| core::ptr::from_ref(value.node).addr();
        ((address(value) - address(self.frame.payload().as_value())) / size_of::<Node>()) as u32
    }
}
