//! The ways into a [`Codec`] for JSON text: as a document to read, or as a draft to write.

use accp_schemas::spelling;

use super::codec::Codec;
use super::draft::Draft;
use super::envelope::{MEMBERS, PartialEnvelope, not_empty};
use super::filled::Filled;
use super::header::{Header, member};
use super::intent::Intent;

use crate::wire::needs::Needs;
use crate::wire::node::{Node, raw, source, tag};
use crate::wire::parse::{self, expansion, json};
use crate::wire::tape::Tape;
use crate::wire::value::{Document, Value};
use crate::{Error, ErrorKind};

impl<'r> Codec<'r> {
    /// Decodes any JSON, to be read as a lone value is. It may nest one deeper, as a message does.
    pub fn decode_json<'t, 'a>(
        &self,
        json: &'a [u8],
        nodes: &'t mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Document<'t, 'a>, Error> {
        fill(self, json, Tape::new(nodes, scratch), self.limits.depth + 1)
            .map(Filled::into_document)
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
        message(self, json, Tape::new(nodes, scratch))
    }

    /// Reads any JSON, ready to be written as a lone value.
    pub fn draft_json_value<'a>(
        &self,
        json: &'a [u8],
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut filled = fill(self, json, Tape::new(nodes, scratch), self.limits.depth)?;
        settle(self, &mut filled, 0)?;
        self.draft_of_value(filled)
    }
}

#[inline]
fn message<'a>(codec: &Codec<'a>, input: &'a [u8], tape: Tape<'a, 'a>) -> Result<Draft<'a>, Error> {
    let mut filled = fill(codec, input, tape, codec.limits.depth + 1)?;
    if let Some(steps) = codec.source_order {
        // The draft sees only the payload, but the message's own members must not repeat either.
        let used = filled.nodes.get_mut(..filled.len).unwrap_or(&mut []);
        (steps.sort)(used, &filled.texts)?;
    }
    let root = Value::first(filled.used(), &filled.texts);
    let names = [
        member::AGENT_ID,
        member::INTENT,
        member::OPERATION,
        member::SCHEMA_CODE,
        member::PAYLOAD,
        member::ENVELOPE,
    ];
    let [agent, intent, operation, schema, payload, envelope] = members(root, names)?;
    let mut header = Header::new(
        agent.require(text)?,
        intent.require(intent_of)?,
        operation.require(text)?,
    );
    header.schema_code = schema.read(|value| {
        value
            .as_str()
            .and_then(|code| codec.schema(code).map(|_| code))
    })?;
    // The index of the payload's node.
    let payload = payload.require(|value| value.as_map().map(|_| filled.len - value.tape.len()))?;
    let envelope = envelope.read(envelope_of)?;
    settle(codec, &mut filled, payload)?;
    // Most messages have no envelope, and their draft is then built in its final place.
    let Some(envelope) = envelope else {
        return codec.draft_of_frame(&header, filled, payload);
    };
    let mut draft = codec.draft_of_frame(&header, filled, payload)?;
    draft.set_partial_envelope(&envelope);
    Ok(draft)
}

#[inline]
pub(super) fn fill<'t, 'a>(
    codec: &Codec<'_>,
    input: &'a [u8],
    #[cfg_attr(not(simd_blocks), expect(unused_mut))] mut tape: Tape<'t, 'a>,
    depth: usize,
) -> Result<Filled<'t, 'a>, Error> {
    #[cfg(simd_blocks)]
    if let Some(text) = parse::quick::document::read::<true>(input, &mut tape, &codec.limits, depth)
    {
        return Filled::new(tape, text, "");
    }
    plain_fill(codec, input, tape, depth)
}

#[cfg_attr(simd_blocks, inline(never))]
pub(super) fn plain_fill<'t, 'a>(
    codec: &Codec<'_>,
    input: &'a [u8],
    mut tape: Tape<'t, 'a>,
    depth: usize,
) -> Result<Filled<'t, 'a>, Error> {
    let (text, start) = parse::content(input, &codec.limits)?;
    json::document(text.as_bytes(), start, &mut tape, depth)
        .map_err(|fault| Needs::explain(fault, || codec.json_needs(input)))?;
    Filled::new(tape, text, "")
}

