//! The store that lives as long as its process.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::{fmt, mem};

use accp_core::session::budget::IDLE_BYTES;
use accp_core::session::{Key, Store, copy_record};
use accp_core::{Error, ErrorKind};
use foldhash::HashMap;

/// Less waste than this is not worth a pass over the records.
const MIN_WASTE_BYTES: usize = 64 << 10;

/// Where a record is among the bytes.
type Place = Range<usize>;

/// How to take back one change.
#[derive(Clone)]
enum Undo {
    /// The key had this place before.
    Moved(Key, Option<Place>),
    /// What stood here is at the end of `overwritten`.
    Overwritten(Place),
}

/// A [`Store`] on the heap. The records share one buffer, so that a message costs no allocation.
#[derive(Clone, Default)]
pub struct MemoryStore {
    bytes: Vec<u8>,
    committed_len: usize,
    /// How many of the committed bytes belong to no record any more.
    waste: usize,
    dense: [Vec<Option<Place>>; Key::DENSE_TABLES as usize],
    sparse: HashMap<Key, Place>,
    undo: Vec<Undo>,
    overwritten: Vec<u8>,
}

impl MemoryStore {
    /// An empty store.
    pub fn new() -> Self {
        Self::default()
    }

    #[inline(always)]
    fn place(&self, key: Key) -> Option<Place> {
        match self.dense.get(usize::from(key.table)) {
            Some(table) => table.get(dense_index(key))?.clone(),
            None => self.sparse.get(&key).cloned(),
        }
    }

    /// Gives `key` a place at the end of the bytes, unless it has one of this length. Returns the one that it had.
    #[inline(always)]
    fn claim(&mut self, key: Key, len: usize) -> Result<Option<Place>, Error> {
        let end = self.bytes.len()..self.bytes.len() + len;
        let reuse_or_move = |old: &mut Place| {
            if old.len() == len {
                old.clone()
            } else {
                mem::replace(old, end.clone())
            }
        };
        let Some(table) = self.dense.get_mut(usize::from(key.table)) else {
            return Ok(match self.sparse.entry(key) {
                Entry::Occupied(entry) => Some(reuse_or_move(entry.into_mut())),
                Entry::Vacant(entry) => {
                    entry.insert(end);
                    None
                }
            });
        };
        let index = dense_index(key);
        if index >= table.len() {
            table
                .try_reserve((index - table.len()).saturating_add(1))
                .map_err(|_| ErrorKind::StorageFull)?;
            table.resize(index + 1, None);
        }
        Ok(match &mut table[index] {
            Some(old) => Some(reuse_or_move(old)),
            vacant => vacant.replace(end),
        })
    }

    /// For a key that has had a place.
    fn set_place(&mut self, key: Key, place: Option<Place>) {
        match (self.dense.get_mut(usize::from(key.table)), place) {
            (Some(table), place) => table[dense_index(key)] = place,
            (None, Some(place)) => _ = self.sparse.insert(key, place),
            (None, None) => _ = self.sparse.remove(&key),
        }
    }

    #[cold]
    fn drop_waste(&mut self) {
        let mut kept = Vec::with_capacity(self.bytes.len() - self.waste);
        for place in self
            .dense
            .iter_mut()
            .flatten()
            .flatten()
            .chain(self.sparse.values_mut())
        {
            let start = kept.len();
            kept.extend_from_slice(&self.bytes[place.clone()]);
            *place = start..kept.len();
        }
        self.bytes = kept;
        self.waste = 0;
    }

    #[cold]
    fn undo_changes(&mut self) {
        while let Some(change) = self.undo.pop() {
            match change {
                Undo::Moved(key, place) => self.set_place(key, place),
                Undo::Overwritten(place) => {
                    let start = self.overwritten.len() - place.len();
                    self.bytes[place].copy_from_slice(self.overwritten.drain(start..).as_slice());
                }
            }
        }
        self.bytes.truncate(self.committed_len);
    }
}

fn dense_index(key: Key) -> usize {
    usize::try_from(key.id).unwrap_or(usize::MAX)
}

impl Store for MemoryStore {
    #[inline]
    fn read(&mut self, key: Key, offset: usize, out: &mut [u8]) -> Result<Option<usize>, Error> {
        Ok(self
            .place(key)
            .map(|place| copy_record(&self.bytes[place], offset, out)))
    }

    #[inline]
    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), Error> {
        let len = head.len() + body.len();
        self.bytes
            .try_reserve(len)
            .map_err(|_| ErrorKind::StorageFull)?;
        match self.claim(key, len)? {
            Some(place) if place.len() == len => {
                let record = &mut self.bytes[place.clone()];
                self.overwritten.extend_from_slice(record);
                record[..head.len()].copy_from_slice(head);
                record[head.len()..].copy_from_slice(body);
                self.undo.push(Undo::Overwritten(place));
            }
            old => {
                self.bytes.extend_from_slice(head);
                self.bytes.extend_from_slice(body);
                self.undo.push(Undo::Moved(key, old));
            }
        }
        Ok(())
    }

    fn remove(&mut self, key: Key) -> Result<(), Error> {
        if let Some(place) = self.place(key) {
            self.set_place(key, None);
            self.undo.push(Undo::Moved(key, Some(place)));
        }
        Ok(())
    }

    #[inline]
    fn commit(&mut self) -> Result<(), Error> {
        for change in &self.undo {
            if let Undo::Moved(_, Some(place)) = change {
                self.waste += place.len();
            }
        }
        self.undo.clear();
        self.overwritten.clear();
        self.overwritten.shrink_to(IDLE_BYTES);
        if self.waste > MIN_WASTE_BYTES.max(self.bytes.len() / 2) {
            self.drop_waste();
        }
        self.committed_len = self.bytes.len();
        Ok(())
    }

    #[inline]
    fn roll_back(&mut self) {
        if !self.undo.is_empty() {
            self.undo_changes();
        }
    }
}

impl fmt::Debug for MemoryStore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("MemoryStore")
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaced_records_give_their_memory_back() {
        let mut store = MemoryStore::new();
        for turn in 0..2000 {
            store
                .write(Key { table: 9, id: 1 }, &[], &vec![7; 1000 + turn % 2])
                .unwrap();
            store.commit().unwrap();
        }
        assert!(store.bytes.len() < 2 * MIN_WASTE_BYTES);
    }
}
