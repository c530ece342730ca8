//! A line as it stands in the context's text: [`Engine::line_text`].

use super::inert::inert;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, plain};
use crate::session::envelope::arrival::has_passed;
use crate::session::history::exchange::Recorded;
use crate::session::storage::records::{Line, Message, Table, ValueHead};
use crate::text::damaged;
use crate::{Codec, Error, Form, Frame};

impl Engine<'_, '_> {
    /// A value's earlier lines go with its last, or an outdated one would seem to hold again.
    pub(crate) fn has_expired(&mut self, line: &Line) -> Result<bool, Error> {
        let last: ValueHead = self.head(Table::Value.key(line.link))?;
        Ok(has_passed(line.expires, self.now) || has_passed(last.expires, self.now))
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
            let (name, compact) = body.split_once('=').ok_or_else(damaged)?;
            let value = inert(arena, |arena, form| match form {
                Form::Compact => Ok(compact),
                Form::Canonical => {
                    let document = arena.document(plain(), compact.as_bytes())?;
                    arena.write_value(plain(), document.root(), form)
                }
            })?;
            return arena.show(format_args!("$hot.{name}={value}"));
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
        text.push_made(|mut arena| {
            inert(&mut arena, |arena, form| {
                arena.rewrite(codec, frame, None, form)
            })
        })?;
        match (line.kind, line.label) {
            (_, 0) => {}
            (Line::CALL, label) => text.show(format_args!(" call #{label}")),
            (_, label) => text.show(format_args!(" answers call #{label}")),
        }
        Ok(())
    })
}
