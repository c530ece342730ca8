//! Blocks, which are checkpoints and roll-ups: their names, and how one is read.

use core::fmt;
use core::ops::RangeInclusive;

use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session};
use crate::session::storage::records::{BlockHead, SHOWN_BLOCKS, Table};
use crate::session::storage::store::Store;
use crate::text::damaged;
use crate::{Error, ErrorKind};

pub(crate) const RESERVED_PREFIX: &str = "ckpt_";
/// The name of the list of blocks that have left the context.
pub(crate) const INDEX_NAME: &str = "ckpt_index";
/// The most blocks that roll up into one.
pub(crate) const MAX_CHILDREN: usize = 16;
/// The most tier 3 summaries in the context.
pub(crate) const MAX_TOP_BLOCKS: usize = 2;
const MAX_SHOWN: usize = 2 * MAX_CHILDREN + MAX_TOP_BLOCKS + 1;

/// The numbers of the blocks whose summaries are in the context, oldest first.
pub(crate) type Shown = heapless::Vec<u64, MAX_SHOWN>;

/// The name under which a block is referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockName {
    /// `ckpt_1`, `ckpt_2`, …: tier 1.
    Checkpoint(u64),
    /// `ckpt_r1`, `ckpt_r2`, …: tiers 2 and 3.
    Rollup(u64),
}

impl BlockName {
    /// Reads a name such as `ckpt_1`.
    pub fn parse(name: &str) -> Option<Self> {
        let rest = name.strip_prefix(RESERVED_PREFIX)?;
        match rest.strip_prefix('r') {
            Some(number) => number.parse().ok().map(Self::Rollup),
            None => rest.parse().ok().map(Self::Checkpoint),
        }
    }
}

impl fmt::Display for BlockName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checkpoint(number) => write!(formatter, "{RESERVED_PREFIX}{number}"),
            Self::Rollup(number) => write!(formatter, "{RESERVED_PREFIX}r{number}"),
        }
    }
}

impl BlockHead {
    pub(crate) fn name(&self) -> BlockName {
        if self.tier == 1 {
            BlockName::Checkpoint(self.ordinal)
        } else {
            BlockName::Rollup(self.ordinal)
        }
    }
}

/// A checkpoint or a roll-up. Only `parent` and `is_in_context` change once it is made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block<'a> {
    /// Its place among all blocks, from 1.
    pub number: u64,
    /// Its name in references.
    pub name: BlockName,
    /// 1 for a checkpoint; 2 or 3 for a roll-up.
    pub tier: u8,
    /// What stands in for it: one line, never blank, without the reference.
    pub summary: &'a str,
    /// The numbers of the messages under it. Empty if it holds only values.
    pub messages: RangeInclusive<u64>,
    /// The tokens that it took out of the context: messages for tier 1, summaries above it.
    pub compressed_tokens: u64,
    /// The tokens of its summary, with the reference.
    pub summary_tokens: u64,
    /// Unix seconds, or 0 without a clock.
    pub created_at: u64,
    /// The number of the block that it was rolled into.
    pub parent: Option<u64>,
    /// Whether its summary is in the context now.
    pub is_in_context: bool,
    children: heapless::Vec<u64, MAX_CHILDREN>,
}

impl Block<'_> {
    /// The numbers of the blocks that were rolled into it.
    pub fn children(&self) -> &[u64] {
        &self.children
    }
}

impl<S: Store> Session<S> {
    /// The block with this number, from 1 to [`Status::blocks`](crate::session::Status::blocks).
    pub fn block<'a>(&mut self, loan: Loan<'a>, number: u64) -> Result<Block<'a>, Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            if !(1..=engine.state.blocks).contains(&number) {
                return Err(
                    Error::new(ErrorKind::OutOfRange).with_detail("no block has this number")
                );
            }
            engine.block(number, arena)
        })
    }

    /// The block that a name such as `ckpt_1`, or a reference to it, stands for.
    pub fn find_block<'a>(&mut self, loan: Loan<'a>, name: &str) -> Result<Block<'a>, Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            let parsed =
                BlockName::parse(crate::session::Reference::parse(name).map_or(name, |to| to.name));
            let number = parsed
                .map(|parsed| engine.block_number(parsed))
                .transpose()?
                .flatten();
            engine.block(
                number.ok_or_else(|| Error::new(ErrorKind::ReferenceNotFound).about(name))?,
                arena,
            )
        })
    }
}

impl Engine<'_, '_> {
    pub(crate) fn block_number(&mut self, name: BlockName) -> Result<Option<u64>, Error> {
        self.find(match name {
            BlockName::Checkpoint(ordinal) => Table::Checkpoint.key(ordinal),
            BlockName::Rollup(ordinal) => Table::Rollup.key(ordinal),
        })
    }

    /// The checkpoint that has taken a line. It is looked for from the newest back.
    pub(crate) fn checkpoint_of(&mut self, line: u64) -> Result<BlockHead, Error> {
        for number in (1..=self.state.blocks).rev() {
            let head: BlockHead = self.head(Table::Block.key(number))?;
            if head.tier == 1 && head.first_line <= line {
                return Ok(head);
            }
        }
        Err(damaged())
    }

    pub(crate) fn shown_blocks(&mut self) -> Result<Shown, Error> {
        let mut words = [[0; 8]; MAX_SHOWN];
        let len = self
            .store
            .read(SHOWN_BLOCKS, 0, words.as_flattened_mut())?
            .unwrap_or(0);
        Ok(words
            .into_iter()
            .take(len / 8)
            .map(u64::from_le_bytes)
            .collect())
    }

    pub(crate) fn show_blocks(&mut self, shown: &Shown) -> Result<(), Error> {
        let words: heapless::Vec<[u8; 8], MAX_SHOWN> =
            shown.iter().map(|number| number.to_le_bytes()).collect();
        self.put(SHOWN_BLOCKS, &(), words.as_flattened())
    }

    pub(crate) fn children(
        &mut self,
        number: u64,
        head: &BlockHead,
    ) -> Result<heapless::Vec<u64, MAX_CHILDREN>, Error> {
        let mut children: heapless::Vec<u64, MAX_CHILDREN> = heapless::Vec::new();
        for earlier in head.first_child..number {
            if self.head::<BlockHead>(Table::Block.key(earlier))?.parent == number {
                children.push(earlier).map_err(|_| damaged())?;
            }
        }
        Ok(children)
    }

    pub(crate) fn block<'r>(
        &mut self,
        number: u64,
        mut arena: Arena<'r>,
    ) -> Result<Block<'r>, Error> {
        let (head, summary): (BlockHead, &str) = self.load(Table::Block.key(number), &mut arena)?;
        Ok(Block {
            number,
            name: head.name(),
            tier: head.tier as u8,
            summary,
            messages: head.first_message..=head.last_message,
            compressed_tokens: head.source_tokens,
            summary_tokens: head.summary_tokens,
            created_at: head.created_at,
            parent: Some(head.parent).filter(|&parent| parent != 0),
            is_in_context: self.shown_blocks()?.contains(&number),
            children: self.children(number, &head)?,
        })
    }
}
