//! Finds the facts in a message, and scores them by how likely the model is to need them again.

use super::facts::{Fact, Facts, Statement, VALUE_BYTES, Voice};
use super::words::{SLIGHT_BYTES, is_id_key, is_identifier, sentences, words};
use crate::session::roles::{chat_role, text_field};
use crate::session::storage::records::Line;
use crate::{Frame, Intent, Value, View};

const OPENING_REQUEST: i16 = 100;
const HOT_VALUE: i16 = 95;
const USER_IDENTIFIER: i16 = 85;
/// The first sentences of what a user said, in a checkpoint. A roll-up has too many to put them first.
const REQUEST: i16 = 80;
const IDENTIFIER: i16 = 75;
const DATE: i16 = 68;
/// All that a tool said, such as why it failed.
const SHORT_ANSWER: i16 = 66;
/// Words joined by `_`, which are mostly one of a few choices.
const SYMBOL: i16 = 55;
const USER_SENTENCE: i16 = 62;
const CARRIER_SENTENCE: i16 = 50;
const FIRST_SENTENCE: i16 = 42;
/// A call's argument that the summary or the context holds already: it says what the call was about.
const REPEATED_ARGUMENT: i16 = 45;
const WORD: i16 = 40;
/// A few words, such as a name or a title.
const NAME: i16 = 36;
/// Any value of a message that has only a few.
const ONE_OF_FEW: i16 = 34;
const PHRASE: i16 = 30;
const NUMBER: i16 = 26;
/// The model chose an argument, so it matters more than a result's value of the same shape.
const ARGUMENT_BONUS: i16 = 12;
/// An identifier that is listed with nothing beside it is there to be looked up.
const HANDLE_BONUS: i16 = 10;

const NAME_WORDS: usize = 4;
/// How many keys and values a payload with only a few values has.
const FEW_PARTS: usize = 24;
/// Deeper values are left to the recall tool, which bounds the stack.
const MAX_DEPTH: i16 = 8;
/// The most values and sentences that are read of one message.
const MAX_READ: u32 = 4096;

/// Where a message stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// No user has asked for anything before it.
    Opening,
    Checkpoint,
    Rollup,
}

struct Reader<'f, 'r, 's> {
    facts: &'f mut Facts<'r>,
    line: u32,
    voice: Voice,
    source: &'s str,
    setting: Setting,
    has_few_values: bool,
    has_request: bool,
    read: u32,
    /// Whether the value being read is an array's item or a map's key.
    is_listed: bool,
}

/// `body` is the name, `=` and the value. The value is left out if it has changed since, or will expire.
pub(super) fn hot_value(facts: &mut Facts<'_>, line: u32, body: &str, is_lasting: bool) {
    let (name, value) = body.split_once('=').unwrap_or_default();
    let is_whole = is_lasting && value.len() <= VALUE_BYTES && !value.contains(char::is_control);
    let mut reference: heapless::String<VALUE_BYTES> = heapless::String::new();
    if reference
        .push_str("$warm.")
        .and_then(|()| reference.push_str(name))
        .is_err()
    {
        return;
    }
    let fact = Fact::new(line, 0, Voice::Other, HOT_VALUE).literal();
    if is_whole && reference.len() <= super::facts::KEY_BYTES {
        facts.offer(
            fact,
            Statement {
                source: "set",
                key: &reference,
                text: value,
            },
        );
    } else if facts.mention(&reference, line, false).is_none() {
        facts.offer(
            fact,
            Statement {
                source: "set",
                key: "reference",
                text: &reference,
            },
        );
    }
}

/// Tells whether the message is a user's, and says more than a greeting.
pub(super) fn message(
    facts: &mut Facts<'_>,
    place: u32,
    line: &Line,
    frame: &Frame<'_, '_>,
    setting: Setting,
) -> bool {
    let header = frame.header();
    let tool = text_field(frame.payload(), "tool_name").unwrap_or(header.operation);
    let role = chat_role(frame);
    let mut route: heapless::String<48> = heapless::String::new();
    for part in [
        header.agent_id,
        ">",
        header.intent.as_str(),
        ":",
        header.operation,
    ] {
        let _ = route.push_str(part);
    }
    let (voice, source, implied): (Voice, &str, &[&str]) = match (line.kind, role) {
        (Line::CALL, _) => (Voice::Call, tool, &["tool_name"]),
        (Line::RESULT, _) => (Voice::Result, tool, &["tool_name"]),
        (Line::PROMPT, Some(role)) => (Voice::User, role, &["role", "turn", "lang"]),
        (_, Some(role)) => (Voice::Other, role, &["role", "turn", "lang"]),
        // A request from a peer is to an agent what a user's is to a model.
        _ if matches!(header.intent, Intent::Req | Intent::Qry) => (Voice::User, &route, &[]),
        _ => (Voice::Other, &route, &[]),
    };
    let has_few_values = frame.payload().as_value().inner().len() <= FEW_PARTS;
    let mut reader = Reader {
        facts,
        line: place,
        voice,
        source,
        setting,
        has_few_values,
        has_request: false,
        read: 0,
        is_listed: false,
    };
    if voice == Voice::Call {
        reader.offer(REPEATED_ARGUMENT, "", "", |fact| fact);
    } else if header.intent == Intent::Fail {
        reader.offer(IDENTIFIER, "intent", "fail", Fact::literal);
    }
    for (key, value) in frame
        .payload()
        .iter()
        .filter(|(key, _)| !implied.contains(key))
    {
        match value.view() {
            View::Text(text) if role.is_some() && matches!(key, "content" | "data") => {
                reader.prose(text)
            }
            View::Text("ok") if key == "status" => {}
            _ => reader.value(key, value, 0),
        }
        reader.is_listed = false;
    }
    reader.has_request
}

