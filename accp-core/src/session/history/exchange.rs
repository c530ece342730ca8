//! Encoding and decoding through a session, and the history that they leave.

use accp_schemas::packed;

use super::audit::Action;
use super::resolve::references;
use crate::session::arena::Arena;
use crate::session::engine::{Engine, Loan, Session, unlimited};
use crate::session::envelope::arrival::{Gap, live_envelope};
use crate::session::envelope::stamp::{Ids, Stamp, route};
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
        let flags: u64 = Message::OUTGOING | if loan.pins { Message::PINNED } else { 0 };
        self.run(loan, |engine, arena| {
            let header = route(&draft)?;
            let agent = hash(0, header.agent_id);
            let schema = engine.keep_schema(header.schema_code)?;
            let sequence = engine.find::<u64>(Table::Sent.key(agent))?.unwrap_or(0) + 1;
            let mut ids = *engine.ids;
            let len = ids.write(draft, stamp, (sequence, engine.now), form, out)?;
            engine.put(Table::Sent.key(agent), &sequence, &[])?;
            engine.record(Message { schema, flags }, &out[..len], &[], arena)?;
            *engine.ids = ids;
            Ok(len)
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
        let flags: u64 = if loan.pins { Message::PINNED } else { 0 };
        self.run(loan.shorten(), |engine, mut arena| {
            let first = arena.half();
            let second = arena.half();
            let error = match engine.receive(input, flags, (first, second), arena.reborrow()) {
                Err(error) if is_refusal(&error) => error,
                outcome => return outcome,
            };
            engine.roll_back();
            match engine
                .audit_refusal(input, &error, arena)
                .and_then(|()| engine.commit())
            {
                Err(lack_of_room) if lack_of_room.needed().is_some() => Err(lack_of_room),
                // The refusal is what the caller must learn, even where the store cannot log it.
                _ => Err(error),
            }
        })
    }

    /// The message with this number, as it was encoded or decoded, whatever the registry has become since.
    pub fn message<'a>(&mut self, loan: Loan<'a>, number: u64) -> Result<Frame<'a, 'a>, Error> {
        self.run(loan, |engine, arena| {
            match (1..=engine.state.messages).contains(&number) {
                true => engine.message(number, arena),
                false => {
                    Err(Error::new(ErrorKind::OutOfRange).with_detail("no message has this number"))
                }
            }
        })
    }
}

fn is_refusal(error: &Error) -> bool {
    error.code().is_some() && !matches!(error.kind(), ErrorKind::Storage | ErrorKind::StorageFull)
}

/// A recorded message, with the codec that reads it.
#[derive(Clone, Copy)]
pub(crate) struct Recorded<'r> {
    pub(crate) flags: u64,
    pub(crate) codec: Codec<'r>,
    pub(crate) text: &'r str,
}

impl<'r> Recorded<'r> {
    pub(crate) fn frame(self, arena: Arena<'r>) -> Result<Frame<'r, 'r>, Error> {
        arena.frame(self.codec, self.text.as_bytes())
    }
}

impl<'a> Engine<'_, 'a> {
    fn receive(
        &mut self,
        input: &'a [u8],
        flags: u64,
        (first, second): (Arena<'a>, Arena<'a>),
        mut spare: Arena<'_>,
    ) -> Result<Received<'a>, Error> {
        let mut frame = first.frame(self.codec, input)?;
        let mut header = frame.header();
        let envelope = live_envelope(&header, self.now)?;
        let has_policy = self
            .hooks
            .as_mut()
            .is_some_and(|hooks| hooks.policy(0).is_some());
        let has_references = references(frame.payload().as_value()).next().is_some();
        if has_references {
            self.settle(spare.reborrow())?;
        }
        let gap = self.note_arrival(header.agent_id, &envelope)?;
        let mut text = input;
        if has_policy || has_references {
            (frame, text) = self.screen(input, envelope, second, spare.reborrow())?;
            header = frame.header();
        }
        let schema = self.keep_schema(header.schema_code)?;
        let arrived = if core::ptr::eq(text, input) || text == input {
            &[]
        } else {
            input
        };
        self.record(Message { schema, flags }, text, arrived, spare)?;
        Ok(Received { frame, gap })
    }

    fn note_arrival(
        &mut self,
        agent_id: &str,
        envelope: &Envelope<'_>,
    ) -> Result<Option<Gap>, Error> {
        let name = hash(0, agent_id);
        let id = hash(name, envelope.msg_id);
        let mut sender: Sender = self.find(Table::Sender.key(name))?.unwrap_or_default();
        let since: Option<u64> = self
            .find(Table::Seen.key(id))?
            .map(|then: u64| sender.accepted.saturating_sub(then));
        if since.is_some_and(|since| since < u64::from(self.settings.repeat_window)) {
            return Err(Error::new(ErrorKind::Duplicate).about(envelope.msg_id));
        }
        let gap = sender.accept(envelope);
        self.put(Table::Seen.key(id), &sender.accepted, &[])?;
        self.put(Table::Sender.key(name), &sender, &[])?;
        Ok(gap)
    }

    /// Stores the schema's definition, and returns its key. Built-in schemas never change, so they need none.
    fn keep_schema(&mut self, code: Option<&str>) -> Result<u64, Error> {
        let mut rest = self.codec.registry().packed();
        while let (Some(code), before, Some(mut fields)) =
            (code, rest, packed::take_piece(&mut rest))
        {
            if packed::take_piece(&mut fields) == Some(code) {
                let definition = &before[..before.len() - rest.len()];
                let id: u64 = hash(0, definition) | 1;
                if self.find::<()>(Table::Schema.key(id))?.is_none() {
                    self.put(Table::Schema.key(id), &(), definition.as_bytes())?;
                }
                return Ok(id);
            }
        }
        Ok(0)
    }

    fn record(
        &mut self,
        message: Message,
        text: &[u8],
        arrived: &[u8],
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        self.state.messages += 1;
        self.put(Table::Message.key(self.state.messages), &message, text)?;
        let action = if message.flags & Message::OUTGOING != 0 {
            Action::Encode
        } else {
            Action::Decode
        };
        self.audit(action, self.state.messages, arrived)?;
        while !self.settings.defer_checkpoints && self.state.settled < self.state.messages {
            self.settle_next(arena.reborrow())?;
        }
        Ok(())
    }

    pub(crate) fn recorded<'r>(
        &mut self,
        number: u64,
        arena: &mut Arena<'r>,
    ) -> Result<Recorded<'r>, Error> {
        let (message, text): (Message, &str) = self.load(Table::Message.key(number), arena)?;
        let definition: &str = match message.schema {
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
        mut arena: Arena<'r>,
    ) -> Result<Frame<'r, 'r>, Error> {
        self.recorded(number, &mut arena)?.frame(arena)
    }
}
