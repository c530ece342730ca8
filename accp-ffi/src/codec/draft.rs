//! Writing: an `accp_draft_from_` function makes a draft, and `accp_draft_write` spells it.

use core::mem::MaybeUninit;

use accp_core::{Codec, Draft, Error, Form};

use super::document::accp_needs;
use super::header::accp_header;
use super::settings::{accp_codec, accp_form, accp_shape, codec_of, form_of, is_frame};
use crate::error::{accp_error, guard};
use crate::growable::Growable;
use crate::memory::{accp_buffer, accp_str, accp_workspace, give};
use crate::opaque::{Opaque, opaque};
use crate::status::accp_status;

/// A checked and sorted message or lone value, to be written any number of times. It borrows the workspace,
/// the registry, and the input or header texts that it came from. It needs no freeing. One thread at a time.
#[repr(C)]
pub struct accp_draft {
    private_mark: MaybeUninit<u64>,
    private_words: MaybeUninit<[usize; 64]>,
}

opaque!(accp_draft holds Draft<'static>, "nothing was drafted");

impl accp_draft {
    /// The draft by value, for one attempt of a call that consumes one. The C caller's stays as it is.
    #[inline(always)]
    pub(crate) fn reborrow<'a>(draft: &'a mut Draft<'static>) -> Draft<'a> {
        // SAFETY: a draft owns nothing, and the original cannot be used while the copy lives.
        unsafe { core::ptr::read(draft) }
    }
}

#[inline(always)]
fn draft_json(
    codec: *const accp_codec,
    shape: accp_shape,
    json: accp_str,
    workspace: &accp_workspace,
) -> Result<Draft<'static>, Error> {
    let codec = codec_of(codec)?;
    let (nodes, scratch) = workspace.lend()?;
    if is_frame(shape)? {
        codec.draft_json(json.bytes()?, nodes, scratch)
    } else {
        codec.draft_json_value(json.bytes()?, nodes, scratch)
    }
}

/// Reads JSON text into a draft.
#[unsafe(no_mangle)]
pub extern "C" fn accp_draft_from_json(
    codec: *const accp_codec,
    shape: accp_shape,
    json: accp_str,
    workspace: accp_workspace,
    draft: Option<&mut accp_draft>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let draft = accp_draft::emptied(draft)?;
        draft_json(codec, shape, json, &workspace).map(|drafted| draft.hold(drafted))
    })
}

/// Reads ACCP text into a draft, to write it in the other form or to send it through a session.
#[unsafe(no_mangle)]
pub extern "C" fn accp_draft_from_text(
    codec: *const accp_codec,
    shape: accp_shape,
    input: accp_str,
    workspace: accp_workspace,
    draft: Option<&mut accp_draft>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let draft = accp_draft::emptied(draft)?;
        let codec = codec_of(codec)?;
        let (nodes, scratch) = workspace.lend()?;
        draft.hold(if is_frame(shape)? {
            codec.draft_frame(input.bytes()?, nodes, scratch)?
        } else {
            codec.draft_value(input.bytes()?, nodes, scratch)?
        });
        Ok(())
    })
}

/// Gives a frame the envelope of `header`, whose texts it borrows, or none if `header` is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn accp_draft_set_envelope(
    draft: Option<&mut accp_draft>,
    header: *const accp_header,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let envelope = if header.is_null() {
            None
        } else {
            accp_header::argument(header)?.checked()?.envelope
        };
        accp_draft::held_mut(draft).map(|draft| draft.set_envelope(envelope))
    })
}

/// Writes the text, with no line break and no NUL. The compact form plans its tables in the nodes that
/// the message leaves free, so it can fail with `ACCP_NODES_TOO_FEW`: then draft again with more.
#[unsafe(no_mangle)]
pub extern "C" fn accp_draft_write(
    draft: Option<&mut accp_draft>,
    form: accp_form,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        out.fill(len, |out| {
            accp_draft::held_mut(draft)?.write(form_of(form)?, out)
        })
    })
}

/// As `accp_draft_write` with `ACCP_FORM_CANONICAL`, for firmware: it does not link the table writer.
#[unsafe(no_mangle)]
pub extern "C" fn accp_draft_write_canonical(
    draft: Option<&mut accp_draft>,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        out.fill(len, |out| {
            accp_draft::held_mut(draft)?.write(Form::Canonical, out)
        })
    })
}

/// Turns JSON text into a frame or a lone value in one call. Nothing is borrowed afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn accp_from_json(
    codec: *const accp_codec,
    shape: accp_shape,
    form: accp_form,
    json: accp_str,
    workspace: accp_workspace,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        out.fill(len, |out| {
            draft_json(codec, shape, json, &workspace)?.write(form_of(form)?, out)
        })
    })
}

/// Finds, in one quick pass, a workspace that is enough to draft `json` and write it in either form.
#[unsafe(no_mangle)]
pub extern "C" fn accp_json_needs(
    json: accp_str,
    needs: Option<&mut MaybeUninit<accp_needs>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        give(needs, Codec::new().json_needs(json.bytes()?).into())
    })
}
