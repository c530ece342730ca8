//! Puts a map's keys in writing order by linking them, so that no node moves and no memory is
//! needed.
//!
//! A draft calls [`sort_all`], and the writers follow the links. Links count from the map's own
//! node. The map's link is its first key, and 0 ends the list.

use core::cmp::Ordering;

use super::node::{Node, RawTexts, Texts, raw, tag};
use super::value::Value;
use crate::{Error, ErrorKind};

/// Sorts every map in `nodes`.
pub(crate) fn sort_all(nodes: &mut [Node], texts: &RawTexts<'_>) {
    for index in 0..nodes.len() {
        if let Some(map) = nodes.get_mut(index..)
            && Node::at(map, 0).kind() == tag::MAP
        {
            sort(map, texts);
        }
    }
}

/// Sorts every map in `nodes`, and refuses a key that stands twice in one.
pub(crate) fn sort_all_distinct(nodes: &mut [Node], texts: &Texts<'_>) -> Result<(), Error> {
    let bytes = raw(texts);
    for index in 0..nodes.len() {
        if nodes[index].kind() == tag::MAP
            && let Some(key) = sort(&mut nodes[index..], &bytes)
        {
            let error = Error::new(ErrorKind::RepeatedKey).about(key.text(texts));
            return Err(Value::first(&[key], texts).locate(error));
        }
    }
    Ok(())
}

/// Links the keys of the map at the start of `map`. Of equal keys only the last is linked.
/// Returns the map's last repeat, which is the same however the runs were cut.
pub(crate) fn sort(map: &mut [Node], texts: &RawTexts<'_>) -> Option<Node> {
    let count = Node::at(map, 0).len as usize;
    let mut sorter = Sorter {
        map,
        texts,
        repeated: None,
        repeated_at: 0,
    };
    let first = sorter.sort_run(&mut 1, count);
    sorter.link(0, first);
    sorter.repeated
}

/// The order of keys: by their bytes, and the bare one first on a tie.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn compare(left: Node, right: Node, texts: &RawTexts<'_>) -> Ordering {
    if !cfg!(for_speed) {
        return compare_whole(left, right, texts);
    }
    // Equal prefixes settle it only if the lengths and the quotes agree too.
    let is_twin = left.len == right.len && (left.tag ^ right.tag) & tag::SHADOWED == 0;
    for skipped in [0, 8] {
        match prefix(left, skipped, texts).cmp(&prefix(right, skipped, texts)) {
            Ordering::Equal if is_twin && left.len <= skipped + 8 => return Ordering::Equal,
            Ordering::Equal if left.len.min(right.len) < skipped + 8 => break,
            Ordering::Equal => {}
            order => return order,
        }
    }
    compare_whole(left, right, texts)
}

#[inline(never)]
fn compare_whole(left: Node, right: Node, texts: &RawTexts<'_>) -> Ordering {
    left.bytes(texts)
        .cmp(right.bytes(texts))
        .then(left.has(tag::SHADOWED).cmp(&right.has(tag::SHADOWED)))
}

/// Eight bytes of a key, after the `skipped` that it is known to have, as a number in the same
/// order: `ab` is 0x6162_0000_0000_0000.
#[inline(always)]
fn prefix(key: Node, skipped: u32, texts: &RawTexts<'_>) -> u64 {
    let key = Node {
        start: key.start + skipped,
        len: key.len - skipped,
        ..key
    };
    let from_key = texts[key.source()].get(key.start as usize..);
    match from_key.and_then(<[u8]>::first_chunk) {
        Some(&word) => {
            // One load takes what follows a short key too, and the mask clears that.
            let past_key = u64::MAX.unbounded_shr(key.len.min(8) * 8);
            u64::from_be_bytes(word) & !past_key
        }
        None => key
            .bytes(texts)
            .iter()
            .rev()
            .fold(0, |word: u64, &byte| word >> 8 | u64::from(byte) << 56),
    }
}

/// Runs up to this long are sorted by insertion.
const SHORT_RUN: usize = if cfg!(for_speed) { 16 } else { 8 };

