//! A decoded frame, and where its parts stand on the tape. [`Codec::decode`](crate::Codec::decode)
//! makes one.

use core::fmt;

use super::envelope::{Envelope, MEMBERS, Member, PartialEnvelope};
use super::header::{Header, member};
use super::intent::Intent;
use crate::Error;
use crate::registry::entry::RegisteredSchema;
use crate::wire::collections::Map;
use crate::wire::node::{Node, Texts, raw, source, tag};
use crate::wire::output::Output;
use crate::wire::value::Value;
use crate::wire::write::json;

/// The agent's name. Its `link` is the intent's number.
pub(crate) const AGENT: usize = 0;
pub(crate) const OPERATION: usize = 1;
/// The schema's code, or null.
pub(crate) const SCHEMA: usize = 2;
/// The payload. If there is an envelope, one node for each of its members follows: null, an id, or
/// a number with its low half in `start` and its high half in `len`.
pub(crate) const PAYLOAD: usize = 3;

/// The node of an envelope's number.
#[cfg_attr(for_speed, inline(always))]
pub(super) const fn number_node(number: u64) -> Node {
    Node {
        tag: tag::NUMBER,
        start: number as u32,
        len: (number >> 32) as u32,
        link: 0,
    }
}

/// A valid frame, with full keys and its defaults restored. `'t` is the life of the tape, and `'a`
/// that of the text.
#[derive(Clone, Copy)]
pub struct Frame<'t, 'a> {
    pub(crate) nodes: &'t [Node],
    pub(crate) texts: Texts<'a>,
}

impl<'a> Frame<'_, 'a> {
    /// The sender.
    #[inline]
    pub fn agent_id(&self) -> &'a str {
        Node::at(self.nodes, AGENT).text(&self.texts)
    }

    /// What the frame is for.
    #[inline]
    pub fn intent(&self) -> Intent {
        Intent::ALL
            .get(Node::at(self.nodes, AGENT).link as usize)
            .copied()
            .unwrap_or(Intent::Req)
    }

    /// The action that it is about.
    #[inline]
    pub fn operation(&self) -> &'a str {
        Node::at(self.nodes, OPERATION).text(&self.texts)
    }

    /// The code of its schema.
    #[cfg_attr(for_speed, inline)]
    pub fn schema_code(&self) -> Option<&'a str> {
        self.text_at(SCHEMA)
    }

    /// The version of its schema that the frame was read with.
    pub fn schema(&self) -> Option<RegisteredSchema<'a>> {
        let text = self.texts[source::SCHEMA];
        (!text.is_empty()).then_some(RegisteredSchema { text })
    }

    /// The payload.
    #[inline]
    pub fn payload(&self) -> Map<'_, 'a> {
        let nodes = self.nodes.get(PAYLOAD..).unwrap_or(&[]);
        Map(Value::first(nodes, &self.texts))
    }

    /// The envelope.
    #[cfg_attr(for_speed, inline)]
    pub fn envelope(&self) -> Option<Envelope<'a>> {
        let first = self.envelope_start();
        (first < self.nodes.len()).then(|| self.envelope_at(first))
    }

    /// Where the envelope's nodes start, if there are any.
    #[inline]
    pub(crate) fn envelope_start(&self) -> usize {
        PAYLOAD + Node::at(self.nodes, PAYLOAD).extent()
    }

    fn envelope_at(&self, first: usize) -> Envelope<'a> {
        let number = |member: usize| {
            let node = Node::at(self.nodes, first + member);
            (node.kind() == tag::NUMBER)
                .then_some(u64::from(node.len) << 32 | u64::from(node.start))
        };
        PartialEnvelope::from_members(|member| self.text_at(first + member), number)
            .or(&Envelope::new("", 0, 0))
    }

    #[inline]
    fn text_at(&self, index: usize) -> Option<&'a str> {
        self.nodes
            .get(index)
            .filter(|node| node.kind() == tag::TEXT)
            .map(|node| node.text(&self.texts))
    }

    /// All but the payload.
    #[inline]
    pub fn header(&self) -> Header<'a> {
        let route = Header::new(self.agent_id(), self.intent(), self.operation());
        Header {
            schema_code: self.schema_code(),
            envelope: self.envelope(),
            ..route
        }
    }

    /// Writes the message as minified JSON, and returns its length. A reference becomes a string.
    pub fn write_json(&self, out: &mut [u8]) -> Result<usize, Error> {
        let mut out = Output::new(out);
        let texts = raw(&self.texts);
        json_key(&mut out, b'{', member::AGENT_ID);
        json::scalar(&mut out, Node::at(self.nodes, AGENT), &texts);
        json_key(&mut out, b',', member::INTENT);
        out.extend_all([b"\"", self.intent().as_bytes(), b"\""]);
        json_key(&mut out, b',', member::OPERATION);
        json::scalar(&mut out, Node::at(self.nodes, OPERATION), &texts);
        if let Some(code) = self.schema_code() {
            json_key(&mut out, b',', member::SCHEMA_CODE);
            json::string(&mut out, code.as_bytes());
        }
        json_key(&mut out, b',', member::PAYLOAD);
        let payload = self.payload().as_value();
        json::value(&mut out, *payload.node, payload.rest(), &texts);
        if let Some(envelope) = self.envelope() {
            json_key(&mut out, b',', member::ENVELOPE);
            json_envelope(&mut out, &envelope);
        }
        out.push(b'}');
        out.finish(usize::MAX)
    }
}

#[cfg_attr(for_speed, inline(always))]
fn json_key(out: &mut Output<'_>, before: u8, name: &str) {
    out.extend_all([&[before, b'"'], name.as_bytes(), b"\":"]);
}

fn json_envelope(out: &mut Output<'_>, envelope: &Envelope<'_>) {
    for (index, (_, name, _)) in MEMBERS.iter().enumerate() {
        let before = if index == 0 { b'{' } else { b',' };
        match envelope.member(index) {
            Member::Absent => {}
            Member::Id(id) => {
                json_key(out, before, name);
                json::string(out, id.as_bytes());
            }
            Member::Number(number) => {
                json_key(out, before, name);
                out.integer(number);
            }
        }
    }
    out.push(b'}');
}

impl fmt::Debug for Frame<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Frame")
            .field("header", &self.header())
            .field("payload", &self.payload())
            .finish()
    }
}
