//! The records in redb.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use accp_core::session::{Key, copy_record};
use redb::{
    ReadOnlyTable, ReadableDatabase, ReadableTable, Table, TableDefinition, WriteTransaction,
};

use super::backend::Backend;
use super::file::StoreFile;
use crate::session::Error;

type RecordKey = (u8, u64);
const RECORDS: TableDefinition<'_, RecordKey, &[u8]> = TableDefinition::new("records");
/// This bounds the memory of a session, however long it grows.
const CACHE_BYTES: usize = 8 << 20;

/// New records, and `None` for removed ones.
pub(super) type Changes = BTreeMap<Key, Option<Vec<u8>>>;

pub(super) struct Database {
    /// The last commit. Nobody else writes, so it is good until the next.
    snapshot: Option<ReadOnlyTable<RecordKey, &'static [u8]>>,
    redb: redb::Database,
    backend: Backend,
}

impl Database {
    /// Checks every page against its checksum, and writes nothing.
    pub(super) fn open(file: &Arc<StoreFile>) -> Result<Self, redb::Error> {
        let backend: Backend = Backend::holding_writes(Arc::clone(file));
        let redb: redb::Database = redb::Builder::new()
            .set_cache_size(CACHE_BYTES)
            .set_check_integrity_on_open(true)
            .create_with_backend(backend.clone())?;
        Ok(Self {
            snapshot: None,
            redb,
            backend,
        })
    }

    pub(super) fn create(file: &Arc<StoreFile>) -> Result<Self, redb::Error> {
        file.begin()?;
        let mut database: Self = Self::open(file)?;
        database.commit(Changes::new())?;
        file.finish()?;
        Ok(database)
    }

    pub(super) fn read(
        &mut self,
        key: Key,
        offset: usize,
        out: &mut [u8],
    ) -> Result<Option<usize>, redb::Error> {
        let snapshot: &ReadOnlyTable<RecordKey, &[u8]> = match &mut self.snapshot {
            Some(snapshot) => snapshot,
            none => none.insert(self.redb.begin_read()?.open_table(RECORDS)?),
        };
        Ok(snapshot
            .get((key.table, key.id))?
            .map(|record| copy_record(record.value(), offset, out)))
    }

    pub(super) fn commit(&mut self, changes: Changes) -> Result<(), redb::Error> {
        self.snapshot = None;
        self.backend.release_writes()?;
        let mut transaction: WriteTransaction = self.redb.begin_write()?;
        // With one phase, damage to the last commit before a crash passes for a torn write, and is dropped in silence.
        transaction.set_two_phase_commit(true);
        let mut table: Table<'_, RecordKey, &[u8]> = transaction.open_table(RECORDS)?;
        for (key, change) in changes {
            match change {
                Some(record) => table.insert((key.table, key.id), record.as_slice())?,
                None => table.remove((key.table, key.id))?,
            };
        }
        drop(table);
        Ok(transaction.commit()?)
    }
}

/// Tells the system's failures from faults in the file's contents.
pub(super) fn explain(file: &StoreFile, error: redb::Error) -> Error {
    match error {
        redb::Error::Io(source) if source.kind() == io::ErrorKind::UnexpectedEof => {
            file.damaged("it is cut short")
        }
        redb::Error::Io(source) if source.kind() == io::ErrorKind::InvalidData => {
            file.damaged(source)
        }
        redb::Error::Io(source) => file.failed()(source),
        redb::Error::Corrupted(cause) => file.damaged(cause),
        redb::Error::ValueTooLarge(_) | redb::Error::PreviousIo => {
            file.failed()(io::Error::other(error))
        }
        other => file.damaged(other),
    }
}
