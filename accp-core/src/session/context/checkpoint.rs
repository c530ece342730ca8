//! When hot state moves to a checkpoint, how much of it does, and how summaries roll up.

use super::block::{Block, MAX_CHILDREN, MAX_TOP_BLOCKS, Shown};
use crate::Error;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session};
use crate::session::history::audit::Action;
use crate::session::storage::records::{BlockHead, Line, Table};
use crate::session::storage::store::Store;
use crate::text::damaged;

/// Calls and results hold back at most this many lines. Past it, the older half goes all the same.
const MAX_HELD_LINES: u64 = 256;

impl<S: Store> Session<S> {
    /// Moves all that it can of hot state to a checkpoint. Only calls that await a result stay, and results that
    /// the model has not answered. Returns `None` if there was nothing to move.
    pub fn checkpoint<'a>(&mut self, loan: Loan<'a>) -> Result<Option<Block<'a>>, Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            let is_made = engine.checkpoint_before(engine.state.lines + 1, arena.reborrow())?;
            is_made
                .then(|| engine.block(engine.state.blocks, arena))
                .transpose()
        })
    }
}

impl Engine<'_, '_> {
    pub(crate) fn line(&mut self, number: u64) -> Result<Line, Error> {
        self.head(Table::Line.key(number))
    }

    pub(crate) fn checkpoint_if_due(&mut self, arena: Arena<'_>) -> Result<(), Error> {
        if self.state.hot_tokens > u64::from(self.settings.checkpoint_tokens) {
            let mut newest = self.state.lines;
            while self.line(newest)?.kind == Line::PIN {
                newest -= 1;
            }
            self.checkpoint_before(newest, arena)?;
        }
        Ok(())
    }

    /// The first line that stays hot: `limit` or one before it.
    fn first_kept(&mut self, limit: u64, arena: Arena<'_>) -> Result<u64, Error> {
        let first_hot = self.state.closed_lines + 1;
        let last = self.state.lines;
        let unanswered = Some(self.state.unanswered).filter(|&line| line != 0);
        let needed = [self.first_awaited_call(arena)?, unanswered]
            .into_iter()
            .flatten()
            .fold(limit, u64::min);
        let mut kept = needed.max(first_hot);
        // A result that stays keeps its call, and so the results after that call.
        let mut number = last;
        while number >= kept && kept > first_hot {
            let line = self.line(number)?;
            if line.kind == Line::RESULT && line.link >= first_hot {
                kept = kept.min(line.link);
            }
            number -= 1;
        }
        Ok(if last + 1 - kept > MAX_HELD_LINES {
            last + 1 - MAX_HELD_LINES / 2
        } else {
            kept
        })
    }

    fn checkpoint_before(&mut self, limit: u64, mut arena: Arena<'_>) -> Result<bool, Error> {
        let kept = self.first_kept(limit, arena.reborrow())?;
        let first_line = self.state.closed_lines + 1;
        let source_tokens = (first_line..kept)
            .map(|number| Ok(self.line(number)?.tokens))
            .sum::<Result<_, Error>>()?;
        if source_tokens == 0 {
            return Ok(false);
        }
        let last_message = match self.find::<Line>(Table::Line.key(kept))? {
            Some(line) => line.message - u64::from(line.kind != Line::VALUE),
            None => self.state.settled,
        };
        let mut shown = self.shown_blocks()?;
        self.roll_up(&mut shown, arena.reborrow())?;
        self.state.checkpoints += 1;
        let head = BlockHead {
            tier: 1,
            ordinal: self.state.checkpoints,
            first_child: self.state.blocks + 1,
            first_line,
            last_line: kept - 1,
            first_message: self.state.closed_messages + 1,
            last_message,
            source_tokens,
            ..BlockHead::default()
        };
        self.add_block(head, &[], &mut shown, arena)?;
        self.state.closed_lines = head.last_line;
        self.state.closed_messages = last_message;
        self.state.hot_tokens = self.state.hot_tokens.saturating_sub(source_tokens);
        self.state.leading_pins = self.state.pins;
        self.show_blocks(&shown).map(|()| true)
    }

    /// A tier rolls up whole. A summary leaves out what earlier ones say, so it must not outlive them.
    fn roll_up(&mut self, shown: &mut Shown, mut arena: Arena<'_>) -> Result<(), Error> {
        for tier in 1..=2 {
            let mut children = Shown::new();
            let mut head = BlockHead {
                tier: tier + 1,
                ordinal: self.state.rollups + 1,
                ..BlockHead::default()
            };
            for &number in shown.iter() {
                let child: BlockHead = self.head(Table::Block.key(number))?;
                if child.tier == tier {
                    if children.is_empty() {
                        (head.first_child, head.first_line, head.first_message) =
                            (number, child.first_line, child.first_message);
                    }
                    (head.last_line, head.last_message) = (child.last_line, child.last_message);
                    head.source_tokens += child.summary_tokens;
                    children.push(number).map_err(|_| damaged())?;
                }
            }
            let is_large =
                children.len() > 1 && head.source_tokens > u64::from(self.settings.rollup_tokens);
            if !is_large && children.len() < MAX_CHILDREN {
                return Ok(());
            }
            shown.retain(|number| !children.contains(number));
            self.state.rollups += 1;
            self.add_block(head, &children, shown, arena.reborrow())?;
        }
        // Both lower tiers have just emptied, so all that is shown is of tier 3.
        if shown.len() > MAX_TOP_BLOCKS {
            self.state.retired += 1;
            self.put(
                Table::Retired.key(self.state.retired),
                &shown.remove(0),
                &[],
            )?;
        }
        Ok(())
    }

    fn add_block(
        &mut self,
        mut head: BlockHead,
        children: &[u64],
        shown: &mut Shown,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        self.state.blocks += 1;
        let number = self.state.blocks;
        let summary: &str;
        (summary, head.summary_tokens) =
            self.summarise(&head, children, shown, arena.reborrow())?;
        head.created_at = self.now;
        self.put(Table::Block.key(number), &head, summary.as_bytes())?;
        let names = if head.tier == 1 {
            Table::Checkpoint
        } else {
            Table::Rollup
        };
        self.put(names.key(head.ordinal), &number, &[])?;
        for &child in children {
            let (child_head, summary) =
                self.load(Table::Block.key(child), &mut arena.reborrow())?;
            self.put(
                Table::Block.key(child),
                &BlockHead {
                    parent: number,
                    ..child_head
                },
                summary.as_bytes(),
            )?;
        }
        shown.push(number).map_err(|_| damaged())?;
        self.audit(Action::Checkpoint, number, &[])
    }
}
