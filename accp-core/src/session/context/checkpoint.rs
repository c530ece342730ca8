//! When hot state moves to a checkpoint, how much of it does, and how summaries roll up.

use super::block::{Block, MAX_CHILDREN, MAX_TOP_BLOCKS, Shown};
use crate::Error;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session};
use crate::session::history::audit::Action;
use crate::session::storage::list::List;
use crate::session::storage::records::{BlockHead, Line, Quote, Table};
use crate::session::storage::store::Store;
use crate::session::summary::Subject;
use crate::text::damaged;

impl<S: Store> Session<S> {
    /// Moves all that it can of hot state to a checkpoint. Only calls that await a result stay, results that
    /// the model has not answered, and the turns that the settings keep. Returns `None` if there was nothing to move.
    pub fn checkpoint<'a>(&mut self, loan: Loan<'a>) -> Result<Option<Block<'a>>, Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            let is_made = engine.checkpoint_before(engine.state.lines + 1, 0, arena.reborrow())?;
            is_made
                .then(|| engine.block(engine.state.blocks, arena))
                .transpose()
        })
    }
}

impl Engine<'_, '_> {
    pub(crate) fn checkpoint_if_due(&mut self, arena: Arena<'_>) -> Result<(), Error> {
        if self.state.hot_tokens > u64::from(self.settings.checkpoint_tokens) {
            let mut newest = self.state.lines;
            while self.line(newest)?.kind == Line::PIN {
                newest -= 1;
            }
            // Kept turns alone may pass the threshold, and must not make each message a checkpoint.
            let least_tokens = if self.settings.keep_turns > 0 {
                self.settings.checkpoint_tokens
            } else {
                0
            };
            self.checkpoint_before(newest, least_tokens.into(), arena)?;
        }
        Ok(())
    }

    /// Makes a checkpoint of lines before `limit`, if those that may go have over `least_tokens`.
    fn checkpoint_before(
        &mut self,
        limit: u64,
        least_tokens: u64,
        mut arena: Arena<'_>,
    ) -> Result<bool, Error> {
        let kept = self.first_held(limit, arena.reborrow())?;
        let first_line = self.state.closed_lines + 1;
        let source_tokens = self.tokens_of(first_line..kept)?;
        if source_tokens <= least_tokens {
            return Ok(false);
        }
        let last_message = match self.find::<Line>(Table::Line.key(kept))? {
            Some(line) => line.message - u64::from(line.kind != Line::VALUE),
            None => self.state.settled,
        };
        let mut shown = self.shown_blocks()?;
        let mut quotes = self.quotes_through(kept - 1, &mut arena)?;
        self.roll_up(&mut shown, &mut quotes, arena.reborrow())?;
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
        self.add_block(head, &[], &mut shown, &mut quotes, arena.reborrow())?;
        self.save_quotes(&quotes, head.last_line)?;
        self.free_expired(arena)?;
        self.state.closed_lines = head.last_line;
        self.state.closed_messages = last_message;
        self.state.hot_tokens = self.state.hot_tokens.saturating_sub(source_tokens);
        self.state.leading_pins = self.state.pins;
        self.show_blocks(&shown).map(|()| true)
    }

    /// A tier rolls up whole, so that the blocks in the context stay in the order of their lines.
    fn roll_up(
        &mut self,
        shown: &mut Shown,
        quotes: &mut List<'_, Quote>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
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
                        head.first_child = number;
                        head.first_line = child.first_line;
                        head.first_message = child.first_message;
                    }
                    head.last_line = child.last_line;
                    head.last_message = child.last_message;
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
            self.add_block(head, &children, shown, quotes, arena.reborrow())?;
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
        quotes: &mut List<'_, Quote>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        self.state.blocks += 1;
        let number = self.state.blocks;
        let subject = Subject {
            number,
            head: &head,
            children,
            earlier: shown,
        };
        let (summary, tokens) = self.summarise(&subject, quotes, arena.reborrow())?;
        head.summary_tokens = tokens;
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
