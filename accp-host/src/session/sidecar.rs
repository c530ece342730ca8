//! When a durable session publishes its blocks, and what they become in the sidecar.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use accp_core::session::Status;

use super::{Block, Error, Session};
use crate::contract::file::{Found, Replacement, inspect, remove_leftovers};
use crate::contract::{self, Generation, Writer};

/// A block is `old` once it has outlasted this many later ones.
const OLD_AFTER_BLOCKS: u64 = 5;
const TOP_TIER: u8 = 3;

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

/// The ids of a run of messages. A roll-up lists those of its children again, so they are read only once.
#[derive(Default)]
struct MessageIds {
    first: u64,
    ids: Vec<String>,
}

impl Session {
    /// Where the sidecar is published, if anywhere.
    pub fn sidecar_path(&self) -> Option<&Path> {
        self.sidecar
            .as_ref()
            .map(|publisher| publisher.path.as_path())
    }

    /// Replaces the sidecar now, if the session has one. Inside a [`batch`](Self::batch) it does nothing.
    ///
    /// A file of another producer, or of a newer version, is never replaced: that is an error.
    pub fn publish(&mut self) -> Result<(), Error> {
        let Some(path) = self.sidecar_path().map(PathBuf::from) else {
            return Ok(());
        };
        if self.disk().is_some_and(|store| store.is_in_batch()) {
            return Ok(());
        }
        let blocks: u64 = self.settled_status()?.blocks;
        let outcome: Result<(), Error> = self.write_sidecar(&path, blocks);
        self.sidecar = Some(Publisher {
            path,
            published: outcome.is_ok().then_some(blocks),
            attempted: blocks,
        });
        outcome
    }

    /// Publishing each time that a tenth of the blocks are new keeps the total work linear.
    pub(super) fn publish_if_due(&mut self) {
        let Some(publisher) = &self.sidecar else {
            return;
        };
        let blocks: u64 = self.hooked.session.status().blocks;
        if blocks > publisher.attempted && (blocks - publisher.attempted) * 10 >= blocks {
            // The call is stored, so it must not fail. `close` tries again, and reports.
            let _ = self.publish();
        }
    }

    pub(super) fn publish_if_behind(&mut self) -> Result<(), Error> {
        let Some(published) = self.sidecar.as_ref().map(|publisher| publisher.published) else {
            return Ok(());
        };
        if published == Some(self.settled_status()?.blocks) {
            Ok(())
        } else {
            self.publish()
        }
    }

    /// On opening. The last block is compared whole, since the file may be that of an earlier store at this path.
    pub(super) fn catch_sidecar_up(&mut self) {
        let Some(path) = self.sidecar_path().map(PathBuf::from) else {
            return;
        };
        let blocks: u64 = self.hooked.session.status().blocks;
        let last: Option<contract::Block> = self
            .published_block(blocks, blocks, &mut MessageIds::default())
            .ok();
        if matches!(inspect(&path), Ok(Found::Ours(tail)) if tail.count == blocks && tail.last == last)
        {
            self.sidecar = Some(Publisher {
                path,
                published: Some(blocks),
                attempted: blocks,
            });
        } else {
            remove_leftovers(&path);
            let _ = self.publish();
        }
    }

    fn settled_status(&mut self) -> Result<Status, Error> {
        self.lend(|lent| lent.core.settle(lent.loan).map(|()| lent.core.status()))
    }

    fn write_sidecar(&mut self, path: &Path, blocks: u64) -> Result<(), Error> {
        let failed = |source: io::Error| -> Error {
            Error::Sidecar {
                path: path.into(),
                source,
            }
        };
        let mut writer: Writer<Replacement> = Replacement::begin(path)
            .and_then(Writer::new)
            .map_err(failed)?;
        let mut ids: MessageIds = MessageIds::default();
        for number in 1..=blocks {
            writer
                .push(&self.published_block(number, blocks, &mut ids)?)
                .map_err(failed)?;
        }
        writer
            .finish()
            .and_then(Replacement::finish)
            .map_err(failed)
    }

    fn published_block(
        &mut self,
        number: u64,
        blocks: u64,
        ids: &mut MessageIds,
    ) -> Result<contract::Block, Error> {
        let Block {
            name,
            tier,
            summary,
            messages,
            compressed_tokens,
            created_at,
            parent,
            children,
            ..
        } = self.block(number)?;
        let mut block: contract::Block = contract::Block::new(
            number,
            tier,
            summary,
            compressed_tokens,
            created_at.saturating_mul(1000),
        );
        block.reference = Some(format!("$warm.{name}"));
        block.active = parent.is_none();
        block.survived_count = parent.map_or(blocks, |parent| parent - 1) - number;
        block.generation = if block.survived_count < OLD_AFTER_BLOCKS {
            Generation::Young
        } else {
            Generation::Old
        };
        block.effective_message_ids = self.message_ids(messages.clone(), ids)?;
        if tier == 1 {
            let message_ref = |number: u64| -> String { format!("m{number:05}") };
            block.direct_message_ids = block.effective_message_ids.clone();
            block.start_ref = messages.clone().next().map(message_ref);
            block.end_ref = messages.clone().next_back().map(message_ref);
        } else {
            block.direct_block_ids = children.into_iter().map(contract::block_id).collect();
            block.start_ref = block.direct_block_ids.first().cloned();
            block.end_ref = block.direct_block_ids.last().cloned();
        }
        if tier == TOP_TIER {
            ids.ids.clear();
        }
        Ok(block)
    }

    fn message_ids(
        &mut self,
        numbers: RangeInclusive<u64>,
        known: &mut MessageIds,
    ) -> Result<Vec<String>, Error> {
        let (first, last): (u64, u64) = numbers.into_inner();
        if known.ids.is_empty() || first < known.first {
            *known = MessageIds {
                first,
                ids: Vec::new(),
            };
        }
        for number in known.first + known.ids.len() as u64..=last {
            let id: Option<String> =
                self.read_message(number, |frame| Some(frame.envelope()?.msg_id.into()))?;
            known.ids.push(id.unwrap_or_default());
        }
        Ok((first..=last)
            .map(|number| known.ids[(number - known.first) as usize].clone())
            .collect())
    }
}
