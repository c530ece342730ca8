//! A message or a lone value that is ready to be written.
//!
//! A [`Codec`](crate::Codec) makes a [`Draft`] from a filled tape, and [`Draft::write`] picks the
//! writer for the form and the order of keys.

use super::envelope::{Envelope, MEMBERS, PartialEnvelope};
use super::header::Header;
use super::payload;

use crate::wire::node::{Node, Texts, raw, tag};
use crate::wire::order;
use crate::wire::output::Output;
use crate::wire::write::table::{Compact, planning_nodes, recount_entries};
use crate::wire::write::value::{Canonical, Layout, Writer};
use crate::wire::write::{Form, text};
use crate::{Error, ErrorKind};

// The bits of `Draft::unset`, each at its member's index in `MEMBERS`.
const NO_MSG_ID: u8 = 1 << 0;
const NO_SEQUENCE: u8 = 1 << 1;
const NO_TIMESTAMP: u8 = 1 << 2;

/// A checked and sorted message or lone value. It can be written any number of times, in either
/// form.
pub struct Draft<'a> {
    /// The root's nodes, then the buffer's spare ones.
    pub(super) nodes: &'a mut [Node],
    /// How many nodes of the buffer stand before the root.
    pub(super) skipped: usize,
    pub(super) texts: Texts<'a>,
    pub(super) max_size: usize,
    /// A lone value has none.
    pub(super) header: Option<Header<'a>>,
    /// Which required members of the header's envelope JSON left out, one bit each.
    pub(super) unset: u8,
    pub(super) source_order: Option<&'static SourceOrder>,
}

/// The steps that [`KeyOrder::Source`](crate::KeyOrder::Source) replaces. They are reached through
/// pointers, so that a program which never asks for that order links none of their code.
#[derive(Debug)]
pub(super) struct SourceOrder {
    /// Maps are sorted all the same, to find repeated keys and to match rows with columns.
    pub(super) sort: fn(&mut [Node], &Texts<'_>) -> Result<(), Error>,
    write: fn(&mut Draft<'_>, Form, &mut [u8]) -> Result<usize, Error>,
}

impl SourceOrder {
    pub(super) const STEPS: Self = Self {
        sort: order::sort_all_distinct,
        write: |draft, form, out| draft.write_form::<true>(form, out),
    };
}

/// The nodes of the value at the start of `nodes`, and the spare ones after them.
#[inline]
pub(super) fn split_after_root(nodes: &mut [Node]) -> (&mut [Node], &mut [Node]) {
    let extent = Node::at(nodes, 0).extent();
    nodes
        .split_at_mut_checked(extent)
        .unwrap_or((&mut [], &mut []))
}

impl<'a> Draft<'a> {
    /// The header without its envelope, or `None` for a lone value.
    #[inline]
    pub fn route(&self) -> Option<Header<'a>> {
        self.header.map(|header| Header {
            envelope: None,
            ..header
        })
    }

    /// The lone value, for libaccp. A frame's keys have been respelled, so it has none.
    pub(crate) fn lone_value(&self) -> Option<crate::Value<'_, 'a>> {
        self.header
            .is_none()
            .then(|| crate::Value::first(self.nodes, &self.texts))
    }

    /// The envelope. One from JSON may lack required members, which must be set before writing.
    pub fn envelope(&self) -> Option<PartialEnvelope<'a>> {
        let mut envelope: PartialEnvelope<'a> = self.header.as_ref()?.envelope?.into();
        envelope.msg_id.take_if(|_| self.unset & NO_MSG_ID != 0);
        envelope.sequence.take_if(|_| self.unset & NO_SEQUENCE != 0);
        envelope
            .timestamp
            .take_if(|_| self.unset & NO_TIMESTAMP != 0);
        Some(envelope)
    }

