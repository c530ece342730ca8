//! What to give a model: pinned messages, summaries, fetched pages, and then hot state.
//!
//! [`Session::context`] keeps the order in which messages came. [`Session::context_messages`] moves
//! results up to their calls, as chat APIs demand.

use core::ops::Range;

use super::block::INDEX_NAME;
use super::entry::{ContextMessage, MessageKind, Role};
use super::holding::MAX_HELD_LINES;
use super::pins::pinned_lines;
use crate::session::arena::{Arena, Composer};
use crate::session::engine::{Engine, Loan, Session};
use crate::session::storage::list::List;
use crate::session::storage::records::{BlockHead, Head, Line, Quote, Table};
use crate::session::storage::store::Store;
use crate::text::{Text, controls_escaped};
use crate::{Error, ErrorKind};

/// A page that the recall tool has fetched stays until a checkpoint takes this many turns after it.
const PAGE_TURNS: u32 = 8;
/// The most tokens of such pages, beside the newest.
const PAGE_TOKENS: u64 = 16_000;
/// What closes a call that the conversation has left behind.
const NO_RESULT: &str = "No result has come for this call.";

impl<S: Store> Session<S> {
    /// Writes the context as one text, and returns its length. Between checkpoints it only grows at its
    /// end, unless a hot value expires or a pin moves or goes.
    pub fn context(&mut self, loan: Loan<'_>, out: &mut [u8]) -> Result<usize, Error> {
        let mut text = Text::new(out);
        self.view(loan, false, &mut |entry| {
            text.show(format_args!("{}\n", entry.text))
        })?;
        if text.fits() {
            Ok(text.len())
        } else {
            Err(Error::new(ErrorKind::OutputTooSmall).needing(text.len()))
        }
    }

    /// Gives `visit` each entry of the context, in an order that chat APIs accept: results stand straight
    /// after their calls, and a call that was left behind gets a result that says so.
    ///
    /// After an error, discard the entries that `visit` was given.
    pub fn context_messages(
        &mut self,
        loan: Loan<'_>,
        visit: &mut dyn FnMut(&ContextMessage<'_>),
    ) -> Result<(), Error> {
        self.view(loan, true, visit)
    }

    fn view(
        &mut self,
        loan: Loan<'_>,
        is_chat: bool,
        visit: &mut dyn FnMut(&ContextMessage<'_>),
    ) -> Result<(), Error> {
        self.run(loan, |engine, mut arena| {
            engine.settle(arena.reborrow())?;
            let pins = engine.pins(&mut arena)?;
            let mut viewer = Viewer {
                engine,
                arena: arena.reborrow(),
                is_chat,
                visit,
            };
            let mut pinned = pinned_lines(&pins).peekable();
            while let Some(&number) = pinned.peek()
                && viewer.engine.line(number)?.link <= viewer.engine.state.leading_pins
            {
                viewer.line(number)?;
                pinned.next();
            }
            viewer.summaries()?;
            viewer.pages()?;
            viewer.hot_state(&mut |number| pinned.next_if_eq(&number).is_some())
        })
    }
}

struct Viewer<'v, 'e, 'a> {
    engine: &'v mut Engine<'e, 'a>,
    arena: Arena<'v>,
    is_chat: bool,
    visit: &'v mut dyn FnMut(&ContextMessage<'_>),
}

/// Whose id a call and its result get.
#[derive(Clone, Copy)]
enum CallId {
    /// That of the call at this line.
    OfCall(u64),
    /// A new one, from this message's number, since the call has been shown and closed before.
    Repeated(u64),
}

