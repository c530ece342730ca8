//! The adapter, and the calls that its user makes.

use super::buffers::{Buffers, Memory, Workspace};
use super::calls::{Calls, fingerprint};
use super::dispatch::is_tool_call;
use super::handshake::Handshake;
use super::harness::Harness;
use super::incoming::Incoming;
use super::link::{Link, Sender};
use super::outbox::{Answer, CallId, MessageId, Queue};
use super::salvage;
use super::sessions::{AdapterSession, Work};
use super::settings::Settings;
use crate::profile::{Message, Reassembler, split};
use crate::session::{Accepted, Stamp};
use crate::{Codec, Error, ErrorKind, Node, Registry, StreamReader};

/// One end of a link to one peer. Each call is lent the [`Harness`] whose callbacks it runs.
///
/// An error from any call means that this side failed: its storage, its buffers, or a message that cannot be
/// written. The adapter can be used again afterwards.
pub struct Adapter<'r, S, M: Memory> {
    reader: StreamReader<M::Bytes>,
    inbound: Workspace<M>,
    streams: Reassembler<M::Bytes>,
    link: Link<'r, S, M>,
}

impl<'r, S: AdapterSession, M: Memory> Adapter<'r, S, M> {
    /// An adapter that sends as `agent_id`, with the built-in schemas and the default settings.
    pub fn new(agent_id: &'r str, session: S, buffers: Buffers<M>) -> Self {
        let Buffers {
            frame,
            nodes,
            scratch,
            work_nodes,
            work_scratch,
            out,
            streams,
            calls,
        } = buffers;
        let work = Workspace {
            nodes: work_nodes,
            scratch: work_scratch,
        };
        let sender = Sender {
            agent_id,
            session_id: None,
            codec: Codec::new(),
            session,
            now: 0,
            work,
            out,
            queued: 0,
        };
        Self {
            reader: StreamReader::frames(frame),
            inbound: Workspace { nodes, scratch },
            streams: Reassembler::new(streams),
            link: Link {
                sender,
                settings: Settings::DEFAULT,
                handshake: Handshake::default(),
                calls: Calls::new(calls),
            },
        }
    }

    /// Uses this codec's schemas and limits.
    #[must_use]
    pub fn with_codec(mut self, codec: Codec<'r>) -> Self {
        self.reader = self.reader.with_limits(codec.limits);
        self.link.sender.codec = codec;
        self
    }

    /// Uses these settings.
    #[must_use]
    pub fn with_settings(mut self, settings: Settings) -> Self {
        self.streams
            .set_bounds(settings.max_streams, settings.max_held_bytes);
        self.link.calls.records.limit = settings.max_held_bytes;
        self.link.settings = settings;
        self
    }

    /// Gives this `sid` to every frame that has none of its own.
    #[must_use]
    pub fn with_session_id(mut self, session_id: &'r str) -> Self {
        self.link.sender.session_id = Some(session_id);
        self
    }

