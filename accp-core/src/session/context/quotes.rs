//! The user's own words, which outlast checkpoints within a budget of their own.
//!
//! A checkpoint lists them with [`Engine::quotes_through`], and [`Engine::quote_text`] writes one:
//! `assistant: "Shall I book it?" | user: "Yes."`

use crate::excerpt::Excerpt;
use crate::session::arena::Arena;
use crate::session::engine::Engine;
use crate::session::roles::{chat_role, chat_words, is_tool_role};
use crate::session::storage::list::List;
use crate::session::storage::records::{Line, QUOTES, Quote, Table};
use crate::text::{Text, quoted, word};
use crate::{Error, Frame, Value, View};

const MAX_QUOTES: usize = 256;
const LEAST_BUDGET: u64 = 64;
/// A question is looked for this many lines before its answer.
const QUESTION_REACH: u64 = 8;
/// An answer of up to this many bytes may lean on all of its question, as an acceptance does.
const SHORT_ANSWER: usize = 200;
/// One of up to this many means nothing without it.
const BARE_ANSWER: usize = 48;
/// Parts of a message that nest deeper are left to the recall tool.
const MAX_PART_DEPTH: usize = 4;

/// Words that set a rule, or lift one. They decide only which messages go last, once not all fit.
const RULE_WORDS: [&str; 40] = [
    "always",
    "never",
    "from now on",
    "do not",
    "don't",
    "don’t",
    "must",
    "only",
    "remember",
    "rule",
    "instead",
    "no longer",
    "forget",
    "avoid",
    "make sure",
    "ensure",
    "every time",
    "each time",
    "going forward",
    "prefer",
    "not allowed",
    "forbidden",
    "off limits",
    "immer",
    "niemals",
    "toujours",
    "jamais",
    "siempre",
    "sempre",
    "nunca",
    "всегда",
    "никогда",
    "不要",
    "必须",
    "永远",
    "总是",
    "必ず",
    "絶対",
    "항상",
    "절대",
];

impl Engine<'_, '_> {
    /// With room for `spare` more.
    pub(crate) fn quotes<'r>(
        &mut self,
        spare: usize,
        arena: &mut Arena<'r>,
    ) -> Result<List<'r, Quote>, Error> {
        self.list::<u64, Quote>(QUOTES, spare, arena)
    }

    /// The quotes, with those added that have not been listed yet, up to `last_line`.
    pub(super) fn quotes_through<'r>(
        &mut self,
        last_line: u64,
        arena: &mut Arena<'r>,
    ) -> Result<List<'r, Quote>, Error> {
        let listed = self.find::<u64>(QUOTES)?.unwrap_or(0);
        let spare = last_line.saturating_sub(listed).min(MAX_QUOTES as u64 + 1);
        let mut quotes = self.quotes(spare as usize, arena)?;
        for number in listed + 1..=last_line {
            if self.line(number)?.kind == Line::PROMPT
                && let Some(quote) = self.new_quote(number, arena.reborrow())?
            {
                quotes.push(&quote);
                self.trim_quotes(&mut quotes, arena.reborrow())?;
            }
        }
        Ok(quotes)
    }

    pub(super) fn save_quotes(
        &mut self,
        quotes: &List<'_, Quote>,
        last_line: u64,
    ) -> Result<(), Error> {
        self.put(QUOTES, &last_line, quotes.as_bytes())
    }

    pub(super) fn quote_budget(&self) -> u64 {
        u64::from(self.settings.user_tokens).max(LEAST_BUDGET)
    }

    /// The line of the reply that the prompt at line `prompt` answers.
    pub(super) fn question_before(&mut self, prompt: u64) -> Result<Option<u64>, Error> {
        for number in (prompt.saturating_sub(QUESTION_REACH).max(1)..prompt).rev() {
            match self.line(number)?.kind {
                Line::PROMPT => break,
                Line::REPLY | Line::STREAM => return Ok(Some(number)),
                _ => {}
            }
        }
        Ok(None)
    }

    fn new_quote(&mut self, line: u64, mut arena: Arena<'_>) -> Result<Option<Quote>, Error> {
        let Some((_, words)) = self.said(line, &mut arena)? else {
            return Ok(None);
        };
        let budget = self.quote_budget();
        // A token has about four bytes, so the words get half of the budget.
        let mut quote = Quote {
            line,
            bytes: 2 * budget,
            question: self.question_before(line)?.unwrap_or(0),
            question_bytes: if words.len() <= SHORT_ANSWER {
                budget * 3 / 4
            } else {
                budget / 8
            },
            is_bare: u64::from(words.len() <= BARE_ANSWER),
            is_rule: u64::from(sets_rule(words, 2 * budget as usize, arena.reborrow())?),
            ..Quote::default()
        };
        self.measure_quote(&mut quote, arena).map(|()| Some(quote))
    }

    fn measure_quote(&mut self, quote: &mut Quote, mut arena: Arena<'_>) -> Result<(), Error> {
        let text = self.quote_text(quote, &mut arena)?;
        quote.tokens = self.count_tokens(text);
        Ok(())
    }

    /// Brings all but the newest quote within the budget. Each trim changes the context's start, which
    /// spoils a cache, so it frees a quarter.
    fn trim_quotes(
        &mut self,
        quotes: &mut List<'_, Quote>,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let budget = self.quote_budget();
        if older(quotes).map(|(_, quote)| quote.tokens).sum::<u64>() <= budget
            && quotes.len() <= MAX_QUOTES
        {
            return Ok(());
        }
        while older(quotes).map(|(_, quote)| quote.tokens).sum::<u64>() > budget * 3 / 4
            || quotes.len() > MAX_QUOTES
        {
            match next_trim(quotes, budget) {
                Some((index, Trim::Shorten)) => {
                    let mut quote = quotes.get(index);
                    quote.is_shortened = 1;
                    quote.bytes = budget / 4;
                    quote.question_bytes = if quote.is_bare != 0 { budget / 6 } else { 0 };
                    self.measure_quote(&mut quote, arena.reborrow())?;
                    quotes.set(index, &quote);
                }
                Some((index, Trim::Drop)) => {
                    quotes.remove(index);
                    quotes.update(index, |next| next.follows_gap = 1);
                }
                None => break,
            }
        }
        Ok(())
    }

    pub(crate) fn quote_text<'r>(
        &mut self,
        quote: &Quote,
        arena: &mut Arena<'r>,
    ) -> Result<&'r str, Error> {
        arena.compose(|out| {
            if quote.question != 0 && quote.question_bytes != 0 {
                out.push_made(|arena| self.said_text(quote.question, quote.question_bytes, arena))?;
            }
            if out.len() > 0 {
                out.push(" | ");
            }
            out.push_made(|arena| self.said_text(quote.line, quote.bytes, arena))
        })
    }

    /// The role and an excerpt of the words at a line. Empty if it has none.
    pub(super) fn said_text<'r>(
        &mut self,
        line: u64,
        bytes: u64,
        mut arena: Arena<'r>,
    ) -> Result<&'r str, Error> {
        let Some((role, words)) = self.said(line, &mut arena)? else {
            return Ok("");
        };
        let excerpt = Excerpt::new(words, usize::try_from(bytes).unwrap_or(usize::MAX));
        arena.show(format_args!("{}: {}", word(role), quoted(excerpt)))
    }

    /// The role and the words of the chat message at a line.
    fn said<'r>(
        &mut self,
        number: u64,
        arena: &mut Arena<'r>,
    ) -> Result<Option<(&'r str, &'r str)>, Error> {
        let (line, body) = self.load::<Line>(Table::Line.key(number), arena)?;
        let frame: Frame<'r, 'r> = self.line_message(&line, body, arena)?.frame(arena)?;
        let role = chat_role(&frame).filter(|role| !is_tool_role(role));
        let (Some(role), Some(content)) = (role, chat_words(&frame)) else {
            return Ok(None);
        };
        let words = match content.view() {
            View::Text(text) => text,
            _ => arena.compose(|out| push_parts(content, MAX_PART_DEPTH, out))?,
        };
        Ok(Some((role, words)))
    }
}

