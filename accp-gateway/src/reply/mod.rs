//! Makes one reply for the client out of the upstream's rounds, and notes what it hid.
//!
//! A plain body goes through [`Reply::rewrite_whole`], and the bytes of a stream through a
//! [`Stream`]. Either ends each round with `Reply::close_round`, which decides whether another is due.

mod anthropic;
mod chat;
mod events;
mod responses;
mod stream;
mod usage;
mod whole;

use accp_fold::Format;

pub(crate) use self::stream::Stream;
pub(crate) use self::usage::Tokens;
use self::usage::Usage;
use crate::history::{Beside, Record, Round};
use crate::json::Object;
use crate::parts::Call;

/// Stands between the texts of two rounds where a format has only one text.
const PARAGRAPH_BREAK: &str = "\n\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// The round has not ended.
    Open,
    /// The round ended in nothing but recall calls, so another must follow.
    Recalling,
    Finished,
}

pub(crate) struct Reply {
    format: Format,
    /// Our tool's name, if the upstream has been offered it.
    pub(crate) recall_name: Option<String>,
    pub(crate) may_recall: bool,
    /// Whether the provider can find a reasoning item by its id alone.
    pub(crate) provider_stores: bool,
    pub(crate) state: State,
    pub(crate) record: Record,
    /// The parts of the ended rounds that the client sees.
    pub(crate) shown: Vec<String>,
    pub(crate) usage: Usage,
    pub(crate) recall_calls: u64,
    is_continued: bool,
}

impl Reply {
    pub(crate) fn new(format: Format) -> Self {
        Self {
            format,
            recall_name: None,
            may_recall: true,
            provider_stores: true,
            state: State::Open,
            record: Record::default(),
            shown: Vec::new(),
            usage: Usage::default(),
            recall_calls: 0,
            is_continued: false,
        }
    }

    pub(crate) fn next_round(&mut self) {
        self.state = State::Open;
        self.is_continued = true;
        self.usage.next_round();
    }

    /// Whether the client gets exactly what the upstream sent.
    fn is_untouched(&self) -> bool {
        !self.is_continued && self.recall_calls == 0
    }

    fn is_recall(&self, part: &str) -> bool {
        self.recall_name.as_ref().is_some_and(|name| {
            Call::read(self.format, part).is_some_and(|call| call.name == *name)
        })
    }

    /// Whether the reply's only calls were hidden, so that it must not claim to end in calls.
    fn lost_its_calls(&self) -> bool {
        let is_call = |part: &String| Call::read(self.format, part).is_some();
        self.recall_calls > 0 && !self.shown.iter().any(is_call)
    }

    /// Takes all that the model wrote in a round. One that was cut short is not complete.
    fn close_round(&mut self, parts: Vec<String>, is_complete: bool) {
        if self.state != State::Open {
            return;
        }
        let mut recalls = Vec::new();
        let mut has_client_call = false;
        for part in &parts {
            if self.is_recall(part) {
                recalls.push((part.clone(), self.shown.len()));
            } else {
                has_client_call |= Call::read(self.format, part).is_some();
                self.shown.push(part.clone());
            }
        }
        self.recall_calls += recalls.len() as u64;
        self.state = State::Finished;
        if recalls.is_empty() || !is_complete {
            return;
        }
        if has_client_call {
            let beside = recalls.into_iter().map(|(call, shown_before)| Beside {
                call,
                parts_after: self.shown.len() - shown_before,
            });
            self.record.beside = beside.collect();
        } else if self.may_recall {
            let is_stale = !self.provider_stores && parts.iter().any(|part| is_bare(part));
            self.record.rounds.push(Round { parts, is_stale });
            self.state = State::Recalling;
        }
    }

    /// The text that the ended rounds have shown in one member of a Chat message.
    fn shown_texts(&self, key: &str) -> Vec<String> {
        let texts = self.shown.iter().filter_map(|part| {
            let text = Object::parse(part)?.text(key)?;
            (!text.is_empty()).then_some(text)
        });
        texts.collect()
    }
}

/// Whether this is a reasoning item that is only an id, without the reasoning.
fn is_bare(part: &str) -> bool {
    let item = Object::or_empty(part);
    item.has("type", "reasoning") && item.get("encrypted_content").is_none()
}

/// What a client gets when the upstream streams these rounds in chunks of `chunk_bytes`.
/// It serves tests and fuzzing.
pub fn rewrite_offline(
    format: Format,
    recall_name: &str,
    rounds: &[&[u8]],
    chunk_bytes: usize,
) -> Vec<u8> {
    let mut reply = Reply::new(format);
    reply.recall_name = Some(recall_name.to_owned());
    let mut stream = Stream::new(format);
    let mut output = Vec::new();
    for round in rounds {
        for chunk in round.chunks(chunk_bytes.max(1)) {
            stream.push(chunk, &mut reply, &mut output);
        }
        stream.end_round(&mut reply, &mut output);
        if reply.state != State::Recalling {
            break;
        }
        reply.next_round();
    }
    output
}
