//! The storage that a session asks of its caller.

use crate::Error;

/// Where a record is kept. What the two numbers mean is the session's matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Key {
    /// The kind of record.
    pub table: u8,
    /// The record within its table: a counter, or a well-mixed hash.
    pub id: u64,
}

impl Key {
    /// In the tables below this one, ids count up from 0 or 1 and none is removed, so that a vector can hold each.
    pub const DENSE_TABLES: u8 = 8;
}

/// Records of bytes, changed in transactions.
///
/// A transaction starts with the first call after a [`commit`](Self::commit) or a
/// [`roll_back`](Self::roll_back), and reads see its changes. A session leaves no change pending when it
/// returns. A store reports [`StorageFull`](crate::ErrorKind::StorageFull) or
/// [`Storage`](crate::ErrorKind::Storage); the session then rolls back.
pub trait Store {
    /// Copies as much of the record as fits `out`, from `offset` on. Returns the whole record's length.
    fn read(&mut self, key: Key, offset: usize, out: &mut [u8]) -> Result<Option<usize>, Error>;

    /// Makes `head` and `body`, joined, the record under `key`.
    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), Error>;

    /// Removes the record, if there is one.
    fn remove(&mut self, key: Key) -> Result<(), Error>;

    /// Keeps all of the transaction's changes, or none. A durable store has them on disk when it returns.
    fn commit(&mut self) -> Result<(), Error>;

    /// Takes back the transaction's changes.
    fn roll_back(&mut self);

    /// Whether the store is on a disk, which has room for the whole audit log.
    fn is_durable(&self) -> bool {
        false
    }
}

impl<S: Store + ?Sized> Store for &mut S {
    fn read(&mut self, key: Key, offset: usize, out: &mut [u8]) -> Result<Option<usize>, Error> {
        (**self).read(key, offset, out)
    }

    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), Error> {
        (**self).write(key, head, body)
    }

    fn remove(&mut self, key: Key) -> Result<(), Error> {
        (**self).remove(key)
    }

    fn commit(&mut self) -> Result<(), Error> {
        (**self).commit()
    }

    fn roll_back(&mut self) {
        (**self).roll_back();
    }

    fn is_durable(&self) -> bool {
        (**self).is_durable()
    }
}

/// Does the copying of [`Store::read`] for a store that holds `record`, and returns its length.
#[inline]
pub fn copy_record(record: &[u8], offset: usize, out: &mut [u8]) -> usize {
    let rest = record.get(offset..).unwrap_or(&[]);
    let len = rest.len().min(out.len());
    out[..len].copy_from_slice(&rest[..len]);
    record.len()
}
