//! The built-in short forms of payload keys: [`expand`] for readers, and [`shorten`] for writers.

use accp_schemas::word_index::WordIndex;

use crate::wire::node::{Node, tag};
use crate::wire::short;

/// A short form's place in `NAMES`. Its full key follows it.
struct Pair {
    start: u16,
    short_len: u8,
    full_len: u8,
}

include!(concat!(env!("OUT_DIR"), "/abbreviations.rs"));

/// The tag of a key that is known to need no quotes.
const PLAIN_KEY: u32 = tag::TEXT | tag::KEY | tag::JSON_CLEAN | tag::CLEAN | tag::UNBROKEN;

impl Pair {
    #[inline(always)]
    const fn short(&self) -> Node {
        Node {
            tag: PLAIN_KEY | tag::IN_NAMES,
            start: self.start as u32,
            len: self.short_len as u32,
            link: 0,
        }
    }

    #[inline(always)]
    const fn full(&self) -> Node {
        Node {
            start: self.start as u32 + self.short_len as u32,
            len: self.full_len as u32,
            ..self.short()
        }
    }
}

#[cfg(simd_blocks)]
pub(crate) const COUNT: usize = PAIRS.len();

/// A short form and its full key, for tables that are built at compile time.
#[cfg(simd_blocks)]
pub(crate) const fn names(index: usize) -> (&'static [u8], &'static [u8]) {
    let pair = &PAIRS[index];
    let (_, both) = NAMES.as_bytes().split_at(pair.start as usize);
    let (short, rest) = both.split_at(pair.short_len as usize);
    (short, rest.split_at(pair.full_len as usize).0)
}

#[cfg(simd_blocks)]
#[inline(always)]
pub(crate) fn full_key(index: usize) -> Node {
    PAIRS[index].full()
}

#[inline(always)]
fn spells(name: Node, key: &[u8]) -> bool {
    let known = NAMES.as_bytes().get(name.range());
    known.is_some_and(|known| short::is_same(key, known))
}

/// The pair whose `side` is `key`. Where flash is scarce, the index is not linked.
#[inline(always)]
fn find(index: &WordIndex, side: impl Fn(&Pair) -> Node, key: &[u8]) -> Option<&'static Pair> {
    let is_match = |pair: &&Pair| spells(side(pair), key);
    if cfg!(for_speed) {
        PAIRS.get(index.candidate(key)).filter(is_match)
    } else {
        PAIRS.iter().find(is_match)
    }
}

/// The full key that `key` is the short form of.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn expand(key: &[u8]) -> Option<Node> {
    find(&BY_SHORT, Pair::short, key).map(Pair::full)
}

/// The short form of `key`.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn shorten(key: &[u8]) -> Option<Node> {
    find(&BY_FULL, Pair::full, key).map(Pair::short)
}

/// Every built-in abbreviation, as its short form and its full key.
pub fn abbreviations() -> impl Iterator<Item = (&'static str, &'static str)> {
    let text = |name: Node| NAMES.get(name.range()).unwrap_or("");
    PAIRS
        .iter()
        .map(move |pair| (text(pair.short()), text(pair.full())))
}

/// The short form or the full key of a pair, counted from 1 for the last.
#[inline(always)]
pub(crate) fn from_end(count: usize, is_full: bool) -> Option<&'static str> {
    let pair = PAIRS.get(PAIRS.len().wrapping_sub(count))?;
    let name = if is_full { pair.full() } else { pair.short() };
    NAMES.get(name.range())
}
