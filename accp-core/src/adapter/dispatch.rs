//! What becomes of each frame that has decoded.

use super::buffers::Memory;
use super::calls::Call;
use super::handshake::{REGISTRY, SCHEMAS};
use super::harness::Harness;
use super::incoming::Incoming;
use super::link::Link;
use super::outbox::{Answer, Outbox, Queue, Reply};
use super::salvage;
use super::sessions::AdapterSession;
use crate::profile::{Failure, Message, ToolCall};
use crate::session::{Accepted, Stamp, is_refusal};
use crate::{
    Builder, Codec, Draft, Dynamic, Envelope, Error, ErrorCode, ErrorKind, Frame, Header, Intent,
    Node, Value, View,
};

/// Why a frame went no further.
pub(super) enum Rejection {
    /// The peer is told.
    Refused(Error),
    /// The peer is told, and so is the caller, since the cause is on our side.
    Failed(Error),
}

pub(super) fn is_tool_call(frame: &Frame<'_, '_>) -> bool {
    frame.intent() == Intent::Req
        && frame
            .schema_code()
            .map_or(frame.operation() == "tool", |code| code == "TC")
}

fn reports_mismatch(frame: &Frame<'_, '_>) -> bool {
    let code = frame.payload().get("error_code").map(Value::view);
    frame.intent() == Intent::Fail && matches!(code, Some(View::Text("E1904")))
}

/// The answer to a ping of this operation. A `Plain` message would link a writer of every value.
struct Pong<'o>(&'o str);

impl Message for Pong<'_> {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut builder = Builder::new(nodes, scratch);
        builder.begin_map().end();
        builder.finish_frame(codec, &Header::new(agent_id, Intent::Pong, self.0))
    }
}

/// A tool's error as E4002, whatever its own code.
struct ToolError(Error);

impl Message for ToolError {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let failure = Failure::new(ErrorCode::TOOL_EXEC_FAILED, "");
        failure.draft_saying(
            &self.0.cause(),
            codec,
            agent_id,
            Builder::new(nodes, scratch),
        )
    }
}

