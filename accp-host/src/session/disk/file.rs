//! The store's file: a lock, a page that names the format, then the database.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use accp_core::session::FORMAT_VERSION;

use crate::session::Error;

/// The database starts on a page boundary.
const HEADING_LEN: u64 = 4096;
pub(crate) const TITLE: &str = "accp session store, format ";
/// The heading until the database is complete. No flipped bit or zeroed sector turns a title into it.
const UNFINISHED: &str = "This file is being made into a session store.";

/// An open store that no other session can open. Offsets and lengths leave the heading out.
#[derive(Debug)]
pub(super) struct StoreFile {
    pub(super) path: PathBuf,
    file: Mutex<File>,
}

impl StoreFile {
    pub(super) fn lock(path: &Path, creates: bool) -> Result<Self, Error> {
        let failed = |source: io::Error| -> Error {
            Error::Io {
                path: path.into(),
                source,
            }
        };
        let mut options: OpenOptions = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file: File = options
            .read(true)
            .write(true)
            .create(creates)
            .open(path)
            .map_err(failed)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(Error::NotAStore { path: path.into() });
        }
        match file.try_lock() {
            Ok(()) => Ok(Self {
                path: path.into(),
                file: Mutex::new(file),
            }),
            Err(TryLockError::WouldBlock) => Err(Error::Locked { path: path.into() }),
            Err(TryLockError::Error(source)) => Err(failed(source)),
        }
    }

    /// Whether the file holds a store, rather than nothing yet. Anything else is an error.
    pub(super) fn holds_store(&self) -> Result<bool, Error> {
        let mut heading: Vec<u8> = Vec::new();
        self.at(0)
            .and_then(|file| (&*file).take(HEADING_LEN).read_to_end(&mut heading))
            .map_err(self.failed())?;
        let line: &[u8] = heading.split(|&byte| byte == b'\n').next().unwrap_or(&[]);
        if heading.is_empty() || line == UNFINISHED.as_bytes() {
            return Ok(false);
        }
        match str::from_utf8(line)
            .ok()
            .and_then(|line| line.strip_prefix(TITLE)?.parse::<u64>().ok())
        {
            Some(FORMAT_VERSION) if self.len().map_err(self.failed())? > 0 => Ok(true),
            Some(FORMAT_VERSION) => Err(self.damaged("it is cut short")),
            Some(version) if version > FORMAT_VERSION => Err(Error::Newer {
                path: self.path.clone(),
                version,
            }),
            _ => Err(Error::NotAStore {
                path: self.path.clone(),
            }),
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
        self.write_heading(&format!("{TITLE}{FORMAT_VERSION}"))?;
        // Without this, a power cut could take the file's name away.
        #[cfg(unix)]
        File::open(self.path.with_file_name("."))?.sync_all()?;
        Ok(())
    }

    fn write_heading(&self, line: &str) -> io::Result<()> {
        let mut page: Vec<u8> = format!("{line}\n").into_bytes();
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

    pub(super) fn failed(&self) -> impl Fn(io::Error) -> Error {
        |source| Error::Io {
            path: self.path.clone(),
            source,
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
        let mut file: MutexGuard<'_, File> = self.file();
        file.seek(SeekFrom::Start(position)).map(|_| file)
    }
}

impl Drop for StoreFile {
    /// Closing is not enough while a child that is being spawned shares the descriptor.
    fn drop(&mut self) {
        let _ = self.file().unlock();
    }
}
