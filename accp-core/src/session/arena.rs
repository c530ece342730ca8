//! The lent buffers, from which the steps of one call take what they use: [`Arena`].
//!
//! An error of too small a buffer says here how much is lacking, not how much is needed in all.

use core::fmt;
use core::ops::{Deref, DerefMut, Range};

use super::budget::UNESCAPED_SHARE;
use crate::text::{Text, full_len, stored_text, too_small};
use crate::{Codec, Document, Envelope, Error, ErrorKind, Form, Frame, Node, Value};

/// What is left of the lent buffers.
pub(crate) struct Arena<'r> {
    pub(crate) nodes: &'r mut [Node],
    pub(crate) bytes: &'r mut [u8],
}

impl<'r> Arena<'r> {
    /// The same buffers. What is taken from them is free again once the borrow ends.
    pub(crate) fn reborrow(&mut self) -> Arena<'_> {
        Arena {
            nodes: self.nodes,
            bytes: self.bytes,
        }
    }

    pub(crate) fn take(&mut self, len: usize) -> Result<&'r mut [u8], Error> {
        let lacking = len.saturating_sub(self.bytes.len());
        self.bytes
            .split_off_mut(..len)
            .ok_or_else(|| too_small(lacking))
    }

    /// Keeps what a writer into a slice writes.
    pub(crate) fn write(
        &mut self,
        write: impl FnOnce(&mut [u8]) -> Result<usize, Error>,
    ) -> Result<&'r str, Error> {
        let len = full_len(write(self.bytes))?;
        stored_text(self.take(len)?)
    }

    /// Keeps the text that `write` puts together.
    pub(crate) fn compose(
        &mut self,
        write: impl FnOnce(&mut Composer<'_>) -> Result<(), Error>,
    ) -> Result<&'r str, Error> {
        let mut composer = Composer {
            text: Text::new(self.bytes),
            nodes: self.nodes,
        };
        write(&mut composer)?;
        let len = composer.len();
        stored_text(self.take(len)?)
    }

    pub(crate) fn show(&mut self, item: impl fmt::Display) -> Result<&'r str, Error> {
        self.compose(|text| {
            text.show(item);
            Ok(())
        })
    }

    /// Has `revise` make one version of a text from the last, at first from an empty one, until it
    /// gives `None`. Only the last version is kept.
    pub(crate) fn revise(
        &mut self,
        mut revise: impl for<'t> FnMut(&'t str, Arena<'t>) -> Result<Option<&'t str>, Error>,
    ) -> Result<&'r str, Error> {
        let start = self.bytes.as_ptr().addr();
        let mut len = 0;
        loop {
            let mut spare = self.reborrow();
            let last = stored_text(spare.take(len)?)?;
            let Some(next) = revise(last, spare)?.map(|next| place(next, start)) else {
                return stored_text(self.take(len)?);
            };
            len = next.len();
            self.bytes.copy_within(next, 0);
        }
    }

    pub(crate) fn frame<'d>(
        &mut self,
        codec: Codec<'d>,
        input: &'d [u8],
    ) -> Result<Frame<'d, 'd>, Error>
    where
        'r: 'd,
    {
        let scratch = self.for_unescaped(input.len() + codec.registry().packed().len());
        let free = self.nodes.len();
        let Frame { nodes, texts } = codec
            .decode(input, self.nodes, scratch)
            .map_err(|error| lacking(error, free))?;
        let len = nodes.len();
        Ok(Frame {
            nodes: self.take_nodes(len),
            texts,
        })
    }

    pub(crate) fn document<'d>(
        &mut self,
        codec: Codec<'_>,
        input: &'d [u8],
    ) -> Result<Document<'d, 'd>, Error>
    where
        'r: 'd,
    {
        let scratch = self.for_unescaped(input.len());
        let free = self.nodes.len();
        let Document { nodes, texts } = codec
            .decode_value(input, self.nodes, scratch)
            .map_err(|error| lacking(error, free))?;
        let len = nodes.len();
        Ok(Document {
            nodes: self.take_nodes(len),
            texts,
        })
    }

    fn take_nodes(&mut self, len: usize) -> &'r [Node] {
        self.nodes.split_off_mut(..len).unwrap_or_default()
    }

    /// Text is no longer without its escapes than the `len` that it has with them.
    fn for_unescaped(&mut self, len: usize) -> &'r mut [u8] {
        self.take(len.min(self.bytes.len() / UNESCAPED_SHARE))
            .unwrap_or_default()
    }

    /// Keeps `frame`, written again under `envelope`.
    pub(crate) fn rewrite(
        &mut self,
        codec: Codec<'_>,
        frame: &Frame<'_, '_>,
        envelope: Option<Envelope<'_>>,
        form: Form,
    ) -> Result<&'r str, Error> {
        let free = self.nodes.len();
        let written = codec
            .draft_decoded(frame, self.nodes)
            .and_then(|mut draft| {
                draft.set_envelope(envelope);
                draft.write(form, self.bytes)
            });
        self.write(|_| written.map_err(|error| lacking(error, free)))
    }

    /// Keeps `value`, written as a lone value.
    pub(crate) fn write_value(
        &mut self,
        codec: Codec<'_>,
        value: Value<'_, '_>,
        form: Form,
    ) -> Result<&'r str, Error> {
        let free = self.nodes.len();
        let written = codec
            .draft_decoded_value(value, self.nodes)
            .and_then(|mut draft| draft.write(form, self.bytes));
        self.write(|_| written.map_err(|error| lacking(error, free)))
    }

    /// Keeps the lone value that `json` spells.
    pub(crate) fn write_from_json(
        &mut self,
        codec: Codec<'_>,
        json: &str,
    ) -> Result<&'r str, Error> {
        let scratch = self.for_unescaped(json.len());
        let free = self.nodes.len();
        let written = codec
            .draft_json_value(json.as_bytes(), self.nodes, scratch)
            .and_then(|mut draft| draft.write(Form::Canonical, self.bytes));
        self.write(|_| written.map_err(|error| lacking(error, free)))
    }
}

