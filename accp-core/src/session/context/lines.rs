//! Gives each recorded message its place in the context.

use super::streams::ChunkFields;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, plain, unlimited};
use crate::session::history::exchange::Recorded;
use crate::session::roles::{chat_role, is_system_role};
use crate::session::storage::hash::hash;
use crate::session::storage::records::{Line, Message, Table};
use crate::{Codec, Error, Form, Frame, Header, Intent};

fn is_housekeeping(header: &Header<'_>) -> bool {
    matches!(header.intent, Intent::Ping | Intent::Pong | Intent::Ack)
        || header.intent == Intent::Sync && matches!(header.operation, "registry" | "schemas")
}

impl Engine<'_, '_> {
    /// Catches up with deferred messages. Each is committed, so that a retry does not summarise it again.
    pub(crate) fn settle(&mut self, mut arena: Arena<'_>) -> Result<(), Error> {
        while self.state.settled < self.state.messages {
            self.place_recorded(arena.reborrow())?;
            self.checkpoint_if_due(arena.reborrow())?;
            self.commit()?;
        }
        Ok(())
    }

    /// `newest` is the last message with its flags, where it is at hand and need not be read again.
    pub(crate) fn settle_unless_deferred(
        &mut self,
        newest: Option<(&Frame<'_, '_>, u64)>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        while !self.settings.defer_checkpoints && self.state.settled < self.state.messages {
            match newest.filter(|_| self.state.settled + 1 == self.state.messages) {
                Some((frame, flags)) => self.place(
                    frame,
                    unlimited(self.codec.registry()),
                    flags,
                    arena.reborrow(),
                )?,
                None => self.place_recorded(arena.reborrow())?,
            }
            self.checkpoint_if_due(arena.reborrow())?;
        }
        Ok(())
    }

    fn place_recorded(&mut self, mut arena: Arena<'_>) -> Result<(), Error> {
        let recorded = self.recorded(self.state.settled + 1, &mut arena)?;
        let frame = recorded.frame(&mut arena)?;
        self.place(&frame, recorded.codec, recorded.flags, arena)
    }

    /// Places the first message that is not settled yet, which is `frame`.
    fn place(
        &mut self,
        frame: &Frame<'_, '_>,
        codec: Codec<'_>,
        flags: u64,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        self.state.settled += 1;
        let mut line = Line {
            kind: Line::REPLY,
            message: self.state.settled,
            ..Line::default()
        };
        let role = chat_role(frame);
        let is_prompt_to_pin = self.settings.pin_system_prompts && role.is_some_and(is_system_role);
        if flags & Message::PINNED != 0 || is_prompt_to_pin {
            line.kind = Line::PIN;
            return self.pin(line, frame_text(&line, codec, frame, &mut arena)?);
        }
        if is_housekeeping(&frame.header()) {
            return Ok(());
        }
        if let Some(chunk) = ChunkFields::of(frame) {
            return self.place_chunk(line.message, frame, chunk, flags, arena);
        }
        if role.is_some_and(|role| role != "assistant") {
            line.kind = Line::PROMPT;
        }
        self.pair(frame, &mut line, arena.reborrow())?;
        self.add_line(line, "", frame_text(&line, codec, frame, &mut arena)?)
    }

    /// A prompt that is sent again, as after a restart, is pinned once.
    fn pin(&mut self, line: Line, text: &str) -> Result<(), Error> {
        let text_hash = hash(Line::PIN, text);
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

    /// `text` is the line as the context shows it.
    pub(crate) fn add_line(&mut self, mut line: Line, body: &str, text: &str) -> Result<(), Error> {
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
        body: &'r str,
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        if line.kind == Line::VALUE {
            return arena.show(format_args!("$hot.{body}"));
        }
        let recorded = self.line_message(line, body, arena)?;
        frame_text(line, recorded.codec, &recorded.frame(arena)?, arena)
    }
}

/// As [`Engine::line_text`], for a line whose message is at hand.
pub(crate) fn frame_text<'r>(
    line: &Line,
    codec: Codec<'_>,
    frame: &Frame<'_, '_>,
    arena: &mut Arena<'r>,
) -> Result<&'r str, Error> {
    arena.compose(|text| {
        text.push_made(|mut arena| arena.rewrite(codec, frame, None, Form::Compact))?;
        match (line.kind, line.label) {
            (_, 0) => {}
            (Line::CALL, label) => text.show(format_args!(" call #{label}")),
            (_, label) => text.show(format_args!(" answers call #{label}")),
        }
        Ok(())
    })
}