impl<S: AdapterSession, M: Memory> Link<'_, S, M> {
    /// Gives a frame to the session. A repeated tool call is dealt with here, and gives `None`.
    #[cfg_attr(not(for_speed), inline(never))]
    pub(super) fn admit(
        &mut self,
        harness: &mut dyn Harness,
        frame: &Frame<'_, '_>,
        raw: &[u8],
    ) -> Result<Option<Accepted>, Rejection> {
        self.handshake.has_just_answered &= frame.intent() == Intent::Sync;
        // Refused before the session notes its id, the frame can be sent again once the handshake is done.
        if let Some(code) = frame.schema_code() {
            let verdict = self.handshake.check(
                self.sender.codec.registry,
                code,
                self.settings.assumes_same_registry,
            );
            verdict.map_err(|error| self.audited(error, raw))?;
        }
        if let Some(envelope) = frame.envelope().filter(|_| is_tool_call(frame))
            && let Some(call) = self.calls.find(frame.agent_id(), envelope.msg_id)
        {
            return repeat(harness, &call, frame)
                .map(|()| None)
                .map_err(|error| self.audited(error, raw));
        }
        self.sender
            .with_session(|session, work| session.take_in(work, frame, raw))
            .map(Some)
            .map_err(|error| match is_refusal(&error) {
                true => Rejection::Refused(error),
                false => Rejection::Failed(error),
            })
    }

    /// Puts a refusal that the session did not see into its audit log.
    pub(super) fn audited(&mut self, error: Error, raw: &[u8]) -> Rejection {
        // The refusal is what the peer must learn, even where the log cannot take it.
        let _ = self
            .sender
            .with_session(|session, work| session.note_refusal(work, raw, &error));
        Rejection::Refused(error)
    }

    /// Tells the peer and the harness of a rejection. An error frame never gets one.
    pub(super) fn report(
        &mut self,
        harness: &mut dyn Harness,
        rejection: Rejection,
        raw: &[u8],
        envelope: Option<Envelope<'_>>,
    ) -> Result<(), Error> {
        let (Rejection::Refused(error) | Rejection::Failed(error)) = rejection;
        let mut outcome = match rejection {
            Rejection::Refused(_) => Ok(()),
            Rejection::Failed(_) => Err(error),
        };
        self.sender.flush(harness);
        if !salvage::is_failure(raw) {
            let stamp = envelope.as_ref().map(Stamp::reply_to).unwrap_or_default();
            outcome = outcome.and(self.tell(harness, &error, &stamp));
            // The peer's handshake may have been lost, and ours makes it send another.
            if error.kind() == ErrorKind::RegistryMismatch && self.handshake.is_open() {
                outcome = outcome.and(self.announce_registry(&Stamp::NONE));
                self.sender.flush(harness);
            }
        }
        harness.on_error(&error, raw);
        outcome
    }

    /// Sends a message at once.
    pub(super) fn tell(
        &mut self,
        harness: &mut dyn Harness,
        message: &dyn Message,
        stamp: &Stamp<'_>,
    ) -> Result<(), Error> {
        let introduced = self.introduce_schemas();
        self.sender.flush(harness);
        let queued = self.sender.queue(message, stamp).map(drop);
        self.sender.flush(harness);
        introduced.and(queued)
    }

    /// Acts on any accepted frame but a chunk to be joined.
    #[cfg_attr(not(for_speed), inline(never))]
    pub(super) fn dispatch(
        &mut self,
        harness: &mut dyn Harness,
        message: &Incoming<'_>,
        fingerprint: u64,
    ) -> Result<(), Rejection> {
        let frame = &message.frame;
        // The peer may have missed the `sync:schemas` that named its own versions.
        if self.sender.codec.registry.has_picks() && reports_mismatch(frame) {
            self.announce_schemas(&Stamp::NONE)
                .map_err(Rejection::Failed)?;
        }
        match (frame.intent(), frame.operation()) {
            (Intent::Sync, REGISTRY) => self.hear_registry(harness, message),
            (Intent::Sync, SCHEMAS) => {
                self.handshake
                    .hear_schemas(&mut self.sender.codec.registry, frame.payload());
                self.answer_with_schemas(message)
            }
            (Intent::Ping, operation) => self
                .tell(harness, &Pong(operation), &message.reply_stamp())
                .map_err(Rejection::Failed),
            _ if is_tool_call(frame) => self.run_tool(harness, message, fingerprint),
            _ => harness
                .on_message_in(message, &mut Outbox(self))
                .map_err(Rejection::Refused),
        }
    }

    #[cfg_attr(not(for_speed), inline(never))]
    fn hear_registry(
        &mut self,
        harness: &mut dyn Harness,
        message: &Incoming<'_>,
    ) -> Result<(), Rejection> {
        let is_reply = message
            .frame
            .envelope()
            .is_some_and(|envelope| envelope.causation_id.is_some());
        let heard = self
            .handshake
            .hear_registry(&mut self.sender.codec.registry, message.frame.payload());
        let is_asking_again =
            heard.map_err(Rejection::Refused)? && !is_reply && !self.handshake.has_just_answered;
        if is_asking_again || !self.handshake.has_sent_registry {
            self.handshake.has_just_answered = true;
            self.handshake.has_sent_schemas = false;
            self.announce_registry(&message.reply_stamp())
                .map_err(Rejection::Failed)?;
            self.sender.flush(harness);
        }
        self.answer_with_schemas(message)
    }

    fn answer_with_schemas(&mut self, message: &Incoming<'_>) -> Result<(), Rejection> {
        if !self.handshake.is_same() && !self.handshake.has_sent_schemas {
            self.announce_schemas(&message.reply_stamp())
                .map_err(Rejection::Failed)?;
        }
        Ok(())
    }

    #[cfg_attr(not(for_speed), inline(never))]
    fn run_tool(
        &mut self,
        harness: &mut dyn Harness,
        request: &Incoming<'_>,
        fingerprint: u64,
    ) -> Result<(), Rejection> {
        let call = ToolCall::read(&request.frame).map_err(Rejection::Refused)?;
        let opened = self
            .calls
            .open(&request.frame, call.tool_name, fingerprint, &self.settings);
        let id = opened.map_err(Rejection::Refused)?;
        let mut reply = Reply {
            outbox: Outbox(self),
            request,
            call: id,
            is_put_off: false,
        };
        let outcome = harness.on_tool_call(&call, &mut reply);
        let is_put_off = reply.is_put_off;
        self.sender.flush(harness);
        let answer = match outcome {
            Ok(()) if is_put_off || self.calls.waiting(id).is_none() => return Ok(()),
            Err(error) if self.calls.waiting(id).is_none() => {
                harness.on_error(&error, request.raw);
                return Ok(());
            }
            Ok(()) => Answer::Result(Dynamic::Null),
            Err(error) if error.kind() == ErrorKind::ToolNotFound => Answer::NotFound,
            Err(error) => Answer::Message(&ToolError(error.about(call.tool_name))),
        };
        self.answer(id, answer).map_err(|error| {
            self.calls.close(id, &[], &self.settings);
            Rejection::Failed(error)
        })
    }
}

/// Sends the same answer again, byte for byte, so that a peer which did get the first knows it for a repeat.
fn repeat(harness: &mut dyn Harness, call: &Call<'_>, frame: &Frame<'_, '_>) -> Result<(), Error> {
    let duplicate = Error::new(ErrorKind::Duplicate).about(call.envelope.msg_id);
    if !call.is_repeated_by(frame) {
        return Err(duplicate.with_detail("another call had this id"));
    } else if call.is_answered && call.answer.is_empty() {
        return Err(duplicate.with_detail("the tool has run, and its answer was too large to keep"));
    } else if call.is_answered {
        harness.on_message_out(call.answer);
    }
    Ok(())
}
