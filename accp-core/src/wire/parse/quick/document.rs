//! Reads a whole input, a lone value or JSON, with [`read`].

use super::{FreeNodes, ParseState, json, require, value};
use crate::Limits;
use crate::wire::grammar::is_blank;
use crate::wire::scan::wide::{Wide, call_wide};
use crate::wire::tape::Tape;
use crate::wire::write::text;

/// Fills an empty tape with the one value in `bytes`, at most `depth` deep, and returns them as
/// text.
#[inline(always)]
pub(crate) fn read<'a, const IS_JSON: bool>(
    bytes: &'a [u8],
    tape: &mut Tape<'_, '_>,
    limits: &Limits,
    depth: usize,
) -> Option<&'a str> {
    require(bytes.len() <= limits.size)?;
    let mut state = ParseState::new(tape.scratch.resume(), depth);
    let input = Wide::new(bytes)?;
    let text = call_wide!(whole::<IS_JSON>, input, &mut *tape.nodes, &mut state)?;
    require(state.is_within(text.len(), limits))?;
    let unescaped = state.scratch.len();
    tape.scratch.advance(unescaped);
    tape.len = tape.nodes.first()?.extent();
    Some(text)
}

#[inline(always)]
fn whole<'a, const IS_JSON: bool>(
    input: &Wide<'a>,
    mut free: FreeNodes<'_>,
    state: &mut ParseState<'_>,
) -> Option<&'a str> {
    let bytes = input.bytes();
    let end = match bytes.first()? {
        _ if IS_JSON => json::value(input, 0, &mut free, state)?,
        b'[' | b'{' | b'"' => value::value(input, 0, &mut free, state)?,
        _ => return None,
    };
    let (content, after) = bytes.split_at_checked(end)?;
    require(after.iter().all(|&byte| is_blank(byte)))?;
    input
        .ascii(content)
        .or_else(|| other_text::<IS_JSON>(content))
}

#[inline(never)]
fn other_text<const IS_JSON: bool>(bytes: &[u8]) -> Option<&str> {
    crate::wire::scan::utf8(bytes)
        .ok()
        .filter(|_| !IS_JSON || text::has_no_hazard(bytes))
}
