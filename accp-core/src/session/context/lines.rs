//! Gives each recorded message its place in the context: at once, by
//! [`Engine::settle_unless_deferred`], or when it is needed, by [`Engine::settle`].

use super::line_text::frame_text;
use super::streams::ChunkFields;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, unlimited};
use crate::session::roles::{chat_role, is_system_role};
use crate::session::storage::records::{Line, Message, Table};
use crate::{Codec, Error, Frame, Header, Intent};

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
            let text = frame_text(&line, codec, frame, &mut arena)?;
            return self.pin(line.message, text, arena);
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
        let body = self.pair(frame, &mut line, arena.reborrow())?;
        self.add_line(line, body, frame_text(&line, codec, frame, &mut arena)?)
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
}
