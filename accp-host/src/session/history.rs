//! What a session has recorded: the context, blocks, messages and the audit log.

use std::ops::RangeInclusive;

use accp_core::Frame;
use accp_core::session::{self as core_session, AuditEntry, BlockName, MessageKind, Role};

use super::host::{Attempt, written};
use super::{Error, Message, Session};

/// One entry of the context. The fields are those of [`accp_core::session::ContextMessage`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContextMessage {
    /// What it is.
    pub kind: MessageKind,
    /// Its role in a chat API.
    pub role: Role,
    /// Its content in a chat API.
    pub content: String,
    /// Ties a result to its call.
    pub call_id: Option<String>,
    /// The tool of a call or a result.
    pub tool_name: Option<String>,
    /// Whether a result reports a failure.
    pub is_error: bool,
    /// The entry as it stands in the context's text.
    pub text: String,
}

impl From<&core_session::ContextMessage<'_>> for ContextMessage {
    fn from(entry: &core_session::ContextMessage<'_>) -> Self {
        Self {
            kind: entry.kind,
            role: entry.role,
            content: entry.content.into(),
            call_id: entry.call_id.map(String::from),
            tool_name: entry.tool_name.map(String::from),
            is_error: entry.is_error,
            text: entry.text.into(),
        }
    }
}

/// A checkpoint or a roll-up. The fields are those of [`accp_core::session::Block`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Its place among all blocks, from 1.
    pub number: u64,
    /// Its name in references.
    pub name: BlockName,
    /// 1 for a checkpoint; 2 or 3 for a roll-up.
    pub tier: u8,
    /// What stands in for it.
    pub summary: String,
    /// The numbers of the messages under it.
    pub messages: RangeInclusive<u64>,
    /// The tokens that it took out of the context.
    pub compressed_tokens: u64,
    /// The tokens of its summary.
    pub summary_tokens: u64,
    /// Unix seconds.
    pub created_at: u64,
    /// The number of the block that it was rolled into.
    pub parent: Option<u64>,
    /// The numbers of the blocks that were rolled into it.
    pub children: Vec<u64>,
    /// Whether its summary is in the context now.
    pub is_in_context: bool,
}

impl From<core_session::Block<'_>> for Block {
    fn from(block: core_session::Block<'_>) -> Self {
        Self {
            number: block.number,
            name: block.name,
            tier: block.tier,
            summary: block.summary.into(),
            children: block.children().into(),
            messages: block.messages,
            compressed_tokens: block.compressed_tokens,
            summary_tokens: block.summary_tokens,
            created_at: block.created_at,
            parent: block.parent,
            is_in_context: block.is_in_context,
        }
    }
}

impl Session {
    /// What to give a model, as one text.
    pub fn context(&mut self) -> Result<String, Error> {
        self.call(
            |Attempt {
                 core, loan, out, ..
             }| core.context(loan, out).and_then(|len| written(out, len)),
        )
    }

    /// What to give a model, as messages for a chat API.
    pub fn context_messages(&mut self) -> Result<Vec<ContextMessage>, Error> {
        self.call(|Attempt { core, loan, .. }| {
            let mut entries: Vec<ContextMessage> = Vec::new();
            core.context_messages(loan, &mut |entry| entries.push(entry.into()))
                .map(|()| entries)
        })
    }

    /// The numbers of the messages that are pinned now, in the order of the context.
    pub fn pins(&mut self) -> Result<Vec<u64>, Error> {
        self.call(|Attempt { core, loan, .. }| {
            let mut numbers = Vec::new();
            core.pins(loan, &mut |number| numbers.push(number))?;
            Ok(numbers)
        })
    }

    /// Takes the pinned message with this number out of the context, and tells whether it was there.
    /// It stays in the history. To replace a pin, pin the new message and then unpin the old one.
    pub fn unpin(&mut self, message: u64) -> Result<bool, Error> {
        self.call(|Attempt { core, loan, .. }| core.unpin(loan, message))
    }

    /// Moves all that it can of hot state to a checkpoint. Returns `None` if there was nothing to move.
    pub fn checkpoint(&mut self) -> Result<Option<Block>, Error> {
        self.call(|Attempt { core, loan, .. }| Ok(core.checkpoint(loan)?.map(Block::from)))
    }

    /// The block with this number, from 1 to [`Status::blocks`](super::Status::blocks).
    pub fn block(&mut self, number: u64) -> Result<Block, Error> {
        self.lend(|Attempt { core, loan, .. }| core.block(loan, number).map(Block::from))
    }

    /// The block that a name such as `ckpt_1`, or a reference to it, stands for.
    pub fn find_block(&mut self, name: &str) -> Result<Block, Error> {
        self.lend(|Attempt { core, loan, .. }| core.find_block(loan, name).map(Block::from))
    }

    /// The original messages under a block such as `ckpt_1`.
    pub fn expand(&mut self, name: &str) -> Result<Vec<Message>, Error> {
        self.find_block(name)?
            .messages
            .map(|number| self.message(number))
            .collect()
    }

    /// The message with this number, from 1 to [`Status::messages`](super::Status::messages).
    pub fn message(&mut self, number: u64) -> Result<Message, Error> {
        self.read_message(number, |frame| frame.into())
    }

    /// As [`message`](Self::message), but gives it as minified JSON.
    pub fn message_json(&mut self, number: u64) -> Result<String, Error> {
        self.lend(
            |Attempt {
                 core, loan, out, ..
             }| {
                core.message(loan, number)?
                    .write_json(out)
                    .and_then(|len| written(out, len))
            },
        )
    }

    /// As [`message`](Self::message), but lends it to `read`.
    pub fn read_message<T>(
        &mut self,
        number: u64,
        mut read: impl FnMut(&Frame<'_, '_>) -> T,
    ) -> Result<T, Error> {
        self.lend(|Attempt { core, loan, .. }| core.message(loan, number).map(|frame| read(&frame)))
    }

    /// Lends `read` the audit entry with this number, if it is still kept: see [`Status`](super::Status).
    pub fn read_audit_entry<T>(
        &mut self,
        number: u64,
        mut read: impl FnMut(&AuditEntry<'_>) -> T,
    ) -> Result<Option<T>, Error> {
        self.lend(|Attempt { core, loan, .. }| {
            Ok(core.audit_entry(loan, number)?.map(|entry| read(&entry)))
        })
    }
}
