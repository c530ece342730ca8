//! Opening, batching and closing a session on disk.

use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::Duration;

use accp_core::session::Settings;

use super::disk::{Access, DiskStore};
use super::host::Core;
use super::sidecar::Publisher;
use super::storage::Storage;
use super::system::system_origin;
use super::{Error, Session};
use crate::contract;

/// Where a durable session publishes its blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SidecarPath {
    /// The store's path with `.acp.json` added.
    #[default]
    BesideStore,
    /// This path.
    At(PathBuf),
    /// Nowhere.
    Off,
}

/// How a durable session is opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpenOptions {
    /// Whether a missing or empty file becomes a new store. It does by default.
    pub creates: bool,
    /// Where the sidecar goes.
    pub sidecar: SidecarPath,
    /// How long to wait for a store that is in use. By default it is refused at once.
    pub lock_wait: Duration,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self {
            creates: true,
            sidecar: SidecarPath::default(),
            lock_wait: Duration::ZERO,
        }
    }
}

impl OpenOptions {
    /// Opens only a store that exists.
    #[must_use]
    pub fn existing(mut self) -> Self {
        self.creates = false;
        self
    }

    /// Moves the sidecar, or turns it off.
    #[must_use]
    pub fn with_sidecar(mut self, sidecar: SidecarPath) -> Self {
        self.sidecar = sidecar;
        self
    }

    /// Waits this long for a store that is in use.
    #[must_use]
    pub fn with_lock_wait(mut self, lock_wait: Duration) -> Self {
        self.lock_wait = lock_wait;
        self
    }
}

impl Session {
    /// The session in the store at `path`, which is created if need be. A call is on disk when it returns, and the
    /// audit log is kept whole.
    ///
    /// A store that is newer, damaged or in use is refused, and left untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &OpenOptions::default())
    }

    /// As [`open`](Self::open), with options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let sidecar = match &options.sidecar {
            SidecarPath::BesideStore => Some(contract::path_beside(path)),
            SidecarPath::At(sidecar) => Some(sidecar.clone()),
            SidecarPath::Off => None,
        };
        // The working directory may change while the session is open.
        let absolute =
            |path: PathBuf| path::absolute(&path).map_err(|source| Error::Sidecar { path, source });
        let sidecar = sidecar.map(absolute).transpose()?;
        let access = if options.creates {
            Access::Create
        } else {
            Access::Write
        };
        let store = DiskStore::open(path, access, options.lock_wait)?;
        let mut session = Self::around(open_core(store, Settings::DEFAULT)?);
        session.sidecar = sidecar.map(Publisher::new);
        session.catch_sidecar_up();
        Ok(session)
    }

    /// Opens a store beside other readers, and publishes no sidecar. Even a call that only reads
    /// may tidy the session, so changes are not refused: they stay in memory.
    #[doc(hidden)]
    pub fn open_as_reader(path: &Path, lock_wait: Duration) -> Result<Self, Error> {
        let store = DiskStore::open(path, Access::Read, lock_wait)?;
        Ok(Self::around(open_core(store, Settings::DEFAULT)?))
    }

    /// Runs `calls`, and stores all that they did in one commit, which is far faster than one for each.
    ///
    /// Nothing is on disk until this returns `Ok`, so hold their frames back till then. After an error, none of it
    /// has taken effect. A session in memory just runs `calls`.
    pub fn batch<T>(&mut self, calls: impl FnOnce(&mut Self) -> T) -> Result<T, Error> {
        if !self.begin_batch()? {
            return Ok(calls(self));
        }
        // A batch left open by a panic would keep later calls off the disk.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| calls(self)));
        let stored = self.end_batch();
        let result = outcome.unwrap_or_else(|cause| panic::resume_unwind(cause));
        stored.map(|()| result)
    }

    /// The first half of [`batch`](Self::batch), for a caller that cannot be a closure. Tells whether one began.
    #[doc(hidden)]
    pub fn begin_batch(&mut self) -> Result<bool, Error> {
        self.recover()?;
        let storage = self.hooked.session.store_mut();
        let begins = !storage.is_in_batch();
        if begins {
            storage.begin_batch();
        }
        Ok(begins)
    }

    /// The second half of [`batch`](Self::batch).
    #[doc(hidden)]
    pub fn end_batch(&mut self) -> Result<(), Error> {
        let storage = self.hooked.session.store_mut();
        if storage.is_in_batch() {
            storage.end_batch()?;
        }
        self.publish_if_due();
        Ok(())
    }

    /// Ends a batch by taking the session back to where the batch began, on disk or in memory.
    #[doc(hidden)]
    pub fn abandon_batch(&mut self) -> Result<(), Error> {
        let settings = *self.settings();
        self.hooked.session.store_mut().abandon_batch()?;
        if self.disk().is_some_and(|store| store.awaits_reopening()) {
            return self.recover();
        }
        // The core holds its counters in memory, so it must read them again. It tries that on loan
        // first, so that a failure leaves the store in its place.
        let storage = self.hooked.session.store_mut();
        let trial = accp_core::session::Session::open(&mut *storage, settings, system_origin());
        if let Err(error) = trial {
            return Err(self.explain(error));
        }
        let storage = mem::replace(storage, Storage::Memory(Box::default()));
        self.hooked.session = Core::open(storage, settings, system_origin())?;
        Ok(())
    }

    /// Brings the sidecar up to date and releases the store. Dropping does the same, but cannot report a failure.
    pub fn close(mut self) -> Result<(), Error> {
        let outcome = self.publish_if_behind();
        self.sidecar = None;
        outcome
    }

    /// After a failure of the disk, takes up the session as the file has it.
    pub(super) fn recover(&mut self) -> Result<(), Error> {
        if let Some(store) = self.disk().filter(|store| store.awaits_reopening()) {
            self.hooked.session = open_core(store.reopen()?, *self.hooked.session.settings())?;
        }
        Ok(())
    }

    pub(super) fn disk(&mut self) -> Option<&mut DiskStore> {
        match self.hooked.session.store_mut() {
            Storage::Disk(store) => Some(store),
            Storage::Memory(_) => None,
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !thread::panicking() {
            let _ = self.publish_if_behind();
        }
    }
}

fn open_core(mut store: DiskStore, settings: Settings) -> Result<Core, Error> {
    // On loan first, so that the store is still here to explain a failure.
    if let Err(error) = accp_core::session::Session::open(&mut store, settings, system_origin()) {
        return Err(store.explain(error));
    }
    let storage = Storage::Disk(Box::new(store));
    Ok(Core::open(storage, settings, system_origin())?)
}