struct Sorter<'s, 'a> {
    map: &'s mut [Node],
    texts: &'s RawTexts<'a>,
    /// The last key that stands twice, and its index.
    repeated: Option<Node>,
    repeated_at: usize,
}

impl Sorter<'_, '_> {
    #[inline(always)]
    fn link(&mut self, from: usize, to: usize) {
        Node::update(self.map, from, |node| node.link = to as u32);
    }

    /// Sorts the `count` keys from `*next` on, and moves `*next` past them. The recursion halves,
    /// so it is shallow.
    fn sort_run(&mut self, next: &mut usize, count: usize) -> usize {
        if count > SHORT_RUN {
            let earlier = self.sort_run(next, count / 2);
            let later = self.sort_run(next, count - count / 2);
            return self.merge(earlier, later);
        }
        if cfg!(for_speed)
            && let Some(first) = self.sort_distinct(next, count)
        {
            return first;
        }
        let mut first = 0;
        for _ in 0..count {
            self.link(*next, 0);
            first = self.merge(first, *next);
            *next += 1 + Node::at(self.map, *next + 1).extent();
        }
        first
    }

    /// Sorts a short run on the stack, as numbers: a key's first seven bytes, then its turn in the
    /// run. Gives up on meeting two equal keys.
    #[inline(always)]
    fn sort_distinct(&mut self, next: &mut usize, count: usize) -> Option<usize> {
        let mut run = [0u64; SHORT_RUN];
        let mut places = [0; SHORT_RUN];
        let run = run.get_mut(..count)?;
        let mut index = *next;
        for turn in 0..run.len() {
            let [key, value] = self.map.get(index..)?.first_chunk()?;
            let mut rank = prefix(*key, 0, self.texts) & !0xFF | turn as u64;
            // Every earlier rank is visited, since a branch on the order would be mispredicted.
            for earlier in &mut run[..turn] {
                let lesser = rank.min(*earlier);
                rank = rank.max(*earlier);
                *earlier = lesser;
            }
            run[turn] = rank;
            places[turn] = index as u32;
            index += 1 + value.extent();
        }
        let place = |rank: u64| places[rank as usize % SHORT_RUN] as usize;
        // Ranks that differ only in their last byte, the turn, are ordered by their whole keys.
        for mut at in 1..run.len() {
            while at > 0 && (run[at - 1] ^ run[at]) >> 8 == 0 {
                let earlier = Node::at(self.map, place(run[at - 1]));
                let later = Node::at(self.map, place(run[at]));
                match compare(earlier, later, self.texts) {
                    Ordering::Less => break,
                    Ordering::Equal => return None,
                    Ordering::Greater => run.swap(at - 1, at),
                }
                at -= 1;
            }
        }
        *next = index;
        Some(run.iter().rev().fold(0, |after: usize, &rank| {
            self.link(place(rank), after);
            place(rank)
        }))
    }

    /// The map's own link serves as the head of the merged list.
    #[cfg_attr(for_speed, inline(always))]
    fn merge(&mut self, mut earlier: usize, mut later: usize) -> usize {
        let mut last = 0;
        while earlier != 0 && later != 0 {
            let left = Node::at(self.map, earlier);
            let right = Node::at(self.map, later);
            let taken = match compare(left, right, self.texts) {
                Ordering::Less => core::mem::replace(&mut earlier, left.link as usize),
                Ordering::Greater => core::mem::replace(&mut later, right.link as usize),
                Ordering::Equal => {
                    if later > self.repeated_at {
                        // An expanded key has no place in the input to blame.
                        let has_place = right.offset().is_some();
                        self.repeated = Some(if has_place { right } else { left });
                        self.repeated_at = later;
                    }
                    earlier = left.link as usize;
                    continue;
                }
            };
            self.link(last, taken);
            last = taken;
        }
        // One of the two lists has ended, and so is 0.
        self.link(last, earlier | later);
        Node::at(self.map, 0).link as usize
    }
}