impl Viewer<'_, '_, '_> {
    fn line(&mut self, number: u64) -> Result<(), Error> {
        (self.visit)(&self.engine.entry(number, &mut self.arena.reborrow())?);
        Ok(())
    }

    /// A call or a result.
    fn tool_line(&mut self, number: u64, id: CallId) -> Result<(), Error> {
        let mut arena = self.arena.reborrow();
        let call_id = Some(match id {
            _ if !self.is_chat => "",
            CallId::OfCall(call) => self.engine.call_id(call, &mut arena)?,
            CallId::Repeated(message) => self.engine.made_up_id(message, &mut arena)?,
        });
        (self.visit)(&ContextMessage {
            call_id,
            ..self.engine.entry(number, &mut arena)?
        });
        Ok(())
    }

    fn call_and_result(&mut self, call: u64, result: u64, id: CallId) -> Result<(), Error> {
        self.tool_line(call, id)?;
        self.tool_line(result, id)
    }

    /// A line for each block: its reference, the user's words that its summary lacks, and the summary.
    fn summaries(&mut self) -> Result<(), Error> {
        let Self { engine, visit, .. } = self;
        let mut arena = self.arena.reborrow();
        let quotes = engine.quotes(0, &mut arena)?;
        for (place, &number) in engine.shown_blocks()?.iter().enumerate() {
            let mut arena = arena.reborrow();
            let (head, summary) = engine.load::<BlockHead>(Table::Block.key(number), &mut arena)?;
            if place == 0 && engine.state.retired > 0 {
                let text = arena.compose(|out| {
                    out.show(format_args!("$cold.{INDEX_NAME} "));
                    push_quotes(engine, &quotes, 0..head.first_line, number, out)?;
                    out.push("lists the summaries of all that came earlier");
                    Ok(())
                })?;
                visit(&ContextMessage::new(MessageKind::Summary, text));
            }
            let text = arena.compose(|out| {
                out.show(format_args!("$warm.{} ", head.name()));
                push_quotes(
                    engine,
                    &quotes,
                    head.first_line..head.last_line + 1,
                    number,
                    out,
                )?;
                // The summaries of an old store may hold such controls.
                out.show(controls_escaped(summary));
                Ok(())
            })?;
            visit(&ContextMessage::new(MessageKind::Summary, text));
        }
        Ok(())
    }

    /// The pages that the last turns before hot state have fetched, or each would push the other out.
    fn pages(&mut self) -> Result<(), Error> {
        let last = self.engine.state.closed_lines;
        let earliest = last.saturating_sub(MAX_HELD_LINES) + 1;
        let mut first = last + 1;
        let mut tokens = 0;
        for number in (self.engine.start_of_turns(PAGE_TURNS, earliest, last)?..=last).rev() {
            if let Some(page) = self.page_at(number)? {
                tokens += page.tokens;
                if first > last || tokens <= PAGE_TOKENS {
                    first = number;
                }
            }
        }
        for number in first..=last {
            if let Some(page) = self.page_at(number)? {
                self.call_and_result(page.link, number, CallId::OfCall(page.link))?;
            }
        }
        Ok(())
    }

    fn page_at(&mut self, number: u64) -> Result<Option<Line>, Error> {
        let line = self.engine.line(number)?;
        let key = Table::Line.key(number);
        let is_page =
            line.kind == Line::RESULT && self.engine.store.read(key, 0, &mut [])? > Some(Line::LEN);
        Ok(is_page.then_some(line))
    }

    /// `stands_here` is asked about each pin's line, in order.
    fn hot_state(&mut self, stands_here: &mut dyn FnMut(u64) -> bool) -> Result<(), Error> {
        let mut talk = Talk::default();
        // The results of the calls from this line on have been shown with them.
        let mut first_paired = 0;
        let mut number = self.engine.state.closed_lines + 1;
        while number <= self.engine.state.lines {
            let line = self.engine.line(number)?;
            if talk.moves_on_with(line.kind) {
                first_paired = number;
            }
            match line.kind {
                Line::PIN if !stands_here(number) => {}
                Line::VALUE if self.engine.has_expired(&line)? => {}
                Line::PROMPT => {
                    self.question(number)?;
                    self.line(number)?;
                }
                // A result that came after its call was given up for lost brings the call back.
                Line::RESULT if line.link != 0 && !self.engine.is_hot(line.link) => {
                    self.call_and_result(line.link, number, CallId::OfCall(line.link))?;
                }
                Line::RESULT if line.link != 0 && self.is_chat => {
                    if line.link < first_paired {
                        self.call_and_result(line.link, number, CallId::Repeated(line.message))?;
                    }
                }
                Line::CALL if self.is_chat => number = self.calls(number)? - 1,
                _ => self.line(number)?,
            }
            number += 1;
        }
        Ok(())
    }

    /// Brings back the reply that the prompt at a line answers, if a checkpoint has taken it.
    fn question(&mut self, prompt: u64) -> Result<(), Error> {
        let Self { engine, .. } = self;
        let Some(question) = engine
            .question_before(prompt)?
            .filter(|&line| !engine.is_hot(line))
        else {
            return Ok(());
        };
        let budget = engine.quote_budget();
        if engine.line(question)?.tokens <= budget / 2 {
            return self.line(question);
        }
        let name = engine.checkpoint_of(question)?.name();
        let mut arena = self.arena.reborrow();
        let said = arena
            .compose(|out| out.push_made(|arena| engine.said_text(question, budget, arena)))?;
        if !said.is_empty() {
            let text = arena.show(format_args!("$warm.{name} {said}"))?;
            (self.visit)(&ContextMessage::new(MessageKind::Summary, text));
        }
        Ok(())
    }

    /// The calls that start at the line `first`, and their results. Returns the line after the calls.
    fn calls(&mut self, first: u64) -> Result<u64, Error> {
        let mut end = self.end_of_run(first, |kind| kind == Line::CALL)?;
        // What the model said while it waited for a result goes before the calls.
        let end_of_turn = self.end_of_run(end, Line::is_models)?;
        if self.end_of_run(end_of_turn, |kind| kind == Line::RESULT)? > end_of_turn {
            end = end_of_turn;
        }
        for number in first..end {
            if self.engine.line(number)?.kind != Line::CALL {
                self.line(number)?;
            }
        }
        let mut open = 0;
        for number in first..end {
            if self.engine.line(number)?.kind == Line::CALL {
                self.tool_line(number, CallId::OfCall(number))?;
                open += 1;
            }
        }
        let mut talk = Talk::default();
        let mut is_left_behind = false;
        let mut later = end;
        while open > 0 && later <= self.engine.state.lines {
            let line = self.engine.line(later)?;
            if line.kind == Line::RESULT && (first..end).contains(&line.link) {
                self.tool_line(later, CallId::OfCall(line.link))?;
                open -= 1;
            } else {
                is_left_behind = true;
            }
            if talk.moves_on_with(line.kind) {
                break;
            }
            later += 1;
        }
        if open > 0 && is_left_behind {
            (first..end).try_for_each(|call| self.close_if_open(call, end..later))?;
        }
        Ok(end)
    }

    /// The first line from `number` on whose kind does not pass `test`.
    fn end_of_run(&mut self, mut number: u64, test: fn(u64) -> bool) -> Result<u64, Error> {
        while number <= self.engine.state.lines && test(self.engine.line(number)?.kind) {
            number += 1;
        }
        Ok(number)
    }

    fn close_if_open(&mut self, call: u64, results: Range<u64>) -> Result<(), Error> {
        if self.engine.line(call)?.kind != Line::CALL {
            return Ok(());
        }
        for number in results {
            if self.engine.line(number)?.answers(call) {
                return Ok(());
            }
        }
        let mut arena = self.arena.reborrow();
        (self.visit)(&ContextMessage {
            role: Role::Tool,
            call_id: Some(self.engine.call_id(call, &mut arena)?),
            tool_name: self.engine.entry(call, &mut arena)?.tool_name,
            is_error: true,
            ..ContextMessage::new(MessageKind::ToolResult, NO_RESULT)
        });
        Ok(())
    }
}