/// Turns what the codec needed into what an arena with `free_nodes` lacks.
fn lacking(error: Error, free_nodes: usize) -> Error {
    let needed = error.needed().unwrap_or(0);
    match error.kind() {
        ErrorKind::NodesTooFew => error.needing(needed.saturating_sub(free_nodes)),
        ErrorKind::ScratchTooSmall => error.needing(needed.saturating_mul(UNESCAPED_SHARE)),
        _ => error,
    }
}

/// Where `text` lies in the buffer that starts at the address `start`.
fn place(text: &str, start: usize) -> Range<usize> {
    if text.is_empty() {
        return 0..0;
    }
    let offset = text.as_ptr().addr() - start;
    offset..offset + text.len()
}

/// A text at the start of an arena. The rest of the arena serves to make its parts.
pub(crate) struct Composer<'c> {
    text: Text<'c>,
    nodes: &'c mut [Node],
}

impl Composer<'_> {
    /// Appends a text that `make` has kept in the arena that it is given.
    pub(crate) fn push_made(
        &mut self,
        make: impl FnOnce(Arena<'_>) -> Result<&str, Error>,
    ) -> Result<(), Error> {
        let nodes = &mut *self.nodes;
        self.text.fill(|bytes| {
            let start = bytes.as_ptr().addr();
            let made = place(make(Arena { nodes, bytes })?, start);
            bytes.copy_within(made.clone(), 0);
            Ok(made.len())
        })
    }
}

impl<'c> Deref for Composer<'c> {
    type Target = Text<'c>;

    fn deref(&self) -> &Text<'c> {
        &self.text
    }
}

impl DerefMut for Composer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.text
    }
}
