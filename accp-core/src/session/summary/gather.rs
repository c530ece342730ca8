//! Finds the facts in a block's messages, and scores them by how likely the model is to need them
//! again. Entered by [`Gatherer::message`] and [`Gatherer::hot_value`].

use core::fmt::Write;
use core::num::NonZeroU32;

use super::facts::{Cost, Fact, Facts, WORTH_KEEPING};
use super::fields::{Outline, Voice};
use super::shape::{
    Shape, VALUE_BYTES, excerpt_of, is_identifier, is_record_id, reports_failure, scalar_text,
    words,
};
use crate::excerpt::{Excerpt, Piece};
use crate::session::roles::is_failure;
use crate::session::storage::hash::{hash, mix};
use crate::tokens::Tokenizer;
use crate::{Value, View};

const HOT_VALUE: i16 = 100;
/// A call that an earlier summary shows too. Without it, the older answer would seem to hold.
const REPEATED_CALL: i16 = 98;
/// Its new answer.
const UPDATE: i16 = 96;
const FAILURE: i16 = 92;
const IDENTIFIER: i16 = 75;
const DATE: i16 = 68;
/// All that a tool said.
const SHORT_ANSWER: i16 = 66;
const SYMBOL: i16 = 55;
/// A code or a path inside a long text.
const MENTION: i16 = 52;
/// That a call was made.
const CALL: i16 = 45;
/// The excerpt of a long text.
const EXCERPT: i16 = 44;
const WORD: i16 = 40;
const NAME: i16 = 36;
/// Any value of a message that has only a few.
const ONE_OF_FEW: i16 = 34;
const PHRASE: i16 = 30;
const NUMBER: i16 = 26;
/// The model or a peer chose an argument, so it matters more than a result's value of the same shape.
const ARGUMENT_BONUS: i16 = 12;
/// An identifier that is listed with nothing beside it is there to be looked up.
const HANDLE_BONUS: i16 = 10;

/// The most keys and values in a payload that has only a few, and in one that is a short answer.
const FEW_NODES: usize = 24;
const SHORT_ANSWER_NODES: usize = 12;
/// Deeper values are left to the recall tool, which bounds the stack.
const MAX_DEPTH: i16 = 8;
/// Further than this from both ends of a list, only failures are looked for.
const END_ITEMS: usize = 48;
/// The members of a record that reports a failure are kept with it, if it has at most this many.
const SMALL_RECORD: usize = 6;
const MAX_MENTIONS: usize = 24;
/// The tokens of the punctuation around a message, and around an array or a map with its `…`.
const PUNCTUATION: usize = 3;
/// The tokens of an excerpt's mark for a cut.
const CUT_MARK: usize = 10;

/// A call, for the sake of its result.
#[derive(Clone, Copy)]
struct Call {
    line: u32,
    topic: u32,
    is_in_earlier_summary: bool,
}

pub(super) struct Gatherer<'g> {
    pub(super) facts: Facts,
    tokenizer: Tokenizer,
    summary_tokens: usize,
    /// The summaries that stand before this one.
    earlier: &'g str,
    recent_calls: heapless::HistoryBuf<Call, 32>,
}

impl<'g> Gatherer<'g> {
    pub(super) fn new(tokenizer: Tokenizer, summary_tokens: usize, earlier: &'g str) -> Self {
        Self {
            facts: Facts::default(),
            tokenizer,
            summary_tokens,
            earlier,
            recent_calls: heapless::HistoryBuf::new(),
        }
    }

    /// `text` is what the summary would say of the value `name`.
    pub(super) fn hot_value(&mut self, line: u32, name: &str, text: &str) {
        let subject = hash(0, name) as u32;
        let fact = Fact {
            line,
            anchor: line,
            score: HOT_VALUE,
            subject,
            ..Fact::default()
        };
        let own = tokens(self.tokenizer, text, 1);
        // Of two lines that show one value, the later says all.
        self.facts.forget(subject);
        self.facts.offer(fact, || Cost {
            own,
            ..Cost::default()
        });
    }

