//! The durable store, entered through [`DiskStore`].
//!
//! A transaction gathers in memory, and reaches the database when it commits. `database` and
//! `parts` map records to redb, `backend` is redb's view of the file, and `file` owns the lock.

mod backend;
mod database;
mod file;
mod parts;

use std::mem;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use accp_core::ErrorKind;
use accp_core::session::{Key, Store, copy_record};

use super::Error;
use database::{Changes, Database, explain};
use file::StoreFile;
pub(crate) use file::{Access, TITLE as STORE_TITLE};

pub(super) struct DiskStore {
    /// `None` after a failure, when only the file knows whether the last commit took place.
    database: Option<Database>,
    file: Arc<StoreFile>,
    pending: Changes,
    /// The commits of the batch under way, if there is one.
    batch: Option<Changes>,
    /// The last failure in full, since the core's error has no room for it.
    failure: Option<Error>,
}

impl DiskStore {
    pub(super) fn open(path: &Path, access: Access, lock_wait: Duration) -> Result<Self, Error> {
        let file = Arc::new(StoreFile::lock(path, access, lock_wait)?);
        let database = if file.holds_store()? {
            Database::open(&file)
        } else if access == Access::Create {
            Database::create(&file)
        } else {
            return Err(Error::NotAStore { path: path.into() });
        };
        Self::new(database, file)
    }

    /// The store as the file has it, under the same lock.
    pub(super) fn reopen(&self) -> Result<Self, Error> {
        Self::new(Database::open(&self.file), Arc::clone(&self.file))
    }

    fn new(database: Result<Database, redb::Error>, file: Arc<StoreFile>) -> Result<Self, Error> {
        let database = Some(database.map_err(|error| explain(&file, error))?);
        Ok(Self {
            database,
            file,
            pending: Changes::new(),
            batch: None,
            failure: None,
        })
    }

    /// Whether the store must be opened again. A batch that has failed stays failed to its end.
    pub(super) fn awaits_reopening(&self) -> bool {
        self.database.is_none() && self.batch.is_none()
    }

    pub(super) fn is_in_batch(&self) -> bool {
        self.batch.is_some()
    }

    pub(super) fn begin_batch(&mut self) {
        self.batch = Some(Changes::new());
    }

    pub(super) fn abandon_batch(&mut self) {
        self.batch = None;
    }

    pub(super) fn end_batch(&mut self) -> Result<(), Error> {
        let changes = self.batch.take().unwrap_or_default();
        self.with_database(|database| {
            if changes.is_empty() {
                Ok(())
            } else {
                database.commit(changes)
            }
        })
        .map_err(|error| self.explain(error))
    }

    /// The failure behind an error that the core has passed on.
    pub(super) fn explain(&mut self, error: accp_core::Error) -> Error {
        match self.failure.take() {
            Some(failure) if failure.kind() == error.kind() => failure,
            _ if error.kind() == ErrorKind::Storage && self.database.is_some() => {
                self.file.damaged(error.cause())
            }
            _ => Error::Protocol(error),
        }
    }

    fn with_database<T>(
        &mut self,
        act: impl FnOnce(&mut Database) -> Result<T, redb::Error>,
    ) -> Result<T, accp_core::Error> {
        let lost = || {
            accp_core::Error::new(ErrorKind::Storage)
                .with_detail("an earlier step of the batch failed")
        };
        act(self.database.as_mut().ok_or_else(lost)?).map_err(|error| {
            self.database = None;
            accp_core::Error::from(&*self.failure.insert(explain(&self.file, error)))
        })
    }
}

impl Store for DiskStore {
    fn read(
        &mut self,
        key: Key,
        offset: usize,
        out: &mut [u8],
    ) -> Result<Option<usize>, accp_core::Error> {
        let in_batch = || self.batch.as_ref()?.get(&key);
        match self.pending.get(&key).or_else(in_batch) {
            Some(change) => Ok(change
                .as_ref()
                .map(|record| copy_record(record, offset, out))),
            None => self.with_database(|database| database.read(key, offset, out)),
        }
    }

    fn write(&mut self, key: Key, head: &[u8], body: &[u8]) -> Result<(), accp_core::Error> {
        self.pending.insert(key, Some([head, body].concat()));
        Ok(())
    }

    fn remove(&mut self, key: Key) -> Result<(), accp_core::Error> {
        self.pending.insert(key, None);
        Ok(())
    }

    fn commit(&mut self) -> Result<(), accp_core::Error> {
        let changes = mem::take(&mut self.pending);
        match &mut self.batch {
            Some(batch) => batch.extend(changes),
            None => self.with_database(|database| database.commit(changes))?,
        }
        Ok(())
    }

    fn roll_back(&mut self) {
        self.pending.clear();
    }
}
