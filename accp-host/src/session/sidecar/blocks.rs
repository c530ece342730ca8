//! What a session's blocks become in the sidecar. A [`Listing`] gives them one at a time.

use std::ops::RangeInclusive;

use accp_core::Frame;

use crate::contract::{Block, Generation, block_id};
use crate::session::{Error, Session};

/// A block is `old` once it has outlasted this many later ones.
const OLD_AFTER_BLOCKS: u64 = 5;
const TOP_TIER: u8 = 3;

pub(super) struct Listing {
    /// A block's id is its number plus this.
    skipped_ids: u64,
    /// How many blocks the session has.
    blocks: u64,
    /// The ids of the messages from number `first_message` on. A roll-up lists those of its
    /// children again, so they are read only once.
    message_ids: Vec<String>,
    first_message: u64,
}

impl Listing {
    pub(super) fn new(skipped_ids: u64, blocks: u64) -> Self {
        Self {
            skipped_ids,
            blocks,
            message_ids: Vec::new(),
            first_message: 0,
        }
    }

    pub(super) fn block(&mut self, session: &mut Session, number: u64) -> Result<Block, Error> {
        let stored = session.block(number)?;
        let mut block = Block::new(
            self.skipped_ids + number,
            stored.tier,
            stored.summary,
            stored.compressed_tokens,
            stored.created_at.saturating_mul(1000),
        );
        block.reference = Some(format!("$warm.{}", stored.name));
        block.active = stored.parent.is_none();
        let last_outlasted = stored.parent.map_or(self.blocks, |parent| parent - 1);
        block.survived_count = last_outlasted - number;
        if block.survived_count >= OLD_AFTER_BLOCKS {
            block.generation = Generation::Old;
        }
        block.effective_message_ids = self.ids_of(session, stored.messages.clone())?;
        if stored.tier == 1 {
            let message_ref = |number: u64| format!("m{number:05}");
            block.direct_message_ids = block.effective_message_ids.clone();
            block.start_ref = stored.messages.clone().next().map(message_ref);
            block.end_ref = stored.messages.clone().next_back().map(message_ref);
        } else {
            let id_of = |child: &u64| block_id(self.skipped_ids + child);
            block.direct_block_ids = stored.children.iter().map(id_of).collect();
            block.start_ref = block.direct_block_ids.first().cloned();
            block.end_ref = block.direct_block_ids.last().cloned();
        }
        if stored.tier == TOP_TIER {
            self.message_ids.clear();
        }
        Ok(block)
    }

    fn ids_of(
        &mut self,
        session: &mut Session,
        messages: RangeInclusive<u64>,
    ) -> Result<Vec<String>, Error> {
        if self.message_ids.is_empty() || *messages.start() < self.first_message {
            self.message_ids.clear();
            self.first_message = *messages.start();
        }
        let first_unread = self.first_message + self.message_ids.len() as u64;
        for number in first_unread..=*messages.end() {
            self.message_ids.push(message_id(session, number)?);
        }
        let id_of = |number| self.message_ids[(number - self.first_message) as usize].clone();
        Ok(messages.map(id_of).collect())
    }
}

fn message_id(session: &mut Session, number: u64) -> Result<String, Error> {
    session.read_message(number, id_in)
}

fn id_in(frame: &Frame<'_, '_>) -> String {
    frame.envelope().map_or("", |it| it.msg_id).into()
}