/// Writes content that is made of parts, a line for each: its text, or else its type in brackets.
fn push_parts(part: Value<'_, '_>, depth: usize, out: &mut Text<'_>) -> Result<(), Error> {
    let member = |key| part.as_map().ok()?.get(key);
    if let (View::Array(parts), 1..) = (part.view(), depth) {
        return parts
            .iter()
            .try_for_each(|part| push_parts(part, depth - 1, out));
    }
    if out.len() > 0 {
        out.push("\n");
    }
    let text = member("text").unwrap_or(part).as_str();
    match (text, member("type").map(Value::as_str)) {
        (Ok(text), _) => out.push(text),
        (_, Some(Ok(kind))) => out.show(format_args!("[{kind}]")),
        _ => out.fill(|to| part.write_json(to))?,
    }
    Ok(())
}

/// Whether the `bytes` that are quoted of `words` have one of the [`RULE_WORDS`].
fn sets_rule(words: &str, bytes: usize, mut arena: Arena<'_>) -> Result<bool, Error> {
    let shown = arena.show(Excerpt::new(words, bytes))?;
    let lower_case = arena.compose(|out| {
        shown
            .chars()
            .for_each(|letter| out.show(letter.to_lowercase()));
        Ok(())
    })?;
    Ok(RULE_WORDS.iter().any(|word| lower_case.contains(word)))
}

enum Trim {
    /// Cuts long words to their ends, and leaves out a question that they can do without.
    Shorten,
    Drop,
}

/// All but the newest quote, which is the current request.
fn older(quotes: &List<'_, Quote>) -> impl Iterator<Item = (usize, Quote)> + Clone {
    quotes.iter().take(quotes.len().saturating_sub(1))
}

/// What to give up next. Plain talk goes first, oldest first, unless the first request and the rules
/// take over half of the budget. The first request is never dropped.
fn next_trim(quotes: &List<'_, Quote>, budget: u64) -> Option<(usize, Trim)> {
    let is_lasting = |(index, quote): &(usize, Quote)| *index == 0 || quote.is_rule != 0;
    let lasting = older(quotes).filter(is_lasting);
    let plain = older(quotes).filter(|quote| !is_lasting(quote));
    let is_crowding = lasting.clone().map(|(_, quote)| quote.tokens).sum::<u64>() > budget / 2;
    to_shorten(plain.clone())
        .or_else(|| trim_of(lasting.clone()).filter(|_| is_crowding))
        .or_else(|| trim_of(plain))
        .or_else(|| trim_of(lasting))
}

fn to_shorten(mut quotes: impl Iterator<Item = (usize, Quote)>) -> Option<(usize, Trim)> {
    quotes
        .find(|(_, quote)| quote.is_shortened == 0)
        .map(|(index, _)| (index, Trim::Shorten))
}

fn trim_of(quotes: impl Iterator<Item = (usize, Quote)> + Clone) -> Option<(usize, Trim)> {
    let mut later = quotes.clone().filter(|(index, _)| *index > 0);
    to_shorten(later.clone())
        .or_else(|| to_shorten(quotes))
        .or_else(|| later.next().map(|(index, _)| (index, Trim::Drop)))
}