/// Marks the references in the value at `root`, if the caller opted in, and checks its size.
#[inline]
fn settle(codec: &Codec<'_>, filled: &mut Filled<'_, '_>, root: usize) -> Result<(), Error> {
    let end = root + Node::at(filled.nodes, root).extent();
    let nodes = filled.nodes.get_mut(root..end).unwrap_or(&mut []);
    if codec.reads_json_references {
        for node in nodes.iter_mut() {
            let is_string = node.kind() == tag::TEXT && !node.has(tag::KEY);
            if is_string && spelling::is_reference(node.text(&filled.texts).as_bytes()) {
                node.tag = node.tag & !(tag::KIND | tag::VERBATIM) | tag::REFERENCE;
            }
        }
    }
    let json_len = filled.texts[source::INPUT].len();
    expansion::check(nodes, &raw(&filled.texts), json_len, &codec.limits)
}

/// One expected member of a JSON object.
#[derive(Clone, Copy)]
struct JsonMember<'t, 'a> {
    name: &'static str,
    object: Value<'t, 'a>,
    /// How many nodes after the object's its key stands, or 0.
    place: usize,
}

impl<'t, 'a> JsonMember<'t, 'a> {
    /// The key, whose place stands in for a value that has none, and the value.
    #[cfg_attr(for_speed, inline(always))]
    fn entry(self) -> Option<(Value<'t, 'a>, Value<'t, 'a>)> {
        let Value { tape, texts, .. } = self.object;
        let entry = tape.get(self.place..);
        let entry = entry.filter(|entry| self.place != 0 && entry.len() > 1)?;
        Some((
            Value::first(entry, texts),
            Value::first(entry.get(1..)?, texts),
        ))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn require<T>(self, read: impl FnOnce(Value<'t, 'a>) -> Result<T, Error>) -> Result<T, Error> {
        let (key, value) = self
            .entry()
            .ok_or_else(|| Error::new(ErrorKind::MissingField).about(self.name))?;
        read(value).map_err(|error| match error.offset() {
            Some(_) => error.about(self.name),
            None => value.locate(key.locate(error.about(self.name))),
        })
    }

    /// Null means absent.
    #[cfg_attr(for_speed, inline(always))]
    fn read<T>(
        self,
        read: impl FnOnce(Value<'t, 'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.entry()
            .filter(|(_, value)| !value.is_null())
            .map(|_| self.require(read))
            .transpose()
    }
}

#[cfg_attr(for_speed, inline(always))]
fn members<'t, 'a, const N: usize>(
    object: Value<'t, 'a>,
    names: [&'static str; N],
) -> Result<[JsonMember<'t, 'a>; N], Error> {
    let mut places = [0; N];
    let mut entries = object.as_map()?.iter();
    while let Some((key, _)) = entries.next_pair() {
        let name = key.node.text(key.texts);
        let slot = names.iter().position(|&known| known == name);
        let slot =
            slot.ok_or_else(|| key.locate(Error::new(ErrorKind::UnknownField).about(name)))?;
        places[slot] = object.tape.len() - key.tape.len();
    }
    Ok(core::array::from_fn(|slot| JsonMember {
        name: names[slot],
        object,
        place: places[slot],
    }))
}

#[inline]
fn text<'a>(value: Value<'_, 'a>) -> Result<&'a str, Error> {
    Ok(not_empty(value.as_str()?, "")?)
}

#[inline]
fn intent_of(value: Value<'_, '_>) -> Result<Intent, Error> {
    let word = value.as_str()?;
    Intent::parse(word).ok_or_else(|| Error::new(ErrorKind::UnknownIntent).about(word))
}

fn envelope_of<'a>(value: Value<'_, 'a>) -> Result<PartialEnvelope<'a>, Error> {
    let mut ids = [None; MEMBERS.len()];
    let mut numbers = [None; MEMBERS.len()];
    let found = members(value, MEMBERS.map(|(_, name, _)| name))?;
    for (index, found) in found.into_iter().enumerate() {
        match MEMBERS[index] {
            (.., true) => ids[index] = found.read(text)?,
            (.., false) => numbers[index] = found.read(Value::as_integer)?,
        }
    }
    Ok(PartialEnvelope::from_members(
        |index| ids[index],
        |index| numbers[index],
    ))
}
