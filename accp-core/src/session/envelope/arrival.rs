//! The rules for the envelopes of incoming frames: presence, expiry and sequence.

use crate::session::storage::hash::hash;
use crate::session::storage::records::Sender;
use crate::{Envelope, Error, ErrorKind, Header};

/// Sequence numbers that a sender skipped: its frames were lost, or are late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// The first number that is missing.
    pub first: u64,
    /// How many are missing.
    pub count: u64,
}

/// When something made at `start` expires; 0 for never, which a missing clock also means.
pub(crate) fn deadline(start: u64, time_to_live: Option<u64>) -> u64 {
    time_to_live
        .filter(|&seconds| seconds != 0 && start != 0)
        .map_or(0, |seconds| start.saturating_add(seconds))
}

pub(crate) fn has_passed(deadline: u64, now: u64) -> bool {
    deadline != 0 && now > deadline
}

/// The frame's envelope, if it has one that is still good.
pub(crate) fn live_envelope<'a>(header: &Header<'a>, now: u64) -> Result<Envelope<'a>, Error> {
    let envelope = header.envelope.ok_or(ErrorKind::MissingEnvelope)?;
    if has_passed(deadline(envelope.timestamp, envelope.time_to_live), now) {
        return Err(Error::new(ErrorKind::Expired).about(envelope.msg_id));
    }
    Ok(envelope)
}

impl Sender {
    /// Counts an accepted frame, and tells what it skipped.
    pub(crate) fn accept(&mut self, envelope: &Envelope<'_>) -> Option<Gap> {
        let session = envelope.session_id.map_or(0, |id| hash(0, id));
        let is_known = self.accepted > 0 && self.session == session;
        self.accepted += 1;
        if is_known && envelope.sequence > self.sequence {
            let gap = Gap {
                first: self.sequence + 1,
                count: envelope.sequence - self.sequence - 1,
            };
            self.sequence = envelope.sequence;
            self.missing = self.missing.saturating_add(gap.count);
            return (gap.count > 0).then_some(gap);
        }
        if is_known && self.missing > 0 {
            self.missing -= 1;
        } else {
            // A low number with nothing outstanding means that the sender has started again.
            self.session = session;
            self.sequence = envelope.sequence;
            self.missing = envelope.sequence.saturating_sub(1);
        }
        None
    }
}
