//! The lent buffers, shared out among the steps of one call.

use core::fmt::{self, Write};

pub(crate) use crate::text::{
    Text, clip, damaged, escaped, full_len, quoted, stored_text, too_small, valid_start,
};
use crate::{
    Builder, Codec, Document, Draft, Envelope, Error, ErrorKind, Form, Frame, Node, Value,
};

/// What is left of the lent buffers.
pub(crate) struct Arena<'r> {
    pub(crate) nodes: &'r mut [Node],
    pub(crate) bytes: &'r mut [u8],
}

/// Writes `draft` under another envelope, or none.
pub(crate) fn write_under<'d>(
    mut draft: Draft<'d>,
    envelope: Option<Envelope<'d>>,
    form: Form,
    out: &mut [u8],
) -> Result<usize, Error> {
    draft.set_envelope(envelope);
    draft.write(form, out)
}

impl<'r> Arena<'r> {
    /// The same room, free again once the borrow ends.
    pub(crate) fn reborrow(&mut self) -> Arena<'_> {
        Arena {
            nodes: self.nodes,
            bytes: self.bytes,
        }
    }

    pub(crate) fn take(&mut self, len: usize) -> Result<&'r mut [u8], Error> {
        self.bytes
            .split_off_mut(..len)
            .ok_or_else(|| too_small(len))
    }

    /// Takes one `share`th of the bytes.
    pub(crate) fn share(&mut self, share: usize) -> &'r mut [u8] {
        self.take(self.bytes.len() / share).unwrap_or_default()
    }

    /// Takes half of both buffers.
    pub(crate) fn half(&mut self) -> Arena<'r> {
        Arena {
            nodes: self
                .nodes
                .split_off_mut(..self.nodes.len() / 2)
                .unwrap_or_default(),
            bytes: self.share(2),
        }
    }

    /// Keeps the text that `write` writes.
    pub(crate) fn keep(
        &mut self,
        write: impl FnOnce(&mut Text<'_>) -> Result<(), Error>,
    ) -> Result<&'r str, Error> {
        let mut text = Text::new(self.bytes);
        write(&mut text)?;
        let len = text.len();
        stored_text(self.take(len)?)
    }

    pub(crate) fn show(&mut self, item: impl fmt::Display) -> Result<&'r str, Error> {
        self.keep(|text| write!(text, "{item}").map_err(|_| ErrorKind::Internal.into()))
    }

    pub(crate) fn frame(self, codec: Codec<'r>, input: &'r [u8]) -> Result<Frame<'r, 'r>, Error> {
        codec.decode(input, self.nodes, self.bytes)
    }

    pub(crate) fn document(
        self,
        codec: Codec<'r>,
        input: &'r [u8],
    ) -> Result<Document<'r, 'r>, Error> {
        codec.decode_value(input, self.nodes, self.bytes)
    }

    /// Writes the frame `input` again, under `envelope`.
    pub(crate) fn rewrite(
        self,
        codec: Codec<'r>,
        input: &'r [u8],
        envelope: Option<Envelope<'_>>,
        form: Form,
        out: &mut Text<'_>,
    ) -> Result<(), Error> {
        let draft = codec.draft_frame(input, self.nodes, self.bytes)?;
        out.fill(|to| write_under(draft, envelope, form, to))
    }

    /// Writes the lone value that `build` builds.
    pub(crate) fn write_built(
        self,
        codec: Codec<'r>,
        form: Form,
        out: &mut Text<'_>,
        build: impl FnOnce(&mut Builder<'_>),
    ) -> Result<(), Error> {
        let mut builder = Builder::new(self.nodes, self.bytes);
        build(&mut builder);
        let mut draft = builder.finish_value(&codec)?;
        out.fill(|to| draft.write(form, to))
    }

    pub(crate) fn write_value(
        self,
        codec: Codec<'r>,
        value: Value<'_, '_>,
        form: Form,
        out: &mut Text<'_>,
    ) -> Result<(), Error> {
        self.write_built(codec, form, out, |builder| _ = builder.value(value))
    }
}
