//! What a session's blocks become in the sidecar. A [`Listing`] gives them one at a time.

use std::ops::RangeInclusive;

use accp_core::session::{Store, message_key};
use accp_core::{Codec, Frame, Node};

use crate::contract::{Block, Generation, block_id};
use crate::session::{Error, Session};

/// A block is `old` once it has outlasted this many later ones.
const OLD_AFTER_BLOCKS: u64 = 5;
const TOP_TIER: u8 = 3;
/// Room for any everyday envelope.
const ENVELOPE_BYTES: usize = 512;
const ENVELOPE_NODES: usize = 32;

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

/// A message may be megabytes long, and its id is in the envelope at its end.
fn message_id(session: &mut Session, number: u64) -> Result<String, Error> {
    let mut end = [0; ENVELOPE_BYTES];
    let outcome = read_end(session.hooked.session.store_mut(), number, &mut end);
    let len = outcome.map_err(|error| session.explain(error))?;
    match id_at_end(&end[..len]) {
        Some(id) => Ok(id),
        None => session.read_message(number, id_in),
    }
}

/// Fills `out` with the end of a message's record, and returns how much of it there is.
fn read_end(
    store: &mut impl Store,
    number: u64,
    out: &mut [u8],
) -> Result<usize, accp_core::Error> {
    let key = message_key(number);
    let len = store.read(key, 0, out)?.unwrap_or(0);
    if len > out.len() {
        store.read(key, len - out.len(), out)?;
    }
    Ok(len.min(out.len()))
}

/// The id in the envelope that `end` ends with, unless that is too long or has quoted text.
fn id_at_end(end: &[u8]) -> Option<String> {
    let closing = &end[end.windows(2).rposition(|pair| pair == b"}[")?..];
    // With no quote after them, these brackets are not inside quoted text: they end the payload.
    if closing.contains(&b'"') {
        return None;
    }
    let emptied = [b"@a>req:x{", closing].concat();
    let mut nodes = [Node::EMPTY; ENVELOPE_NODES];
    let frame = Codec::new().decode(&emptied, &mut nodes, &mut []).ok()?;
    Some(id_in(&frame))
}

fn id_in(frame: &Frame<'_, '_>) -> String {
    frame.envelope().map_or("", |it| it.msg_id).into()
}

#[cfg(test)]
mod tests {
    use super::id_at_end;

    #[test]
    fn an_id_is_taken_from_the_end_only_where_that_is_sure() {
        let id = |end: &str| id_at_end(end.as_bytes());
        let real = r#"text}[mid:no,seq:1,ts:0]"}[seq:1,mid:m-1,ts:0,cid:c,aid:a,sid:s,ttl:5]"#;
        assert_eq!(id(real).as_deref(), Some("m-1"));
        assert_eq!(
            id(r#"}[mid:m,seq:1,ts:0,cid:"}[mid:no,seq:1,ts:0]"]"#),
            None
        );
        assert_eq!(id("m,seq:1,ts:0]"), None);
    }
}
