//! The lent buffers, shared out among the steps of one call.

use core::fmt::{self, Write};
use core::mem;

use accp_schemas::escape::Escape;

use crate::{
    Builder, Codec, Document, Draft, Envelope, Error, ErrorKind, Form, Frame, Node, Value,
};

/// What is left of the lent buffers.
pub(super) struct Room<'r> {
    pub(super) nodes: &'r mut [Node],
    pub(super) bytes: &'r mut [u8],
}

pub(super) fn too_small(needed: usize) -> Error {
    Error::new(ErrorKind::ScratchTooSmall).needing(needed)
}

pub(super) fn damaged() -> Error {
    Error::new(ErrorKind::Storage).with_detail("a record is missing or damaged")
}

pub(super) fn stored_text(bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).map_err(|_| damaged())
}

/// The length of what a writer wrote, or would have written with more room.
pub(super) fn full_len(written: Result<usize, Error>) -> Result<usize, Error> {
    written.or_else(|error| {
        error
            .needed()
            .filter(|_| error.kind() == ErrorKind::OutputTooSmall)
            .ok_or(error)
    })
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

/// Text in a buffer, which goes on counting once it is full.
pub(super) struct Text<'b> {
    buffer: &'b mut [u8],
    len: usize,
}

impl<'b> Text<'b> {
    pub(super) fn new(buffer: &'b mut [u8]) -> Self {
        Self { buffer, len: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn fits(&self) -> bool {
        self.len <= self.buffer.len()
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// The part of the buffer that is not written yet.
    pub(super) fn spare(&mut self) -> &mut [u8] {
        self.buffer.get_mut(self.len..).unwrap_or_default()
    }

    pub(super) fn push_bytes(&mut self, bytes: &[u8]) {
        if let Some(room) = self.spare().get_mut(..bytes.len()) {
            room.copy_from_slice(bytes);
        }
        self.len = self.len.saturating_add(bytes.len());
    }

    pub(super) fn push(&mut self, text: &str) {
        self.push_bytes(text.as_bytes());
    }

    pub(super) fn show(&mut self, item: impl fmt::Display) {
        // Writing here cannot fail.
        let _ = write!(self, "{item}");
    }

    /// Appends what a writer into a slice writes.
    pub(super) fn fill(
        &mut self,
        write: impl FnOnce(&mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        self.len = self.len.saturating_add(full_len(write(self.spare()))?);
        Ok(())
    }

    pub(super) fn as_bytes(&self) -> Result<&[u8], Error> {
        self.buffer
            .get(..self.len)
            .ok_or_else(|| too_small(self.len))
    }

    pub(super) fn as_str(&self) -> Result<&str, Error> {
        stored_text(self.as_bytes()?)
    }

    pub(super) fn finish(mut self) -> Result<&'b str, Error> {
        stored_text(
            mem::take(&mut self.buffer)
                .get(..self.len)
                .ok_or_else(|| too_small(self.len))?,
        )
    }
}

impl Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}

/// `text` with the escapes that both JSON and ACCP need between quotes.
pub(super) fn escaped(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |formatter| {
        let mut copied: usize = 0;
        for (at, _) in text.char_indices() {
            if let Some(escape) = Escape::at(text.as_bytes(), at) {
                formatter.write_str(&text[copied..at])?;
                formatter.write_str(str::from_utf8(escape.as_bytes()).unwrap_or_default())?;
                copied = at + escape.replaces;
            }
        }
        formatter.write_str(&text[copied..])
    })
}

pub(super) fn quoted(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |formatter| write!(formatter, "\"{}\"", escaped(text)))
}

/// The start of `text`, in at most `len` bytes.
pub(super) fn clip(text: &str, len: usize) -> &str {
    &text[..text.floor_char_boundary(len)]
}

/// The start of `bytes`, as far as it is UTF-8.
pub(super) fn valid_start(bytes: &[u8]) -> &str {
    str::from_utf8(bytes)
        .or_else(|error| str::from_utf8(&bytes[..error.valid_up_to()]))
        .unwrap_or_default()
}
