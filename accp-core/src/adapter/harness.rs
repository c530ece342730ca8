//! What a user of the adapter writes.

use super::incoming::Incoming;
use super::outbox::{Outbox, Reply};
use crate::Error;
use crate::profile::ToolCall;

/// The callbacks of an [`Adapter`](super::Adapter). They run inside its calls, on the caller's thread.
pub trait Harness {
    /// Sends one frame, which ends with its line break.
    fn on_message_out(&mut self, frame: &[u8]);

    /// Takes a message: any but a handshake, a ping, a tool call or a chunk of an unfinished stream.
    /// An error goes to the peer as its error frame.
    fn on_message_in(
        &mut self,
        message: &Incoming<'_>,
        outbox: &mut Outbox<'_>,
    ) -> Result<(), Error>;

    /// Runs a tool, and answers through `reply`, now or later. A call left unanswered gets null as its result.
    /// [`ToolNotFound`](crate::ErrorKind::ToolNotFound) goes to the peer as E4001, and any other error as E4002.
    fn on_tool_call(&mut self, call: &ToolCall<'_>, reply: &mut Reply<'_>) -> Result<(), Error>;

    /// The time in Unix seconds. The default, 0, means that there is no clock, and so nothing expires.
    fn now(&mut self) -> u64 {
        0
    }

    /// Learns that the frame `raw` was refused or, with nothing in `raw`, that a stream was given up.
    /// The adapter has told the peer.
    fn on_error(&mut self, error: &Error, raw: &[u8]) {
        let _ = (error, raw);
    }
}
