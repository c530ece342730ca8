//! Streamed replies: passes each event on as soon as it is whole, through its format's rewriter.

use accp_fold::Format;

use super::events::{self, Splitter};
use super::{Reply, State, anthropic, chat, responses};
use crate::json::Object;

/// A stream with a longer event passes unread from there on.
const MAX_EVENT_BYTES: usize = 64 << 20;
/// A longer round is passed on unread too, since its parts would have to be held.
const MAX_ROUND_BYTES: usize = 4 * MAX_EVENT_BYTES;

/// What the client gets for an event.
pub(super) enum Action {
    Keep,
    Hide,
    Replace(String),
}

impl Action {
    pub(super) fn replace_if(is_changed: bool, data: &Object<'_>) -> Self {
        if is_changed {
            Self::Replace(data.to_string())
        } else {
            Self::Keep
        }
    }
}

pub(super) trait Rewriter: Send {
    /// `None` for an event that it does not understand, which passes as it is.
    fn rewrite(&mut self, data: &str, reply: &mut Reply) -> Option<Action>;

    /// Forgets what belongs to one round.
    fn end_round(&mut self);

    /// The event that ends the stream with this `error` object.
    fn failure(&mut self, error: &Object<'_>) -> String;
}

pub(crate) struct Stream {
    splitter: Splitter,
    rewriter: Box<dyn Rewriter>,
    round_bytes: usize,
    is_unread: bool,
}

impl Stream {
    pub(crate) fn new(format: Format) -> Self {
        Self {
            splitter: Splitter::default(),
            rewriter: match format {
                Format::Anthropic => Box::<anthropic::Events>::default(),
                Format::Responses => Box::<responses::Events>::default(),
                _ => Box::<chat::Events>::default(),
            },
            round_bytes: 0,
            is_unread: false,
        }
    }

    /// Takes the upstream's next bytes, and adds the client's to `output`.
    pub(crate) fn push(&mut self, chunk: &[u8], reply: &mut Reply, output: &mut Vec<u8>) {
        if self.is_unread {
            output.extend_from_slice(chunk);
            return;
        }
        self.splitter.push(chunk, |event| {
            pass(&mut *self.rewriter, event, reply, output);
        });
        self.round_bytes += chunk.len();
        if self.splitter.pending_bytes() > MAX_EVENT_BYTES || self.round_bytes > MAX_ROUND_BYTES {
            self.is_unread = true;
            reply.state = State::Finished;
            output.extend(self.splitter.finish());
        }
    }

    /// The upstream's body has ended, or was cut.
    pub(crate) fn end_round(&mut self, reply: &mut Reply, output: &mut Vec<u8>) {
        let start = output.len();
        pass(&mut *self.rewriter, &self.splitter.finish(), reply, output);
        if reply.state == State::Recalling {
            // Half an event would spoil the first one of the next round.
            output.truncate(start);
        }
        self.rewriter.end_round();
        self.round_bytes = 0;
    }

    /// Ends the stream with an upstream's `error` object, as the provider would in mid-reply.
    pub(crate) fn fail(&mut self, error: &Object<'_>, output: &mut Vec<u8>) {
        output.extend(self.rewriter.failure(error).into_bytes());
    }
}

fn pass(rewriter: &mut dyn Rewriter, event: &[u8], reply: &mut Reply, output: &mut Vec<u8>) {
    let text = str::from_utf8(event).unwrap_or_default();
    match rewriter.rewrite(&events::data_of(text), reply) {
        None | Some(Action::Keep) => output.extend_from_slice(event),
        Some(Action::Hide) => {}
        Some(Action::Replace(json)) => output.extend(events::with_data(text, &json).into_bytes()),
    }
}

/// A whole event. Chat's have no name.
pub(super) fn event(name: Option<&str>, json: &str) -> String {
    let name_line = name.map(|name| format!("event: {name}\n"));
    events::with_data(&(name_line.unwrap_or_default() + "data:\n\n"), json)
}

/// Numbers the blocks, items or calls that the client sees, without gaps and across rounds.
#[derive(Default)]
pub(super) struct Numbering {
    /// The number of the round's first part.
    base: u64,
    /// One more than the highest number given.
    end: u64,
    /// The upstream's indices of the round's hidden parts.
    hidden: std::collections::BTreeSet<u64>,
}

impl Numbering {
    pub(super) fn hide(&mut self, index: u64) {
        self.hidden.insert(index);
    }

    /// The client's number for the upstream's index, or `None` if that part is hidden.
    pub(super) fn number(&mut self, index: u64) -> Option<u64> {
        if self.hidden.contains(&index) {
            return None;
        }
        let hidden_before = self.hidden.range(..index).count() as u64;
        let number = self.base.saturating_add(index - hidden_before);
        self.end = self.end.max(number.saturating_add(1));
        Some(number)
    }

    pub(super) fn end_round(&mut self) {
        self.base = self.end;
        self.hidden.clear();
    }
}
