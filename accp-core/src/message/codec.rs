//! [`Codec`] and its settings: the registry, the limits and the order of keys.
//!
//! Its ways in stand with their work: ACCP text in `decode`, and JSON in `from_json`.

use super::draft::{Draft, SourceOrder, split_after_root};
use super::filled::Filled;
use super::header::Header;
use super::payload;
use crate::registry::Registry;
use crate::registry::entry::RegisteredSchema;
use crate::wire::needs::Needs;
use crate::wire::node::{raw, source};
use crate::wire::order;
use crate::{Error, ErrorKind, KeyOrder, Limits};

/// Reads frames, lone values and JSON in buffers that the caller lends.
///
/// `nodes` takes one [`Node`](crate::Node) for each key and value. `scratch` takes the text that
/// has escapes. If either is too small, the error says what would be enough. A byte order mark
/// before the input, and blanks around it, are skipped.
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

    /// Buffer lengths that are enough to decode `input`, whether it is a frame or a lone value.
    pub fn decode_needs(&self, input: &[u8]) -> Needs {
        let of_defaults = |schema: RegisteredSchema<'_>| {
            let defaults = schema.fields().filter_map(|field| field.default);
            defaults
                .map(|default| Needs::of_default(default.as_bytes()))
                .fold(Needs::default(), Needs::plus)
        };
        Needs::of(input, false).plus(
            self.registry
                .versions()
                .map(of_defaults)
                .fold(Needs::default(), Needs::max),
        )
    }

    /// Buffer lengths that are enough to draft `json` and write it in either form.
    pub fn json_needs(&self, json: &[u8]) -> Needs {
        Needs::of(json, true).for_writing()
    }

    /// Readies the filled tape to be written as a lone value.
    #[inline]
    pub(super) fn draft_of_value<'a>(&self, filled: Filled<'a, 'a>) -> Result<Draft<'a>, Error> {
        let Filled { nodes, texts, .. } = filled;
        let (used, _) = split_after_root(nodes);
        match self.source_order {
            Some(steps) => (steps.sort)(used, &texts)?,
            None => order::sort_all(used, &raw(&texts)),
        }
        Ok(Draft {
            nodes,
            skipped: 0,
            texts,
            max_size: self.limits.size,
            header: None,
            unset: 0,
            source_order: self.source_order,
        })
    }

    /// Readies the map at `root` to be written as a frame's payload.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn draft_of_frame<'a>(
        &self,
        header: &Header<'a>,
        filled: Filled<'a, 'a>,
        root: usize,
    ) -> Result<Draft<'a>, Error>
    where
        'r: 'a,
    {
        let Filled {
            nodes, mut texts, ..
        } = filled;
        let nodes = nodes.get_mut(root..).unwrap_or(&mut []);
        let schema = header
            .schema_code
            .map(|code| self.schema(code))
            .transpose()?;
        texts[source::SCHEMA] = schema.map_or("", |schema| schema.text);
        let (used, _) = split_after_root(nodes);
        if let Some(steps) = self.source_order {
            (steps.sort)(used, &texts)?;
        }
        // A reader restores defaults at the end, which would change the source's order.
        let drops_defaults = self.source_order.is_none();
        if payload::prepare(used, &texts, schema, drops_defaults) > self.limits.fields {
            return Err(Error::new(ErrorKind::TooManyFields));
        }
        Ok(Draft {
            nodes,
            skipped: root,
            texts,
            max_size: self.limits.size,
            header: Some(*header),
            unset: 0,
            source_order: self.source_order,
        })
    }
}
