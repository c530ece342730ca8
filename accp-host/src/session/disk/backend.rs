//! What redb takes for its file.
//!
//! redb writes as it opens a database. Those writes are held in memory until the session has something to store,
//! so a store that is refused, or only read, keeps every byte.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use redb::{BackendError, StorageBackend};

use super::file::StoreFile;

/// One thing that redb did to its file.
#[derive(Debug)]
enum Step {
    Write { offset: u64, data: Vec<u8> },
    SetLen(u64),
    Sync,
}

#[derive(Clone, Debug)]
pub(super) struct Backend {
    file: Arc<StoreFile>,
    /// `None` once writes reach the file.
    held: Arc<Mutex<Option<Vec<Step>>>>,
}

impl Backend {
    pub(super) fn holding_writes(file: Arc<StoreFile>) -> Self {
        Self {
            file,
            held: Arc::new(Mutex::new(Some(Vec::new()))),
        }
    }

    /// Makes the held writes, in their order so that a crash finds what redb expects, and lets later ones through.
    pub(super) fn release_writes(&self) -> io::Result<()> {
        let mut held = self.held();
        for step in held.iter().flatten() {
            match step {
                Step::Write { offset, data } => self.file.write(*offset, data)?,
                Step::SetLen(len) => self.file.set_len(*len)?,
                Step::Sync => self.file.sync()?,
            }
        }
        *held = None;
        Ok(())
    }

    fn held(&self) -> MutexGuard<'_, Option<Vec<Step>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn hold_or(
        &self,
        step: impl FnOnce() -> Step,
        act: impl FnOnce() -> io::Result<()>,
    ) -> Result<(), BackendError> {
        match self.held().as_mut() {
            Some(steps) => steps.push(step()),
            None => act()?,
        }
        Ok(())
    }
}

fn len_after(steps: &[Step], stored_len: u64) -> u64 {
    steps.iter().fold(stored_len, |len, step| match step {
        Step::Write { offset, data } => len.max(offset + data.len() as u64),
        Step::SetLen(len) => *len,
        Step::Sync => len,
    })
}

impl StorageBackend for Backend {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(len_after(
            self.held().as_deref().unwrap_or(&[]),
            self.file.len()?,
        ))
    }

    fn read(&self, start: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let held = self.held();
        let Some(steps) = held.as_deref() else {
            return Ok(self.file.read(start, out)?);
        };
        let stored_len = self.file.len()?;
        let end = start.saturating_add(out.len() as u64);
        if end > len_after(steps, stored_len) {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        // Where a position in the file falls in `out`, or the nearer end of that.
        let index = |position: u64| (position.clamp(start, end) - start) as usize;
        let (stored, beyond) = out.split_at_mut(index(stored_len));
        self.file.read(start, stored)?;
        beyond.fill(0);
        // The held steps are laid over what the file has.
        for step in steps {
            match step {
                Step::Write { offset, data } => {
                    let overlap = &mut out[index(*offset)..index(offset + data.len() as u64)];
                    let skipped = start.saturating_sub(*offset).min(data.len() as u64) as usize;
                    overlap.copy_from_slice(&data[skipped..skipped + overlap.len()]);
                }
                Step::SetLen(len) => out[index(*len)..].fill(0),
                Step::Sync => {}
            }
        }
        Ok(())
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        self.hold_or(|| Step::SetLen(len), || self.file.set_len(len))
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.hold_or(|| Step::Sync, || self.file.sync())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.hold_or(
            || Step::Write {
                offset,
                data: data.to_vec(),
            },
            || self.file.write(offset, data),
        )
    }
}
