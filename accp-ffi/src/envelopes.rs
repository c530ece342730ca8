//! The session that keeps envelopes and no history, and needs no heap.

use core::mem::MaybeUninit;

use accp_core::session::{EnvelopeSession, Gap, Origin, Stamp};
use accp_core::{Error, ErrorKind, Form};

use crate::codec::document::accp_document;
use crate::codec::draft::accp_draft;
use crate::error::{accp_error, guard};
use crate::growable::{Growable, growable};
use crate::memory::{accp_buffer, accp_str, offer};
use crate::opaque::{Opaque, opaque};
use crate::status::accp_status;

/// The optional members of an envelope that a session makes. One left empty is taken from the draft's own envelope.
#[repr(C)]
pub struct accp_stamp {
    /// `sizeof(accp_stamp)`
    pub struct_size: usize,
    /// The id that a request and its replies share.
    pub correlation_id: accp_str,
    /// The id of the message that caused this one.
    pub causation_id: accp_str,
    /// The id of the session.
    pub session_id: accp_str,
    /// For how many seconds the message holds.
    pub time_to_live: u64,
}

growable!(accp_stamp);

pub(crate) fn stamp_of<'a>(stamp: *const accp_stamp) -> Result<Stamp<'a>, Error> {
    let mut checked = Stamp::NONE;
    if let Some(stamp) = accp_stamp::optional(stamp)? {
        checked.correlation_id = stamp.correlation_id.optional()?;
        checked.causation_id = stamp.causation_id.optional()?;
        checked.session_id = stamp.session_id.optional()?;
        checked.time_to_live = (stamp.time_to_live > 0).then_some(stamp.time_to_live);
    }
    Ok(checked)
}

impl From<Stamp<'_>> for accp_stamp {
    fn from(stamp: Stamp<'_>) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            correlation_id: stamp.correlation_id.into(),
            causation_id: stamp.causation_id.into(),
            session_id: stamp.session_id.into(),
            time_to_live: stamp.time_to_live.unwrap_or(0),
        }
    }
}

/// Fills in the stamp of a reply to `request`, into whose texts it points.
#[unsafe(no_mangle)]
pub extern "C" fn accp_stamp_reply_to(
    request: Option<&accp_document>,
    stamp: *mut accp_stamp,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        let request = accp_document::frame(request)?
            .envelope()
            .ok_or(ErrorKind::MissingEnvelope)?;
        accp_stamp::from(Stamp::reply_to(&request)).store(stamp)
    })
}

/// Sequence numbers that a sender skipped: its frames were lost, or are late.
#[repr(C)]
pub struct accp_gap {
    /// The first number that is missing.
    pub first: u64,
    /// How many are missing. 0 means that there is no gap.
    pub count: u64,
}

impl From<Option<Gap>> for accp_gap {
    fn from(gap: Option<Gap>) -> Self {
        gap.map_or(Self { first: 0, count: 0 }, |gap| Self {
            first: gap.first,
            count: gap.count,
        })
    }
}

/// Stamps outgoing frames and checks incoming ones, for as long as it runs. It knows the last 32 ids of each
/// of the last 4 senders. It borrows nothing and needs no freeing. One thread at a time.
#[repr(C)]
pub struct accp_envelope_session {
    private_mark: MaybeUninit<u64>,
    private_words: MaybeUninit<[u64; 168]>,
}

opaque!(accp_envelope_session holds EnvelopeSession<4, 32>, "the session was not initialised");

fn start(session: Option<&mut accp_envelope_session>, origin: Origin) {
    if let Some(session) = session {
        session.hold(EnvelopeSession::new(origin));
    }
}

/// Starts a session whose message ids differ from other runs' by a number that the device raises at each boot.
#[unsafe(no_mangle)]
pub extern "C" fn accp_envelope_session_init_boot_count(
    session: Option<&mut accp_envelope_session>,
    boot_count: u32,
) {
    start(session, Origin::BootCount(boot_count));
}

/// Starts a session whose message ids differ from other runs' by fresh random bits.
#[unsafe(no_mangle)]
pub extern "C" fn accp_envelope_session_init_entropy(
    session: Option<&mut accp_envelope_session>,
    entropy: u64,
) {
    start(session, Origin::Entropy(entropy));
}

/// Writes the canonical frame under a new envelope. `stamp` may be NULL. `now` is in Unix seconds, or 0 where
/// there is no clock. A failure uses up no sequence number.
#[unsafe(no_mangle)]
pub extern "C" fn accp_envelope_session_encode(
    session: Option<&mut accp_envelope_session>,
    draft: Option<&mut accp_draft>,
    stamp: *const accp_stamp,
    now: u64,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        out.fill(len, |out| {
            let draft = accp_draft::reborrow(accp_draft::held_mut(draft)?);
            accp_envelope_session::held_mut(session)?.encode(
                draft,
                &stamp_of(stamp)?,
                now,
                Form::Canonical,
                out,
            )
        })
    })
}

/// Takes in a decoded frame, unless it has no envelope, has expired or is a repeat. `gap` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn accp_envelope_session_accept(
    session: Option<&mut accp_envelope_session>,
    document: Option<&accp_document>,
    now: u64,
    gap: Option<&mut MaybeUninit<accp_gap>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let found = accp_envelope_session::held_mut(session)?
            .accept(&accp_document::frame(document)?.header(), now)?;
        offer(gap, found.into());
        Ok(())
    })
}