    /// The schemas in use on this link. Once the handshake is over, each is the version that the peer has,
    /// if the registry holds that.
    pub fn registry(&self) -> Registry<'r> {
        self.link.sender.codec.registry
    }

    /// The session.
    pub fn session(&mut self) -> &mut S {
        &mut self.link.sender.session
    }

    /// Gives the session back.
    pub fn into_session(self) -> S {
        self.link.sender.session
    }

    /// Runs one call at the harness's time, and sends what it has queued.
    fn run<T>(
        &mut self,
        harness: &mut dyn Harness,
        call: impl FnOnce(&mut Self, &mut dyn Harness) -> T,
    ) -> T {
        self.link.sender.now = harness.now();
        let outcome = call(self, harness);
        self.link.sender.flush(harness);
        self.inbound.release();
        self.link.sender.work.release();
        M::release_bytes(&mut self.link.sender.out);
        outcome
    }

    /// Sends `sync:registry`. Messages may follow at once.
    pub fn on_session_start(&mut self, harness: &mut dyn Harness) -> Result<(), Error> {
        self.run(harness, |adapter, _| {
            adapter.link.announce_registry(&Stamp::NONE)
        })
    }

    /// Stamps and sends a message.
    pub fn send(
        &mut self,
        harness: &mut dyn Harness,
        message: &dyn Message,
        stamp: &Stamp<'_>,
    ) -> Result<MessageId, Error> {
        self.run(harness, |adapter, harness| {
            adapter.link.introduce_schemas()?;
            adapter.link.sender.flush(harness);
            adapter.link.send(message, stamp)
        })
    }

    /// Sends `text` in chunks of at most `max_bytes`. Returns the first one's id, which is also the stream's unless
    /// `stamp` has a correlation id.
    pub fn send_stream(
        &mut self,
        harness: &mut dyn Harness,
        operation: &str,
        text: &str,
        max_bytes: usize,
        stamp: &Stamp<'_>,
    ) -> Result<MessageId, Error> {
        let mut chunks = split(operation, text, max_bytes);
        let first = self.send(harness, &chunks.next().ok_or(ErrorKind::Internal)?, stamp)?;
        let mut stamp = *stamp;
        stamp.correlation_id = stamp.correlation_id.or(Some(first.as_str()));
        chunks.try_for_each(|chunk| self.send(harness, &chunk, &stamp).map(drop))?;
        Ok(first)
    }

    /// Answers a tool call that was put off. After an error the call still waits.
    pub fn answer(
        &mut self,
        harness: &mut dyn Harness,
        call: CallId,
        answer: Answer<'_>,
    ) -> Result<(), Error> {
        self.run(harness, |adapter, _| adapter.link.answer(call, answer))
    }

    /// Takes bytes from the peer, in pieces of any size, and acts on each frame that they complete. It takes them
    /// all, also after an error. With no bytes, it only gives up the streams that have stalled.
    pub fn receive(&mut self, harness: &mut dyn Harness, mut bytes: &[u8]) -> Result<(), Error> {
        self.run(harness, |adapter, harness| {
            let mut outcome = adapter.link.expire_streams(harness, &mut adapter.streams);
            loop {
                outcome = outcome.and(match adapter.reader.advance(&mut bytes) {
                    Ok(false) => return outcome,
                    Ok(true) => adapter.take_frame(harness),
                    Err(error) => adapter.refuse_unread(harness, error),
                });
            }
        })
    }

    /// Takes a last frame that lacks its line break, reports unfinished streams, answers open tool calls with
    /// E4002, and makes the checkpoints that the session has put off, so that a durable store holds all of its state.
    pub fn on_session_end(&mut self, harness: &mut dyn Harness) -> Result<(), Error> {
        self.run(harness, |adapter, harness| {
            let mut outcome = if adapter.reader.finish() {
                adapter.take_frame(harness)
            } else {
                Ok(())
            };
            let Self { streams, link, .. } = adapter;
            while streams.unfinished().next().is_some() {
                outcome = outcome.and(link.give_up(harness, streams, 0, "the session ended"));
            }
            while let Some(call) = link.calls.first_waiting() {
                let answered = link.answer(
                    call,
                    Answer::Failed("the session ended before the tool answered"),
                );
                outcome = outcome
                    .and(answered.inspect_err(|_| link.calls.close(call, &[], &link.settings)));
                link.sender.flush(harness);
            }
            link.handshake = Handshake::default();
            link.sender.codec.registry.forget_picks();
            outcome.and(
                link.sender
                    .with_session(|session, work| session.finish(work)),
            )
        })
    }

    fn take_frame(&mut self, harness: &mut dyn Harness) -> Result<(), Error> {
        let Self {
            reader,
            inbound,
            streams,
            link,
        } = self;
        link.sender.now = harness.now();
        let raw = reader.text().trim_ascii_end();
        // A frame that the session has changed is read a second time, from its history.
        let mut taken: Option<(Accepted, u64)> = None;
        let error = loop {
            let codec = link.sender.codec;
            let now = link.sender.now;
            let nodes: &mut [Node] = inbound.nodes.as_mut();
            let scratch: &mut [u8] = inbound.scratch.as_mut();
            let decoded = match taken {
                None => codec.decode(raw, nodes, scratch),
                Some(_) => link.sender.session.rewritten(Work {
                    codec,
                    now,
                    nodes,
                    scratch,
                }),
            };
            let frame = match decoded {
                Ok(frame) => frame,
                Err(error) => match inbound.grow(&error) {
                    true => continue,
                    false => break error,
                },
            };
            let (accepted, fingerprint): (Accepted, u64) = match taken {
                Some(taken) => taken,
                None => match link.admit(harness, &frame, raw) {
                    Ok(None) => return Ok(()),
                    Ok(Some(accepted)) => (
                        accepted,
                        if is_tool_call(&frame) {
                            fingerprint(&frame)
                        } else {
                            0
                        },
                    ),
                    Err(rejection) => {
                        return link.report(harness, rejection, raw, frame.envelope());
                    }
                },
            };
            if accepted.is_rewritten && taken.replace((accepted, fingerprint)).is_none() {
                continue;
            }
            let message = Incoming {
                frame,
                raw,
                gap: accepted.gap,
                stream: None,
            };
            let outcome = match frame.schema_code() {
                Some("ST") if link.settings.reassembles_streams => {
                    link.join(harness, streams, &message)
                }
                _ => link.dispatch(harness, &message, fingerprint),
            };
            link.sender.flush(harness);
            return outcome
                .or_else(|rejection| link.report(harness, rejection, raw, frame.envelope()));
        };
        self.refuse_unread(harness, error)
    }

    /// Refuses what the reader holds, which did not decode or did not fit.
    fn refuse_unread(&mut self, harness: &mut dyn Harness, error: Error) -> Result<(), Error> {
        self.reader.reject(&error);
        let raw = self.reader.text().trim_ascii_end();
        let rejection = self.link.audited(error, raw);
        self.link.report(
            harness,
            rejection,
            raw,
            salvage::envelope(raw, self.inbound.scratch.as_mut()),
        )
    }
}
