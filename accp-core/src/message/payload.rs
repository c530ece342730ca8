//! A payload's own keys: [`prepare`] shortens and sorts them and leaves defaults out, and
//! [`write()`] writes the fields.

use accp_schemas::SCHEMA_KEY;
use accp_schemas::spelling::PayloadKey;

use crate::registry::abbreviations;
use crate::registry::entry::RegisteredSchema;
use crate::wire::node::{Node, Texts, raw, tag};
use crate::wire::order;
use crate::wire::output::Output;
use crate::wire::write::value::{Canonical, Layout, Writer, next_key};

/// Respells and sorts the payload that `nodes` holds. Returns how many fields it will show,
/// `schema` included.
#[inline]
pub(super) fn prepare(
    nodes: &mut [Node],
    texts: &Texts<'_>,
    schema: Option<RegisteredSchema<'_>>,
    drops_defaults: bool,
) -> usize {
    let mut index = 1;
    while let Some([key, value, ..]) = nodes.get_mut(index..) {
        *key = spell(*key, texts, schema);
        index += 1 + value.extent();
    }
    order::sort_all(nodes, &raw(texts));
    if let Some(schema) = schema
        && drops_defaults
    {
        drop_defaults(nodes, texts, schema);
    }
    let keys = core::iter::successors(next_key(nodes, 0, 0), |&key| next_key(nodes, 0, key));
    keys.count() + usize::from(schema.is_some())
}

/// The key as it is written, for the full key `key`.
#[cfg_attr(for_speed, inline(always))]
fn spell(key: Node, texts: &Texts<'_>, schema: Option<RegisteredSchema<'_>>) -> Node {
    let name = key.text(texts);
    if let Some(short) = abbreviations::shorten(name.as_bytes()) {
        return short;
    }
    let mut is_short_form = abbreviations::expand(name.as_bytes()).is_some();
    if let Some(schema) = schema {
        for field in schema.fields() {
            match field.abbrev {
                Some(short) if field.name == name => {
                    return Node::within(tag::TEXT | tag::KEY | tag::IN_SCHEMA, schema.text, short);
                }
                short => is_short_form |= short == Some(name),
            }
        }
    }
    let is_shadowed = PayloadKey::new(name, None, is_short_form).shadowed;
    if is_shadowed {
        Node {
            tag: key.tag & !tag::VERBATIM | tag::SHADOWED,
            ..key
        }
    } else {
        key
    }
}

#[inline(never)]
fn drop_defaults(nodes: &mut [Node], texts: &Texts<'_>, schema: RegisteredSchema<'_>) {
    let bytes = raw(texts);
    for field in schema.fields() {
        let Some(default) = field.default else {
            continue;
        };
        let name = Node::within(tag::TEXT | tag::IN_SCHEMA, schema.text, field.name);
        let wanted = spell(name, texts, Some(schema));
        let mut previous = 0;
        while let Some(key) = next_key(nodes, 0, previous) {
            let found = Node::at(nodes, key);
            let write = |out: &mut Output<'_>| {
                Writer {
                    out,
                    nodes,
                    texts: &bytes,
                    layout: Canonical::<false>,
                }
                .value(key + 1)
            };
            if order::compare(found, wanted, &bytes).is_eq()
                && Output::matches(default.as_bytes(), write)
            {
                Node::update(nodes, previous, |node| node.link = found.link);
                break;
            }
            previous = key;
        }
    }
}

/// Writes the fields of a prepared payload, with the schema's code in its place among
/// sorted ones, or else first.
#[inline]
pub(super) fn write<L: Layout>(writer: &mut Writer<'_, '_, L>, mut schema_code: Option<&str>) {
    let start = writer.out.len();
    let mut next = L::next_key(writer.nodes, 0, 0);
    while next.is_some() || schema_code.is_some() {
        if writer.out.len() != start {
            writer.out.push(b'|');
        }
        let precedes_schema = |key: &usize| {
            !L::KEEPS_ORDER
                && Node::at(writer.nodes, *key).bytes(writer.texts) < SCHEMA_KEY.as_bytes()
        };
        if let Some(key) = next.filter(|key| schema_code.is_none() || precedes_schema(key)) {
            writer.field(key);
            next = L::next_key(writer.nodes, 0, key);
        } else if let Some(code) = schema_code.take() {
            writer.out.extend(SCHEMA_KEY.as_bytes());
            writer.out.push(b':');
            writer.out.extend(code.as_bytes());
        }
    }
}
