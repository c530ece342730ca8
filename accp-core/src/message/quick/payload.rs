//! Reads a payload of bare keys, expands them, and applies its schema.

use accp_schemas::SCHEMA_KEY;

use crate::message::codec::Codec;

use crate::message::frame::{PAYLOAD, SCHEMA};
use crate::message::plain;
use crate::registry::abbreviations::{self, COUNT};
use crate::registry::entry::RegisteredSchema;
use crate::wire::grammar::SPECIAL;
use crate::wire::node::{Node, tag};
use crate::wire::parse::quick::Room;
use crate::wire::parse::quick::value::ShortKey;
use crate::wire::parse::quick::words::{Words, word};
use crate::wire::scan::wide::Wide;

const SCHEMA_INDEX: usize = 2 * COUNT;

/// The short forms, then how their full keys start, and last the key of the schema.
static KEYS: Words<{ SCHEMA_INDEX + 1 }> = {
    let mut words = [word(SCHEMA_KEY.as_bytes()); SCHEMA_INDEX + 1];
    let mut index = 0;
    while index < COUNT {
        let (short, full) = abbreviations::names(index);
        assert!(
            short.len() < size_of::<u64>(),
            "a longer key could start with this short form"
        );
        (words[index], words[COUNT + index], index) = (word(short), word(full), index + 1);
    }
    Words::new(words)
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
    let capacity = nodes.len();
    let (head, mut free): (&mut [Node; PAYLOAD + 1], &mut [Node]) =
        nodes.split_first_chunk_mut()?;
    head[PAYLOAD] = Node {
        tag: tag::MAP,
        start: 1,
        len: 0,
        link: 0,
    };
    let mut previous: u64 = 0;
    let mut may_repeat = false;
    let mut schema: Option<RegisteredSchema<'a>> = None;
    let mut next: u8 = if input.byte(at + 1) == b'}' {
        b'}'
    } else {
        b'|'
    };
    at += usize::from(next == b'}');
    while next == b'|' {
        let key = ShortKey::at(input, at + 1)?;
        let word = key.block.word(key.len);
        // Keys that rise, as a writer's do, cannot repeat unless one is the full key of another.
        may_repeat |= word.swap_bytes() <= core::mem::replace(&mut previous, word.swap_bytes());
        let node: Node = match KEYS.position(word) {
            None => key.node(),
            Some(index @ ..COUNT) => abbreviations::full_key(index),
            Some(..SCHEMA_INDEX) => {
                may_repeat = true;
                key.node()
            }
            Some(_) => {
                let start: usize = at + 1 + SCHEMA_KEY.len() + 1;
                (at, next) = input.find::<SPECIAL>(start);
                schema.is_none().then_some(())?;
                schema = Some(codec.registry.find(input.bytes().get(start..at)?)?);
                head[SCHEMA] = Node::span(tag::TEXT | tag::BARE | tag::JSON_CLEAN, start, at);
                continue;
            }
        };
        *free.split_off_first_mut()? = node;
        at = key.value(input, &mut free, room)?;
        (next, head[PAYLOAD].len) = (*input.bytes().get(at)?, head[PAYLOAD].len + 1);
    }
    (next == b'}'
        && head[PAYLOAD].len as usize + usize::from(schema.is_some()) <= codec.limits.fields)
        .then_some(())?;
    head[PAYLOAD].start = (capacity - free.len() - PAYLOAD) as u32;
    if schema.is_some() || may_repeat {
        plain::settle_payload(
            codec,
            input.bytes(),
            nodes,
            &mut room.scratch,
            schema,
            may_repeat,
        )?;
    }
    Some((at + 1, schema.map_or("", |schema| schema.text)))
}
