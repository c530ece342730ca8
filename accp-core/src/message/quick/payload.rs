//! Reads a payload of bare keys, expands them, and applies its schema, with [`read`].

use accp_schemas::SCHEMA_KEY;

use crate::message::codec::Codec;
use crate::wire::parse::quick::{ParseState, require};
use crate::wire::parse::value::BARE;

use crate::message::frame::{PAYLOAD, SCHEMA};
use crate::message::plain;
use crate::registry::abbreviations::{self, COUNT};
use crate::registry::entry::RegisteredSchema;
use crate::wire::grammar::SPECIAL;
use crate::wire::node::{Node, tag};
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
        words[index] = word(short);
        words[COUNT + index] = word(full);
        index += 1;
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
    state: &mut ParseState<'_>,
) -> Option<(usize, &'a str)> {
    let capacity = nodes.len();
    let (head, mut free): (&mut [Node; PAYLOAD + 1], &mut [Node]) =
        nodes.split_first_chunk_mut()?;
    head[PAYLOAD] = Node::container(tag::MAP);
    let mut previous: u64 = 0;
    let mut may_repeat = false;
    let mut schema: Option<RegisteredSchema<'a>> = None;
    // The byte at `at`. The opening brace counts as a separator, unless nothing follows it.
    let mut next = if input.byte(at + 1) == b'}' {
        b'}'
    } else {
        b'|'
    };
    at += usize::from(next == b'}');
    while next == b'|' {
        let key = ShortKey::at(input, at + 1)?;
        let word = key.block.word(key.len);
        // Keys that rise, as a writer's do, cannot repeat unless one is the full key of another.
        // With its first byte highest, a word compares as its text does.
        let rank = word.swap_bytes();
        may_repeat |= rank <= previous;
        previous = rank;
        let node = match KEYS.position(word) {
            None => key.node(),
            Some(index @ ..COUNT) => abbreviations::full_key(index),
            Some(..SCHEMA_INDEX) => {
                may_repeat = true;
                key.node()
            }
            Some(_) => {
                let start = at + 1 + SCHEMA_KEY.len() + 1;
                (at, next) = input.find::<SPECIAL>(start);
                require(schema.is_none())?;
                schema = Some(codec.registry.find(input.bytes().get(start..at)?)?);
                head[SCHEMA] = Node::span(tag::TEXT | BARE, start, at);
                continue;
            }
        };
        *free.split_off_first_mut()? = node;
        at = key.value(input, &mut free, state)?;
        next = *input.bytes().get(at)?;
        head[PAYLOAD].len += 1;
    }
    let fields = head[PAYLOAD].len as usize + usize::from(schema.is_some());
    require(next == b'}' && fields <= codec.limits.fields)?;
    head[PAYLOAD].start = (capacity - free.len() - PAYLOAD) as u32;
    if schema.is_some() || may_repeat {
        let scratch = &mut state.scratch;
        plain::settle_payload(codec, input.bytes(), nodes, scratch, schema, may_repeat)?;
    }
    Some((at + 1, schema.map_or("", |schema| schema.text)))
}
