//! Rebuilds a request as the model knows it: with the hidden rounds, and without stale thinking.

use std::borrow::Cow;

use accp_fold::{Format, History, Options};

use super::shown::remove_shown;
use super::{Conversation, Record, Round, slices};
use crate::json::{Object, array};
use crate::parts::{self, Call};

impl Conversation {
    /// The request with all records put back. `current` is that of the reply under way.
    pub(crate) fn restore<'a>(
        &self,
        request: &'a str,
        current: &Record,
        options: &Options,
    ) -> Result<Cow<'a, str>, accp_fold::Error> {
        let hides_calls = self.records().chain([current]).any(Record::hides_calls);
        if !hides_calls {
            return Ok(self.without_stale_thinking(request, current));
        }
        // No answer depends on an earlier one. So the history is read once, with blanks for results.
        let blank = self.write(request, current, Recalls::Blank);
        let history = History::read(&blank, options)?;
        let answered = self.write(request, current, Recalls::Answered(&history));
        Ok(Cow::Owned(answered))
    }

    /// The client's own request, less the thinking that the upstream is known to refuse.
    pub(crate) fn without_stale_thinking<'a>(
        &self,
        request: &'a str,
        current: &Record,
    ) -> Cow<'a, str> {
        let mut records = self.records().chain([current]);
        if records.all(|record| record.stale_from.is_none()) {
            return Cow::Borrowed(request);
        }
        Cow::Owned(self.write(request, current, Recalls::Hidden))
    }

    fn records(&self) -> impl Iterator<Item = &Record> {
        self.turns.iter().filter_map(|turn| turn.record.as_ref())
    }

    /// For each turn, the thinking that later replies were made with.
    fn thinking_of_turns<'a>(&'a self, current: &'a Record) -> Vec<Thinking<'a>> {
        let mut stale_from = current.stale_from.as_ref();
        let mut thinking = Vec::new();
        for turn in self.turns.iter().rev() {
            thinking.push(match stale_from {
                Some(from) if from.message < turn.messages.start => Thinking::Only(&[]),
                Some(from) if from.message < turn.messages.end => Thinking::Only(&from.after),
                _ => Thinking::All,
            });
            let own = turn.record.as_ref().and_then(|it| it.stale_from.as_ref());
            stale_from = stale_from.into_iter().chain(own).min();
        }
        thinking.reverse();
        thinking
    }

    fn write(&self, request: &str, current: &Record, recalls: Recalls<'_>) -> String {
        let messages = slices(request, &self.messages);
        let mut writer = Writer {
            format: self.format,
            recalls,
            messages: self.prompt.iter().map(Cow::from).collect(),
            owed_results: Vec::new(),
        };
        let mut copied = 0;
        for (turn, thinking) in self.turns.iter().zip(self.thinking_of_turns(current)) {
            let record = writer.wanted(turn.record.as_ref());
            if record.is_some() || thinking != Thinking::All {
                writer.copy(&messages[copied..turn.messages.start]);
                writer.turn(&messages[turn.messages.clone()], record, thinking);
                copied = turn.messages.end;
            }
        }
        writer.copy(&messages[copied..]);
        for round in writer
            .wanted(Some(current))
            .iter()
            .flat_map(|it| &it.rounds)
        {
            writer.round(round, Thinking::All);
        }
        self.with_messages(request, &writer.messages)
    }
}

/// Which of a turn's thinking is sent.
#[derive(Clone, Copy, PartialEq)]
enum Thinking<'a> {
    All,
    /// That with these signatures.
    Only(&'a [String]),
}

/// What becomes of the hidden calls.
#[derive(Clone, Copy)]
enum Recalls<'a> {
    Hidden,
    Blank,
    Answered(&'a History<'a>),
}

struct Writer<'a> {
    format: Format,
    recalls: Recalls<'a>,
    messages: Vec<Cow<'a, str>>,
    /// Results that go before those of the client, in the messages that come next.
    owed_results: Vec<String>,
}

impl<'a> Writer<'a> {
    fn wanted<'r>(&self, record: Option<&'r Record>) -> Option<&'r Record> {
        record.filter(|record| record.hides_calls() && !matches!(self.recalls, Recalls::Hidden))
    }

    fn copy(&mut self, mut messages: &[&'a str]) {
        if self.format == Format::Anthropic
            && !self.owed_results.is_empty()
            && let Some((first, rest)) = messages.split_first()
        {
            // Anthropic wants all of a turn's results in one message.
            let mut message = Object::or_empty(first);
            self.owed_results.extend(parts::blocks_of(&message));
            message.set("content", array(&self.owed_results));
            self.owed_results.clear();
            self.messages.push(Cow::Owned(message.to_string()));
            messages = rest;
        }
        self.write_results();
        self.messages
            .extend(messages.iter().copied().map(Cow::from));
    }

    fn turn(&mut self, messages: &[&str], record: Option<&Record>, thinking: Thinking<'_>) {
        let mut parts = parts::from_messages(self.format, messages);
        for round in record.iter().flat_map(|record| &record.rounds) {
            self.round(round, thinking);
            for shown in &round.parts {
                remove_shown(self.format, &mut parts, shown);
            }
        }
        let seen = parts.len();
        // A Chat turn starts with its message.
        let first_place = usize::from(self.format == Format::Chat);
        let calls = record.iter().flat_map(|record| &record.beside);
        for (inserted, beside) in calls.enumerate() {
            let place = seen.saturating_sub(beside.parts_after).max(first_place);
            parts.insert(place + inserted, beside.call.clone());
            self.answer(&beside.call);
        }
        self.write_parts(parts, thinking);
    }

    fn round(&mut self, round: &Round, thinking: Thinking<'_>) {
        round.parts.iter().for_each(|part| self.answer(part));
        let thinking = if round.is_stale {
            Thinking::Only(&[])
        } else {
            thinking
        };
        self.write_parts(round.parts.clone(), thinking);
        self.write_results();
    }

    /// If `part` is a call, answers it from the messages written so far.
    fn answer(&mut self, part: &str) {
        let Some(call) = Call::read(self.format, part) else {
            return;
        };
        self.owed_results.push(match self.recalls {
            Recalls::Answered(history) => {
                let answer = history.recall_before(&call.arguments, self.messages.len());
                call.result(self.format, &answer.content, answer.is_error)
            }
            Recalls::Blank | Recalls::Hidden => call.result(self.format, r#""""#, false),
        });
    }

    fn write_parts(&mut self, mut parts: Vec<String>, thinking: Thinking<'_>) {
        if let Thinking::Only(kept) = thinking {
            parts::strip_thinking(self.format, &mut parts, kept);
        }
        let messages = parts::into_messages(self.format, parts);
        self.messages.extend(messages.into_iter().map(Cow::from));
    }

    fn write_results(&mut self) {
        let mut results = std::mem::take(&mut self.owed_results);
        if self.format == Format::Anthropic && !results.is_empty() {
            results = vec![parts::message("user", &array(&results))];
        }
        self.messages.extend(results.into_iter().map(Cow::from));
    }
}
