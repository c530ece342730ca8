//! The store that lives as long as its process.

use std::{fmt, mem};

use accp_core::session::{Key, Store, copy_record};
use accp_core::{Error, ErrorKind};
use foldhash::HashMap;
use smallvec::SmallVec;

/// Most of the records that a message changes are a few counters, which need no allocation.
type Record = SmallVec<[u8; 32]>;

/// A [`Store`] on the heap.
#[derive(Clone, Default)]
pub struct MemoryStore {
    dense: [Vec<Option<Record>>; Key::TABLES as usize],
    sparse: HashMap<Key, Record>,
    /// What each change of this transaction replaced.
    replaced: Vec<(Key, Option<Record>)>,
}

impl MemoryStore {
    /// An empty store.
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn replace(&mut self, key: Key, record: Option<Record>) -> Result<Option<Record>, Error> {
        if !key.is_dense() {
            return Ok(match record {
                Some(record) => self.sparse.insert(key, record),
                None => self.sparse.remove(&key),
            });
        }
        let table: &mut Vec<Option<Record>> = &mut self.dense[usize::from(key.table)];
        let index: usize = dense_index(key);
        if index >= table.len() {
            table.try_reserve((index - table.len()).saturating_add(1)).map_err(|_| ErrorKind::StorageFull)?;
            table.resize(index + 1, None);
        }
        Ok(mem::replace(&mut table[index], record))
    }

    #[inline]
    fn change(&mut self, key: Key, record: Option<Record>) -> Result<(), Error> {
        self.replace(key, record).map(|old| self.replaced.push((key, old)))
    }
}

fn dense_index(key: Key) -> usize {
    usize::try_from(key.id).unwrap_or(usize::MAX)
}

impl Store for MemoryStore {
    #[inline]
    fn read(&mut self, key: Key, offset: usize, out: &mut [u8]) -> Result<Option<usize>, Error> {
        let record: Option<&Record> = match key.is_dense() {
            true => self.dense[usize::from(key.table)].get(dense_index(key)).and_then(Option::as_ref),
            false => self.sparse.get(&key),
        };
        Ok(record.map(|record| copy_record(record, offset, out)))
    }

    #[inline]
    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), Error> {
        let mut record: Record = Record::with_capacity(head.len() + body.len());
        record.extend_from_slice(head);
        record.extend_from_slice(body);
        self.change(key, Some(record))
    }

    fn remove(&mut self, key: Key) -> Result<(), Error> {
        self.change(key, None)
    }

    #[inline]
    fn commit(&mut self) -> Result<(), Error> {
        self.replaced.clear();
        Ok(())
    }

    #[inline]
    fn roll_back(&mut self) {
        while let Some((key, record)) = self.replaced.pop() {
            // The slot exists, since it was changed.
            let _ = self.replace(key, record);
        }
    }
}

impl fmt::Debug for MemoryStore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("MemoryStore").finish_non_exhaustive()
    }
}
