//! Writes any [`string`] or [`key`] for the direct writer, in quotes only where it needs them.

use accp_schemas::escape::Escape;
use accp_schemas::spelling::{self, PayloadKey};

use super::merging::ShortForms;
use crate::Form;
use crate::registry::abbreviations::abbreviations;
use crate::typed::text::Text;
use crate::wire::output::Output;
use crate::wire::write::text;

#[cfg_attr(not(for_speed), inline(never))]
pub(super) fn string(out: &mut Output<'_>, string: &[u8]) {
    if spelling::has_bare_ends(string)
        && text::is_unbroken(string)
        && !spelling::is_mistakable(string)
    {
        out.extend(string);
    } else {
        text::quoted(out, string, Form::Canonical);
    }
}

#[cfg_attr(for_speed, inline(always))]
pub(super) fn key(out: &mut Output<'_>, key: Text<'_>) {
    let raw = key.raw.as_bytes();
    if key.is_escaped() {
        let start = requote(out, key);
        unquote(out, start, spelling::is_bare_key);
    } else if spelling::has_bare_ends(raw) && text::is_unbroken_key(raw) {
        out.extend(raw);
    } else {
        text::quoted(out, raw, Form::Canonical);
    }
}

/// Writes a field's short form if it has one, and quotes a name that would be read as one.
pub(super) fn payload_key(out: &mut Output<'_>, name: Text<'_>, own: ShortForms) {
    let pairs = || abbreviations().chain(own.iter().copied());
    let short = pairs().find(|(_, full)| name.is(full)).map(|pair| pair.0);
    let is_short_form = pairs().any(|(short, _)| name.is(short));
    match PayloadKey::new(name.raw, short, is_short_form) {
        PayloadKey { shadowed: true, .. } => _ = requote(out, name),
        _ => key(out, short.map_or(name, Text::plain)),
    }
}

/// Writes text in quotes with canonical escapes, and returns where it starts.
pub(super) fn requote(out: &mut Output<'_>, text: Text<'_>) -> usize {
    let start = out.len();
    out.push(b'"');
    for character in text.chars() {
        let mut buffer = [0u8; 4];
        let raw = character.encode_utf8(&mut buffer).as_bytes();
        out.extend(Escape::at(raw, 0).as_ref().map_or(raw, Escape::as_bytes));
    }
    out.push(b'"');
    start
}

pub(super) fn unquote_string(out: &mut Output<'_>, start: usize) {
    unquote(out, start, spelling::is_bare_string);
}

/// Takes the quotes off the text that was written last, at `start`, if it does not need them.
fn unquote(out: &mut Output<'_>, start: usize, is_bare: fn(&[u8]) -> bool) {
    if let Some(quoted) = out.written_mut().get_mut(start..)
        && matches!(quoted, [_, inside @ .., _] if is_bare(inside))
    {
        // `"a"` becomes `a""`, and the quotes are cut off.
        super::sort::swap_parts(quoted, 1);
        out.truncate(out.len() - 2);
    }
}
