//! Either of the host's stores, as one type.

use accp_core::Error;
use accp_core::session::{Key, Store};

use super::memory::MemoryStore;

pub(super) enum Storage {
    Memory(Box<MemoryStore>),
    #[cfg(feature = "durable")]
    Disk(Box<super::disk::DiskStore>),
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
