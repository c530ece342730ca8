//! A store in one buffer of fixed size.

use core::ops::Range;

use super::store::{Key, Store, copy_record};
use crate::{Error, ErrorKind};

/// A status, the table, the id and the length.
const PREFIX: usize = 1 + 1 + 8 + 4;
const LIVE: u8 = 0;
/// Replaced in the open transaction, so a roll-back revives it.
const REPLACED: u8 = 1;

/// A store in a buffer that the caller supplies, such as `[u8; 16384]` or `&mut [u8]`.
///
/// When the buffer is full it says [`StorageFull`](ErrorKind::StorageFull), and drops nothing. A look-up
/// walks the records, so it suits tens or hundreds of kilobytes.
#[derive(Debug)]
pub struct BoundedStore<B> {
    buffer: B,
    len: usize,
    committed: usize,
}

struct Record {
    key: Key,
    status: u8,
    bytes: Range<usize>,
}

impl<B: AsMut<[u8]>> BoundedStore<B> {
    /// An empty store.
    pub const fn new(buffer: B) -> Self {
        Self {
            buffer,
            len: 0,
            committed: 0,
        }
    }

    /// How many bytes of the buffer are taken.
    pub const fn used(&self) -> usize {
        self.len
    }

    fn record_at(&mut self, at: usize) -> Option<Record> {
        let (&[status, table], rest) = self
            .buffer
            .as_mut()
            .get(at..self.len)?
            .split_first_chunk()?;
        let (id, rest) = rest.split_first_chunk()?;
        let len = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        Some(Record {
            key: Key {
                table,
                id: u64::from_le_bytes(*id),
            },
            status,
            bytes: at + PREFIX..at + PREFIX + len,
        })
    }

    fn find(&mut self, key: Key) -> Option<Range<usize>> {
        let mut at = 0;
        loop {
            let record = self.record_at(at)?;
            if record.key == key && record.status == LIVE {
                return Some(record.bytes);
            }
            at = record.bytes.end;
        }
    }
}

impl<B: AsMut<[u8]>> Store for BoundedStore<B> {
    fn read(&mut self, key: Key, offset: usize, out: &mut [u8]) -> Result<Option<usize>, Error> {
        Ok(self
            .find(key)
            .map(|bytes| copy_record(&self.buffer.as_mut()[bytes], offset, out)))
    }

    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), Error> {
        let len = u32::try_from(head.len() + body.len()).map_err(|_| ErrorKind::StorageFull)?;
        if PREFIX + len as usize > self.buffer.as_mut().len() - self.len {
            return Err(ErrorKind::StorageFull.into());
        }
        self.remove(key)?;
        for part in [
            &[LIVE, key.table][..],
            &key.id.to_le_bytes(),
            &len.to_le_bytes(),
            head,
            body,
        ] {
            self.buffer.as_mut()[self.len..][..part.len()].copy_from_slice(part);
            self.len += part.len();
        }
        Ok(())
    }

    fn remove(&mut self, key: Key) -> Result<(), Error> {
        if let Some(bytes) = self.find(key) {
            self.buffer.as_mut()[bytes.start - PREFIX] = REPLACED;
        }
        Ok(())
    }

    fn commit(&mut self) -> Result<(), Error> {
        let mut at = 0;
        let mut kept = 0;
        while let Some(record) = self.record_at(at) {
            if record.status == LIVE {
                if kept < at {
                    self.buffer.as_mut().copy_within(at..record.bytes.end, kept);
                }
                kept += record.bytes.end - at;
            }
            at = record.bytes.end;
        }
        (self.len, self.committed) = (kept, kept);
        Ok(())
    }

    fn roll_back(&mut self) {
        self.len = self.committed;
        let mut at = 0;
        while let Some(record) = self.record_at(at) {
            self.buffer.as_mut()[at] = LIVE;
            at = record.bytes.end;
        }
    }
}
