//! Bounds the minified JSON that a tape stands for. Tables repeat their keys, so a short frame can
//! stand for much. Whoever fills a tape ends with [`check`].

use crate::wire::grammar::MOST_GROWTH;
use crate::wire::node::{Node, RawTexts, tag};
use crate::wire::output::Output;
use crate::wire::write::json;
use crate::{Error, ErrorKind, Limits};

/// Refuses `nodes` if they expand past the limit. `text_len` covers all their text, repeated keys
/// included; it settles nearly every message without a second look.
#[inline]
pub(crate) fn check(
    nodes: &[Node],
    texts: &RawTexts<'_>,
    text_len: usize,
    limits: &Limits,
) -> Result<(), Error> {
    if text_len > limits.expanded_size / MOST_GROWTH
        && json_len(nodes, texts) > limits.expanded_size
    {
        return Err(Error::new(ErrorKind::ExpandsTooFar));
    }
    Ok(())
}

#[cold]
fn json_len(nodes: &[Node], texts: &RawTexts<'_>) -> usize {
    let mut scalars = Output::new(&mut []);
    let mut punctuation = 0;
    for &node in nodes {
        if node.is_container() {
            // Two brackets, and the commas between the items.
            punctuation += 1 + node.len.max(1) as usize;
        } else {
            json::scalar(&mut scalars, node, texts);
            punctuation += usize::from(node.has(tag::KEY));
        }
    }
    scalars.len().saturating_add(punctuation)
}
