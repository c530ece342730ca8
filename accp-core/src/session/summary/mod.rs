//! Writes a block's summary, entered by [`Engine::summarise`]: by the [`host`]'s summariser if there is
//! one, else by the built-in one.
//!
//! The built-in one quotes the user's last words, [`gather`]s [`facts`] from the original messages, keeps
//! the most telling that fit, and [`render`]s them in the order in which they came. It judges by [`shape`].

mod census;
mod facts;
mod fields;
mod gather;
mod host;
mod render;
mod shape;

use facts::{Fact, Facts};
use fields::Outline;
use gather::Gatherer;
use render::Pruned;
use shape::VALUE_BYTES;

use super::arena::{Arena, Composer};
use super::engine::Engine;
use super::storage::list::List;
use super::storage::records::{BlockHead, Line, Quote, Table, ValueHead};
use crate::Error;
use crate::excerpt::Excerpt;

const MIN_SUMMARY_TOKENS: u64 = 32;
/// What stands between two messages, and for messages that are left out.
const SEPARATOR: &str = " | ";
const GAP: &str = "…";

/// The block that a summary is for.
pub(crate) struct Subject<'s> {
    pub(crate) number: u64,
    pub(crate) head: &'s BlockHead,
    pub(crate) children: &'s [u64],
    /// The blocks that stay in the context before it.
    pub(crate) earlier: &'s [u64],
}

impl Engine<'_, '_> {
    /// The summary, and its tokens with the reference. The `quotes` that it holds are marked.
    pub(crate) fn summarise<'r>(
        &mut self,
        block: &Subject<'_>,
        quotes: &mut List<'_, Quote>,
        mut arena: Arena<'r>,
    ) -> Result<(&'r str, u64), Error> {
        let reference = arena.show(format_args!("$warm.{} ", block.head.name()))?;
        let text = match self.hosts_summary(block, reference, &mut arena)? {
            Some(text) => {
                // The host has chosen what stands for these messages, the user's among them.
                include_quotes(block, quotes, u64::MAX);
                text
            }
            None => self.own_summary(block, reference, quotes, arena)?,
        };
        Ok((&text[reference.len()..], self.count_tokens(text)))
    }

    fn summary_limit(&self) -> u64 {
        u64::from(self.settings.summary_tokens).max(MIN_SUMMARY_TOKENS)
    }

    /// `reference`, and then the built-in summary.
    fn own_summary<'r>(
        &mut self,
        block: &Subject<'_>,
        reference: &str,
        quotes: &mut List<'_, Quote>,
        mut arena: Arena<'r>,
    ) -> Result<&'r str, Error> {
        let limit = self.summary_limit();
        let quoted_tokens = include_quotes(block, quotes, limit);
        let budget = limit.saturating_sub(self.count_tokens(reference) + quoted_tokens);
        let mut facts = self.gather(block, quotes, arena.reborrow())?;
        facts.choose(budget as usize);
        // The costs were estimates, so the text may have to be written again with less.
        arena.revise(|last, mut arena| {
            if !last.is_empty() {
                let excess = self.count_tokens(last).saturating_sub(limit);
                if excess == 0 || !facts.drop_weakest(excess as usize) {
                    return Ok(None);
                }
            }
            let text = arena.compose(|out| {
                out.push(reference);
                self.render(block, &facts, quotes, out)
            });
            text.map(Some)
        })
    }

    fn gather(
        &mut self,
        block: &Subject<'_>,
        quotes: &List<'_, Quote>,
        mut arena: Arena<'_>,
    ) -> Result<Facts, Error> {
        let earlier = self.summaries_text(block.earlier, &mut arena)?;
        let mut gatherer = Gatherer::new(
            self.settings.tokenizer,
            self.summary_limit() as usize,
            earlier,
        );
        let first_line = block.head.first_line;
        for number in first_line..=block.head.last_line {
            let mut arena = arena.reborrow();
            let (line, body) = self.load::<Line>(Table::Line.key(number), &mut arena)?;
            let place = (number - first_line) as u32;
            match line.kind {
                Line::PIN => {}
                // A page repeats what came earlier, and would pass for news.
                Line::RESULT if body == Line::PAGE => {}
                Line::VALUE if self.has_expired(&line)? => {}
                Line::VALUE => {
                    let (name, _) = body.split_once('=').unwrap_or_default();
                    let text = self.value_fact(number, &line, body, &mut arena)?;
                    gatherer.hot_value(place, name, text);
                }
                _ => {
                    let frame = self
                        .line_message(&line, body, &mut arena)?
                        .frame(&mut arena)?;
                    let call = line
                        .link
                        .checked_sub(first_line)
                        .filter(|_| line.kind == Line::RESULT);
                    let outline = Outline::of(&line, &frame);
                    if !(outline.is_chat() && is_question(quotes, number)) {
                        gatherer.message(place, call.map(|call| call as u32), outline);
                    }
                }
            }
        }
        Ok(gatherer.facts)
    }

    /// The lines of these blocks, without the user's words that stand beside them.
    fn summaries_text<'r>(
        &mut self,
        blocks: &[u64],
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        arena.compose(|out| {
            blocks.iter().try_for_each(|&number| {
                out.push_made(|mut arena| {
                    let (head, summary) =
                        self.load::<BlockHead>(Table::Block.key(number), &mut arena)?;
                    arena.show(format_args!("$warm.{} {summary}\n", head.name()))
                })
            })
        })
    }

    /// What a summary says of a hot value. The value is left out if it is long, has changed since, or
    /// will expire.
    fn value_fact<'r>(
        &mut self,
        number: u64,
        line: &Line,
        body: &str,
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        let (name, value) = body.split_once('=').unwrap_or_default();
        let is_lasting = line.expires == 0
            && self.head::<ValueHead>(Table::Value.key(line.link))?.line == number;
        if is_lasting
            && Excerpt::new(value, VALUE_BYTES).is_whole()
            && !value.contains(char::is_control)
        {
            arena.show(format_args!("set: $warm.{body}"))
        } else {
            arena.show(format_args!("set: reference=$warm.{name}"))
        }
    }

    /// The block's quotes and chosen facts, message by message.
    fn render(
        &mut self,
        block: &Subject<'_>,
        facts: &Facts,
        quotes: &List<'_, Quote>,
        out: &mut Composer<'_>,
    ) -> Result<(), Error> {
        let head = block.head;
        let line_of = |place: u32| head.first_line + u64::from(place);
        let mut sequence = Sequence {
            start: out.len(),
            next_line: head.first_line,
            quotes,
            out,
        };
        let all_quotes = quotes.iter().map(|(_, quote)| quote);
        let mut own_quotes = all_quotes
            .filter(|quote| quote.summarised_in == block.number)
            .peekable();
        let facts = facts.in_order();
        let mut messages = facts
            .chunk_by(|left, right| left.line == right.line)
            .peekable();
        let mut previous = None;
        loop {
            let anchor = messages
                .peek()
                .map_or(u64::MAX, |facts| line_of(facts[0].anchor));
            if let Some(quote) = own_quotes.next_if(|quote| quote.line <= anchor) {
                sequence.begin(self, quote.line)?;
                sequence
                    .out
                    .push_made(|mut arena| self.quote_text(&quote, &mut arena))?;
                continue;
            }
            let Some(facts) = messages.next() else { break };
            let number = line_of(facts[0].line);
            let follows_call = anchor != number && previous == Some(anchor);
            if !follows_call {
                sequence.begin(self, anchor)?;
            }
            sequence.next_line = sequence.next_line.max(number + 1);
            sequence
                .out
                .push_made(|arena| self.pruned_text(number, facts, follows_call, arena))?;
            previous = Some(number);
            let has_answer = messages
                .peek()
                .is_some_and(|next| line_of(next[0].anchor) == number);
            if !has_answer && number < head.last_line && self.line(number + 1)?.answers(number) {
                sequence.out.push(" -> …");
                sequence.next_line = sequence.next_line.max(number + 2);
            }
        }
        if sequence.is_empty() {
            let count = head.last_message + 1 - head.first_message;
            let plural = if count == 1 { "" } else { "s" };
            out.show(format_args!("({count} message{plural})"));
        } else if sequence.has_gap_before(self, head.last_line + 1)? {
            out.show(format_args!("{SEPARATOR}{GAP}"));
        }
        Ok(())
    }

    fn pruned_text<'r>(
        &mut self,
        number: u64,
        facts: &[&Fact],
        follows_call: bool,
        mut arena: Arena<'r>,
    ) -> Result<&'r str, Error> {
        let (line, body) = self.load::<Line>(Table::Line.key(number), &mut arena)?;
        if line.kind == Line::VALUE {
            return self.value_fact(number, &line, body, &mut arena);
        }
        let frame = self
            .line_message(&line, body, &mut arena)?
            .frame(&mut arena)?;
        let outline = Outline::of(&line, &frame);
        let summary_tokens = self.summary_limit() as usize;
        arena.compose(|out| {
            if !follows_call {
                out.show(outline.source());
            }
            Pruned {
                outline,
                facts,
                summary_tokens,
            }
            .write(out);
            Ok(())
        })
    }
}