    /// Replaces the envelope, or leaves it off. A lone value takes none.
    #[inline]
    pub fn set_envelope(&mut self, envelope: Option<Envelope<'a>>) {
        if let Some(header) = &mut self.header {
            header.envelope = envelope;
            self.unset = 0;
        }
    }

    pub(super) fn set_partial_envelope(&mut self, envelope: &PartialEnvelope<'a>) {
        self.set_envelope(Some(envelope.or(&Envelope::new("", 0, 0))));
        self.unset = (u8::from(envelope.msg_id.is_none()) * NO_MSG_ID)
            | (u8::from(envelope.sequence.is_none()) * NO_SEQUENCE)
            | (u8::from(envelope.timestamp.is_none()) * NO_TIMESTAMP);
    }

    /// Writes the text, without a line break, and returns its length. The rest of `out` is left
    /// unspecified.
    ///
    /// The compact form plans its tables in the nodes that the message leaves free.
    #[inline(always)]
    pub fn write(&mut self, form: Form, out: &mut [u8]) -> Result<usize, Error> {
        match self.source_order {
            Some(steps) => (steps.write)(self, form, out),
            None => self.write_form::<false>(form, out),
        }
    }

    #[inline(always)]
    fn write_form<const KEEPS_ORDER: bool>(
        &mut self,
        form: Form,
        out: &mut [u8],
    ) -> Result<usize, Error> {
        match form {
            Form::Canonical => self.write_canonical::<KEEPS_ORDER>(out),
            Form::Compact => self.write_compact::<KEEPS_ORDER>(out),
        }
    }

    #[inline]
    fn check_envelope(&self) -> Result<(), Error> {
        // With no bit set the index is 8, which is no member.
        match MEMBERS.get(self.unset.trailing_zeros() as usize) {
            Some((_, name, _)) => Err(Error::new(ErrorKind::MissingField).about(name)),
            None => Ok(()),
        }
    }

    fn write_canonical<const KEEPS_ORDER: bool>(&mut self, out: &mut [u8]) -> Result<usize, Error> {
        self.check_envelope()?;
        let texts = raw(&self.texts);
        let mut out = Output::new(out);
        let mut writer = Writer {
            out: &mut out,
            nodes: self.nodes,
            texts: &texts,
            layout: Canonical::<KEEPS_ORDER>,
        };
        write(&mut writer, self.header.as_ref())?;
        out.finish(self.max_size)
    }

    fn write_compact<const KEEPS_ORDER: bool>(&mut self, out: &mut [u8]) -> Result<usize, Error> {
        self.check_envelope()?;
        let texts = raw(&self.texts);
        let (nodes, spare) = split_after_root(self.nodes);
        let needed = self.skipped + nodes.len() + planning_nodes(nodes.len());
        let mut out = Output::new(out);
        let mut writer = Writer {
            out: &mut out,
            nodes,
            texts: &texts,
            layout: Compact::<KEEPS_ORDER>::new(spare),
        };
        write(&mut writer, self.header.as_ref())?;
        if self.header.is_none() {
            // libaccp may read a lone value again, and the planner has chained its maps by their
            // counts.
            recount_entries(writer.nodes);
        }
        if writer.layout.ran_out_of_nodes() {
            return Err(Error::new(ErrorKind::NodesTooFew).needing(needed));
        }
        out.finish(self.max_size)
    }
}

#[inline]
fn write<L: Layout>(
    writer: &mut Writer<'_, '_, L>,
    header: Option<&Header<'_>>,
) -> Result<(), Error> {
    if let Some(header) = header {
        header.write_route(writer.out)?;
        payload::write(writer, header.schema_code);
        return Ok(header.write_end(writer.out)?);
    }
    let root = Node::at(writer.nodes, 0);
    match root.bytes(writer.texts) {
        // Left bare, it would start a line as a frame does.
        string @ [b'@', ..] if root.kind() == tag::TEXT => {
            text::quoted(writer.out, string, L::FORM)
        }
        _ => writer.value(0),
    }
    Ok(())
}
