//! Checks a frame's encoding and reads its route, in one call that uses the wide instructions.

use crate::message::quick::route::marks;
use crate::typed::read::frame::Route;
use crate::wire::grammar::is_blank;
use crate::wire::scan;
use crate::wire::scan::wide::{Wide, call_wide};
use crate::{Intent, Limits};

/// The frame as text, its route, and the place of its payload's brace.
type Start<'a> = (&'a str, Route<'a>, usize);

#[inline(always)]
pub(in crate::typed::read) fn start<'a>(input: &'a [u8], limits: &Limits) -> Option<Start<'a>> {
    let frame = match input {
        [line @ .., b'\n'] => line,
        _ => input,
    };
    if is_blank(*frame.last()?) || frame.len() > limits.size.min(u32::MAX as usize) {
        return None;
    }
    let mut places = [0; 4];
    let text = call_wide!(read, Wide::new(frame)?, &mut places)?;
    let [arrow, colon, brace, intent] = places;
    let agent_id = text.split_at_checked(arrow)?.0.strip_prefix('@')?;
    let intent = *Intent::ALL.get(intent)?;
    let operation = text.split_at_checked(brace)?.0.get(colon + 1..)?;
    Some((text, (agent_id, intent, operation), brace))
}

/// Fills `places` rather than return them: a larger result would be copied in vectors from the words just stored, which stalls the processor.
#[inline(always)]
fn read<'a>(input: &Wide<'a>, places: &mut [usize; 4]) -> Option<&'a str> {
    let ([arrow, colon, brace], intent) = marks(input)?;
    *places = [arrow, colon, brace, intent];
    input
        .ascii(input.bytes())
        .or_else(|| scan::utf8(input.bytes()).ok())
}