/// Marks the block's last quotes for its summary, and returns their tokens. The earlier ones stand
/// before the summary, so the user's words keep their order.
fn include_quotes(block: &Subject<'_>, quotes: &mut List<'_, Quote>, limit: u64) -> u64 {
    // A roll-up needs its room for more facts.
    let budget = if block.head.tier == 1 {
        limit / 2
    } else {
        limit / 8
    };
    let mut tokens = 0;
    for index in (0..quotes.len()).rev() {
        let quote = quotes.get(index);
        let cost = quote.tokens + 2;
        if quote.line > block.head.last_line {
            continue;
        } else if quote.line < block.head.first_line || tokens + cost > budget {
            break;
        }
        tokens += cost;
        quotes.update(index, |quote| quote.summarised_in = block.number);
    }
    tokens
}

/// Whether a quote shows the line with this number as its question.
fn is_question(quotes: &List<'_, Quote>, line: u64) -> bool {
    quotes
        .iter()
        .any(|(_, quote)| quote.question == line && quote.question_bytes != 0)
}

/// Separates the messages of a summary, and marks where some are left out.
struct Sequence<'s, 'c> {
    out: &'s mut Composer<'c>,
    quotes: &'s List<'s, Quote>,
    start: usize,
    /// The first line that is not accounted for yet.
    next_line: u64,
}

impl Sequence<'_, '_> {
    fn is_empty(&self) -> bool {
        self.out.len() == self.start
    }

    /// Starts what stands for the line with this number.
    fn begin(&mut self, engine: &mut Engine<'_, '_>, line: u64) -> Result<(), Error> {
        if !self.is_empty() {
            self.out.push(SEPARATOR);
        }
        if self.has_gap_before(engine, line)? {
            self.out.show(format_args!("{GAP}{SEPARATOR}"));
        }
        self.next_line = self.next_line.max(line + 1);
        Ok(())
    }

    /// Pins and quotes stand elsewhere in the context, so they leave no gap.
    fn has_gap_before(&self, engine: &mut Engine<'_, '_>, end: u64) -> Result<bool, Error> {
        for number in self.next_line..end {
            let is_quoted = is_question(self.quotes, number)
                || self.quotes.iter().any(|(_, quote)| quote.line == number);
            if !is_quoted && engine.line(number)?.kind != Line::PIN {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
