//! Checkpoints and roll-ups.

use core::mem::MaybeUninit;

use accp_host::session::Block;

use super::error::HostError;
use super::results::Results;
use super::session::{accp_session, call};
use crate::error::accp_error;
use crate::growable::{Growable, growable};
use crate::memory::{accp_str, offer};
use crate::status::accp_status;

/// A checkpoint or a roll-up.
#[repr(C)]
pub struct accp_block {
    /// `sizeof(accp_block)`
    pub struct_size: usize,
    /// Its name in references, such as `ckpt_1`.
    pub name: accp_str,
    /// What stands in for it.
    pub summary: accp_str,
    /// The numbers of the blocks that were rolled into it, or NULL.
    pub children: *const u64,
    /// How many there are.
    pub child_count: usize,
    /// Its place among all blocks, from 1.
    pub number: u64,
    /// The number of the block that it was rolled into, or 0.
    pub parent: u64,
    /// The number of the first message under it, for `accp_session_message`.
    pub first_message: u64,
    /// How many messages are under it.
    pub message_count: u64,
    /// The tokens that it took out of the context.
    pub compressed_tokens: u64,
    /// The tokens of its summary.
    pub summary_tokens: u64,
    /// Unix seconds.
    pub created_at: u64,
    /// 1 for a checkpoint, and 2 or 3 for a roll-up.
    pub tier: u32,
    /// Whether its summary is in the context now.
    pub is_in_context: bool,
}

growable!(accp_block);

fn store(block: Block, results: &mut Results, out: *mut accp_block) -> Result<(), HostError> {
    let [name, summary] = results.texts([block.name.to_string(), block.summary]);
    let found = accp_block {
        struct_size: size_of::<accp_block>(),
        name,
        summary,
        child_count: block.children.len(),
        children: results.numbers(block.children),
        number: block.number,
        parent: block.parent.unwrap_or(0),
        first_message: *block.messages.start(),
        message_count: (block.messages.end() + 1).saturating_sub(*block.messages.start()),
        compressed_tokens: block.compressed_tokens,
        summary_tokens: block.summary_tokens,
        created_at: block.created_at,
        tier: block.tier.into(),
        is_in_context: block.is_in_context,
    };
    Ok(found.store(out)?)
}

/// Moves all that it can of hot state to a checkpoint. `number`, which may be NULL, gets the new block's number,
/// or 0 if there was nothing to move.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_checkpoint(
    session: *mut accp_session,
    number: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        offer(
            number,
            session.checkpoint()?.map_or(0, |block| block.number),
        );
        Ok(())
    })
}

/// The block with this number, from 1 to `accp_counts.blocks`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_block(
    session: *mut accp_session,
    number: u64,
    block: *mut accp_block,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        store(session.block(number)?, results, block)
    })
}

/// The block that a name such as `ckpt_1`, or a reference to it, stands for.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_find_block(
    session: *mut accp_session,
    name: accp_str,
    block: *mut accp_block,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        store(session.find_block(name.text()?)?, results, block)
    })
}
