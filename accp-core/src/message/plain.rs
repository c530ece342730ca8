//! The plain parser of frames and lone values: it reads all of the format, and names every fault.
//!
//! [`frame`] and [`value`] fill a tape. The route, the payload's own keys, the schema and the
//! envelope are read here, and each value by [`Parser`].

use accp_schemas::SCHEMA_KEY;
use accp_schemas::spelling::is_name_byte;

use super::codec::Codec;
use super::envelope::{MEMBERS, REQUIRED};
use super::filled::Filled;
use super::frame::{PAYLOAD, SCHEMA, number_node};
use super::intent::Intent;
use crate::digits;
use crate::error::Fault;
use crate::registry::abbreviations::{self, NAMES};
use crate::registry::entry::RegisteredSchema;
use crate::wire::needs::Needs;
use crate::wire::node::{Node, raw, tag};
use crate::wire::order;
use crate::wire::parse::value::Parser;
use crate::wire::parse::{self, expansion, fingerprint};
use crate::wire::scan::stored_text;
use crate::wire::tape::Tape;

use crate::{Error, ErrorKind, Field};

#[cfg_attr(simd_blocks, inline(never))]
pub(super) fn value<'t, 'a>(
    codec: &Codec<'_>,
    input: &'a [u8],
    tape: Tape<'t, 'a>,
) -> Result<Filled<'t, 'a>, Error> {
    let (text, start) = parse::content(input, &codec.limits)?;
    let mut parser = Parser::new(text.as_bytes(), tape, &codec.limits);
    let end = match parser.byte(start) {
        b'@' => Err(Fault::new(ErrorKind::FrameStartInside, start)),
        _ => parser.value(start),
    };
    end.and_then(|end| expect_end(&parser, end))
        .map_err(|fault| Needs::explain(fault, || Needs::of(input, false)))?;
    let text_len = text.len().saturating_add(parser.growth);
    let filled = Filled::new(parser.tape, text, "")?;
    expansion::check(filled.used(), &raw(&filled.texts), text_len, &codec.limits).map(|()| filled)
}

#[cfg_attr(simd_blocks, inline(never))]
#[cfg_attr(all(for_speed, not(simd_blocks)), inline)]
pub(super) fn frame<'t, 'a>(
    codec: &Codec<'a>,
    input: &'a [u8],
    tape: Tape<'t, 'a>,
) -> Result<Filled<'t, 'a>, Error> {
    let (text, start) = parse::content(input, &codec.limits)?;
    let parser = Parser::new(text.as_bytes(), tape, &codec.limits);
    let mut reader = FrameReader {
        parser,
        codec,
        schema: None,
        subject: Node::EMPTY,
    };
    if let Err(fault) = reader.frame(start) {
        return Err(reader.explain(fault, input));
    }
    let schema = reader.schema.map_or("", |schema| schema.text);
    let text_len = (text.len() + schema.len()).saturating_add(reader.parser.growth);
    let filled = Filled::new(reader.parser.tape, text, schema)?;
    let payload_end = PAYLOAD + Node::at(filled.nodes, PAYLOAD).extent();
    let payload = filled.nodes.get(PAYLOAD..payload_end).unwrap_or(&[]);
    expansion::check(payload, &raw(&filled.texts), text_len, &codec.limits).map(|()| filled)
}

/// Applies the schema to a payload that the quick parser has read, and looks for keys that stand
/// twice.
#[cfg(simd_blocks)]
#[inline(never)]
pub(super) fn settle_payload(
    codec: &Codec<'_>,
    input: &[u8],
    nodes: &mut [Node],
    scratch: &mut crate::wire::output::Output<'_>,
    schema: Option<RegisteredSchema<'_>>,
    may_repeat: bool,
) -> Option<()> {
    let len = PAYLOAD + nodes.get(PAYLOAD)?.extent();
    let tape = Tape {
        floor: nodes.len(),
        nodes,
        len,
        open: PAYLOAD,
        depth: 1,
        scratch: scratch.resume(),
    };
    let parser = Parser::new(input, tape, &codec.limits);
    let mut reader = FrameReader {
        parser,
        codec,
        schema,
        subject: Node::EMPTY,
    };
    reader.close_payload(0, may_repeat).ok()?;
    let used = reader.parser.tape.scratch.len();
    scratch.truncate(used);
    Some(())
}

