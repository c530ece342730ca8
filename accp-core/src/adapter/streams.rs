//! Joins incoming chunks, and gives up the streams that stall or crowd out others.

use core::fmt::Write;

use super::buffers::Memory;
use super::dispatch::Rejection;
use super::harness::Harness;
use super::incoming::Incoming;
use super::link::Link;
use super::outbox::Outbox;
use super::sessions::AdapterSession;
use crate::profile::{Chunk, Reassembler, Unfinished};
use crate::session::Stamp;
use crate::wire::number::unpadded;
use crate::{Error, ErrorKind};

impl<S: AdapterSession, M: Memory> Link<'_, S, M> {
    #[cfg_attr(not(for_speed), inline(never))]
    pub(super) fn join(
        &mut self,
        harness: &mut dyn Harness,
        streams: &mut Reassembler<M::Bytes>,
        message: &Incoming<'_>,
    ) -> Result<(), Rejection> {
        let chunk = Chunk::read(&message.frame).map_err(Rejection::Refused)?;
        let sender = message.frame.agent_id();
        let id = message.reply_stamp().correlation_id.unwrap_or("");
        streams.now = self.sender.now as u32;
        loop {
            let outcome = match streams.accept_chunk(sender, id, &chunk) {
                Ok(None) => return Ok(()),
                Ok(stream) => {
                    harness.on_message_in(&Incoming { stream, ..*message }, &mut Outbox(self))
                }
                Err(error) => {
                    let is_other =
                        |oldest: Unfinished<'_>| (oldest.sender, oldest.stream_id) != (sender, id);
                    let is_crowded =
                        error.kind() == ErrorKind::StorageFull && streams.could_hold(&chunk);
                    if is_crowded && streams.unfinished().next().is_some_and(is_other) {
                        self.give_up(harness, streams, 0, "its room was needed")
                            .map_err(Rejection::Failed)?;
                        continue;
                    }
                    Err(error)
                }
            };
            // The session catches repeats, so the id is free for the next stream.
            streams.forget(sender, id);
            return outcome.map_err(Rejection::Refused);
        }
    }

    pub(super) fn expire_streams(
        &mut self,
        harness: &mut dyn Harness,
        streams: &mut Reassembler<M::Bytes>,
    ) -> Result<(), Error> {
        let now = self.sender.now as u32;
        let timeout = self.settings.stream_timeout;
        let has_stalled = |stream: Unfinished<'_>| -> bool {
            timeout > 0 && stream.last_heard > 0 && now.saturating_sub(stream.last_heard) > timeout
        };
        loop {
            let Some(place) = streams.unfinished().position(has_stalled) else {
                return Ok(());
            };
            self.give_up(harness, streams, place, "it was silent for too long")?;
        }
    }

    /// Drops the unfinished stream at `place`, and tells the peer and the harness which chunk it lacked.
    pub(super) fn give_up(
        &mut self,
        harness: &mut dyn Harness,
        streams: &mut Reassembler<M::Bytes>,
        place: usize,
        reason: &'static str,
    ) -> Result<(), Error> {
        let Some(stream) = streams.unfinished().nth(place) else {
            return Ok(());
        };
        let mut subject: heapless::String<64, u8> = heapless::String::new();
        let id = crate::text::clip(stream.stream_id, 32);
        // It fits: the id is cut, and the number has at most ten digits.
        let _ = write!(
            subject,
            "chunk {} of ",
            unpadded(stream.first_missing.into())
        );
        let _ = subject.write_str(id);
        let error = Error::new(ErrorKind::MissingChunk)
            .about(&subject)
            .with_detail(reason);
        let mut stamp = Stamp::NONE;
        stamp.correlation_id = Some(stream.stream_id);
        let outcome = self.tell(harness, &error, &stamp);
        streams.forget_unfinished(place);
        harness.on_error(&error, &[]);
        outcome
    }
}
