//! Writes a tape as minified JSON, starting at [`value`].

use super::text;
use crate::wire::grammar::{QUOTE_STOP, closer_of};
#[cfg(simd_blocks)]
use crate::wire::node::source;
use crate::wire::node::{Node, RawTexts, tag};
use crate::wire::output::Output;

#[inline(never)]
pub(crate) fn string(out: &mut Output<'_>, text: &[u8]) {
    text::escaped::<QUOTE_STOP>(out, text, None);
}

#[cfg_attr(for_speed, inline(always))]
fn key(out: &mut Output<'_>, separator: u8, node: Node, texts: &RawTexts<'_>) {
    if cfg!(for_speed) && node.has(tag::JSON_CLEAN) {
        let source = texts[node.source()];
        return out.extend_between([separator, b'"'], source, node.range(), b"\":");
    }
    out.push(separator);
    string(out, node.bytes(texts));
    out.push(b':');
}

#[cfg_attr(for_speed, inline(always))]
pub(crate) fn scalar(out: &mut Output<'_>, node: Node, texts: &RawTexts<'_>) {
    const CLEAN_TEXT: u32 = tag::TEXT | tag::JSON_CLEAN;
    if cfg!(for_speed) && node.tag & (tag::KIND | tag::JSON_CLEAN) == CLEAN_TEXT {
        return out.extend_between([b'"'], texts[node.source()], node.range(), b"\"");
    }
    #[cfg(simd_blocks)]
    if super::quick::as_spelled(out, node, texts[source::INPUT], true).is_some() {
        return;
    }
    match node.kind() {
        tag::TEXT | tag::REFERENCE => string(out, node.bytes(texts)),
        tag::NUMBER => out.extend_from(texts[node.source()], node.range()),
        tag::NULL => out.extend(b"null"),
        tag::FALSE => out.extend(b"false"),
        _ => out.extend(b"true"),
    }
}

/// Writes `node`, whose items are at the start of `rest`.
#[inline(always)]
pub(crate) fn value(out: &mut Output<'_>, node: Node, rest: &[Node], texts: &RawTexts<'_>) {
    if node.is_container() {
        container(out, node, rest, texts)
    } else {
        scalar(out, node, texts)
    }
}

fn container(out: &mut Output<'_>, node: Node, rest: &[Node], texts: &RawTexts<'_>) {
    let is_map = node.kind() == tag::MAP;
    let opener = if is_map { b'{' } else { b'[' };
    let mut separator = opener;
    let mut items = rest.get(..node.extent() - 1).unwrap_or(&[]);
    if items.is_empty() {
        out.push(opener);
    }
    while let [first, after @ ..] = items {
        let (item, inside) = match after {
            [item, inside @ ..] if is_map => {
                key(out, separator, *first, texts);
                (*item, inside)
            }
            _ => {
                out.push(separator);
                (*first, after)
            }
        };
        separator = b',';
        value(out, item, inside, texts);
        items = inside.get(item.extent() - 1..).unwrap_or(&[]);
    }
    out.push(closer_of(opener));
}
