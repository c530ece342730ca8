//! Puts a map's keys in writing order by linking them, so that no node moves and no memory is needed.
//!
//! Links count from the map's own node. The map's link is its first key, and 0 ends the list.

use core::cmp::Ordering;

use super::node::{Node, RawTexts, tag};

/// Sorts every map in `nodes`.
pub(crate) fn sort_all(nodes: &mut [Node], texts: &RawTexts<'_>) {
    for index in 0..nodes.len() {
        if Node::at(nodes, index).kind() == tag::MAP {
            sort(nodes.get_mut(index..).unwrap_or(&mut []), texts);
        }
    }
}

/// Links the keys of the map at the start of `map`. Of equal keys only the last is linked, and one
/// that had an equal is returned.
pub(crate) fn sort(map: &mut [Node], texts: &RawTexts<'_>) -> Option<Node> {
    let mut sorter: Sorter<'_, '_> = Sorter { map, texts, repeated: None };
    let count: usize = Node::at(sorter.map, 0).len as usize;
    let first: usize = sorter.sort_run(&mut 1, count);
    sorter.link(0, first);
    sorter.repeated
}

/// The order of keys: by their bytes, and the bare one first on a tie.
#[cfg_attr(tuned, inline(always))]
pub(crate) fn compare(left: Node, right: Node, texts: &RawTexts<'_>) -> Ordering {
    if cfg!(tuned)
        && let (Some(left), Some(right)) = (prefix(left, texts), prefix(right, texts))
        && left != right
    {
        return left.cmp(&right);
    }
    left.bytes(texts).cmp(right.bytes(texts)).then(left.has(tag::SHADOWED).cmp(&right.has(tag::SHADOWED)))
}

/// A key's first eight bytes as a number in the same order, where its source has that many to read.
#[inline(always)]
fn prefix(key: Node, texts: &RawTexts<'_>) -> Option<u64> {
    let word: u64 = u64::from_be_bytes(*texts[key.source()].get(key.start as usize..)?.first_chunk()?);
    Some(word & !u64::MAX.unbounded_shr(key.len.min(8) * 8))
}

/// Runs up to this long are sorted by insertion.
const SHORT_RUN: usize = 8;

struct Sorter<'s, 'a> {
    map: &'s mut [Node],
    texts: &'s RawTexts<'a>,
    repeated: Option<Node>,
}

impl Sorter<'_, '_> {
    #[inline(always)]
    fn link(&mut self, from: usize, to: usize) {
        Node::update(self.map, from, |node| node.link = to as u32);
    }

    /// Sorts the `count` keys from `*next` on, and moves `*next` past them. The recursion halves, so it is shallow.
    fn sort_run(&mut self, next: &mut usize, count: usize) -> usize {
        if count > SHORT_RUN {
            let earlier: usize = self.sort_run(next, count / 2);
            let later: usize = self.sort_run(next, count - count / 2);
            return self.merge(earlier, later);
        }
        let mut first: usize = 0;
        for _ in 0..count {
            self.link(*next, 0);
            first = self.merge(first, *next);
            *next += 1 + Node::at(self.map, *next + 1).extent();
        }
        first
    }

    /// The map's own link serves as the head of the merged list.
    #[cfg_attr(tuned, inline(always))]
    fn merge(&mut self, mut earlier: usize, mut later: usize) -> usize {
        let mut last: usize = 0;
        while earlier != 0 && later != 0 {
            let (left, right): (Node, Node) = (Node::at(self.map, earlier), Node::at(self.map, later));
            let taken: usize = match compare(left, right, self.texts) {
                Ordering::Less => core::mem::replace(&mut earlier, left.link as usize),
                Ordering::Greater => core::mem::replace(&mut later, right.link as usize),
                Ordering::Equal => {
                    self.repeated = Some(if right.offset().is_some() { right } else { left });
                    earlier = left.link as usize;
                    continue;
                }
            };
            self.link(last, taken);
            last = taken;
        }
        self.link(last, earlier | later);
        Node::at(self.map, 0).link as usize
    }
}