impl Reader<'_, '_, '_> {
    fn offer(&mut self, score: i16, key: &str, text: &str, mark: fn(Fact) -> Fact) {
        self.read += 1;
        let fact = mark(Fact::new(self.line, self.read, self.voice, score));
        self.facts.offer(
            fact,
            Statement {
                source: self.source,
                key,
                text,
            },
        );
    }

    /// A value that tools merely repeat is common, not wanted.
    fn mention(&mut self, text: &str) -> Option<u32> {
        self.facts
            .mention(text, self.line, self.voice != Voice::Result)
    }

    fn value(&mut self, key: &str, value: Value<'_, '_>, depth: i16) {
        if depth > MAX_DEPTH || self.read > MAX_READ {
            return;
        }
        match value.view() {
            View::Null | View::Text("") => {}
            View::Bool(flag) => self.scalar(key, if flag { "true" } else { "false" }, true, depth),
            View::Number(number) => self.scalar(key, number.as_str(), true, depth),
            View::Reference(text) => self.scalar(key, text, true, depth),
            View::Text(text) if text.len() <= VALUE_BYTES => self.scalar(key, text, false, depth),
            View::Text(text) => self.prose(text),
            View::Array(items) => {
                for item in items {
                    self.is_listed = true;
                    self.value(key, item, depth + 1);
                }
            }
            View::Map(entries) => {
                for (inner, item) in entries {
                    // Records are often keyed by their ids.
                    if inner.bytes().filter(u8::is_ascii_digit).count() > 2 && is_identifier(inner)
                    {
                        self.is_listed = true;
                        self.scalar(key, inner, false, depth);
                    }
                    self.is_listed = false;
                    self.value(inner, item, depth + 1);
                }
            }
        }
    }

    fn scalar(&mut self, key: &str, text: &str, is_literal: bool, depth: i16) {
        if text.len() > VALUE_BYTES {
            return;
        }
        let is_time = text.starts_with(|first: char| first.is_ascii_digit()) && text.contains(':');
        let is_exact = !is_time && !text.contains(' ') && words(text).any(is_identifier);
        let shape = match () {
            () if is_exact
                && text
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte == b'_') =>
            {
                SYMBOL
            }
            () if is_exact
                && text
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || byte == b'-')
                && text.contains('-') =>
            {
                DATE
            }
            () if is_exact || is_id_key(key) && !text.contains(' ') => IDENTIFIER,
            () if is_literal || is_time || !text.contains(char::is_alphabetic) => NUMBER,
            () if !text.contains(' ') => WORD,
            () if depth == 0 && self.has_few_values => SHORT_ANSWER,
            () if words(text).any(is_identifier) => CARRIER_SENTENCE,
            () if depth == 0 => FIRST_SENTENCE,
            () if text.split(' ').count() <= NAME_WORDS => NAME,
            () => PHRASE,
        };
        let earlier = self.mention(text);
        let floor: i16 = if self.has_few_values { ONE_OF_FEW } else { 0 };
        let score: i16 = if earlier.is_some() || shape > NUMBER && self.facts.is_known(text) {
            if self.voice != Voice::Call || earlier == Some(self.line) {
                self.read += 1;
                return;
            }
            if is_exact { REPEATED_ARGUMENT } else { 0 }
        } else {
            // Each further value of a list is less likely to be the one that is wanted.
            let siblings = self.facts.count_under(key, self.line).min(20) as i16;
            let handle: i16 = if self.is_listed && shape == IDENTIFIER {
                HANDLE_BONUS
            } else {
                0
            };
            shape + handle - depth - siblings
                + if matches!(self.voice, Voice::Call | Voice::User) {
                    ARGUMENT_BONUS
                } else {
                    0
                }
        };
        self.offer(
            score.max(floor),
            if key.is_empty() { "_" } else { key },
            text,
            if is_literal {
                Fact::literal
            } else {
                |fact| fact
            },
        );
    }

    fn prose(&mut self, text: &str) {
        for (place, sentence) in sentences(text)
            .take(MAX_READ.saturating_sub(self.read) as usize)
            .enumerate()
        {
            let mut has_news = false;
            for word in words(sentence).filter(|word| is_identifier(word)) {
                has_news |= self.mention(word).is_none() && !self.facts.is_known(word);
            }
            let lateness = place.min(24) as i16;
            let is_slight = sentence.len() < SLIGHT_BYTES;
            let is_request = self.voice == Voice::User && !is_slight;
            self.has_request |= is_request;
            let (score, is_carrier): (i16, bool) = match self.voice {
                _ if is_request && self.setting == Setting::Opening && place < 8 => {
                    (OPENING_REQUEST - 4 * lateness, false)
                }
                Voice::User if has_news => (USER_IDENTIFIER - 2 * lateness, false),
                _ if is_request && self.setting == Setting::Checkpoint && place < 3 => {
                    (REQUEST - 2 * lateness, false)
                }
                Voice::User if is_slight && sentence.len() < text.len() => (PHRASE, false),
                Voice::User => (USER_SENTENCE - 2 * lateness, false),
                Voice::Call | Voice::Result if place == 0 => (
                    FIRST_SENTENCE + if has_news { ARGUMENT_BONUS } else { 0 },
                    false,
                ),
                _ if has_news => (CARRIER_SENTENCE - lateness, true),
                _ if place == 0 => (super::facts::WORTH_KEEPING - 1, false),
                _ => (0, false),
            };
            if score > 0 && !self.facts.is_known(sentence) && self.mention(sentence).is_none() {
                self.offer(
                    score,
                    "",
                    sentence,
                    if is_carrier {
                        Fact::carrier
                    } else {
                        |fact| fact
                    },
                );
            } else {
                self.read += 1;
            }
        }
    }
}
