//! Messages through a session, and the history that they leave.

use core::mem::MaybeUninit;

use accp_core::{Draft, Error, ErrorKind, Form};
use accp_host::session::{DecodeOptions, EncodeOptions};

use super::session::{accp_session, call};
use crate::codec::document::accp_document;
use crate::codec::draft::accp_draft;
use crate::codec::settings::{accp_form, form_of};
use crate::envelopes::{accp_gap, accp_stamp, stamp_of};
use crate::error::accp_error;
use crate::memory::{accp_str, give, offer, required};
use crate::opaque::Opaque;
use crate::status::{accp_status, invalid_argument};

/// Choices for one message, joined with `|`.
pub type accp_flags = u32;
/// The message stays in the context until `accp_session_unpin`.
pub const ACCP_FLAG_PIN: accp_flags = 1;

fn pins(flags: accp_flags) -> Result<bool, Error> {
    if flags > ACCP_FLAG_PIN {
        Err(invalid_argument("a flag is unknown"))
    } else {
        Ok(flags == ACCP_FLAG_PIN)
    }
}

fn decode_options(flags: accp_flags) -> Result<DecodeOptions, Error> {
    Ok(if pins(flags)? {
        DecodeOptions::default().pinning()
    } else {
        DecodeOptions::default()
    })
}

fn options<'a>(
    stamp: *const accp_stamp,
    form: accp_form,
    flags: accp_flags,
) -> Result<EncodeOptions<'a>, Error> {
    let mut options = EncodeOptions::default()
        .with_form(form_of(form)?)
        .with_stamp(stamp_of(stamp)?);
    options.pins = pins(flags)?;
    Ok(options)
}

/// A C caller's draft, for calls that ask for it anew at each attempt.
struct ReusableDraft(*mut Draft<'static>);

impl ReusableDraft {
    fn new(draft: Option<&mut accp_draft>) -> Result<Self, Error> {
        accp_draft::held_mut(draft).map(|draft| Self(draft))
    }

    /// The session would answer this error by growing its own nodes, without end.
    fn check_spare_nodes(&self) -> Result<(), Error> {
        let mut trial = self.again();
        trial.set_envelope(None);
        match trial.write(Form::Compact, &mut []) {
            Err(error) if error.kind() == ErrorKind::NodesTooFew => Err(error),
            _ => Ok(()),
        }
    }

    fn again(&self) -> Draft<'_> {
        // SAFETY: the draft is lent for the call, and each attempt is done with its copy before the next starts.
        accp_draft::reborrow(unsafe { &mut *self.0 })
    }
}

/// Records a message under a new envelope, and gives its frame, with no line break. `stamp` may be NULL.
/// Draft it with the same schemas as the session has. The compact form needs spare nodes, as in `accp_draft_write`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_encode(
    session: *mut accp_session,
    draft: Option<&mut accp_draft>,
    stamp: *const accp_stamp,
    form: accp_form,
    flags: accp_flags,
    frame: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let draft = ReusableDraft::new(draft)?;
        let frame = required(frame)?;
        if form_of(form)? == Form::Compact {
            draft.check_spare_nodes()?;
        }
        let options = options(stamp, form, flags)?;
        let text = session.encode_draft(&draft, &options, |draft, _, _, _| Ok(draft.again()))?;
        frame.write(results.text(text));
        Ok(())
    })
}

/// As `accp_session_encode`, for a message as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_encode_json(
    session: *mut accp_session,
    json: accp_str,
    stamp: *const accp_stamp,
    form: accp_form,
    flags: accp_flags,
    frame: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let frame = required(frame)?;
        let text = session.encode_json(json.bytes()?, &options(stamp, form, flags)?)?;
        frame.write(results.text(text));
        Ok(())
    })
}

/// Checks a frame's envelope, runs the policies, resolves its references and records it. A refused frame changes
/// nothing but the audit log. The document does not borrow the input. `gap` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_decode(
    session: *mut accp_session,
    input: accp_str,
    flags: accp_flags,
    document: Option<&mut accp_document>,
    gap: Option<&mut MaybeUninit<accp_gap>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let document = accp_document::emptied(document)?;
        let (decoded, found) =
            session.decode_with(input.bytes()?, &decode_options(flags)?, |frame, gap| {
                (results.document((*frame).into()), accp_gap::from(gap))
            })?;
        *document = decoded;
        offer(gap, found);
        Ok(())
    })
}

/// Logs that you have refused `input` for a `reason` that another call gave, without decoding it here.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_refuse(
    session: *mut accp_session,
    input: accp_str,
    reason: Option<&accp_error>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        Ok(session.refuse(input.bytes()?, required(reason)?.error()?)?)
    })
}

/// The message with this number, from 1 to `accp_counts.messages`, as it was encoded or decoded.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_message(
    session: *mut accp_session,
    number: u64,
    document: Option<&mut accp_document>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let document = accp_document::emptied(document)?;
        *document = session.read_message(number, |frame| results.document((*frame).into()))?;
        Ok(())
    })
}

/// Every message, as JSON Lines.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_export(
    session: *mut accp_session,
    lines: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let messages = (1..=session.status()?.messages)
            .map(|number| session.message_json(number).map(|json| json + "\n"));
        Ok(give(
            lines,
            results.text(messages.collect::<Result<String, _>>()?),
        )?)
    })
}

/// The audit entry with this number, as one line of JSON or else as readable text. It is empty if the entry is
/// not kept: see `accp_counts`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_audit_entry(
    session: *mut accp_session,
    number: u64,
    as_json: bool,
    entry: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let text = session.read_audit_entry(number, |entry| {
            if as_json {
                entry.json().to_string()
            } else {
                entry.to_string()
            }
        })?;
        Ok(give(entry, results.text(text.unwrap_or_default()))?)
    })
}
