//! Named values in tiers, and the recall tool.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use accp_core::{Codec, Error, Form, Limits};
use accp_host::Workspace;
use accp_host::session::{Recall, Recalled, Tier};

use super::session::{accp_session, call};
use crate::codec::document::accp_document;
use crate::codec::draft::accp_draft;
use crate::error::accp_error;
use crate::growable::{Growable, growable};
use crate::memory::{accp_str, offer, required};
use crate::opaque::Opaque;
use crate::status::{accp_status, invalid_argument};

/// How near to the prompt a value is.
pub type accp_tier = u32;
/// In the prompt.
pub const ACCP_TIER_HOT: accp_tier = 0;
/// At hand.
pub const ACCP_TIER_WARM: accp_tier = 1;
/// Archived.
pub const ACCP_TIER_COLD: accp_tier = 2;

fn tier_of(tier: accp_tier) -> Result<Tier, Error> {
    match tier {
        ACCP_TIER_HOT => Ok(Tier::Hot),
        ACCP_TIER_WARM => Ok(Tier::Warm),
        ACCP_TIER_COLD => Ok(Tier::Cold),
        _ => Err(invalid_argument("the tier is not an ACCP_TIER_ constant")),
    }
}

fn unless_zero(seconds: u64) -> Option<u64> {
    (seconds > 0).then_some(seconds)
}

/// Stores a lone value under `name`, for `time_to_live` seconds or, if that is 0, for good. A name has one value,
/// whatever its tier.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_set(
    session: *mut accp_session,
    name: accp_str,
    value: Option<&mut accp_draft>,
    tier: accp_tier,
    time_to_live: u64,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        let value = accp_draft::held_mut(value)?;
        let mut workspace = Workspace::new();
        let text = workspace.write(|lent| value.write(Form::Canonical, lent.out))?;
        Ok(session.set_encoded(
            name.text()?,
            text.as_bytes(),
            tier_of(tier)?,
            unless_zero(time_to_live),
        )?)
    })
}

/// As `accp_session_set`, for a value as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_set_json(
    session: *mut accp_session,
    name: accp_str,
    json: accp_str,
    tier: accp_tier,
    time_to_live: u64,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        Ok(session.set_json(
            name.text()?,
            json.bytes()?,
            tier_of(tier)?,
            unless_zero(time_to_live),
        )?)
    })
}

/// The value under a reference such as `$warm.x`, with the references inside it resolved.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_get(
    session: *mut accp_session,
    reference: accp_str,
    document: Option<&mut accp_document>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let document = accp_document::emptied(document)?;
        let json = session.get_json(reference.text()?)?;
        // The session has applied its own limits.
        let codec = Codec::new().with_limits(
            Limits::DEFAULT
                .with_size(usize::MAX)
                .with_expanded_size(usize::MAX),
        );
        *document = Workspace::new().run(|lent| {
            Ok(results.document(
                codec
                    .decode_json(json.as_bytes(), lent.nodes, lent.scratch)?
                    .into(),
            ))
        })?;
        Ok(())
    })
}

/// Moves the value under `reference` down to `tier`, if it is above it. References to it stay good.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_demote(
    session: *mut accp_session,
    reference: accp_str,
    tier: accp_tier,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        Ok(session.demote(reference.text()?, tier_of(tier)?)?)
    })
}

/// Removes the value under `name`. `existed`, which may be NULL, tells whether there was one.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_remove(
    session: *mut accp_session,
    name: accp_str,
    existed: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        offer(existed, session.remove(name.text()?)?);
        Ok(())
    })
}

/// A name that has a value. Later versions may add members.
#[repr(C)]
pub struct accp_stored_value {
    /// `sizeof(accp_stored_value)`
    pub struct_size: usize,
    /// The name.
    pub name: accp_str,
    /// The value's size in bytes.
    pub len: usize,
    /// The last second in which the value is good, or 0 if it never expires.
    pub expires_at: u64,
    /// The tier that the value is in now.
    pub tier: accp_tier,
}

/// Gives `visit` each name that has a value, expired ones too, in the order in which they first got one.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_values(
    session: *mut accp_session,
    visit: Option<extern "C" fn(context: *mut c_void, value: *const accp_stored_value)>,
    context: *mut c_void,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        let visit = required(visit)?;
        for stored in session.values()? {
            let value = accp_stored_value {
                struct_size: size_of::<accp_stored_value>(),
                name: stored.name.as_str().into(),
                len: stored.len,
                expires_at: stored.expires_at.unwrap_or(0),
                tier: stored.tier as accp_tier,
            };
            visit(context, &value);
        }
        Ok(())
    })
}

/// The recall tool's `name`, `description` and `inputSchema`, as JSON to offer a model. The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn accp_recall_definition() -> accp_str {
    Recall::DEFINITION.into()
}

/// One page of the recall tool's answer.
#[repr(C)]
pub struct accp_recalled {
    /// `sizeof(accp_recalled)`
    pub struct_size: usize,
    /// What to give the model: a line that says what the page holds, then `content`.
    pub text: accp_str,
    /// A text's own bytes, or else a lone value in the compact form.
    pub content: accp_str,
    /// How many items or bytes the whole has.
    pub total: usize,
    /// The `start` of the next page, or 0 if this is the last.
    pub next: usize,
    /// Whether the item at `start` is too large for a page, so that it must be fetched by its path.
    pub is_too_large: bool,
}

growable!(accp_recalled);

/// Answers a call of the recall tool, given the arguments as the model's JSON, in at most `max_bytes`.
/// Less than 256 counts as 256. The arguments name a `reference`, or a `query` to search for.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_recall(
    session: *mut accp_session,
    arguments: accp_str,
    max_bytes: usize,
    page: *mut accp_recalled,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, results| {
        let Recalled {
            text,
            content,
            total,
            next,
            is_too_large,
            ..
        } = session.recall_json(arguments.bytes()?, max_bytes)?;
        let [text, content] = results.texts([text, content]);
        let next = next.unwrap_or(0);
        Ok(accp_recalled {
            struct_size: size_of::<accp_recalled>(),
            text,
            content,
            total,
            next,
            is_too_large,
        }
        .store(page)?)
    })
}