    /// `call` is the line of the call that a result answers, if that is in the block.
    pub(super) fn message(&mut self, line: u32, call: Option<u32>, outline: Outline<'_, '_>) {
        // A longer source is cut, which makes only its cost and its hash less exact.
        let mut source = heapless::String::<VALUE_BYTES>::new();
        let _ = write!(source, "{}", outline.source());
        let payload = outline.frame.payload().as_value();
        let mut topic = hash(outline.voice as u64, &source) as u32;
        let answered = self
            .recent_calls
            .iter()
            .find(|recent| Some(recent.line) == call)
            .copied();
        let is_update = answered.is_some_and(|call| call.is_in_earlier_summary);
        let mut floor = if payload.inner().len() <= FEW_NODES {
            ONE_OF_FEW
        } else {
            0
        };
        match outline.voice {
            Voice::Call => self.note_call(line, &source, outline),
            Voice::Result => {
                // Without its call, nothing is known to be the same question.
                topic = answered.map_or(mix(topic.into(), line.into()) as u32, |call| call.topic);
                self.facts.outdate(topic);
                if is_update && floor > 0 {
                    floor = UPDATE;
                }
            }
            _ => {}
        }
        let mut reader = Reader {
            line_cost: tokens(self.tokenizer, &source, PUNCTUATION),
            gatherer: self,
            outline,
            base: Fact {
                line,
                anchor: call.unwrap_or(line),
                topic,
                is_argument: matches!(outline.voice, Voice::Call | Voice::Request),
                ..Fact::default()
            },
            is_short_answer: outline.voice == Voice::Result
                && payload.inner().len() <= SHORT_ANSWER_NODES,
            has_failure: is_failure(outline.frame),
        };
        let top = Place {
            floor,
            ..Place::default()
        };
        reader.members(outline.fields(), outline.fields().count(), top);
        let answer_score = reader.offer_message(floor);
        if let Some(call) = call {
            let score = if is_update {
                REPEATED_CALL
            } else {
                answer_score
            };
            self.facts.raise_arguments(call, score);
        }
    }

    fn note_call(&mut self, line: u32, tool: &str, outline: Outline<'_, '_>) {
        let values = outline
            .fields()
            .flat_map(|(_, value)| value.descend())
            .filter_map(scalar_text);
        let mut topic = hash(0, tool);
        let mut is_in_earlier_summary = self.earlier.contains(tool);
        for text in values {
            topic = hash(topic, text);
            is_in_earlier_summary =
                is_in_earlier_summary && self.earlier.contains(words(text).next().unwrap_or(""));
        }
        self.recent_calls.write(Call {
            line,
            topic: topic as u32,
            is_in_earlier_summary,
        });
    }
}

/// Where in its message a value stands.
#[derive(Clone, Copy, Default)]
struct Place {
    parent: u32,
    depth: i16,
    /// What a value loses for lying deep, or far from the ends of a list.
    penalty: i16,
    /// The least that a value scores here.
    floor: i16,
    is_item: bool,
    is_in_list: bool,
    wants_only_failures: bool,
    /// The tokens that open the parent, and those that open all above it.
    parent_cost: u16,
    outer_cost: u16,
}

impl Place {
    /// The place of the item at `index` of `len`.
    fn at(self, index: usize, len: usize) -> Self {
        let from_end = index.min(len - 1 - index);
        Self {
            penalty: self.penalty
                + if self.is_item {
                    from_end.min(20) as i16
                } else {
                    0
                },
            wants_only_failures: self.wants_only_failures || from_end > END_ITEMS,
            ..self
        }
    }
}

/// Reads one message.
struct Reader<'r, 'g, 'f, 'a> {
    gatherer: &'r mut Gatherer<'g>,
    outline: Outline<'f, 'a>,
    /// What all of its facts have in common.
    base: Fact,
    line_cost: u16,
    is_short_answer: bool,
    has_failure: bool,
}

