//! The store's file: a lock, a page that names the format, then the database.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::session::Error;

/// The database starts on a page boundary.
const HEADING_LEN: u64 = 4096;
pub(crate) const TITLE: &str = "accp session store, format ";
/// The heading until the database is complete. No flipped bit or zeroed sector turns a title into it.
const UNFINISHED: &str = "This file is being made into a session store.";

/// Short, so that a writer finds the gaps between readers.
const LOCK_RETRY: Duration = Duration::from_millis(1);

/// The number in the heading. A store has the lowest that will do, so that older versions of accp
/// read what they can.
#[derive(Clone, Copy)]
pub(super) enum Format {
    WholeRecords = 1,
    WithParts = 2,
}

/// What a session may do to the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Read it, beside other readers.
    Read,
    /// Read and write it, alone.
    Write,
    /// The same, and make a missing or empty file into a store.
    Create,
}

/// An open and locked store. Offsets and lengths leave the heading out.
#[derive(Debug)]
pub(super) struct StoreFile {
    path: PathBuf,
    access: Access,
    file: Mutex<File>,
}

impl StoreFile {
    /// Opens the file, and waits at most `wait` for others to leave it.
    pub(super) fn lock(path: &Path, access: Access, wait: Duration) -> Result<Self, Error> {
        let failed = |source| Error::Io {
            path: path.into(),
            source,
        };
        // Opening a named pipe only to read it would wait for a writer.
        if access == Access::Read && !path.metadata().map_err(failed)?.is_file() {
            return Err(Error::NotAStore { path: path.into() });
        }
        let mut options = OpenOptions::new();
        options
            .read(true)
            .write(access != Access::Read)
            .create(access == Access::Create);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.open(path).map_err(failed)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(Error::NotAStore { path: path.into() });
        }
        match lock_within(&file, access, wait) {
            Ok(()) => Ok(Self {
                path: path.into(),
                access,
                file: Mutex::new(file),
            }),
            Err(TryLockError::WouldBlock) => Err(Error::Locked { path: path.into() }),
            Err(TryLockError::Error(source)) => Err(failed(source)),
        }
    }

    pub(super) fn is_writable(&self) -> bool {
        self.access != Access::Read
    }

    /// Whether the file holds a store, rather than nothing yet. Anything else is an error.
    pub(super) fn holds_store(&self) -> Result<bool, Error> {
        let failed = |source| self.failed(source);
        let mut heading = Vec::new();
        self.at(0)
            .and_then(|file| (&*file).take(HEADING_LEN).read_to_end(&mut heading))
            .map_err(failed)?;
        let line = heading.split(|&byte| byte == b'\n').next().unwrap_or(&[]);
        if heading.is_empty() || line == UNFINISHED.as_bytes() {
            return Ok(false);
        }
        let version = str::from_utf8(line)
            .ok()
            .and_then(|line| line.strip_prefix(TITLE)?.parse::<u64>().ok());
        match version {
            None | Some(0) => Err(Error::NotAStore {
                path: self.path.clone(),
            }),
            Some(version) if version > Format::WithParts as u64 => Err(self.newer(version)),
            Some(_) if self.len().map_err(failed)? == 0 => Err(self.damaged("it is cut short")),
            Some(_) => Ok(true),
        }
    }

    /// Makes the file an unfinished store with no database, which only its owner can read.
    pub(super) fn begin(&self) -> io::Result<()> {
        #[cfg(unix)]
        self.file()
            .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        self.write_heading(UNFINISHED)?;
        self.set_len(0)
    }

    /// Marks the database as complete.
    pub(super) fn finish(&self) -> io::Result<()> {
        self.set_format(Format::WholeRecords)?;
        // Without this, a power cut could take the file's name away.
        #[cfg(unix)]
        File::open(self.path.with_file_name("."))?.sync_all()?;
        Ok(())
    }

    pub(super) fn set_format(&self, format: Format) -> io::Result<()> {
        self.write_heading(&format!("{TITLE}{}", format as u64))
    }

    fn write_heading(&self, line: &str) -> io::Result<()> {
        let mut page = format!("{line}\n").into_bytes();
        page.resize(HEADING_LEN as usize, 0);
        self.at(0)?.write_all(&page)?;
        self.sync()
    }

    pub(super) fn len(&self) -> io::Result<u64> {
        Ok(self.file().metadata()?.len().saturating_sub(HEADING_LEN))
    }

    pub(super) fn set_len(&self, len: u64) -> io::Result<()> {
        self.file().set_len(len.saturating_add(HEADING_LEN))
    }

    pub(super) fn read(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        self.at(offset.saturating_add(HEADING_LEN))?.read_exact(out)
    }

    pub(super) fn write(&self, offset: u64, data: &[u8]) -> io::Result<()> {
        self.at(offset.saturating_add(HEADING_LEN))?.write_all(data)
    }

    pub(super) fn sync(&self) -> io::Result<()> {
        self.file().sync_data()
    }

    pub(super) fn failed(&self, source: io::Error) -> Error {
        Error::Io {
            path: self.path.clone(),
            source,
        }
    }

    pub(super) fn newer(&self, version: u64) -> Error {
        Error::Newer {
            path: self.path.clone(),
            version,
        }
    }

    pub(super) fn damaged(&self, cause: impl ToString) -> Error {
        Error::Damaged {
            path: self.path.clone(),
            cause: cause.to_string(),
        }
    }

    fn file(&self) -> MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn at(&self, position: u64) -> io::Result<MutexGuard<'_, File>> {
        let mut file = self.file();
        file.seek(SeekFrom::Start(position)).map(|_| file)
    }
}

/// The system has no lock with a time limit, so this tries again and again.
fn lock_within(file: &File, access: Access, wait: Duration) -> Result<(), TryLockError> {
    let start = Instant::now();
    loop {
        let outcome = match access {
            Access::Read => file.try_lock_shared(),
            Access::Write | Access::Create => file.try_lock(),
        };
        match outcome {
            Err(TryLockError::WouldBlock) if start.elapsed() < wait => thread::sleep(LOCK_RETRY),
            outcome => return outcome,
        }
    }
}

impl Drop for StoreFile {
    /// Closing is not enough while a child that is being spawned shares the descriptor.
    fn drop(&mut self) {
        let _ = self.file().unlock();
    }
}
