//! Writes the folded history, message by message: [`Writer::write`].

use std::ops::Range;

use super::CHECKPOINT_ID;
use super::patches::Patches;
use super::spelling::{self, Checkpoint};
use crate::conversation::Conversation;
use crate::json::{Json, quoted};
use crate::marker;
use crate::policy::{Ledger, Part, Plan, remains};
use crate::request::block::{BLOCK_TOKENS, Kind};
use crate::request::thinking::WayOut;
use crate::trail::{self, Trail};

pub(super) struct History {
    /// How many messages reach to the end of the last checkpoint but one, and of the last.
    pub(super) checkpoint_ends: [usize; 2],
    pub(super) tokens: usize,
}

pub(super) struct Writer<'w, 'r> {
    conversation: &'w Conversation<'r>,
    plan: &'w Plan<'r>,
    patches: &'w mut Patches<'r>,
    out: &'w mut String,
    originals: Vec<Json<'r, 'r>>,
    trail: Trail,
    way_out: WayOut,
    /// For each block, its tokens as it is written.
    block_tokens: Vec<usize>,
    /// How many messages have been written, and their tokens.
    count: usize,
    tokens: usize,
    /// The turns whose checkpoint is still to be written.
    run: Range<usize>,
    /// Those of them whose answers follow it.
    after_run: Vec<usize>,
}

impl<'w, 'r> Writer<'w, 'r> {
    pub(super) fn new(
        conversation: &'w Conversation<'r>,
        plan: &'w Plan<'r>,
        block_tokens: Vec<usize>,
        patches: &'w mut Patches<'r>,
        out: &'w mut String,
    ) -> Self {
        let originals = conversation.request.history().collect();
        Self {
            conversation,
            plan,
            patches,
            out,
            originals,
            trail: Trail::new(plan.ledger.first_full(Part::Trail)),
            way_out: WayOut::of(conversation.request),
            block_tokens,
            count: 0,
            tokens: 0,
            run: 0..0,
            after_run: Vec::new(),
        }
    }

    pub(super) fn write(mut self) -> History {
        let request = self.conversation.request;
        self.copy_blocks(request.opening(), |_| true);
        let mut ends = [self.count; 2];
        let mut start = 0;
        for &end in &self.plan.checkpoint_ends {
            (start..end).for_each(|turn| self.write_left(turn));
            self.end_run();
            ends = [ends[1], self.count];
            start = end;
        }
        (start..request.turns.len()).for_each(|turn| self.write_whole(turn));
        History {
            checkpoint_ends: ends,
            tokens: self.tokens,
        }
    }

    fn start_message(&mut self) {
        if self.count > 0 {
            self.out.push(',');
        }
        self.count += 1;
    }

    fn push(&mut self, message: &str) {
        self.start_message();
        self.out.push_str(message);
    }

    fn count_block(&mut self, text: &str) {
        self.tokens += BLOCK_TOKENS + self.conversation.estimate(text);
    }

    fn copy_message(&mut self, message: usize) {
        let request = self.conversation.request;
        let span = &request.messages[message];
        // The blanks after the comma are the message's own, so that each is always written alike.
        let before = &request.text[..span.start];
        let start = if message == 0 {
            before.len()
        } else {
            before.trim_ascii_end().len()
        };
        self.start_message();
        self.patches.copy(start..span.end, self.out);
    }

    /// Copies the messages that `blocks` make up, with only some of their blocks. One with none is left out.
    fn copy_blocks(&mut self, blocks: Range<usize>, is_kept: impl Fn(usize) -> bool) {
        let request = self.conversation.request;
        let span = |block: usize| request.blocks[block].span.clone();
        let mut end = blocks.start;
        for of_message in request.blocks[blocks].chunk_by(|one, next| one.message == next.message) {
            let message = of_message[0].message;
            let blocks = end..end + of_message.len();
            end = blocks.end;
            let kept = blocks.clone().filter(|&block| is_kept(block));
            self.tokens += kept
                .clone()
                .map(|block| self.block_tokens[block])
                .sum::<usize>();
            if kept.clone().count() == blocks.len() {
                self.copy_message(message);
            } else if kept.clone().next().is_some() {
                // Its blocks are the items of one array.
                let whole = request.messages[message].clone();
                self.start_message();
                self.patches
                    .copy(whole.start..span(blocks.start).start, self.out);
                for (place, block) in kept.enumerate() {
                    self.out.push_str(if place == 0 { "" } else { "," });
                    self.patches.copy(span(block), self.out);
                }
                self.patches
                    .copy(span(blocks.end - 1).end..whole.end, self.out);
            }
        }
    }

    fn write_whole(&mut self, turn: usize) {
        let conversation = self.conversation;
        let strips_thinking = turn < self.plan.changed_after && self.way_out == WayOut::Strip;
        let is_thinking = |block| matches!(conversation.kind(block), Kind::Reasoning(_));
        self.copy_blocks(conversation.blocks_of(turn), |block| {
            !(strips_thinking && is_thinking(block))
        });
    }

