//! Reads a payload of bare keys, expands them, and applies its schema.

use accp_schemas::SCHEMA_KEY;

use crate::message::codec::Codec;
use crate::message::decode::{self, KeyFilter};
use crate::message::frame::{PAYLOAD, SCHEMA};
use crate::registry::abbreviations::{self, COUNT};
use crate::registry::entry::RegisteredSchema;
use crate::wire::node::{Node, tag};
use crate::wire::parse::fingerprint;
use crate::wire::parse::quick::Room;
use crate::wire::parse::quick::value::ShortKey;
use crate::wire::parse::quick::words::{Words, word};
use crate::wire::scan::wide::{SPECIAL, Wide};

/// The short forms, and last the key of the schema.
static SHORT_KEYS: Words<{ COUNT + 1 }> = {
    let (mut words, mut index): ([u64; COUNT + 1], usize) = ([word(SCHEMA_KEY.as_bytes()); COUNT + 1], 0);
    while index < COUNT {
        (words[index], index) = (word(abbreviations::name(abbreviations::pair(index).0)), index + 1);
    }
    Words::new(words)
};

/// Each short form's full key, and that key's fingerprint.
static FULL_KEYS: [(Node, u8); COUNT] = {
    let (mut keys, mut index): ([(Node, u8); COUNT], usize) = ([(Node::EMPTY, 0); COUNT], 0);
    while index < COUNT {
        let full: Node = abbreviations::pair(index).1;
        (keys[index], index) = ((full, fingerprint(abbreviations::name(full))), index + 1);
    }
    keys
};

/// Starts at the opening brace. Returns where the closing one ends, and the schema's definition.
#[inline(always)]
pub(super) fn read<'a>(
    input: &Wide<'a>,
    mut at: usize,
    codec: &Codec<'a>,
    nodes: &mut [Node],
    room: &mut Room<'_>,
) -> Option<(usize, &'a str)> {
    let capacity: usize = nodes.len();
    let (head, mut free): (&mut [Node; PAYLOAD + 1], &mut [Node]) = nodes.split_first_chunk_mut()?;
    head[PAYLOAD] = Node { tag: tag::MAP, start: 1, len: 0, link: 0 };
    let (mut seen, mut schema): (KeyFilter, Option<RegisteredSchema<'a>>) = (KeyFilter::default(), None);
    let mut next: u8 = if input.byte(at + 1) == b'}' { b'}' } else { b'|' };
    at += usize::from(next == b'}');
    while next == b'|' {
        let key: ShortKey<'_> = ShortKey::at(input, at + 1)?;
        let (node, fingerprint): (Node, u8) = match SHORT_KEYS.position(key.block.word(key.len)) {
            None => (key.node(), fingerprint(&key.block.bytes[..key.len])),
            Some(index @ ..COUNT) => FULL_KEYS[index],
            Some(_) => {
                let start: usize = at + 1 + SCHEMA_KEY.len() + 1;
                (at, next) = input.find(start, &SPECIAL);
                schema.is_none().then_some(())?;
                schema = Some(codec.registry.find(input.bytes().get(start..at)?)?);
                head[SCHEMA] = Node::span(tag::TEXT | tag::BARE | tag::JSON_CLEAN, start, at);
                continue;
            }
        };
        *free.split_off_first_mut()? = node;
        seen.add(fingerprint);
        at = key.value(input, &mut free, room)?;
        (next, head[PAYLOAD].len) = (*input.bytes().get(at)?, head[PAYLOAD].len + 1);
    }
    (next == b'}' && head[PAYLOAD].len as usize + usize::from(schema.is_some()) <= codec.limits.fields).then_some(())?;
    head[PAYLOAD].start = (capacity - free.len() - PAYLOAD) as u32;
    if schema.is_some() || seen.may_repeat {
        decode::settle_payload(codec, input.bytes(), nodes, &mut room.scratch, schema, seen.may_repeat)?;
    }
    Some((at + 1, schema.map_or("", |schema| schema.text)))
}
