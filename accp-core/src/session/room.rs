//! The lent buffers, shared out among the steps of one call.

use core::fmt::{self, Write};

pub(super) use crate::text::{
    Text, clip, damaged, escaped, full_len, quoted, stored_text, too_small, valid_start,
};
use crate::{
    Builder, Codec, Document, Draft, Envelope, Error, ErrorKind, Form, Frame, Node, Value,
};

/// What is left of the lent buffers.
pub(super) struct Room<'r> {
    pub(super) nodes: &'r mut [Node],
    pub(super) bytes: &'r mut [u8],
}

/// Writes `draft` under another envelope, or none.
pub(super) fn write_under<'d>(
    mut draft: Draft<'d>,
    envelope: Option<Envelope<'d>>,
    form: Form,
    out: &mut [u8],
) -> Result<usize, Error> {
    draft.set_envelope(envelope);
    draft.write(form, out)
}

impl<'r> Room<'r> {
    /// The same room, free again once the borrow ends.
    pub(super) fn again(&mut self) -> Room<'_> {
        Room {
            nodes: self.nodes,
            bytes: self.bytes,
        }
    }

    pub(super) fn take(&mut self, len: usize) -> Result<&'r mut [u8], Error> {
        self.bytes
            .split_off_mut(..len)
            .ok_or_else(|| too_small(len))
    }

    /// Takes one `share`th of the bytes.
    pub(super) fn share(&mut self, share: usize) -> &'r mut [u8] {
        self.take(self.bytes.len() / share).unwrap_or_default()
    }

    /// Takes half of both buffers.
    pub(super) fn half(&mut self) -> Room<'r> {
        Room {
            nodes: self
                .nodes
                .split_off_mut(..self.nodes.len() / 2)
                .unwrap_or_default(),
            bytes: self.share(2),
        }
    }

    /// Keeps the text that `write` writes.
    pub(super) fn keep(
        &mut self,
        write: impl FnOnce(&mut Text<'_>) -> Result<(), Error>,
    ) -> Result<&'r str, Error> {
        let mut text: Text<'_> = Text::new(self.bytes);
        write(&mut text)?;
        let len: usize = text.len();
        stored_text(self.take(len)?)
    }

    pub(super) fn show(&mut self, item: impl fmt::Display) -> Result<&'r str, Error> {
        self.keep(|text| write!(text, "{item}").map_err(|_| ErrorKind::Internal.into()))
    }

    pub(super) fn frame(self, codec: Codec<'r>, input: &'r [u8]) -> Result<Frame<'r, 'r>, Error> {
        codec.decode(input, self.nodes, self.bytes)
    }

    pub(super) fn document(
        self,
        codec: Codec<'r>,
        input: &'r [u8],
    ) -> Result<Document<'r, 'r>, Error> {
        codec.decode_value(input, self.nodes, self.bytes)
    }

    /// Writes the frame `input` again, under `envelope`.
    pub(super) fn rewrite(
        self,
        codec: Codec<'r>,
        input: &'r [u8],
        envelope: Option<Envelope<'_>>,
        form: Form,
        out: &mut Text<'_>,
    ) -> Result<(), Error> {
        let draft: Draft<'_> = codec.draft_frame(input, self.nodes, self.bytes)?;
        out.fill(|room| write_under(draft, envelope, form, room))
    }

    /// Writes the lone value that `build` builds.
    pub(super) fn write_built(
        self,
        codec: Codec<'r>,
        form: Form,
        out: &mut Text<'_>,
        build: impl FnOnce(&mut Builder<'_>),
    ) -> Result<(), Error> {
        let mut builder: Builder<'_> = Builder::new(self.nodes, self.bytes);
        build(&mut builder);
        let mut draft: Draft<'_> = builder.finish_value(&codec)?;
        out.fill(|room| draft.write(form, room))
    }

    pub(super) fn write_value(
        self,
        codec: Codec<'r>,
        value: Value<'_, '_>,
        form: Form,
        out: &mut Text<'_>,
    ) -> Result<(), Error> {
        self.write_built(codec, form, out, |builder| _ = builder.value(value))
    }
}