    fn write_left(&mut self, turn: usize) {
        let conversation = self.conversation;
        let ledger = &self.plan.ledger;
        if self.plan.is_held[turn] {
            self.end_run();
            return self.write_whole(turn);
        }
        let is_summed_up = |turn| ledger.is_short(Part::Trail, turn);
        if !self.run.is_empty() && is_summed_up(self.run.start) != is_summed_up(turn) {
            self.end_run();
        }
        // In a summary's place, old commands go. What answered them may be the user's words, so it
        // stays, but after the summary: a checkpoint for each would cost more than the commands.
        let is_merged_command = is_summed_up(turn) && conversation.is_command(turn);
        if trail::has_lines(conversation, turn) || ledger.is_gone(turn) || is_merged_command {
            let start = if self.run.is_empty() {
                turn
            } else {
                self.run.start
            };
            self.run = start..turn + 1;
        }
        if is_merged_command {
            self.after_run.push(turn);
        } else if conversation
            .blocks_of(turn)
            .any(|block| stays(conversation, ledger, turn, block))
        {
            self.end_run();
            if !ledger.is_gone(turn) {
                self.write_reply(turn);
            }
            self.write_answer(turn);
        }
    }

    /// Writes what stays of the messages that answered `turn`.
    fn write_answer(&mut self, turn: usize) {
        let (conversation, plan) = (self.conversation, self.plan);
        if !plan.ledger.is_gone(turn) {
            self.shorten_user_blocks(turn);
        }
        self.copy_blocks(conversation.blocks_of(turn), |block| {
            stays(conversation, &plan.ledger, turn, block)
        });
    }

    fn write_reply(&mut self, turn: usize) {
        let is_short = self.plan.ledger.is_short(Part::Replies, turn);
        let mut blocks = self.conversation.request.blocks_of(turn).iter();
        let last_words = blocks.rfind(|block| matches!(block.kind, Kind::Words(_)));
        if let Some((words, block)) =
            remains::reply(self.conversation, turn, is_short).zip(last_words)
        {
            self.count_block(&words);
            self.push(&spelling::reply(&words, self.originals[block.message]));
        }
    }

    fn shorten_user_blocks(&mut self, turn: usize) {
        let conversation = self.conversation;
        let ledger = &self.plan.ledger;
        for block in conversation
            .blocks_of(turn)
            .filter(|&block| conversation.is_from_user(block))
        {
            match conversation.kind(block) {
                Kind::UserText(text) if ledger.is_short(Part::UserWords, turn) => {
                    if let Some((span, ends)) = text
                        .span
                        .clone()
                        .zip(remains::short_message(conversation, block))
                    {
                        self.block_tokens[block] = BLOCK_TOKENS + conversation.estimate(&ends);
                        self.patches.replace(span, quoted(&ends).to_string());
                    }
                }
                Kind::UserAttachment(one)
                    if one.is_picture && ledger.is_short(Part::Pictures, turn) =>
                {
                    let marker = marker::picture(conversation.references.of_block(block));
                    self.block_tokens[block] = BLOCK_TOKENS + conversation.estimate(&marker);
                    let part = spelling::text_part(conversation.request.format, &marker);
                    self.patches
                        .replace(conversation.request.blocks[block].span.clone(), part);
                }
                _ => {}
            }
        }
    }

    /// Writes the checkpoint for the turns that have left since the last thing that stays.
    fn end_run(&mut self) {
        let turns = std::mem::take(&mut self.run);
        if turns.is_empty() {
            return;
        }
        let request = self.conversation.request;
        let trail = match self.plan.ledger.is_short(Part::Trail, turns.start) {
            true => self.trail.summary(self.conversation, turns.clone()),
            false => self.trail.in_full(self.conversation, turns.clone()),
        };
        let checkpoint = Checkpoint {
            id: &format!("{CHECKPOINT_ID}{}_{}", turns.start, turns.end),
            tool: &request.tools.recall_name,
            reference: &self
                .conversation
                .references
                .of_turns(turns.clone())
                .to_string(),
            trail: &trail,
            original: self.originals[request.first_message(turns.start)],
        };
        self.count_block(&checkpoint.arguments());
        self.tokens += self.conversation.estimate(checkpoint.tool);
        self.count_block(&trail);
        checkpoint
            .messages(request.format)
            .iter()
            .for_each(|message| self.push(message));
        std::mem::take(&mut self.after_run)
            .into_iter()
            .for_each(|turn| self.write_answer(turn));
    }
}

fn stays(conversation: &Conversation<'_>, ledger: &Ledger, turn: usize, block: usize) -> bool {
    match conversation.kind(block) {
        Kind::UserText(_) if ledger.is_gone(turn) => false,
        Kind::UserAttachment(attachment) if ledger.is_gone(turn) => !attachment.is_picture,
        _ => remains::stays_in_place(conversation, block),
    }
}
