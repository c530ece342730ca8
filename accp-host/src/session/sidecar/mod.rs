//! When a durable session publishes its sidecar, and under which block ids.
//!
//! The session enters by `catch_sidecar_up` as it opens, `publish_if_due` after each call, and
//! `publish_if_behind` as it closes.

mod blocks;

use std::io;
use std::path::{Path, PathBuf};

use accp_core::session::{Key, Store};

use self::blocks::Listing;
use super::{Error, Session};
use crate::contract::file::{Published, Replacement, inspect, remove_leftovers};
use crate::contract::{Writer, block_number};

/// The host's own record, in a table that the core does not use: how many block ids were used up
/// before this store's first. It is a little-endian `u64`, and absent for 0.
const SKIPPED_IDS: Key = Key {
    table: u8::MAX,
    id: 0,
};

/// The sidecar's path, and what is known of the file there.
pub(super) struct Publisher {
    path: PathBuf,
    /// The blocks in the file, if it is known to be ours and right.
    published: Option<u64>,
    /// The blocks at the last attempt, so that a failure is not repeated at every call.
    attempted: u64,
}

impl Publisher {
    pub(super) fn new(path: PathBuf) -> Self {
        Self {
            path,
            published: None,
            attempted: 0,
        }
    }
}

impl Session {
    /// Where the sidecar is published, if anywhere.
    pub fn sidecar_path(&self) -> Option<&Path> {
        Some(&self.sidecar.as_ref()?.path)
    }

    /// Replaces the sidecar now, if the session has one. Inside a [`batch`](Self::batch) it does nothing.
    ///
    /// A file of another producer, or of a newer version, is never replaced: that is an error.
    pub fn publish(&mut self) -> Result<(), Error> {
        self.update_sidecar(|session, path, blocks, was_ours| {
            if !was_ours {
                session.compare_with_sidecar(path, blocks)?;
            }
            session.write_sidecar(path, blocks)
        })
    }

    /// Publishing each time that a tenth of the blocks are new keeps the total work linear.
    pub(super) fn publish_if_due(&mut self) {
        let Some(publisher) = &self.sidecar else {
            return;
        };
        let blocks = self.hooked.session.status().blocks;
        if blocks > publisher.attempted && (blocks - publisher.attempted) * 10 >= blocks {
            // The call is stored, so it must not fail. `close` tries again, and reports.
            let _ = self.publish();
        }
    }

    pub(super) fn publish_if_behind(&mut self) -> Result<(), Error> {
        let Some(Publisher { published, .. }) = self.sidecar else {
            return Ok(());
        };
        if published == Some(self.settled_blocks()?) {
            return Ok(());
        }
        self.publish()
    }

    /// Publishes unless the file is right as it is. `close` tries again after a failure, and reports.
    pub(super) fn catch_sidecar_up(&mut self) {
        let _ = self.update_sidecar(|session, path, blocks, _| {
            if session.compare_with_sidecar(path, blocks)? {
                return Ok(());
            }
            remove_leftovers(path);
            session.write_sidecar(path, blocks)
        });
    }

    /// Notes the outcome of `update`, which gets the path, the number of blocks, and whether the
    /// file is known to be this store's.
    fn update_sidecar(
        &mut self,
        update: impl FnOnce(&mut Self, &Path, u64, bool) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(publisher) = &self.sidecar else {
            return Ok(());
        };
        let path = publisher.path.clone();
        let was_ours = publisher.published.is_some();
        if self.disk().is_some_and(|store| store.is_in_batch()) {
            return Ok(());
        }
        let blocks = self.settled_blocks()?;
        let outcome = update(self, &path, blocks, was_ours);
        self.sidecar = Some(Publisher {
            path,
            published: outcome.is_ok().then_some(blocks),
            attempted: blocks,
        });
        outcome
    }

    fn settled_blocks(&mut self) -> Result<u64, Error> {
        self.lend(|lent| lent.core.settle(lent.loan))?;
        Ok(self.hooked.session.status().blocks)
    }

    /// Tells whether the file is up to date.
    ///
    /// Readers never look at an id twice. So where the file is another store's, as when a store is
    /// made anew at its path, this store's ids move past those that the file has used.
    fn compare_with_sidecar(&mut self, path: &Path, blocks: u64) -> Result<bool, Error> {
        let Some(Published { used_ids, last }) = inspect(path).map_err(failure_at(path))? else {
            return Ok(false);
        };
        let skipped_ids = self.skipped_ids()?;
        let Some(last) = last else {
            if used_ids > skipped_ids {
                self.skip_ids(used_ids)?;
            }
            return Ok(blocks == 0 && used_ids >= skipped_ids);
        };
        let number = block_number(&last.block_id).map_or(0, |id| id.saturating_sub(skipped_ids));
        if (1..=blocks).contains(&number) {
            let ours = Listing::new(skipped_ids, blocks).block(self, number)?;
            // The other fields change as later blocks are made.
            let is_same_block = ours.summary == last.summary
                && ours.created_at == last.created_at
                && ours.effective_message_ids == last.effective_message_ids;
            if is_same_block {
                return Ok(number == blocks && ours == last);
            }
        }
        if used_ids > skipped_ids {
            self.skip_ids(used_ids)?;
        }
        Ok(false)
    }

    fn skipped_ids(&mut self) -> Result<u64, Error> {
        let mut bytes = [0; size_of::<u64>()];
        let store = self.hooked.session.store_mut();
        let outcome = store.read(SKIPPED_IDS, 0, &mut bytes);
        outcome.map_err(|error| self.explain(error))?;
        Ok(u64::from_le_bytes(bytes))
    }

    fn skip_ids(&mut self, count: u64) -> Result<(), Error> {
        let store = self.hooked.session.store_mut();
        store
            .write(SKIPPED_IDS, &count.to_le_bytes(), &[])
            .and_then(|()| store.commit())
            .map_err(|error| self.explain(error))
    }

    fn write_sidecar(&mut self, path: &Path, blocks: u64) -> Result<(), Error> {
        let failed = failure_at(path);
        let skipped_ids = self.skipped_ids()?;
        let mut listing = Listing::new(skipped_ids, blocks);
        let file = Replacement::begin(path).map_err(&failed)?;
        let mut writer = Writer::after_ids(skipped_ids, file).map_err(&failed)?;
        for number in 1..=blocks {
            let block = listing.block(self, number)?;
            writer.push(&block).map_err(&failed)?;
        }
        let file = writer.finish().map_err(&failed)?;
        file.finish().map_err(failed)
    }
}

fn failure_at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Sidecar {
        path: path.into(),
        source,
    }
}
