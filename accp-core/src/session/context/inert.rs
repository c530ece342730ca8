//! Keeps text from passing for a line of the context, or from steering a terminal: [`inert`].

use crate::session::arena::Arena;
use crate::session::reference::Tier;
use crate::text::{controls_escaped, may_hold_controls};
use crate::{Error, Form};

/// What `write` writes in the compact form. If one of its further lines could pass for an entry of the
/// context, it is written in the canonical form, which has one line.
pub(super) fn inert<'r>(
    arena: &mut Arena<'r>,
    mut write: impl FnMut(&mut Arena<'r>, Form) -> Result<&'r str, Error>,
) -> Result<&'r str, Error> {
    let mut text = write(arena, Form::Compact)?;
    if text.lines().skip(1).any(poses) {
        text = write(arena, Form::Canonical)?;
    }
    // The writer escapes only the controls below U+0020.
    if may_hold_controls(text) {
        text = arena.show(controls_escaped(text))?;
    }
    Ok(text)
}

/// Whether some line of `words` could pass for an entry of the context.
pub(super) fn has_posing_line(words: &str) -> bool {
    let ends_line = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    words.split(ends_line).any(poses)
}

/// Whether `line` starts as a value, a summary or a frame does, after what may be invisible.
fn poses(line: &str) -> bool {
    let line = line
        .trim_start_matches(|letter: char| !letter.is_ascii_graphic() && !letter.is_alphanumeric());
    match line.split_at_checked(1) {
        Some(("$", rest)) => rest
            .split_once('.')
            .is_some_and(|(tier, _)| tier.parse::<Tier>().is_ok()),
        Some(("@", rest)) => rest
            .split_once('>')
            .is_some_and(|(_, route)| route.contains('{')),
        _ => false,
    }
}
