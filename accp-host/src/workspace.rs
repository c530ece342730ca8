//! Buffers that grow until a message fits, and are then used again.

use accp_core::session::budget::{FIRST_BYTES, MOST_NODE_GROWTH, release};
use accp_core::{Codec, Error, ErrorKind, Form, Frame, Node, Value};

/// The buffers of a [`Workspace`], lent for one attempt.
#[derive(Debug)]
#[non_exhaustive]
pub struct Buffers<'w> {
    /// For the tape.
    pub nodes: &'w mut [Node],
    /// For unescaped and copied text.
    pub scratch: &'w mut [u8],
    /// For the result.
    pub out: &'w mut [u8],
}

/// Owns the buffers that the codec borrows. Once it has seen its largest message it allocates no more.
#[derive(Clone, Debug)]
pub struct Workspace {
    nodes: Vec<Node>,
    scratch: Vec<u8>,
    out: Vec<u8>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::new()
    }
}

impl Workspace {
    /// A workspace with room for an everyday message.
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::EMPTY; FIRST_BYTES / size_of::<Node>()],
            scratch: vec![0; FIRST_BYTES],
            out: vec![0; FIRST_BYTES],
        }
    }

    /// Calls `attempt`, and again with more room for as long as it says that a buffer is too small.
    /// Memory that the system does not give is E1901.
    pub fn run<T>(
        &mut self,
        mut attempt: impl FnMut(Buffers<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        loop {
            match attempt(self.buffers()) {
                Err(error) => self.grow(error)?,
                result => return result,
            }
        }
    }

    pub(crate) fn buffers(&mut self) -> Buffers<'_> {
        Buffers {
            nodes: &mut self.nodes,
            scratch: &mut self.scratch,
            out: &mut self.out,
        }
    }

    /// Grows the buffer that `error` finds too small. Any other error is returned.
    #[cold]
    pub(crate) fn grow(&mut self, error: Error) -> Result<(), Error> {
        let needed = error.needed().unwrap_or(0);
        let has_grown = match error.kind() {
            ErrorKind::NodesTooFew => {
                let step = needed.min(self.nodes.len() * MOST_NODE_GROWTH);
                grow(&mut self.nodes, step)?
            }
            ErrorKind::ScratchTooSmall => grow(&mut self.scratch, needed)?,
            ErrorKind::OutputTooSmall => grow(&mut self.out, needed)?,
            _ => false,
        };
        if has_grown { Ok(()) } else { Err(error) }
    }

    /// Gives back what the buffers have grown by for one large message.
    pub(crate) fn release(&mut self) {
        release(&mut self.nodes);
        release(&mut self.scratch);
        release(&mut self.out);
    }

    /// As [`run`](Self::run), for an attempt that writes text to `out` and returns its length.
    pub fn write(
        &mut self,
        attempt: impl FnMut(Buffers<'_>) -> Result<usize, Error>,
    ) -> Result<&str, Error> {
        let len = self.run(attempt)?;
        self.out
            .get(..len)
            .and_then(|text| str::from_utf8(text).ok())
            .ok_or(Error::new(ErrorKind::InvalidUtf8))
    }

    /// Decodes a frame, and lends it to `read`.
    pub fn decode<T>(
        &mut self,
        codec: &Codec<'_>,
        input: &[u8],
        mut read: impl FnMut(&Frame<'_, '_>) -> T,
    ) -> Result<T, Error> {
        self.run(|lent| {
            codec
                .decode(input, lent.nodes, lent.scratch)
                .map(|frame| read(&frame))
        })
    }

    /// Decodes a lone value, and lends it to `read`.
    pub fn decode_value<T>(
        &mut self,
        codec: &Codec<'_>,
        input: &[u8],
        mut read: impl FnMut(Value<'_, '_>) -> T,
    ) -> Result<T, Error> {
        self.run(|lent| {
            codec
                .decode_value(input, lent.nodes, lent.scratch)
                .map(|document| read(document.root()))
        })
    }

    /// Turns a message as JSON into a frame.
    pub fn json_to_frame(
        &mut self,
        codec: &Codec<'_>,
        json: &[u8],
        form: Form,
    ) -> Result<&str, Error> {
        self.write(|lent| {
            codec
                .draft_json(json, lent.nodes, lent.scratch)?
                .write(form, lent.out)
        })
    }

    /// Turns any JSON into a lone value.
    pub fn json_to_value(
        &mut self,
        codec: &Codec<'_>,
        json: &[u8],
        form: Form,
    ) -> Result<&str, Error> {
        self.write(|lent| {
            codec
                .draft_json_value(json, lent.nodes, lent.scratch)?
                .write(form, lent.out)
        })
    }

    /// Turns a frame into minified JSON.
    pub fn frame_to_json(&mut self, codec: &Codec<'_>, frame: &[u8]) -> Result<&str, Error> {
        self.write(|lent| {
            codec
                .decode(frame, lent.nodes, lent.scratch)?
                .write_json(lent.out)
        })
    }

    /// Turns a lone value into minified JSON.
    pub fn value_to_json(&mut self, codec: &Codec<'_>, value: &[u8]) -> Result<&str, Error> {
        self.write(|lent| {
            codec
                .decode_value(value, lent.nodes, lent.scratch)?
                .root()
                .write_json(lent.out)
        })
    }
}

/// Grows by at least a quarter, so that slowly rising sizes cost linear time. The old contents are not needed.
fn grow<T: Clone + Default>(buffer: &mut Vec<T>, needed: usize) -> Result<bool, Error> {
    let len = buffer.len();
    if needed <= len {
        return Ok(false);
    }
    *buffer = vec![T::default(); FIRST_BYTES / size_of::<T>()];
    let len = needed.max(len + len / 4);
    // `vec!` aborts where this reports, but it leaves zeroed pages untouched until they are used.
    Vec::<T>::new().try_reserve_exact(len).map_err(|_| {
        Error::new(ErrorKind::TooLarge).with_detail("the system has too little memory for it")
    })?;
    *buffer = vec![T::default(); len];
    Ok(true)
}
