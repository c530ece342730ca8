//! Either of the host's stores, as one type.

use std::collections::BTreeMap;

use accp_core::Error;
use accp_core::session::{Key, Store};

use super::memory::MemoryStore;

pub(super) enum Storage {
    Memory(Box<Journaled>),
    #[cfg(feature = "durable")]
    Disk(Box<super::disk::DiskStore>),
}

/// A store in memory that can take back a batch of commits.
#[derive(Default)]
pub(super) struct Journaled {
    store: MemoryStore,
    /// During a batch, each changed record as it was before; `None` for one that was absent.
    journal: Option<BTreeMap<Key, Option<Vec<u8>>>>,
}

#[cfg(feature = "durable")]
impl Storage {
    pub(super) fn is_in_batch(&self) -> bool {
        match self {
            Self::Memory(store) => store.journal.is_some(),
            Self::Disk(store) => store.is_in_batch(),
        }
    }

    pub(super) fn begin_batch(&mut self) {
        match self {
            Self::Memory(store) => store.journal = Some(BTreeMap::new()),
            Self::Disk(store) => store.begin_batch(),
        }
    }

    pub(super) fn end_batch(&mut self) -> Result<(), super::Error> {
        match self {
            Self::Memory(store) => store.journal = None,
            Self::Disk(store) => store.end_batch()?,
        }
        Ok(())
    }

    pub(super) fn abandon_batch(&mut self) -> Result<(), Error> {
        match self {
            Self::Memory(journaled) => {
                let store = &mut journaled.store;
                for (key, before) in journaled.journal.take().unwrap_or_default() {
                    match before {
                        Some(record) => store.write(key, &record, &[])?,
                        None => store.remove(key)?,
                    }
                }
                store.commit()
            }
            Self::Disk(store) => {
                store.abandon_batch();
                Ok(())
            }
        }
    }
}

impl Journaled {
    /// Call this before the record changes.
    #[inline]
    fn remember(&mut self, key: Key) -> Result<(), Error> {
        if let Some(journal) = &mut self.journal
            && !journal.contains_key(&key)
        {
            let mut before = self.store.read(key, 0, &mut [])?.map(|len| vec![0; len]);
            if let Some(record) = &mut before {
                self.store.read(key, 0, record)?;
            }
            journal.insert(key, before);
        }
        Ok(())
    }
}

impl Store for Journaled {
    #[inline]
    fn read(&mut self, key: Key, offset: usize, out: &mut [u8]) -> Result<Option<usize>, Error> {
        self.store.read(key, offset, out)
    }

    #[inline]
    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), Error> {
        self.remember(key)?;
        self.store.write(key, head, body)
    }

    fn remove(&mut self, key: Key) -> Result<(), Error> {
        self.remember(key)?;
        self.store.remove(key)
    }

    #[inline]
    fn commit(&mut self) -> Result<(), Error> {
        self.store.commit()
    }

    #[inline]
    fn roll_back(&mut self) {
        self.store.roll_back();
    }
}

macro_rules! either {
    ($storage:expr, $store:ident => $call:expr) => {
        match $storage {
            Storage::Memory($store) => $call,
            #[cfg(feature = "durable")]
            Storage::Disk($store) => $call,
        }
    };
}

impl Store for Storage {
    fn read(&mut self, key: Key, offset: usize, out: &mut [u8]) -> Result<Option<usize>, Error> {
        either!(self, store => store.read(key, offset, out))
    }

    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), Error> {
        either!(self, store => store.write(key, head, body))
    }

    fn remove(&mut self, key: Key) -> Result<(), Error> {
        either!(self, store => store.remove(key))
    }

    fn commit(&mut self) -> Result<(), Error> {
        either!(self, store => store.commit())
    }

    fn roll_back(&mut self) {
        either!(self, store => store.roll_back());
    }

    fn is_durable(&self) -> bool {
        !matches!(self, Self::Memory(_))
    }
}
