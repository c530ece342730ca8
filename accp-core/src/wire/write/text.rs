//! Writes strings, keys and names. [`is_unbroken`] helps to tell whether text needs quotes, and
//! [`quoted`] writes it in them.

use accp_schemas::escape::{Escape, hazard_at};
use accp_schemas::spelling;

use super::Form;
use crate::wire::grammar::{Class, HAZARD_LEAD, KEY_END, QUOTE_STOP, SPECIAL, byte_at};
use crate::wire::output::Output;
use crate::wire::scan;

/// Whether `text` holds no byte of `CLASS`, where a hazard's first byte counts only before the rest
/// of it.
#[inline]
fn is_free_of<const CLASS: Class>(text: &[u8]) -> bool {
    let mut at = scan::find::<CLASS>(text, 0);
    while let Some(byte) = text.get(at) {
        if byte.is_ascii() || hazard_at(text, at).is_some() {
            return false;
        }
        at = scan::find::<CLASS>(text, at + 1);
    }
    true
}

/// Whether nothing inside `text` would end a bare value.
#[inline]
pub(crate) fn is_unbroken(text: &[u8]) -> bool {
    is_free_of::<{ SPECIAL | HAZARD_LEAD }>(text)
}

/// Whether nothing inside `text` would end a bare key.
#[inline]
pub(crate) fn is_unbroken_key(text: &[u8]) -> bool {
    is_free_of::<{ KEY_END | HAZARD_LEAD }>(text)
}

/// Whether `text` holds none of the four characters that ACCP escapes and JSON need not.
#[cfg(simd_blocks)]
pub(crate) fn has_no_hazard(text: &[u8]) -> bool {
    is_free_of::<HAZARD_LEAD>(text)
}

#[inline]
fn bare_or_quoted(out: &mut Output<'_>, text: &[u8], is_bare: bool) {
    if is_bare {
        out.extend(text)
    } else {
        quoted(out, text, Form::Canonical)
    }
}

/// Writes an envelope id, which is text whatever it looks like.
#[cfg_attr(not(for_speed), inline(never))]
pub(crate) fn id(out: &mut Output<'_>, text: &[u8]) {
    let is_bare = spelling::has_bare_ends(text) && is_unbroken(text);
    bare_or_quoted(out, text, is_bare);
}

/// Writes an agent's or an operation's name.
#[inline]
pub(crate) fn name(out: &mut Output<'_>, text: &[u8]) {
    bare_or_quoted(out, text, spelling::is_bare_name(text));
}

/// Writes `text` in quotes. The compact form leaves line breaks and tabs raw.
#[inline(never)]
pub(crate) fn quoted(out: &mut Output<'_>, text: &[u8], form: Form) {
    escaped::<{ QUOTE_STOP | HAZARD_LEAD }>(out, text, Some(form));
}

/// Writes `text` in quotes, escaping what needs it among the bytes of `CLASS`. JSON has no form.
#[cfg_attr(for_speed, inline(always))]
pub(super) fn escaped<const CLASS: Class>(out: &mut Output<'_>, text: &[u8], form: Option<Form>) {
    out.push(b'"');
    #[cfg(simd_blocks)]
    if super::quick::escaped(out, text, form).is_some() {
        return out.push(b'"');
    }
    let stays_raw = |at: usize| {
        form == Some(Form::Compact)
            && match byte_at(text, at) {
                b'\n' => byte_at(text, at + 1) != b'@',
                byte => byte == b'\t',
            }
    };
    let mut at = 0;
    loop {
        let stop = scan::find::<CLASS>(text, at);
        if cfg!(for_speed) {
            out.extend_from(text, at..stop);
        } else {
            // These arguments fit in registers, and a microcontroller's stack is deepest here.
            out.extend(text.get(at..stop).unwrap_or(&[]));
        }
        let Some(&byte) = text.get(stop) else {
            return out.push(b'"');
        };
        if !stays_raw(stop)
            && let Some(escape) = &Escape::at(text, stop)
        {
            out.extend(escape.as_bytes());
            at = stop + escape.replaces;
        } else {
            out.push(byte);
            at = stop + 1;
        }
    }
}
