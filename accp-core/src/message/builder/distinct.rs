//! Closes a map in which no key may replace another's value, as under serde's `flatten`.

use super::Builder;
use crate::wire::node::{Node, RawTexts};
use crate::wire::order;
use crate::{Error, ErrorKind};

/// The link of a key that will be written. The finish links every key afresh.
const WRITTEN: u32 = u32::MAX;

/// Up to so many keys, it is quicker to compare their hashes than to sort them.
const FEW_KEYS: usize = 32;

impl Builder<'_> {
    /// Closes the open map, and refuses it if one key stands in it with two different values.
    pub(crate) fn end_distinct(&mut self) -> Result<(), Error> {
        let start = self.tape.open;
        self.end();
        if self.is_counting() || self.mistake.is_some() || self.tape.scratch.is_overfull() {
            // The finish will fail, and say why.
            return Ok(());
        }
        // A builder copies all of its text into scratch.
        let texts = [self.tape.scratch.written(); _];
        let map = self
            .tape
            .nodes
            .get_mut(start..self.tape.len)
            .unwrap_or(&mut []);
        if !may_repeat(map, &texts) || order::sort(map, &texts).is_none() {
            return Ok(());
        }
        mark_written_keys(map);
        let dropped = entries(map).filter(|(key, _)| key.link != WRITTEN);
        for (key, value) in dropped {
            let name = key.bytes(&texts);
            let mut rivals = entries(map).filter(|(other, _)| other.bytes(&texts) == name);
            if rivals.any(|(_, other)| !are_alike(value, other, &texts)) {
                let name = str::from_utf8(name).unwrap_or("");
                return Err(Error::described(
                    ErrorKind::RepeatedKey,
                    name,
                    "one of its values would be lost",
                ));
            }
        }
        Ok(())
    }
}

/// Equal keys have equal hashes, so most maps need not be sorted here.
fn may_repeat(map: &[Node], texts: &RawTexts<'_>) -> bool {
    let mix = |hash: u32, &byte: &u8| hash.rotate_left(5) ^ u32::from(byte);
    let mut hashes = heapless::Vec::<u32, FEW_KEYS>::new();
    entries(map).any(|(key, _)| {
        let hash = key.bytes(texts).iter().fold(0, mix);
        hashes.contains(&hash) || hashes.push(hash).is_err()
    })
}

/// Sorting has linked the last of equal keys alone.
fn mark_written_keys(map: &mut [Node]) {
    let mut next = Node::at(map, 0).link as usize;
    while let Some(key) = map.get_mut(next).filter(|_| next != 0) {
        next = core::mem::replace(&mut key.link, WRITTEN) as usize;
    }
}

/// Each key of the map, with the nodes of its value.
fn entries(map: &[Node]) -> impl Iterator<Item = (&Node, &[Node])> {
    let mut rest = map.get(1..).unwrap_or(&[]);
    core::iter::from_fn(move || {
        let key = rest.split_off_first()?;
        Some((key, rest.split_off(..rest.first()?.extent())?))
    })
}

fn are_alike(left: &[Node], right: &[Node], texts: &RawTexts<'_>) -> bool {
    let outline = |node: &Node| {
        let text = (!node.is_container()).then(|| node.bytes(texts));
        (node.kind(), node.extent(), text)
    };
    left.iter().map(outline).eq(right.iter().map(outline))
}