impl<'f, 'a> Reader<'_, '_, 'f, 'a> {
    /// Offers the fact that the message was sent. Returns how much its call's arguments matter.
    fn offer_message(&mut self, floor: i16) -> i16 {
        let is_empty = self.outline.fields().next().is_none();
        let score = match self.outline.voice {
            _ if self.has_failure => FAILURE + 1,
            Voice::Result if is_empty => SHORT_ANSWER.max(floor),
            Voice::Call => CALL,
            Voice::Request if is_empty => CALL,
            _ => 0,
        };
        if score > 0 {
            let subject = mix(self.base.topic.into(), self.has_failure.into()) as u32;
            let own = if self.has_failure {
                PUNCTUATION as u16
            } else {
                0
            };
            let cost = Cost {
                own,
                parent: 0,
                line: self.line_cost,
            };
            self.gatherer.facts.offer(
                Fact {
                    score,
                    subject,
                    ..self.base
                },
                || cost,
            );
        }
        if self.has_failure {
            self.gatherer.facts.mark_failure(self.base.line);
        }
        score.max(floor).max(if self.is_short_answer {
            EXCERPT + ARGUMENT_BONUS
        } else {
            0
        })
    }

    fn members(
        &mut self,
        members: impl Iterator<Item = (&'a str, Value<'f, 'a>)> + Clone,
        len: usize,
        mut place: Place,
    ) {
        let can_fail = !self.base.is_argument;
        if can_fail
            && place.is_in_list
            && len <= SMALL_RECORD
            && members
                .clone()
                .any(|(key, value)| reports_failure(key, value))
        {
            place.floor = FAILURE - 1 - place.penalty / 4;
            place.wants_only_failures = false;
        }
        for (index, (key, value)) in members.enumerate() {
            let place = place.at(index, len);
            if is_record_id(key) && !place.wants_only_failures {
                let fact = Fact {
                    node: self.outline.place(value) - 1,
                    is_identifier: true,
                    is_listed: true,
                    ..self.base
                };
                self.offer_word(fact, IDENTIFIER + HANDLE_BONUS, key, place);
            }
            self.value(key, value, place);
        }
    }

    fn value(&mut self, key: &str, value: Value<'f, 'a>, place: Place) {
        let inside = |reader: &Self, is_item| Place {
            parent: reader.outline.place(value),
            depth: place.depth + 1,
            penalty: place.penalty + 1,
            // The top of each new answer goes before the depths of any.
            floor: place.floor.min(UPDATE - 1),
            is_item,
            is_in_list: place.is_in_list || is_item,
            parent_cost: tokens(
                reader.gatherer.tokenizer,
                if place.is_item { "" } else { key },
                PUNCTUATION,
            ),
            outer_cost: place.outer_cost.saturating_add(place.parent_cost),
            ..place
        };
        match value.view() {
            _ if place.depth > MAX_DEPTH => {}
            View::Array(items) if !items.is_empty() => {
                let inside = inside(self, true);
                for (index, item) in items.iter().enumerate() {
                    self.value(key, item, inside.at(index, items.len()));
                }
            }
            View::Map(members) if !members.is_empty() => {
                self.members(members.iter(), members.len(), inside(self, false))
            }
            _ => self.leaf(key, value, place),
        }
    }

    fn leaf(&mut self, key: &str, value: Value<'f, 'a>, mut place: Place) {
        // The model may speak of failures, and pass them on, without having met one.
        let is_failure =
            !self.base.is_argument && !self.outline.is_words(key) && reports_failure(key, value);
        if place.wants_only_failures && !is_failure {
            return;
        }
        self.has_failure |= is_failure;
        let text = scalar_text(value).unwrap_or_default();
        let shape = Shape::of(key, value);
        let score = match shape {
            _ if is_failure => FAILURE + place.penalty * 3 / 4,
            Shape::Long if self.outline.is_words(key) => WORTH_KEEPING + 1,
            Shape::Long => EXCERPT,
            Shape::Identifier if place.is_item => IDENTIFIER + HANDLE_BONUS,
            Shape::Identifier => IDENTIFIER,
            Shape::Date => DATE,
            _ if self.outline.is_words(key) => WORTH_KEEPING + 1,
            _ if self.is_short_answer => SHORT_ANSWER,
            Shape::Name | Shape::Phrase if place.depth == 0 && place.floor > 0 => SHORT_ANSWER,
            Shape::Symbol => SYMBOL,
            Shape::Word => WORD,
            Shape::Name => NAME,
            Shape::Phrase => PHRASE,
            Shape::Number => NUMBER,
        };
        let fact = Fact {
            node: self.outline.place(value),
            is_identifier: matches!(shape, Shape::Identifier | Shape::Date),
            is_listed: place.is_in_list,
            is_sole_answer: self.is_short_answer,
            is_failure,
            ..self.base
        };
        let excerpt = excerpt_of(text, is_failure, self.gatherer.summary_tokens);
        self.offer(fact, score, key, &excerpt, place);
        if !excerpt.is_whole() {
            place.floor = 0;
            self.mentions(fact, text, &excerpt, place);
        }
    }

    /// Offers the identifiers in what the excerpt of a long text leaves out.
    fn mentions(&mut self, of_text: Fact, text: &str, excerpt: &Excerpt<'_>, place: Place) {
        let without_base64 = Excerpt::new(text, usize::MAX);
        let is_shown = |word: &str| shown(excerpt).any(|part| part.contains(word));
        let found = shown(&without_base64)
            .flat_map(words)
            .filter(|word| is_identifier(word));
        let mut offered = heapless::Vec::<&str, MAX_MENTIONS>::new();
        for word in found {
            // A name in a program can be found again from the code around it. A code or a path cannot.
            let is_code = word
                .contains(|letter: char| letter.is_ascii_digit() || matches!(letter, '/' | '@'));
            if !is_code || offered.contains(&word) || is_shown(word) {
                continue;
            }
            if offered.push(word).is_err() {
                break;
            }
            let end = word.as_ptr().addr() - text.as_ptr().addr() + word.len();
            let fact = Fact {
                word_end: NonZeroU32::new(end as u32),
                is_identifier: true,
                is_listed: true,
                is_failure: false,
                ..of_text
            };
            self.offer_word(fact, MENTION - offered.len() as i16, word, place);
        }
    }

    fn offer_word(&mut self, fact: Fact, score: i16, text: &str, place: Place) {
        self.offer(fact, score, "", &Excerpt::new(text, usize::MAX), place);
    }

    fn offer(
        &mut self,
        mut fact: Fact,
        score: i16,
        key: &str,
        excerpt: &Excerpt<'_>,
        place: Place,
    ) {
        let bonus = if fact.is_argument { ARGUMENT_BONUS } else { 0 };
        fact.score = (score + bonus - place.penalty).max(place.floor);
        fact.parent = place.parent;
        fact.subject = hash(fact.topic.into(), key) as u32;
        fact.text_hash = shown(excerpt).fold(0, hash) as u32;
        let tokenizer = self.gatherer.tokenizer;
        let line_cost = self.line_cost;
        self.gatherer.facts.offer(fact, || {
            let of_piece = |piece| match piece {
                Piece::Shown(text) => {
                    let escapes = text.bytes().filter(|byte| matches!(byte, b'\n' | b'"'));
                    tokenizer.estimate(text) + escapes.count()
                }
                Piece::Cut(_) => CUT_MARK,
            };
            let text_tokens = excerpt.pieces().map(of_piece).sum::<usize>();
            Cost {
                own: tokens(
                    tokenizer,
                    if place.is_item { "" } else { key },
                    text_tokens + 2,
                ),
                parent: place.parent_cost,
                line: line_cost.saturating_add(place.outer_cost),
            }
        });
    }
}

fn shown<'a>(excerpt: &Excerpt<'a>) -> impl Iterator<Item = &'a str> {
    excerpt.pieces().filter_map(|piece| match piece {
        Piece::Shown(text) => Some(text),
        Piece::Cut(_) => None,
    })
}

fn tokens(tokenizer: Tokenizer, text: &str, more: usize) -> u16 {
    u16::try_from(tokenizer.estimate(text) + more).unwrap_or(u16::MAX)
}