#[inline]
fn expect_end(parser: &Parser<'_, '_>, at: usize) -> Result<(), Fault> {
    if at < parser.bytes.len() {
        Err(Fault::new(ErrorKind::TrailingText, at))
    } else {
        Ok(())
    }
}

struct FrameReader<'c, 't, 'a> {
    parser: Parser<'t, 'a>,
    codec: &'c Codec<'a>,
    schema: Option<RegisteredSchema<'a>>,
    /// The text that a fault is about.
    subject: Node,
}

impl<'a> FrameReader<'_, '_, 'a> {
    fn schema_bytes(&self) -> &'a [u8] {
        self.schema.map_or(&[], |schema| schema.text.as_bytes())
    }

    #[cold]
    #[inline(never)]
    fn explain(&self, fault: Fault, input: &[u8]) -> Error {
        let texts = [
            input,
            self.parser.tape.scratch.written(),
            NAMES.as_bytes(),
            self.schema_bytes(),
        ];
        let subject = stored_text(self.subject.bytes(&texts));
        Needs::explain(fault, || self.codec.decode_needs(input)).about(subject)
    }

    #[cold]
    fn fault_about(&mut self, subject: Node, kind: ErrorKind, at: usize) -> Fault {
        self.subject = subject;
        Fault::new(kind, at)
    }

    #[inline]
    fn frame(&mut self, at: usize) -> Result<(), Fault> {
        let mut at = self.route(at)?;
        at = self.payload(at)?;
        if self.parser.byte(at) == b'[' {
            at = self.envelope(at)?;
        }
        expect_end(&self.parser, at)
    }

    #[inline]
    fn route(&mut self, at: usize) -> Result<usize, Fault> {
        let at = self.parser.expect(at, b'@', ErrorKind::ExpectedFrame)?;
        let (agent, at) = self.name(at)?;
        let start = self.parser.expect(at, b'>', ErrorKind::ExpectedIntent)?;
        let end = self.name_end(start);
        let at = self.parser.expect(end, b':', ErrorKind::ExpectedIntent)?;
        let Some(intent) = Intent::from_bytes(self.parser.bytes.get(start..end).unwrap_or(&[]))
        else {
            let word = Node::span(tag::TEXT, start, end);
            return Err(self.fault_about(word, ErrorKind::UnknownIntent, start));
        };
        let (operation, at) = self.name(at)?;
        self.parser.tape.push(Node {
            link: intent as u32,
            ..agent
        })?;
        self.parser.tape.push(operation)?;
        // The schema's code goes here, if the payload names one.
        self.parser.tape.push(Node::EMPTY).map(|()| at)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn name_end(&self, mut at: usize) -> usize {
        while is_name_byte(self.parser.byte(at)) {
            at += 1;
        }
        at
    }

    #[cfg_attr(for_speed, inline(always))]
    fn name(&mut self, at: usize) -> Result<(Node, usize), Fault> {
        let (name, end) = match self.name_end(at) {
            end if end == at && self.parser.byte(at) == b'"' => self.parser.quoted(at, 0)?,
            end => (Node::span(tag::TEXT | tag::JSON_CLEAN, at, end), end),
        };
        if name.len == 0 {
            Err(self.parser.fault(ErrorKind::ExpectedName, at))
        } else {
            Ok((name, end))
        }
    }

    #[inline]
    fn payload(&mut self, start: usize) -> Result<usize, Fault> {
        let mut at = self
            .parser
            .expect(start, b'{', ErrorKind::ExpectedPayload)?;
        self.parser.check_depth(start)?;
        self.parser.tape.open(tag::MAP)?;
        let mut seen = KeyFilter::default();
        let mut fields_left = self.codec.limits.fields;
        if self.parser.byte(at) != b'}' {
            loop {
                fields_left = fields_left
                    .checked_sub(1)
                    .ok_or(Fault::new(ErrorKind::TooManyFields, at))?;
                at = self.field(at, &mut seen)?;
                if self.parser.byte(at) != b'|' {
                    break;
                }
                at += 1;
            }
        }
        let end = self
            .parser
            .expect(at, b'}', ErrorKind::ExpectedPayloadEnd)?;
        self.close_payload(start, seen.may_repeat).map(|()| end)
    }

    #[inline]
    fn close_payload(&mut self, start: usize, mut may_repeat: bool) -> Result<(), Fault> {
        if let Some(schema) = self.schema {
            may_repeat |= self.apply_schema(schema)?;
        }
        self.parser.tape.close();
        if may_repeat {
            self.refuse_repeats(start)
        } else {
            Ok(())
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn field(&mut self, start: usize, seen: &mut KeyFilter) -> Result<usize, Fault> {
        let (mut key, end) = self.parser.key(start)?;
        let at = self.parser.expect(end, b':', ErrorKind::ExpectedColon)?;
        let mut name = self.parser.text_of(key);
        if key.has(tag::BARE) {
            if name == SCHEMA_KEY.as_bytes() {
                return self.schema_field(key, at);
            }
            if let Some(full) = abbreviations::expand(name) {
                key = full;
                name = NAMES.as_bytes().get(full.range()).unwrap_or(&[]);
            }
        }
        seen.add(name);
        self.parser.tape.push(key)?;
        self.parser.tape.count_item();
        self.parser.value(at)
    }

    #[inline(never)]
    fn schema_field(&mut self, key: Node, at: usize) -> Result<usize, Fault> {
        if self.schema.is_some() {
            return Err(self.fault_about(key, ErrorKind::RepeatedKey, key.start as usize));
        } else if self.parser.is_container(at) {
            return Err(Fault::new(ErrorKind::UnknownSchema, at));
        }
        let (code, end) = self.parser.scalar(at)?;
        if end == self.parser.bytes.len() {
            return Err(self.parser.fault(ErrorKind::UnexpectedEnd, end));
        }
        self.schema = self.codec.registry.find(self.parser.text_of(code));
        Node::update(self.parser.tape.nodes, SCHEMA, |node| *node = code);
        self.schema
            .map(|_| end)
            .ok_or_else(|| self.fault_about(code, ErrorKind::UnknownSchema, at))
    }

    /// Expands the schema's short forms, then restores its defaults. Returns whether any key
    /// changed.
    #[inline(never)]
    fn apply_schema(&mut self, schema: RegisteredSchema<'a>) -> Result<bool, Fault> {
        let input = self.parser.bytes;
        let fields_end = self.parser.tape.len;
        let mut has_renamed = false;
        for field in schema.fields() {
            let tag = tag::TEXT | tag::KEY | tag::IN_SCHEMA;
            let full = Node::within(tag, schema.text, field.name);
            let short: &[u8] = field.abbrev.map_or(&[], str::as_bytes);
            let mut is_present = false;
            let mut index = PAYLOAD + 1;
            while index < fields_end {
                let key = Node::at(self.parser.tape.nodes, index);
                let scratch = self.parser.tape.scratch.written();
                let name = key.bytes(&[input, scratch, NAMES.as_bytes(), schema.text.as_bytes()]);
                if key.has(tag::BARE) && name == short {
                    Node::update(self.parser.tape.nodes, index, |key| *key = full);
                    is_present = true;
                    has_renamed = true;
                } else if name == field.name.as_bytes() {
                    // A bare key that is another field's short form does not name this one.
                    let is_its_short_form = |other: Field<'_>| other.abbrev == Some(field.name);
                    is_present |= !(key.has(tag::BARE) && schema.fields().any(is_its_short_form));
                }
                index += 1 + Node::at(self.parser.tape.nodes, index + 1).extent();
            }
            if !is_present && let Some(default) = field.default {
                self.restore(full, schema.text, default)?;
            }
        }
        Ok(has_renamed)
    }

    /// Adds the field `key`, whose value is the part `default` of the schema's `definition`.
    #[cfg_attr(for_speed, inline(always))]
    fn restore(&mut self, key: Node, definition: &'a str, default: &str) -> Result<(), Fault> {
        self.parser.tape.push(key)?;
        self.parser.tape.count_item();
        let span = Node::within(0, definition, default).range();
        let input = self.parser.bytes;
        self.parser.bytes = definition.as_bytes().get(..span.end).unwrap_or(&[]);
        self.parser.source = tag::IN_SCHEMA;
        let restored = self.parser.value(span.start);
        self.parser.bytes = input;
        self.parser.source = tag::IN_INPUT;
        restored
            .map(drop)
            .map_err(|fault| self.fault_about(key, fault.kind, 0))
    }

    #[cold]
    fn refuse_repeats(&mut self, payload_start: usize) -> Result<(), Fault> {
        let schema = self.schema_bytes();
        let Parser { bytes, tape, .. } = &mut self.parser;
        let texts = [bytes, tape.scratch.written(), NAMES.as_bytes(), schema];
        match order::sort(tape.nodes.get_mut(PAYLOAD..).unwrap_or(&mut []), &texts) {
            Some(key) => {
                let at = key.offset().unwrap_or(payload_start);
                Err(self.fault_about(key, ErrorKind::RepeatedKey, at))
            }
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn envelope(&mut self, start: usize) -> Result<usize, Fault> {
        let first = self.parser.tape.len;
        MEMBERS
            .iter()
            .try_for_each(|_| self.parser.tape.push(Node::EMPTY))?;
        let mut at = start;
        while at == start || self.parser.byte(at) == b',' {
            let (key, end) = self.parser.key(at + 1)?;
            let value_start = self.parser.expect(end, b':', ErrorKind::ExpectedColon)?;
            let value;
            (value, at) = self.parser.scalar(value_start)?;
            // Quoted keys and unknown ones are skipped, which leaves room for later versions.
            let name = if key.has(tag::BARE) {
                self.parser.text_of(key)
            } else {
                &[]
            };
            let is_named = |(short, ..): &(&str, _, _)| short.as_bytes() == name;
            let Some(index) = MEMBERS.iter().position(is_named) else {
                continue;
            };
            let (.., is_id) = MEMBERS[index];
            if Node::at(self.parser.tape.nodes, first + index).kind() != tag::NULL {
                return Err(self.fault_about(key, ErrorKind::RepeatedKey, key.start as usize));
            }
            let Some(member) = self.envelope_member(value, is_id) else {
                let kind = if is_id {
                    ErrorKind::EmptyId
                } else {
                    ErrorKind::InvalidEnvelopeNumber
                };
                return Err(self.fault_about(key, kind, value_start));
            };
            Node::update(self.parser.tape.nodes, first + index, |node| *node = member);
        }
        let end = self.parser.expect(at, b']', ErrorKind::ExpectedArrayEnd)?;
        let lacks = |index: usize| Node::at(self.parser.tape.nodes, index).kind() == tag::NULL;
        if (first..first + REQUIRED).any(lacks) {
            Err(Fault::new(ErrorKind::IncompleteEnvelope, start))
        } else {
            Ok(end)
        }
    }

    #[inline]
    fn envelope_member(&self, value: Node, is_id: bool) -> Option<Node> {
        if is_id {
            return (value.len > 0).then_some(Node {
                tag: value.tag & !tag::KIND | tag::TEXT,
                ..value
            });
        }
        let number =
            digits::parse(self.parser.text_of(value)).filter(|_| value.kind() == tag::NUMBER)?;
        Some(number_node(number))
    }
}

/// Tells cheaply, for nearly every payload, that no key stands twice.
#[derive(Default)]
struct KeyFilter {
    /// One bit for each of the 256 fingerprints.
    fingerprints: [u32; 8],
    may_repeat: bool,
}

impl KeyFilter {
    #[cfg_attr(for_speed, inline(always))]
    fn add(&mut self, key: &[u8]) {
        let fingerprint = fingerprint(key);
        let word = &mut self.fingerprints[usize::from(fingerprint / 32)];
        let bit: u32 = 1 << (fingerprint % 32);
        self.may_repeat |= *word & bit != 0;
        *word |= bit;
    }
}
