//! The envelopes of outgoing frames.

use crate::session::budget::DRAFT;
use crate::wire::scan::stored_text;
use crate::{Draft, Envelope, Error, ErrorKind, Form, Header};

/// What makes this run's message ids differ from those of every other run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Fresh random bits.
    Entropy(u64),
    /// A number that the device raises at each boot. Ids are unique for 2³² messages a boot.
    BootCount(u32),
}

/// The envelope's optional fields, for one outgoing frame. One left unset is taken from the draft's own envelope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stamp<'a> {
    /// `cid`
    pub correlation_id: Option<&'a str>,
    /// `aid`
    pub causation_id: Option<&'a str>,
    /// `sid`
    pub session_id: Option<&'a str>,
    /// `ttl`, in seconds.
    pub time_to_live: Option<u64>,
}

impl<'a> Stamp<'a> {
    /// No optional field.
    pub const NONE: Self = Self {
        correlation_id: None,
        causation_id: None,
        session_id: None,
        time_to_live: None,
    };

    /// The fields that tie a reply to `request`.
    pub fn reply_to(request: &Envelope<'a>) -> Self {
        Self {
            correlation_id: request.correlation_id.or(Some(request.msg_id)),
            causation_id: Some(request.msg_id),
            session_id: request.session_id,
            time_to_live: None,
        }
    }
}

pub(crate) fn route<'a>(draft: &Draft<'a>) -> Result<Header<'a>, Error> {
    draft.route().ok_or_else(|| {
        Error::new(ErrorKind::WrongType).with_detail("expected a message, not a lone value")
    })
}

/// A frame that has been written under a new envelope.
#[derive(Clone, Copy)]
pub struct Stamped {
    pub(crate) len: usize,
    /// Its `mid`, in ASCII.
    pub(crate) id: [u8; 16],
}

/// Hands out message ids: a counter that starts where the origin says, in hex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ids(u64);

impl Ids {
    pub(crate) const fn new(origin: Origin) -> Self {
        match origin {
            Origin::Entropy(bits) => Self(bits),
            Origin::BootCount(boots) => Self((boots as u64) << 32),
        }
    }

    /// Writes `draft` under a new envelope.
    pub(crate) fn write(
        &mut self,
        draft: Draft<'_>,
        stamp: &Stamp<'_>,
        sequence: u64,
        now: u64,
        form: Form,
        out: &mut [u8],
    ) -> Result<Stamped, Error> {
        route(&draft)?;
        // A hex digit is four bits, and the first digit has the highest: bits 60 to 63.
        let id =
            core::array::from_fn(|at| b"0123456789abcdef"[(self.0 >> (60 - 4 * at)) as usize % 16]);
        let own = draft.envelope().unwrap_or_default();
        let mut envelope = Envelope::new(stored_text(&id), sequence, now);
        envelope.correlation_id = stamp.correlation_id.or(own.correlation_id);
        envelope.causation_id = stamp.causation_id.or(own.causation_id);
        envelope.session_id = stamp.session_id.or(own.session_id);
        envelope.time_to_live = stamp.time_to_live.or(own.time_to_live);
        // Bound anew, the draft lives no longer than the id.
        let mut draft = draft;
        draft.set_envelope(Some(envelope));
        let len = draft.write(form, out).map_err(|error| match error.kind() {
            ErrorKind::NodesTooFew => error.about(DRAFT),
            _ => error,
        })?;
        self.0 = self.0.wrapping_add(1);
        Ok(Stamped { len, id })
    }
}
