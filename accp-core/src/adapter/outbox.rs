//! How a callback sends messages and answers a tool call.

use core::fmt;

use super::incoming::Incoming;
use crate::profile::Message;
use crate::session::Stamp;
use crate::{Dynamic, Error};

/// The id that the session gave an outgoing frame. A reply has it as its `aid`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct MessageId(pub(super) heapless::String<32, u8>);

impl MessageId {
    /// The id.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for MessageId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Debug for MessageId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

/// Names a tool call that waits for its answer. An adapter never gives out the same one twice, nor 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallId(pub(super) u64);

impl From<CallId> for u64 {
    fn from(id: CallId) -> Self {
        id.0
    }
}

impl From<u64> for CallId {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

/// What a tool call is answered with.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Answer<'a> {
    /// Its result.
    Result(Dynamic<'a>),
    /// E4002, with these words.
    Failed(&'a str),
    /// E4001.
    NotFound,
    /// Any message, such as a [`ToolResult`](crate::profile::ToolResult) that holds a derived type.
    Message(&'a dyn Message),
}

/// The sending half of an adapter, whatever its session and its memory.
pub(super) trait Queue {
    fn send(&mut self, message: &dyn Message, stamp: &Stamp<'_>) -> Result<MessageId, Error>;

    fn answer(&mut self, call: CallId, answer: Answer<'_>) -> Result<(), Error>;
}

/// Sends from inside a callback. The frames go to [`on_message_out`](super::Harness::on_message_out) when it returns.
pub struct Outbox<'o>(pub(super) &'o mut dyn Queue);

impl Outbox<'_> {
    /// Stamps and queues a message.
    pub fn send(&mut self, message: &dyn Message, stamp: &Stamp<'_>) -> Result<MessageId, Error> {
        self.0.send(message, stamp)
    }

    /// Answers a call that was put off. After an error the call still waits.
    pub fn answer(&mut self, call: CallId, answer: Answer<'_>) -> Result<(), Error> {
        self.0.answer(call, answer)
    }
}

/// Answers one tool call.
pub struct Reply<'r> {
    pub(super) outbox: Outbox<'r>,
    pub(super) request: &'r Incoming<'r>,
    pub(super) call: CallId,
    pub(super) is_put_off: bool,
}

impl<'r> Reply<'r> {
    /// Answers now. After an error, such as a result that is too large, the call can still be answered.
    pub fn answer(&mut self, answer: Answer<'_>) -> Result<(), Error> {
        self.outbox.answer(self.call, answer)
    }

    /// Puts the answer off, until [`Adapter::answer`](super::Adapter::answer) is given this id.
    pub fn later(&mut self) -> CallId {
        self.is_put_off = true;
        self.call
    }

    /// The frame that holds the call.
    pub fn request(&self) -> &'r Incoming<'r> {
        self.request
    }

    /// For messages other than the answer, such as progress.
    pub fn outbox(&mut self) -> &mut Outbox<'r> {
        &mut self.outbox
    }
}
