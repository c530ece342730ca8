//! Gives each recorded message its place in the context.

use super::engine::{Engine, plain};
use super::exchange::Recorded;
use super::hash::hash;
use super::records::{Line, Message, Table};
use super::room::{Room, Text};
use crate::{Error, Form, Frame, Header, Intent, Map};

/// The text under `key`, if text is what stands there.
pub(super) fn text_field<'a>(payload: Map<'_, 'a>, key: &str) -> Option<&'a str> {
    payload.get(key)?.as_str().ok()
}

/// The role of a chat message; `None` for any other.
pub(super) fn chat_role<'a>(frame: &Frame<'_, 'a>) -> Option<&'a str> {
    let header: Header<'_> = frame.header();
    let is_chat: bool = header.operation == "chat" || header.schema_code == Some("CH");
    is_chat.then(|| text_field(frame.payload(), "role").unwrap_or("assistant"))
}

pub(super) fn is_system_role(role: &str) -> bool {
    matches!(role, "system" | "developer")
}

fn is_housekeeping(header: &Header<'_>) -> bool {
    matches!(header.intent, Intent::Ping | Intent::Pong | Intent::Ack)
        || header.intent == Intent::Sync && matches!(header.operation, "registry" | "schemas")
}

impl Engine<'_, '_> {
    /// Catches up with deferred messages. Each is committed, so that a retry does not summarise it again.
    pub(super) fn settle(&mut self, mut room: Room<'_>) -> Result<(), Error> {
        while self.state.settled < self.state.messages {
            self.settle_next(room.again())?;
            self.commit()?;
        }
        Ok(())
    }

    pub(super) fn settle_next(&mut self, mut room: Room<'_>) -> Result<(), Error> {
        self.state.settled += 1;
        self.place(self.state.settled, room.again())?;
        self.checkpoint_if_due(room)
    }

    fn place(&mut self, number: u64, mut room: Room<'_>) -> Result<(), Error> {
        let mut line: Line = Line {
            message: number,
            ..Line::default()
        };
        let mut spare: Room<'_> = room.again();
        let recorded: Recorded<'_> = self.recorded(number, &mut spare)?;
        let frame: Frame<'_, '_> = recorded.frame(spare.half())?;
        let role: Option<&str> = chat_role(&frame);
        if recorded.flags & Message::PINNED != 0
            || self.settings.pin_system_prompts && role.is_some_and(is_system_role)
        {
            return self.pin(
                Line {
                    kind: Line::PIN,
                    ..line
                },
                room,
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
        self.add_line(line, "", room)
    }

    /// A prompt that is sent again, as after a restart, is pinned once.
    fn pin(&mut self, line: Line, mut room: Room<'_>) -> Result<(), Error> {
        let text_hash: u64 = hash(Line::PIN, self.line_text(&line, "", room.again())?);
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

    pub(super) fn add_line(
        &mut self,
        mut line: Line,
        body: &str,
        room: Room<'_>,
    ) -> Result<(), Error> {
        let text: &str = self.line_text(&line, body, room)?;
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
    pub(super) fn line_message<'r>(
        &mut self,
        line: &Line,
        body: &'r str,
        room: &mut Room<'r>,
    ) -> Result<Recorded<'r>, Error> {
        if line.kind != Line::STREAM {
            return self.recorded(line.message, room);
        }
        let flags: u64 = self
            .head::<Message>(Table::Message.key(line.message))?
            .flags;
        Ok(Recorded {
            flags,
            codec: plain(),
            text: body,
        })
    }

    /// The line as it stands in the context's text.
    pub(super) fn line_text<'r>(
        &mut self,
        line: &Line,
        body: &str,
        mut room: Room<'r>,
    ) -> Result<&'r str, Error> {
        let mut text: Text<'r> = Text::new(room.share(3));
        if line.kind == Line::VALUE {
            text.show(format_args!("$hot.{body}"));
            return text.finish();
        }
        let mut spare: Room<'_> = room.again();
        let recorded: Recorded<'_> = self.line_message(line, body, &mut spare)?;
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
