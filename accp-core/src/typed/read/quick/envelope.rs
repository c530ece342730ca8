//! Reads an envelope of bare members in their canonical order.

use accp_schemas::spelling;

use super::{Ahead, Quick};
use crate::Envelope;
use crate::wire::grammar::SPECIAL;

impl<'a> Ahead<'a> {
    /// Takes `key` and an id, or nothing.
    #[inline(always)]
    fn id_member(&mut self, key: &str) -> Option<&'a str> {
        let (id, rest) = self.after(key)?.take_until::<SPECIAL>()?;
        spelling::has_bare_ends(id.as_bytes()).then_some(())?;
        *self = rest;
        Some(id)
    }

    /// Takes `key` and a whole number, or nothing.
    #[inline(always)]
    fn number_member(&mut self, key: &str) -> Option<u64> {
        let (number, rest) = self.after(key)?.integer(false)?;
        *self = rest;
        Some(number.digits)
    }

    #[inline(always)]
    pub(in crate::typed::read) fn envelope(mut self) -> Quick<'a, Envelope<'a>> {
        let envelope = Envelope {
            msg_id: self.id_member("[mid:")?,
            sequence: self.number_member(",seq:")?,
            timestamp: self.number_member(",ts:")?,
            correlation_id: self.id_member(",cid:"),
            causation_id: self.id_member(",aid:"),
            session_id: self.id_member(",sid:"),
            time_to_live: self.number_member(",ttl:"),
        };
        Some((envelope, self.after("]")?))
    }
}
