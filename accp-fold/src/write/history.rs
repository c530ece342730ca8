//! Writes the folded history, message by message: [`Writer::write`].

use std::ops::Range;

use super::CHECKPOINT_ID;
use super::patches::Patches;
use super::spelling::{self, Checkpoint};
use crate::conversation::Conversation;
use crate::json::{Json, quoted};
use crate::marker;
use crate::policy::{Part, Plan, remains};
use crate::request::block::Kind;
use crate::request::thinking::WayOut;

pub(super) struct Writer<'w, 'r> {
    conversation: &'w Conversation<'r>,
    plan: &'w Plan<'r>,
    patches: &'w mut Patches<'r>,
    out: &'w mut String,
    originals: Vec<Json<'r, 'r>>,
    /// How many messages have been written.
    count: usize,
    /// The turns whose checkpoint is still to be written.
    run: Range<usize>,
}

impl<'w, 'r> Writer<'w, 'r> {
    pub(super) fn new(
        conversation: &'w Conversation<'r>,
        plan: &'w Plan<'r>,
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
            count: 0,
            run: 0..0,
        }
    }

    /// Returns how many messages reach to the end of the last checkpoint but one, and of the last.
    pub(super) fn write(mut self) -> [usize; 2] {
        let request = self.conversation.request;
        self.copy(0..request.first_message(0));
        let mut ends = [self.count; 2];
        let mut start = 0;
        for &end in &self.plan.checkpoint_ends {
            (start..end).for_each(|turn| self.write_left(turn));
            self.end_run();
            ends = [ends[1], self.count];
            start = end;
        }
        (start..request.turns.len()).for_each(|turn| self.write_whole(turn));
        ends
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

    /// Copies messages, with what the client has between them.
    fn copy(&mut self, messages: Range<usize>) {
        let spans = &self.conversation.request.messages;
        for message in messages {
            // The blanks after the comma are the message's own, so that each is always written alike.
            let before = &self.conversation.request.text[..spans[message].start];
            let start = if message == 0 {
                before.len()
            } else {
                before.trim_ascii_end().len()
            };
            self.start_message();
            self.patches.copy(start..spans[message].end, self.out);
        }
    }

    /// Copies the messages of `turn` with only some of their blocks. One with none is left out.
    fn copy_blocks(&mut self, turn: usize, is_kept: impl Fn(usize) -> bool) {
        let request = self.conversation.request;
        let places: Vec<usize> = self.conversation.blocks_of(turn).collect();
        let span = |block: usize| request.blocks[block].span.clone();
        for blocks in places
            .chunk_by(|&one, &next| request.blocks[one].message == request.blocks[next].message)
        {
            let message = request.blocks[blocks[0]].message;
            let kept: Vec<usize> = blocks
                .iter()
                .copied()
                .filter(|&block| is_kept(block))
                .collect();
            if kept.len() == blocks.len() {
                self.copy(message..message + 1);
            } else if !kept.is_empty() {
                // Its blocks are the items of one array.
                let whole = request.messages[message].clone();
                self.start_message();
                self.patches
                    .copy(whole.start..span(blocks[0]).start, self.out);
                for (place, &block) in kept.iter().enumerate() {
                    self.out.push_str(if place == 0 { "" } else { "," });
                    self.patches.copy(span(block), self.out);
                }
                self.patches
                    .copy(span(blocks[blocks.len() - 1]).end..whole.end, self.out);
            }
        }
    }

    fn write_whole(&mut self, turn: usize) {
        let conversation = self.conversation;
        let request = conversation.request;
        if turn < self.plan.changed_after && WayOut::of(request) == WayOut::Strip {
            self.copy_blocks(turn, |block| {
                !matches!(conversation.kind(block), Kind::Reasoning(_))
            });
        } else {
            self.copy(request.first_message(turn)..request.first_message(turn + 1));
        }
    }

    fn write_left(&mut self, turn: usize) {
        let conversation = self.conversation;
        let ledger = &self.plan.ledger;
        if self.plan.is_held[turn] {
            self.end_run();
            return self.write_whole(turn);
        }
        let form = |turn| (ledger.is_gone(turn), ledger.is_short(Part::Trail, turn));
        if !self.run.is_empty() && form(self.run.start) != form(turn) {
            self.end_run();
        }
        if self.plan.trail.has_lines(turn) || ledger.is_gone(turn) {
            let start = if self.run.is_empty() {
                turn
            } else {
                self.run.start
            };
            self.run = start..turn + 1;
        }

        let stays = |block: usize| match conversation.kind(block) {
            Kind::UserText(_) if ledger.is_gone(turn) => false,
            Kind::UserAttachment(attachment) if ledger.is_gone(turn) => !attachment.is_picture,
            _ => remains::stays_in_place(conversation, block),
        };
        if conversation.blocks_of(turn).any(stays) {
            self.end_run();
            if !ledger.is_gone(turn) {
                self.write_reply(turn);
                self.shorten_user_blocks(turn);
            }
            self.copy_blocks(turn, stays);
        }
    }

    fn write_reply(&mut self, turn: usize) {
        let is_short = self.plan.ledger.is_short(Part::Replies, turn);
        let mut blocks = self.conversation.request.blocks_of(turn).iter();
        let last_words = blocks.rfind(|block| matches!(block.kind, Kind::Words(_)));
        if let Some((words, block)) =
            remains::reply(self.conversation, turn, is_short).zip(last_words)
        {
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
                        self.patches.replace(span, quoted(&ends).to_string());
                    }
                }
                Kind::UserAttachment(one)
                    if one.is_picture && ledger.is_short(Part::Pictures, turn) =>
                {
                    let marker = marker::picture(conversation.references.of_block(block));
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
        let Plan { ledger, trail, .. } = self.plan;
        let trail = if ledger.is_gone(turns.start) {
            trail.count(turns.clone())
        } else if ledger.is_short(Part::Trail, turns.start) {
            trail.summary(self.conversation, turns.clone())
        } else {
            trail.in_full(turns.clone())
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
        checkpoint
            .messages(request.format)
            .iter()
            .for_each(|message| self.push(message));
    }
}
