//! The sending half of an adapter: it stamps frames, queues them and hands them to the harness.

use core::ops::Range;

use super::buffers::{Memory, Workspace};
use super::calls::Calls;
use super::handshake::{Announcement, Handshake, REGISTRY, SCHEMAS};
use super::harness::Harness;
use super::outbox::{Answer, CallId, MessageId, Queue};

use super::sessions::{AdapterSession, Work};
use super::settings::Settings;
use crate::profile::{Failure, Message, ToolResult};
use crate::session::budget::DRAFT_SHARE;
use crate::session::{Stamp, Stamped};
use crate::wire::scan::stored_text;
use crate::{Codec, Error, ErrorCode, ErrorKind, Node, StreamBuffer};

/// The session, with all that its calls are lent.
pub(super) struct Sender<'r, S, M: Memory> {
    pub(super) agent_id: &'r str,
    pub(super) session_id: Option<&'r str>,
    pub(super) codec: Codec<'r>,
    pub(super) session: S,
    pub(super) now: u64,
    pub(super) work: Workspace<M>,
    pub(super) out: M::Bytes,
    /// How much of `out` waits for the harness.
    pub(super) queued: usize,
}

impl<S: AdapterSession, M: Memory> Sender<'_, S, M> {
    /// Makes one call to the session, with more room for as long as it needs and can get some.
    pub(super) fn with_session<T>(
        &mut self,
        call: impl Fn(&mut S, Work<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        loop {
            let nodes: &mut [Node] = self.work.nodes.as_mut();
            let scratch: &mut [u8] = self.work.scratch.as_mut();
            match call(
                &mut self.session,
                Work {
                    codec: self.codec,
                    now: self.now,
                    nodes,
                    scratch,
                },
            ) {
                Err(error) if self.work.grow(&error) => {}
                result => return result,
            }
        }
    }

    /// Returns where the frame and its line break stand in `out`, and its id.
    pub(super) fn queue(
        &mut self,
        message: &dyn Message,
        stamp: &Stamp<'_>,
    ) -> Result<(Range<usize>, [u8; 16]), Error> {
        loop {
            let error = match self.stamp(message, stamp) {
                Ok(Stamped { len, id }) => {
                    let start = self.queued;
                    self.out.as_mut()[start + len] = b'\n';
                    self.queued += len + 1;
                    return Ok((start..self.queued, id));
                }
                Err(error) => error,
            };
            let len = self.out.as_ref().len();
            if error.kind() == ErrorKind::OutputTooSmall {
                self.out.grow(self.queued + error.needed().unwrap_or(0) + 1);
            }
            if self.out.as_ref().len() == len && !self.work.grow(&error) {
                return Err(error);
            }
        }
    }

    fn stamp(&mut self, message: &dyn Message, stamp: &Stamp<'_>) -> Result<Stamped, Error> {
        let share = if self.session.keeps_history() {
            DRAFT_SHARE
        } else {
            1
        };
        let nodes: &mut [Node] = self.work.nodes.as_mut();
        let scratch: &mut [u8] = self.work.scratch.as_mut();
        let (own_nodes, nodes) = nodes.split_at_mut(nodes.len() / share);
        let (own_scratch, scratch) = scratch.split_at_mut(scratch.len() / share);
        let draft = message.draft(&self.codec, self.agent_id, own_nodes, own_scratch)?;
        let own_session = draft.envelope().and_then(|envelope| envelope.session_id);
        let mut stamp = *stamp;
        stamp.session_id = stamp.session_id.or(own_session).or(self.session_id);
        let end = self.out.as_ref().len().saturating_sub(1);
        let out = self
            .out
            .as_mut()
            .get_mut(self.queued..end)
            .unwrap_or(&mut []);
        self.session.stamp(
            Work {
                codec: self.codec,
                now: self.now,
                nodes,
                scratch,
            },
            draft,
            &stamp,
            out,
        )
    }

    pub(super) fn flush(&mut self, harness: &mut dyn Harness) {
        let frames = &self.out.as_ref()[..core::mem::take(&mut self.queued)];
        frames
            .split_inclusive(|&byte| byte == b'\n')
            .for_each(|frame| harness.on_message_out(frame));
    }
}

/// The sender, with the state that sending depends on.
pub(super) struct Link<'r, S, M: Memory> {
    pub(super) sender: Sender<'r, S, M>,
    pub(super) settings: Settings,
    pub(super) handshake: Handshake,
    pub(super) calls: Calls<M::Bytes>,
}

impl<S: AdapterSession, M: Memory> Link<'_, S, M> {
    pub(super) fn announce_registry(&mut self, stamp: &Stamp<'_>) -> Result<(), Error> {
        self.sender
            .queue(&Announcement(REGISTRY), stamp)
            .map(|_| self.handshake.has_sent_registry = true)
    }

    pub(super) fn announce_schemas(&mut self, stamp: &Stamp<'_>) -> Result<(), Error> {
        self.sender
            .queue(&Announcement(SCHEMAS), stamp)
            .map(|_| self.handshake.has_sent_schemas = true)
    }

    /// Lets a program send as soon as it has started, without the peer refusing the schemas that both share.
    pub(super) fn introduce_schemas(&mut self) -> Result<(), Error> {
        match self.handshake.owes_schemas(self.sender.codec.registry) {
            true => self.announce_schemas(&Stamp::NONE),
            false => Ok(()),
        }
    }
}

impl<S: AdapterSession, M: Memory> Queue for Link<'_, S, M> {
    fn send(&mut self, message: &dyn Message, stamp: &Stamp<'_>) -> Result<MessageId, Error> {
        self.introduce_schemas()?;
        let (_, id) = self.sender.queue(message, stamp)?;
        let id = stored_text(&id).try_into().ok();
        id.map(MessageId).ok_or(ErrorKind::Internal.into())
    }

    fn answer(&mut self, id: CallId, answer: Answer<'_>) -> Result<(), Error> {
        self.introduce_schemas()?;
        let unknown =
            Error::new(ErrorKind::OutOfOrder).with_detail("no such call waits for an answer");
        let call = self.calls.waiting(id).ok_or(unknown)?;
        let message: &dyn Message = match answer {
            Answer::Result(result) => &ToolResult::new(call.tool_name, result),
            Answer::Failed(words) => &Failure::new(ErrorCode::TOOL_EXEC_FAILED, words),
            Answer::NotFound => &Error::new(ErrorKind::ToolNotFound).about(call.tool_name),
            Answer::Message(message) => message,
        };
        let (frame, _) = self.sender.queue(message, &call.reply_stamp())?;
        self.calls
            .close(id, &self.sender.out.as_ref()[frame], &self.settings);
        Ok(())
    }
}
