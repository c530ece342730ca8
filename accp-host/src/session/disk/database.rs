//! The records in redb: a [`Database`] reads them from its last commit, and commits changes.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use accp_core::session::{Key, copy_record};
use redb::{ReadOnlyTable, ReadableDatabase, ReadableTable, TableDefinition, TableError};

use super::backend::Backend;
use super::file::{Format, StoreFile};
use super::parts::{self, PARTS, PartKey};
use crate::session::Error;

type RecordKey = (u8, u64);
const RECORDS: TableDefinition<'_, RecordKey, &[u8]> = TableDefinition::new("records");
/// This bounds the memory of a session, however long it grows.
const CACHE_BYTES: usize = 8 << 20;

/// New records, and `None` for removed ones.
pub(super) type Changes = BTreeMap<Key, Option<Vec<u8>>>;

pub(super) struct Database {
    /// The last commit. Nobody else writes, so it is good until the next.
    snapshot: Option<Snapshot>,
    /// Whether a large record has ever been stored.
    has_parts: bool,
    redb: redb::Database,
    backend: Backend,
    file: Arc<StoreFile>,
}

/// A record is in one of the two tables, never in both.
struct Snapshot {
    records: ReadOnlyTable<RecordKey, &'static [u8]>,
    parts: Option<ReadOnlyTable<PartKey, &'static [u8]>>,
}

impl Database {
    /// Checks every page against its checksum, and writes nothing.
    pub(super) fn open(file: &Arc<StoreFile>) -> Result<Self, redb::Error> {
        let backend = Backend::holding_writes(Arc::clone(file));
        let redb = redb::Builder::new()
            .set_cache_size(CACHE_BYTES)
            .set_check_integrity_on_open(true)
            .create_with_backend(backend.clone())?;
        let has_parts = match redb.begin_read()?.open_table(PARTS) {
            Ok(_) => true,
            Err(TableError::TableDoesNotExist(_)) => false,
            Err(error) => return Err(error.into()),
        };
        Ok(Self {
            snapshot: None,
            has_parts,
            redb,
            backend,
            file: Arc::clone(file),
        })
    }

    pub(super) fn create(file: &Arc<StoreFile>) -> Result<Self, redb::Error> {
        file.begin()?;
        let mut database = Self::open(file)?;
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
        let snapshot = match &mut self.snapshot {
            Some(snapshot) => snapshot,
            none => {
                let transaction = self.redb.begin_read()?;
                let parts = self.has_parts.then(|| transaction.open_table(PARTS));
                none.insert(Snapshot {
                    records: transaction.open_table(RECORDS)?,
                    parts: parts.transpose()?,
                })
            }
        };
        match (snapshot.records.get((key.table, key.id))?, &snapshot.parts) {
            (Some(record), _) => Ok(Some(copy_record(record.value(), offset, out))),
            (None, Some(table)) => Ok(parts::read(table, key, offset, out)?),
            (None, None) => Ok(None),
        }
    }

    pub(super) fn commit(&mut self, changes: Changes) -> Result<(), redb::Error> {
        self.snapshot = None;
        let needs_parts = changes.values().flatten().any(|it| parts::is_large(it));
        // A reader's commits stay among the held writes.
        if self.file.is_writable() {
            self.backend.release_writes()?;
            if needs_parts && !self.has_parts {
                self.file.set_format(Format::WithParts)?;
            }
        }
        self.has_parts |= needs_parts;

        let mut transaction = self.redb.begin_write()?;
        // With one phase, damage to the last commit before a crash passes for a torn write, and is
        // dropped in silence.
        transaction.set_two_phase_commit(true);
        self.apply(changes, &transaction)?;
        Ok(transaction.commit()?)
    }

    fn apply(
        &self,
        changes: Changes,
        transaction: &redb::WriteTransaction,
    ) -> Result<(), redb::Error> {
        let mut records = transaction.open_table(RECORDS)?;
        let parts = self.has_parts.then(|| transaction.open_table(PARTS));
        let mut parts = parts.transpose()?;
        for (key, mut change) in changes {
            if let Some(table) = &mut parts {
                parts::remove(table, key)?;
                if let Some(record) = change.take_if(|record| parts::is_large(record)) {
                    parts::insert(table, key, &record)?;
                }
            }
            match change {
                Some(record) => records.insert((key.table, key.id), record.as_slice())?,
                None => records.remove((key.table, key.id))?,
            };
        }
        Ok(())
    }
}

/// Tells the system's failures from faults in the file's contents.
pub(super) fn explain(file: &StoreFile, error: redb::Error) -> Error {
    match error {
        redb::Error::Io(source) => match source.kind() {
            io::ErrorKind::UnexpectedEof => file.damaged("it is cut short"),
            io::ErrorKind::InvalidData => file.damaged(source),
            _ => file.failed(source),
        },
        redb::Error::Corrupted(cause) => match newer_redb_format(&cause) {
            Some(version) => file.newer(version),
            None => file.damaged(cause),
        },
        redb::Error::ValueTooLarge(_) | redb::Error::PreviousIo => {
            file.failed(io::Error::other(error))
        }
        other => file.damaged(other),
    }
}

/// redb tells a format that it does not know from damage only in words: "Expected file format
/// version <= 3, found 4".
fn newer_redb_format(cause: &str) -> Option<u64> {
    let versions = cause.strip_prefix("Expected file format version <= ")?;
    let (known, found) = versions.split_once(", found ")?;
    let known: u64 = known.parse().ok()?;
    found.parse().ok().filter(|&found| found > known)
}
