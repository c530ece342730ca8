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
    if !cfg!(tuned) {
        return compare_whole(left, right, texts);
    }
    let is_short_twin: bool = left.len == right.len && left.len <= 8 && (left.tag ^ right.tag) & tag::SHADOWED == 0;
    match prefix(left, texts).cmp(&prefix(right, texts)) {
        Ordering::Equal if !is_short_twin => compare_whole(left, right, texts),
        order => order,
    }
}

#[inline(never)]
fn compare_whole(left: Node, right: Node, texts: &RawTexts<'_>) -> Ordering {
    left.bytes(texts).cmp(right.bytes(texts)).then(left.has(tag::SHADOWED).cmp(&right.has(tag::SHADOWED)))
}

/// A key's first eight bytes as a number in the same order.
#[inline(always)]
fn prefix(key: Node, texts: &RawTexts<'_>) -> u64 {
    match texts[key.source()].get(key.start as usize..).and_then(<[u8]>::first_chunk) {
        Some(&word) => u64::from_be_bytes(word) & !u64::MAX.unbounded_shr(key.len.min(8) * 8),
        None => key.bytes(texts).iter().rev().fold(0, |word: u64, &byte| word >> 8 | u64::from(byte) << 56),
    }
}

/// Runs up to this long are sorted by insertion.
const SHORT_RUN: usize = if cfg!(tuned) { 16 } else { 8 };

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
        if cfg!(tuned)
            && let Some(first) = self.sort_distinct(next, count)
        {
            return first;
        }
        let mut first: usize = 0;
        for _ in 0..count {
            self.link(*next, 0);
            first = self.merge(first, *next);
            *next += 1 + Node::at(self.map, *next + 1).extent();
        }
        first
    }

    /// Sorts a short run on the stack, each key's prefix beside it. Gives up on meeting two equal keys.
    #[inline(never)]
    fn sort_distinct(&mut self, next: &mut usize, count: usize) -> Option<usize> {
        let mut run: [(u64, usize); SHORT_RUN] = [(0, 0); SHORT_RUN];
        let run: &mut [(u64, usize)] = run.get_mut(..count)?;
        let mut index: usize = *next;
        for len in 0..run.len() {
            let &[key, value] = self.map.get(index..)?.first_chunk()?;
            let (prefix, mut place): (u64, usize) = (prefix(key, self.texts), len);
            while place > 0 {
                let (other_prefix, other): (u64, usize) = run[place - 1];
                match other_prefix.cmp(&prefix).then_with(|| compare_whole(Node::at(self.map, other), key, self.texts))
                {
                    Ordering::Less => break,
                    Ordering::Equal => return None,
                    Ordering::Greater => (run[place], place) = (run[place - 1], place - 1),
                }
            }
            run[place] = (prefix, index);
            index += 1 + value.extent();
        }
        *next = index;
        Some(run.iter().rev().fold(0, |after: usize, &(_, key)| {
            self.link(key, after);
            key
        }))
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
