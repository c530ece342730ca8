//! A session that keeps envelopes and no history.

use super::arrival::{Gap, live_envelope};
use super::stamp::{Ids, Origin, Stamp, Stamped};
use crate::session::storage::hash::hash;
use crate::session::storage::records::Sender;
use crate::{Draft, Error, ErrorKind, Form, Header};

/// A session of fixed size that stamps outgoing frames and checks incoming ones, for as long as it runs.
///
/// It knows the last `WINDOW` ids of each of the `SENDERS` senders that it heard from last, in about
/// `SENDERS * (8 * WINDOW + 48)` bytes. Times are Unix seconds, or 0 where there is no clock.
#[derive(Clone, Debug)]
pub struct EnvelopeSession<const SENDERS: usize = 4, const WINDOW: usize = 32> {
    ids: Ids,
    sent: u64,
    accepted: u64,
    peers: [Peer<WINDOW>; SENDERS],
}

#[derive(Clone, Copy, Debug)]
struct Peer<const WINDOW: usize> {
    name: u64,
    last_heard: u64,
    sender: Sender,
    ids: [u64; WINDOW],
}

impl<const WINDOW: usize> Peer<WINDOW> {
    const UNUSED: Self = Self {
        name: 0,
        last_heard: 0,
        sender: Sender::ZERO,
        ids: [0; WINDOW],
    };
}

impl<const SENDERS: usize, const WINDOW: usize> EnvelopeSession<SENDERS, WINDOW> {
    /// A session that has sent and heard nothing.
    pub const fn new(origin: Origin) -> Self {
        const {
            assert!(
                SENDERS > 0 && WINDOW > 0,
                "a session needs room for one sender and one id"
            )
        };
        Self {
            ids: Ids::new(origin),
            sent: 0,
            accepted: 0,
            peers: [Peer::UNUSED; SENDERS],
        }
    }

    /// Writes `draft` under a new envelope, and returns the frame's length.
    pub fn encode(
        &mut self,
        draft: Draft<'_>,
        stamp: &Stamp<'_>,
        now: u64,
        form: Form,
        out: &mut [u8],
    ) -> Result<usize, Error> {
        self.stamp(draft, stamp, now, form, out)
            .map(|frame| frame.len)
    }

    pub(crate) fn stamp(
        &mut self,
        draft: Draft<'_>,
        stamp: &Stamp<'_>,
        now: u64,
        form: Form,
        out: &mut [u8],
    ) -> Result<Stamped, Error> {
        let frame = self
            .ids
            .write(draft, stamp, self.sent + 1, now, form, out)?;
        self.sent += 1;
        Ok(frame)
    }

    /// Takes in a decoded frame, unless it has no envelope, has expired or is a repeat.
    pub fn accept(&mut self, header: &Header<'_>, now: u64) -> Result<Option<Gap>, Error> {
        let envelope = live_envelope(header, now)?;
        let name = hash(0, header.agent_id);
        let id = hash(name, envelope.msg_id);
        let known_or_oldest = self
            .peers
            .iter_mut()
            .min_by_key(|peer| (peer.name != name, peer.last_heard));
        let peer = known_or_oldest.ok_or(ErrorKind::Internal)?;
        if peer.name != name {
            *peer = Peer {
                name,
                ..Peer::UNUSED
            };
        } else if peer.ids.contains(&id) {
            return Err(Error::new(ErrorKind::Duplicate).about(envelope.msg_id));
        }
        self.accepted += 1;
        peer.last_heard = self.accepted;
        peer.ids[peer.sender.accepted as usize % WINDOW] = id;
        Ok(peer.sender.accept(&envelope))
    }
}
