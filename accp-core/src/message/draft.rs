//! A message or a lone value that is ready to be written.

use super::codec::Codec;
use super::decode::Filled;
use super::envelope::{Envelope, PartialEnvelope};
use super::header::Header;
use super::payload;
use crate::registry::entry::RegisteredSchema;
use crate::wire::node::{Node, RawTexts, Texts, raw, tag};
use crate::wire::order;
use crate::wire::output::Output;
use crate::wire::write::table::{Compact, planning_nodes};
use crate::wire::write::value::{Canonical, Layout, Writer};
use crate::wire::write::{Form, text};
use crate::{Error, ErrorKind};

/// A checked and sorted message or lone value. It can be written any number of times, in either form.
pub struct Draft<'a> {
    /// The root's nodes, then the buffer's spare ones.
    nodes: &'a mut [Node],
    /// How many nodes of the buffer stand before the root.
    skipped: usize,
    texts: Texts<'a>,
    max_size: usize,
    /// The header without its envelope. A lone value has none.
    route: Option<Header<'a>>,
    envelope: Option<PartialEnvelope<'a>>,
}

impl<'a> Draft<'a> {
    #[inline]
    fn new(codec: &Codec<'_>, filled: Filled<'a, 'a>, root: usize) -> Self {
        let nodes: &'a mut [Node] = filled.nodes.get_mut(root..).unwrap_or(&mut []);
        Self { nodes, skipped: root, texts: filled.texts, max_size: codec.limits.size, route: None, envelope: None }
    }

    #[inline]
    fn split(nodes: &mut [Node]) -> (&mut [Node], &mut [Node]) {
        let extent: usize = Node::at(nodes, 0).extent();
        nodes.split_at_mut_checked(extent).unwrap_or((&mut [], &mut []))
    }

    #[inline]
    pub(super) fn of_value(codec: &Codec<'_>, filled: Filled<'a, 'a>) -> Self {
        let draft: Self = Self::new(codec, filled, 0);
        order::sort_all(Self::split(draft.nodes).0, &raw(&draft.texts));
        draft
    }

    /// The payload is the map at `root`.
    #[inline]
    pub(super) fn of_frame(
        codec: &Codec<'a>,
        header: &Header<'a>,
        filled: Filled<'a, 'a>,
        root: usize,
    ) -> Result<Self, Error> {
        let mut draft: Self = Self::new(codec, filled, root);
        let schema: Option<RegisteredSchema<'a>> = header.schema_code.map(|code| codec.schema(code)).transpose()?;
        draft.texts[3] = schema.map_or("", |schema| schema.text);
        if payload::prepare(Self::split(draft.nodes).0, &draft.texts, schema) > codec.limits.fields {
            return Err(Error::new(ErrorKind::TooManyFields));
        }
        draft.route = Some(Header { envelope: None, ..*header });
        draft.set_envelope(header.envelope);
        Ok(draft)
    }

    /// The header without its envelope, or `None` for a lone value.
    pub fn route(&self) -> Option<Header<'a>> {
        self.route
    }

    /// The lone value, for libaccp. A frame's keys have been respelled, so it has none.
    pub(crate) fn lone_value(&self) -> Option<crate::Value<'_, 'a>> {
        self.route.is_none().then(|| crate::Value::first(self.nodes, &self.texts))
    }

    /// The envelope. One from JSON may lack required members, which must be set before writing.
    pub fn envelope(&self) -> Option<PartialEnvelope<'a>> {
        self.envelope
    }

    /// Replaces the envelope, or leaves it off. A lone value is written without one.
    #[inline]
    pub fn set_envelope(&mut self, envelope: Option<Envelope<'a>>) {
        self.envelope = envelope.map(PartialEnvelope::from);
    }

    pub(super) fn set_partial_envelope(&mut self, envelope: Option<PartialEnvelope<'a>>) {
        self.envelope = envelope;
    }

    /// Writes the text, without a line break, and returns its length. The rest of `out` is left unspecified.
    ///
    /// The compact form plans its tables in the nodes that the message leaves free.
    #[inline(always)]
    pub fn write(&mut self, form: Form, out: &mut [u8]) -> Result<usize, Error> {
        match form {
            Form::Canonical => self.write_canonical(out),
            Form::Compact => self.write_compact(out),
        }
    }

    fn header(&self) -> Result<Option<Header<'a>>, Error> {
        let Some(route) = self.route else { return Ok(None) };
        Ok(Some(Header { envelope: self.envelope.as_ref().map(PartialEnvelope::complete).transpose()?, ..route }))
    }

    fn write_canonical(&mut self, out: &mut [u8]) -> Result<usize, Error> {
        let (header, texts): (Option<Header<'a>>, RawTexts<'a>) = (self.header()?, raw(&self.texts));
        let mut out: Output<'_> = Output::new(out);
        write(&mut Writer { out: &mut out, nodes: self.nodes, texts: &texts, layout: Canonical }, header.as_ref())?;
        out.finish(self.max_size)
    }

    fn write_compact(&mut self, out: &mut [u8]) -> Result<usize, Error> {
        let (header, texts): (Option<Header<'a>>, RawTexts<'a>) = (self.header()?, raw(&self.texts));
        let (nodes, spare): (&mut [Node], &mut [Node]) = Self::split(self.nodes);
        let needed: usize = self.skipped + nodes.len() + planning_nodes(nodes.len());
        let mut out: Output<'_> = Output::new(out);
        let mut writer = Writer { out: &mut out, nodes, texts: &texts, layout: Compact::new(spare) };
        write(&mut writer, header.as_ref())?;
        if writer.layout.ran_out_of_nodes() {
            return Err(Error::new(ErrorKind::NodesTooFew).needing(needed));
        }
        out.finish(self.max_size)
    }
}

#[inline]
fn write<L: Layout>(writer: &mut Writer<'_, '_, L>, header: Option<&Header<'_>>) -> Result<(), Error> {
    if let Some(header) = header {
        header.write_route(writer.out)?;
        payload::write(writer, header.schema_code);
        return Ok(header.write_end(writer.out)?);
    }
    let root: Node = Node::at(writer.nodes, 0);
    match root.bytes(writer.texts) {
        // Left bare, it would start a line as a frame does.
        string @ [b'@', ..] if root.kind() == tag::TEXT => text::quoted(writer.out, string, L::FORM),
        _ => writer.value(0),
    }
    Ok(())
}
