//! Writes a block's summary: by the host's summariser if there is one, else by the built-in one.
//!
//! The built-in one gathers facts from the original messages, keeps the most telling that fit, and writes them in
//! the order in which they came. It judges by shape alone, and knows no word of any domain or language.

mod facts;
mod gather;
mod render;
mod words;

use facts::Facts;
use gather::Setting;

use crate::Error;
use crate::session::arena::Arena;
use crate::session::engine::Engine;
use crate::session::hooks::SummaryRequest;
use crate::session::storage::records::{BlockHead, Line, Table};
use crate::text::{Text, clip, valid_start};

const MIN_SUMMARY_TOKENS: u64 = 32;

impl Engine<'_, '_> {
    /// The summary, and its tokens with the reference. `shown` are the blocks that stay in the context before it.
    pub(crate) fn summarise<'r>(
        &mut self,
        head: &BlockHead,
        children: &[u64],
        shown: &[u64],
        mut arena: Arena<'r>,
    ) -> Result<(&'r str, u64), Error> {
        let limit = u64::from(self.settings.summary_tokens).max(MIN_SUMMARY_TOKENS);
        let mut text = Text::new(arena.take(
            (limit as usize).saturating_mul(crate::session::budget::SUMMARY_BYTES_PER_TOKEN),
        )?);
        let reference = arena.show(format_args!("$warm.{} ", head.name()))?;
        text.push(reference);
        let own_limit = limit.saturating_sub(self.count_tokens(reference));
        if !self.ask_host(head, children, own_limit, &mut text, arena.reborrow())? {
            let known = arena.compose(|known| self.write_known(shown, known))?;
            let mut facts = Facts::new(limit as usize, known, &mut arena)?;
            self.gather(head, &mut facts, arena)?;
            facts.choose(own_limit as usize, self.settings.tokenizer);
            loop {
                text.truncate(0);
                text.push(reference);
                facts.render(head, &mut text);
                if text
                    .as_str()
                    .is_ok_and(|text| self.count_tokens(text) <= limit)
                    || !facts.drop_weakest()
                {
                    break;
                }
            }
        }
        let mut text = text.finish()?;
        loop {
            let tokens = self.count_tokens(text);
            let fitting = (text.len() as u64 * limit / tokens.max(1)) as usize;
            let shorter = clip(text, fitting);
            let shorter = shorter
                .rsplit_once(' ')
                .filter(|(start, _)| start.len() > fitting / 2)
                .map_or(shorter, |(start, _)| start);
            if tokens <= limit || shorter.len() <= reference.len() {
                return Ok((&text[reference.len()..], tokens));
            }
            text = shorter;
        }
    }

    /// Appends the host's summary as one line, if it gives one.
    fn ask_host(
        &mut self,
        head: &BlockHead,
        children: &[u64],
        max_tokens: u64,
        out: &mut Text<'_>,
        mut arena: Arena<'_>,
    ) -> Result<bool, Error> {
        if self
            .hooks
            .as_mut()
            .and_then(|hooks| hooks.summariser())
            .is_none()
        {
            return Ok(false);
        }
        let answer =
            arena.take(max_tokens as usize * crate::session::budget::SUMMARY_BYTES_PER_TOKEN)?;
        let source = arena.compose(|source| {
            for &child in children {
                source.push_made(|arena| self.summary_text(child, arena))?;
                source.push("\n");
            }
            for number in (head.first_line..=head.last_line).take_while(|_| children.is_empty()) {
                let line = self.line(number)?;
                // A summary would keep a value past its time to live.
                if line.kind != Line::PIN && line.expires == 0 {
                    source.push_made(|mut arena| {
                        let (_, body) = self.load::<Line>(Table::Line.key(number), &mut arena)?;
                        self.line_text(&line, body, &mut arena)
                    })?;
                    source.push("\n");
                }
            }
            Ok(())
        })?;
        let request = SummaryRequest {
            text: source,
            tier: head.tier as u8,
            max_tokens: max_tokens as usize,
        };
        let len = self
            .hooks
            .as_mut()
            .and_then(|hooks| hooks.summariser()?.summarise(&request, answer));
        let summary = valid_start(&answer[..len.unwrap_or(0).min(answer.len())]);
        let words =
            summary.split(|character: char| character.is_whitespace() || character.is_control());
        let mut separator = "";
        for word in words.filter(|word| !word.is_empty()) {
            out.show(format_args!(
                "{}{word}",
                core::mem::replace(&mut separator, " ")
            ));
        }
        Ok(!separator.is_empty())
    }

    /// The summaries that will stay in the context for as long as the new one does.
    fn write_known(&mut self, shown: &[u64], out: &mut Text<'_>) -> Result<(), Error> {
        for &number in shown {
            if self.head::<BlockHead>(Table::Block.key(number))?.tier < 3 {
                const HEAD: usize = <BlockHead as crate::session::storage::records::Head>::LEN;
                out.fill(|to| {
                    Ok(self
                        .store
                        .read(Table::Block.key(number), HEAD, to)?
                        .unwrap_or(HEAD)
                        - HEAD)
                })?;
                out.push("\n");
            }
        }
        Ok(())
    }

    fn gather(
        &mut self,
        head: &BlockHead,
        facts: &mut Facts<'_>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let later = if head.tier == 1 {
            Setting::Checkpoint
        } else {
            Setting::Rollup
        };
        let mut setting = if head.first_line == 1 {
            Setting::Opening
        } else {
            later
        };
        for number in head.first_line..=head.last_line {
            let mut spare = arena.reborrow();
            let (line, body): (Line, &str) = self.load(Table::Line.key(number), &mut spare)?;
            let place = (number - head.first_line) as u32;
            match line.kind {
                Line::PIN => {}
                Line::VALUE if self.has_expired(&line)? => {}
                Line::VALUE => {
                    let is_last = self
                        .head::<crate::session::storage::records::ValueHead>(
                            Table::Value.key(line.link),
                        )?
                        .line
                        == number;
                    gather::hot_value(facts, place, body, is_last && line.expires == 0);
                }
                _ => {
                    let frame = self
                        .line_message(&line, body, &mut spare)?
                        .frame(&mut spare)?;
                    if gather::message(facts, place, &line, &frame, setting) {
                        setting = later;
                    }
                }
            }
        }
        Ok(())
    }
}
