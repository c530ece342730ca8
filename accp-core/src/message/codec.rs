//! The entry point: a registry and limits, and every way in.

use super::decode::{self, Filled};
use super::draft::{Draft, SourceOrder};
use super::frame::{Frame, PAYLOAD};
use super::from_json;
use super::header::Header;
use crate::registry::Registry;
use crate::registry::entry::RegisteredSchema;
use crate::wire::needs::Needs;
use crate::wire::node::Node;
use crate::wire::tape::Tape;
use crate::wire::value::Document;
use crate::{Error, ErrorKind, KeyOrder, Limits};

/// Reads frames, lone values and JSON in buffers that the caller lends.
///
/// `nodes` takes one [`Node`] for each key and value. `scratch` takes the text that has escapes.
/// If either is too small, the error says what would be enough. A byte order mark before the input,
/// and blanks around it, are skipped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Codec<'r> {
    pub(crate) registry: Registry<'r>,
    pub(crate) limits: Limits,
    pub(crate) reads_json_references: bool,
    pub(super) source_order: Option<&'static SourceOrder>,
}

impl<'r> Codec<'r> {
    /// A codec with the built-in schemas and the default limits.
    pub const fn new() -> Self {
        Self {
            registry: Registry::BUILTIN,
            limits: Limits::DEFAULT,
            reads_json_references: false,
            source_order: None,
        }
    }

    /// Uses these schemas.
    #[must_use]
    pub const fn with_registry<'n>(self, registry: Registry<'n>) -> Codec<'n> {
        Codec {
            registry,
            limits: self.limits,
            reads_json_references: self.reads_json_references,
            source_order: self.source_order,
        }
    }

    /// Uses these limits.
    #[must_use]
    pub const fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Takes a JSON string such as `"$warm.x"` for a reference. Not for untrusted text.
    #[must_use]
    pub const fn with_json_references(mut self, reads_references: bool) -> Self {
        self.reads_json_references = reads_references;
        self
    }

    /// Sets the order in which every [`Draft`] made with this codec writes its keys, in both forms.
    ///
    /// ```
    /// use accp_core::{Codec, Form, KeyOrder, Node};
    ///
    /// let json = br#"[{"shop":"A","jan":1,"feb":2},{"shop":"B","feb":5}]"#;
    /// let (mut nodes, mut out) = ([Node::EMPTY; 32], [0; 64]);
    /// let codec = Codec::new().with_key_order(KeyOrder::Source);
    /// let len = codec.draft_json_value(json, &mut nodes, &mut [])?.write(Form::Compact, &mut out)?;
    /// assert_eq!(&out[..len], b"[{shop,jan,feb}\nA,1,2\nB,,5]");
    /// # Ok::<(), accp_core::Error>(())
    /// ```
    #[must_use]
    #[inline]
    pub const fn with_key_order(mut self, order: KeyOrder) -> Self {
        self.source_order = match order {
            KeyOrder::Sorted => None,
            KeyOrder::Source => Some(&SourceOrder::STEPS),
        };
        self
    }

    /// The order in which drafts write their keys.
    pub const fn key_order(&self) -> KeyOrder {
        match self.source_order {
            None => KeyOrder::Sorted,
            Some(_) => KeyOrder::Source,
        }
    }

    /// The schemas in use.
    pub const fn registry(&self) -> Registry<'r> {
        self.registry
    }

    /// The limits in use.
    pub const fn limits(&self) -> Limits {
        self.limits
    }

    pub(crate) fn schema(&self, code: &str) -> Result<RegisteredSchema<'r>, Error> {
        self.registry
            .schema(code)
            .ok_or_else(|| Error::new(ErrorKind::UnknownSchema).about(code))
    }

    /// Decodes one whole frame, in either form.
    #[inline]
    pub fn decode<'t, 'a>(
        &self,
        input: &'a [u8],
        nodes: &'t mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Frame<'t, 'a>, Error>
    where
        'r: 'a,
    {
        let filled = decode::frame(self, input, nodes, scratch)?;
        Ok(Frame {
            texts: filled.texts,
            nodes: filled.into_used(),
        })
    }

    /// As [`decode`](Self::decode), for libaccp, which stores the frame in its caller's memory.
    #[inline(always)]
    pub(crate) fn decode_then<'a>(
        &self,
        input: &'a [u8],
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
        take: impl FnOnce(Frame<'a, 'a>),
    ) -> Result<(), Error>
    where
        'r: 'a,
    {
        #[cfg(simd_blocks)]
        return super::quick::frame_then(self, input, nodes, scratch, |filled| {
            take(Frame {
                texts: filled.texts,
                nodes: filled.into_used(),
            })
        });
        #[cfg(not(simd_blocks))]
        self.decode(input, nodes, scratch).map(take)
    }

    /// Decodes one whole lone value, in either form.
    pub fn decode_value<'t, 'a>(
        &self,
        input: &'a [u8],
        nodes: &'t mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Document<'t, 'a>, Error> {
        decode::value(self, input, Tape::new(nodes, scratch)).map(Filled::into_document)
    }

    /// Decodes any JSON, to be read as a lone value is. It may nest one deeper, as a message does.
    pub fn decode_json<'t, 'a>(
        &self,
        json: &'a [u8],
        nodes: &'t mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Document<'t, 'a>, Error> {
        from_json::fill(self, json, Tape::new(nodes, scratch), self.limits.depth + 1)
            .map(Filled::into_document)
    }

    /// Buffer lengths that are enough to decode `input`, whether it is a frame or a lone value.
    pub fn decode_needs(&self, input: &[u8]) -> Needs {
        let of_defaults = |schema: RegisteredSchema<'_>| -> Needs {
            let defaults = schema.fields().filter_map(|field| field.default);
            defaults
                .map(|default| Needs::of_default(default.as_bytes()))
                .fold(Needs::default(), Needs::plus)
        };
        Needs::of(input, false).plus(
            self.registry
                .schemas()
                .map(of_defaults)
                .fold(Needs::default(), Needs::max),
        )
    }

    /// Buffer lengths that are enough to draft `json` and write it in either form.
    pub fn json_needs(&self, json: &[u8]) -> Needs {
        Needs::of(json, true).for_writing()
    }

    /// Reads a message as JSON, ready to be written as a frame.
    pub fn draft_json<'a>(
        &self,
        json: &'a [u8],
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error>
    where
        'r: 'a,
    {
        from_json::message(self, json, Tape::new(nodes, scratch))
    }

    /// Reads any JSON, ready to be written as a lone value.
    pub fn draft_json_value<'a>(
        &self,
        json: &'a [u8],
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        from_json::value(self, json, Tape::new(nodes, scratch))
    }

    /// Reads a frame, ready to be written again: in the other form, say, or with another envelope.
    pub fn draft_frame<'a>(
        &self,
        input: &'a [u8],
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error>
    where
        'r: 'a,
    {
        let filled = decode::frame(self, input, nodes, scratch)?;
        let header = Frame {
            nodes: filled.used(),
            texts: filled.texts,
        }
        .header();
        Draft::of_frame(self, &header, filled, PAYLOAD)
    }

    /// Reads a lone value, ready to be written again.
    pub fn draft_value<'a>(
        &self,
        input: &'a [u8],
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        decode::value(self, input, Tape::new(nodes, scratch))
            .and_then(|filled| Draft::of_value(self, filled))
    }
}