/// Follows the kinds of lines, to tell when it is too late to move a result up to its call.
#[derive(Default)]
struct Talk {
    previous: Option<u64>,
}

impl Talk {
    /// Whether the model, with a line of this kind, answers a prompt or says what it makes of a result.
    /// It has then not seen a result that comes later, which must not stand before this line.
    fn moves_on_with(&mut self, kind: u64) -> bool {
        if matches!(kind, Line::PIN | Line::VALUE) {
            return false;
        }
        match self.previous.replace(kind) {
            Some(Line::PROMPT) => Line::is_models(kind),
            Some(Line::RESULT) => matches!(kind, Line::REPLY | Line::STREAM),
            _ => false,
        }
    }
}

/// The quotes from `lines` that the summary of `block` does not hold.
fn push_quotes(
    engine: &mut Engine<'_, '_>,
    quotes: &List<'_, Quote>,
    lines: Range<u64>,
    block: u64,
    out: &mut Composer<'_>,
) -> Result<(), Error> {
    for (_, quote) in quotes.iter() {
        if lines.contains(&quote.line) && quote.summarised_in != block {
            if quote.follows_gap != 0 {
                out.push("… | ");
            }
            out.push_made(|mut arena| engine.quote_text(&quote, &mut arena))?;
            out.push(" | ");
        }
    }
    Ok(())
}
