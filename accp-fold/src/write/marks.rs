//! Marks the ends of the last two checkpoints, for a cache that is read only at breakpoints.
//!
//! The last one's mark stores the prefix that the next checkpoint will start from. The one before
//! it is where the request that made the last checkpoint finds its own.

use super::patches::Patches;
use crate::Format;
use crate::json::{Json, Tape};
use crate::request::Request;
use crate::request::marks::MarkStyle;

const MOST_MARKS: usize = 4;

/// `folded` with a mark just before each of the messages `ends`, and as many of the client's as fit.
/// `None` if the client uses no cache with breakpoints.
pub(super) fn with_marks(request: &Request<'_>, folded: &str, ends: [usize; 2]) -> Option<String> {
    let style = MarkStyle::of(request)?;
    let format = request.format;
    let tape = Tape::parse(folded).ok()?;
    let body = tape.root();
    let history = body.get(format.history_key())?;
    let messages: Vec<_> = history.items().take(ends[1]).collect();
    let mut patches = Patches::new(folded);
    let mut theirs = style.marked(body, format);
    let mut ours: Vec<_> = ends
        .iter()
        .filter_map(|&end| place_before(&messages[..end], format, style))
        .collect();
    ours.dedup_by_key(|place| place.span());

    let is_in_history = |object: &Json<'_, '_>| history.span().contains(&object.span().start);
    for place in &ours {
        let is_inside = |object: &Json<'_, '_>| place.span().contains(&object.span().start);
        if let Some(own) = theirs.iter().position(is_inside) {
            theirs.remove(own);
            continue;
        }
        let mut later = theirs.iter().filter(|object| is_in_history(object));
        let next = later
            .find(|object| object.span().start > place.span().start)
            .copied();
        let mark = mark(style, next.unwrap_or(body));
        if place.is_string() {
            let (kind, key) = (format.text_type(), style.key());
            patches.replace(
                place.span(),
                format!(
                    r#"[{{"type":"{kind}","text":{},"{key}":{mark}}}]"#,
                    place.raw()
                ),
            );
        } else {
            patches.set(*place, style.key(), mark);
        }
    }

    // The client's last mark and its last before the history matter most. Of the others, the later.
    let room = MOST_MARKS - ours.len() - usize::from(style.is_automatic(request));
    let last_before_history = theirs
        .iter()
        .rposition(|object| !is_in_history(object))
        .unwrap_or(0);
    let mut by_worth: Vec<usize> = (0..theirs.len()).collect();
    by_worth.sort_by_key(|&at| {
        (
            at + 1 == theirs.len() && !style.is_automatic(request),
            at == last_before_history,
            at,
        )
    });
    for &at in by_worth.iter().rev().skip(room) {
        patches.remove(theirs[at], style.key());
    }
    Some(patches.applied())
}

/// A mark with the lifetime of the one that `next` has, since a longer one may not follow a shorter.
fn mark(style: MarkStyle, next: Json<'_, '_>) -> String {
    match (
        style,
        next.get(style.key()).and_then(|mark| mark.get("ttl")),
    ) {
        (MarkStyle::Breakpoint, _) => r#"{"mode":"explicit"}"#.into(),
        (MarkStyle::CacheControl, None) => r#"{"type":"ephemeral"}"#.into(),
        (MarkStyle::CacheControl, Some(ttl)) => {
            format!(r#"{{"type":"ephemeral","ttl":{}}}"#, ttl.raw())
        }
    }
}

/// The last part in `messages` that can carry a mark, or a string that can become one.
fn place_before<'t, 'a>(
    messages: &[Json<'t, 'a>],
    format: Format,
    style: MarkStyle,
) -> Option<Json<'t, 'a>> {
    let takes_mark = |part: &Json<'_, '_>| match &*part.string_of("type") {
        "text" | "input_text" => !part.string_of("text").trim().is_empty(),
        "image" | "image_url" | "input_image" | "input_file" => true,
        "tool_result" | "document" => style == MarkStyle::CacheControl,
        _ => false,
    };
    let mut messages = messages
        .iter()
        .rev()
        .filter(|message| !message.says("role", "assistant"));
    messages.find_map(|message| {
        let content = match format {
            Format::Responses if message.says("type", "function_call_output") => {
                message.get("output")?
            }
            _ if message.has("role") => message.get("content")?,
            _ => return None,
        };
        match content.string() {
            Some(text) => (!text.trim().is_empty()).then_some(content),
            None => content.items().filter(takes_mark).last(),
        }
    })
}
