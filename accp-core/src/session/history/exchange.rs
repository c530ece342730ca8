//! Encoding and decoding through a session, and the history that they leave.

use accp_schemas::packed;

use super::audit::Action;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session, unlimited};
use crate::session::envelope::arrival::{Gap, live_envelope};
use crate::session::envelope::stamp::{Stamp, Stamped, route};
use crate::session::reference::references;
use crate::session::storage::hash::hash;
use crate::session::storage::records::{Message, Sender, Table};
use crate::session::storage::store::Store;
use crate::{Codec, Draft, Envelope, Error, ErrorKind, Form, Frame, Header, Registry};

/// A frame that a session has accepted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Received<'a> {
    /// The message, as the policies left it and with its references resolved.
    pub frame: Frame<'a, 'a>,
    /// The sequence numbers that its sender skipped just before it.
    pub gap: Option<Gap>,
}

/// What a session says of a frame that it has taken in.
#[derive(Clone, Copy)]
pub struct Accepted {
    pub(crate) gap: Option<Gap>,
    /// A policy changed the frame, or its references were resolved.
    pub(crate) is_rewritten: bool,
}

impl<S: Store> Session<S> {
    /// Writes `draft` under a new envelope, records it, and returns the frame's length.
    ///
    /// Each agent has a sequence of its own. References are left for the peer to resolve.
    pub fn encode(
        &mut self,
        loan: Loan<'_>,
        draft: Draft<'_>,
        stamp: &Stamp<'_>,
        form: Form,
        out: &mut [u8],
    ) -> Result<usize, Error> {
        self.stamp(loan, draft, stamp, form, out)
            .map(|frame| frame.len)
    }

    pub(crate) fn stamp(
        &mut self,
        loan: Loan<'_>,
        draft: Draft<'_>,
        stamp: &Stamp<'_>,
        form: Form,
        out: &mut [u8],
    ) -> Result<Stamped, Error> {
        let flags = Message::OUTGOING | loan.flags;
        self.run(loan, |engine, mut arena| {
            let header = route(&draft)?;
            let sent = Table::Sent.key(hash(0, header.agent_id));
            let schema = engine.keep_schema(header.schema_code, arena.reborrow())?;
            let sequence = engine.find::<u64>(sent)?.unwrap_or(0) + 1;
            let mut ids = *engine.ids;
            let frame = ids.write(draft, stamp, sequence, engine.now, form, out)?;
            engine.put(sent, &sequence, &[])?;
            engine.record(Message { schema, flags }, &out[..frame.len], &[])?;
            engine.settle_unless_deferred(None, arena)?;
            *engine.ids = ids;
            Ok(frame)
        })
    }

    /// Decodes a frame, checks its envelope, runs the policies, resolves its references and records it.
    ///
    /// A refused frame changes nothing but the audit log.
    pub fn decode<'w: 'a, 'a>(
        &mut self,
        loan: Loan<'w>,
        input: &'a [u8],
    ) -> Result<Received<'a>, Error> {
        let flags = loan.flags;
        self.run(loan.shorten(), |engine, mut arena| {
            let mut frame = match arena.frame(engine.codec, input) {
                Ok(frame) => frame,
                Err(error) => return Err(engine.refused(input, None, error, arena)),
            };
            let Accepted { gap, is_rewritten } =
                engine.receive(&frame, input, flags, arena.reborrow())?;
            if is_rewritten {
                frame = engine.message(engine.state.messages, &mut arena)?;
            }
            Ok(Received { frame, gap })
        })
    }

    /// As [`decode`](Self::decode), for an adapter, which has decoded `input` to `frame`.
    pub(crate) fn accept(
        &mut self,
        loan: Loan<'_>,
        frame: &Frame<'_, '_>,
        input: &[u8],
    ) -> Result<Accepted, Error> {
        let flags = loan.flags;
        self.run(loan, |engine, arena| {
            engine.receive(frame, input, flags, arena)
        })
    }

    /// The message with this number, as it was encoded or decoded, whatever the registry has become since.
    pub fn message<'a>(&mut self, loan: Loan<'a>, number: u64) -> Result<Frame<'a, 'a>, Error> {
        self.run(loan, |engine, mut arena| {
            if !(1..=engine.state.messages).contains(&number) {
                return Err(
                    Error::new(ErrorKind::OutOfRange).with_detail("no message has this number")
                );
            }
            engine.message(number, &mut arena)
        })
    }
}

/// A recorded message, with the codec that reads it.
#[derive(Clone, Copy)]
pub(crate) struct Recorded<'r> {
    pub(crate) flags: u64,
    pub(crate) codec: Codec<'r>,
    pub(crate) text: &'r str,
}

impl<'r> Recorded<'r> {
    pub(crate) fn frame(self, arena: &mut Arena<'r>) -> Result<Frame<'r, 'r>, Error> {
        arena.frame(self.codec, self.text.as_bytes())
    }
}

impl Engine<'_, '_> {
    /// Takes in `frame`, whose text is `input`, or logs why not.
    fn receive(
        &mut self,
        frame: &Frame<'_, '_>,
        input: &[u8],
        flags: u64,
        mut arena: Arena<'_>,
    ) -> Result<Accepted, Error> {
        self.admit(frame, input, flags, arena.reborrow())
            .map_err(|error| self.refused(input, Some(frame.header()), error, arena))
    }

