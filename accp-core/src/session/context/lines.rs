//! Gives each recorded message its place in the context.

use crate::session::arena::{Arena, Text};
use crate::session::engine::{Engine, plain};
use crate::session::history::exchange::Recorded;
use crate::session::storage::hash::hash;
use crate::session::storage::records::{Line, Message, Table};
use crate::{Error, Form, Frame, Header, Intent, Map};

/// The text under `key`, if text is what stands there.
pub(crate) fn text_field<'a>(payload: Map<'_, 'a>, key: &str) -> Option<&'a str> {
    payload.get(key)?.as_str().ok()
}

/// The role of a chat message; `None` for any other.
pub(crate) fn chat_role<'a>(frame: &Frame<'_, 'a>) -> Option<&'a str> {
    let header = frame.header();
    let is_chat = header.operation == "chat" || header.schema_code == Some("CH");
    is_chat.then(|| text_field(frame.payload(), "role").unwrap_or("assistant"))
}

pub(crate) fn is_system_role(role: &str) -> bool {
    matches!(role, "system" | "developer")
}

fn is_housekeeping(header: &Header<'_>) -> bool {
    matches!(header.intent, Intent::Ping | Intent::Pong | Intent::Ack)
        || header.intent == Intent::Sync && matches!(header.operation, "registry" | "schemas")
}

impl Engine<'_, '_> {
    /// Catches up with deferred messages. Each is committed, so that a retry does not summarise it again.
    pub(crate) fn settle(&mut self, mut arena: Arena<'_>) -> Result<(), Error> {
        while self.state.settled < self.state.messages {
            self.settle_next(arena.reborrow())?;
            self.commit()?;
        }
        Ok(())
    }

    pub(crate) fn settle_next(&mut self, mut arena: Arena<'_>) -> Result<(), Error> {
        self.state.settled += 1;
        self.place(self.state.settled, arena.reborrow())?;
        self.checkpoint_if_due(arena)
    }

    fn place(&mut self, number: u64, mut arena: Arena<'_>) -> Result<(), Error> {
        let mut line = Line {
            message: number,
            ..Line::default()
        };
        let mut spare = arena.reborrow();
        let recorded = self.recorded(number, &mut spare)?;
        let frame = recorded.frame(spare.half())?;
        let role = chat_role(&frame);
        if recorded.flags & Message::PINNED != 0
            || self.settings.pin_system_prompts && role.is_some_and(is_system_role)
        {
            return self.pin(
                Line {
                    kind: Line::PIN,
                    ..line
                },
                arena,
            );
        }
        if is_housekeeping(&frame.header()) {
            return Ok(());
        }
        if let Some(chunk) = super::streams::ChunkFields::of(&frame) {
            return self.place_chunk(number, &frame, chunk, recorded.flags, spare);
        }
        line.kind = if role.is_some_and(|role| role != "assistant") {
            Line::PROMPT
        } else {
            Line::REPLY
        };
        self.pair(&frame, &mut line, spare)?;
        self.add_line(line, "", arena)
    }

    /// A prompt that is sent again, as after a restart, is pinned once.
    fn pin(&mut self, line: Line, mut arena: Arena<'_>) -> Result<(), Error> {
        let text_hash = hash(Line::PIN, self.line_text(&line, "", arena.reborrow())?);
        if self.find::<()>(Table::Taken.key(text_hash))?.is_some() {
            return Ok(());
        }
        self.put(Table::Taken.key(text_hash), &(), &[])?;
        self.state.pins += 1;
        if self.state.lines == self.state.leading_pins {
            self.state.leading_pins = self.state.pins;
        }
        self.state.lines += 1;
        self.put(
            Table::Line.key(self.state.lines),
            &Line {
                link: self.state.pins,
                ..line
            },
            &[],
        )?;
        self.put(Table::Pin.key(self.state.pins), &{ self.state.lines }, &[])
    }

    pub(crate) fn add_line(
        &mut self,
        mut line: Line,
        body: &str,
        arena: Arena<'_>,
    ) -> Result<(), Error> {
        let text = self.line_text(&line, body, arena)?;
        line.tokens = self.count_tokens(text).max(1);
        self.state.lines += 1;
        self.state.hot_tokens += line.tokens;
        match line.kind {
            Line::RESULT if self.state.unanswered == 0 => self.state.unanswered = self.state.lines,
            Line::REPLY | Line::CALL | Line::STREAM => self.state.unanswered = 0,
            _ => {}
        }
        self.state.talk += u64::from(matches!(
            line.kind,
            Line::REPLY | Line::PROMPT | Line::STREAM
        ));
        self.put(Table::Line.key(self.state.lines), &line, body.as_bytes())
    }

    /// The message that a line shows.
    pub(crate) fn line_message<'r>(
        &mut self,
        line: &Line,
        body: &'r str,
        arena: &mut Arena<'r>,
    ) -> Result<Recorded<'r>, Error> {
        if line.kind != Line::STREAM {
            return self.recorded(line.message, arena);
        }
        let flags = self
            .head::<Message>(Table::Message.key(line.message))?
            .flags;
        Ok(Recorded {
            flags,
            codec: plain(),
            text: body,
        })
    }

    /// The line as it stands in the context's text.
    pub(crate) fn line_text<'r>(
        &mut self,
        line: &Line,
        body: &str,
        mut arena: Arena<'r>,
    ) -> Result<&'r str, Error> {
        let mut text = Text::new(arena.share(3));
        if line.kind == Line::VALUE {
            text.show(format_args!("$hot.{body}"));
            return text.finish();
        }
        let mut spare = arena.reborrow();
        let recorded = self.line_message(line, body, &mut spare)?;
        spare.rewrite(
            recorded.codec,
            recorded.text.as_bytes(),
            None,
            Form::Compact,
            &mut text,
        )?;
        match (line.kind, line.label) {
            (_, 0) => {}
            (Line::CALL, label) => text.show(format_args!(" call #{label}")),
            (_, label) => text.show(format_args!(" answers call #{label}")),
        }
        text.finish()
    }
}