    /// Logs `error` if it is a refusal, and returns what the caller must learn.
    #[cold]
    fn refused(
        &mut self,
        input: &[u8],
        header: Option<Header<'_>>,
        error: Error,
        arena: Arena<'_>,
    ) -> Error {
        if !is_refusal(&error) {
            return error;
        }
        self.roll_back();
        let logged = self.audit_refusal(input, header, &error, arena);
        match logged.and_then(|()| self.commit()) {
            Err(lack_of_room) if lack_of_room.needed().is_some() => lack_of_room,
            // The refusal matters more than a store that cannot log it.
            _ => error,
        }
    }

    fn admit(
        &mut self,
        frame: &Frame<'_, '_>,
        input: &[u8],
        flags: u64,
        mut arena: Arena<'_>,
    ) -> Result<Accepted, Error> {
        let header = frame.header();
        let envelope = live_envelope(&header, self.now)?;
        let has_references = references(frame.payload().as_value()).next().is_some();
        if has_references {
            self.settle(arena.reborrow())?;
        }
        let gap = self.note_arrival(header.agent_id, &envelope, arena.reborrow())?;
        let mut rewritten: &[u8] = &[];
        if has_references || self.policy(0).is_some() {
            rewritten = self.screen(frame, input, &mut arena)?.as_bytes();
        }
        let is_rewritten = !rewritten.is_empty() && rewritten != input;
        let (frame, text, arrived): (_, _, &[u8]) = match is_rewritten {
            true => (&arena.frame(self.codec, rewritten)?, rewritten, input),
            false => (frame, input, &[]),
        };
        let schema = self.keep_schema(frame.schema_code(), arena.reborrow())?;
        self.record(Message { schema, flags }, text, arrived)?;
        self.settle_unless_deferred(Some((frame, flags)), arena)?;
        Ok(Accepted { gap, is_rewritten })
    }

    fn note_arrival(
        &mut self,
        agent_id: &str,
        envelope: &Envelope<'_>,
        mut arena: Arena<'_>,
    ) -> Result<Option<Gap>, Error> {
        /// No text holds this byte, so it can stand between two.
        const BETWEEN: u8 = 0xFF;
        let both = arena.take(agent_id.len() + 1 + envelope.msg_id.len())?;
        both[..agent_id.len()].copy_from_slice(agent_id.as_bytes());
        both[agent_id.len()] = BETWEEN;
        both[agent_id.len() + 1..].copy_from_slice(envelope.msg_id.as_bytes());

        let name = hash(0, agent_id);
        let mut sender: Sender = self.find(Table::Sender.key(name))?.unwrap_or_default();
        let (id, seen) =
            self.probe::<u64>(Table::Seen, hash(name, envelope.msg_id), both, arena)?;
        let window = u64::from(self.settings.repeat_window);
        if seen.is_some_and(|then| sender.accepted.saturating_sub(then) < window) {
            return Err(Error::new(ErrorKind::Duplicate).about(envelope.msg_id));
        }
        let gap = sender.accept(envelope);
        self.put(Table::Seen.key(id), &sender.accepted, both)?;
        self.put(Table::Sender.key(name), &sender, &[])?;
        Ok(gap)
    }

    /// Stores the schema's definition, and returns its key. Built-in schemas never change, so they need none.
    fn keep_schema(&mut self, code: Option<&str>, arena: Arena<'_>) -> Result<u64, Error> {
        let Some(definition) = code.and_then(|code| definition(self.codec.registry(), code)) else {
            return Ok(0);
        };
        // The lowest bit keeps the key from being 0.
        let (id, kept) = self.probe::<()>(
            Table::Schema,
            hash(0, definition) | 1,
            definition.as_bytes(),
            arena,
        )?;
        if kept.is_none() {
            self.put(Table::Schema.key(id), &(), definition.as_bytes())?;
        }
        Ok(id)
    }

    /// `arrived` is the frame as it came, if `text` is something else.
    fn record(&mut self, message: Message, text: &[u8], arrived: &[u8]) -> Result<(), Error> {
        self.state.messages += 1;
        self.put(Table::Message.key(self.state.messages), &message, text)?;
        let is_outgoing = message.flags & Message::OUTGOING != 0;
        let action = if is_outgoing {
            Action::Encode
        } else {
            Action::Decode
        };
        self.audit(action, self.state.messages, arrived)
    }

    pub(crate) fn recorded<'r>(
        &mut self,
        number: u64,
        arena: &mut Arena<'r>,
    ) -> Result<Recorded<'r>, Error> {
        let (message, text): (Message, &str) = self.load(Table::Message.key(number), arena)?;
        let definition = match message.schema {
            0 => "",
            id => self.load::<()>(Table::Schema.key(id), arena)?.1,
        };
        Ok(Recorded {
            flags: message.flags,
            codec: unlimited(Registry::from_packed(definition)),
            text,
        })
    }

    pub(crate) fn message<'r>(
        &mut self,
        number: u64,
        arena: &mut Arena<'r>,
    ) -> Result<Frame<'r, 'r>, Error> {
        self.recorded(number, arena)?.frame(arena)
    }
}

/// The packed definition of a schema that was added to `registry`.
fn definition<'r>(registry: Registry<'r>, code: &str) -> Option<&'r str> {
    let in_use = registry.schema(code)?;
    let mut rest = registry.packed();
    loop {
        let before = rest;
        if packed::take_piece(&mut rest)? == in_use.text {
            return Some(&before[..before.len() - rest.len()]);
        }
    }
}

/// Whether the peer is the cause of `error`, and not this side's buffers or storage.
pub(crate) fn is_refusal(error: &Error) -> bool {
    error.code().is_some() && !matches!(error.kind(), ErrorKind::Storage | ErrorKind::StorageFull)
}
