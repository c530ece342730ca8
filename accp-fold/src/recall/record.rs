//! The text that a reference stands for. Each text of the request stands in it exactly.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use super::History;
use crate::Format;
use crate::marker::counted;
use crate::request::block::{Block, Kind};

/// A block's own text, with nothing around it.
fn own_text<'b>(block: &'b Block<'_>) -> Cow<'b, str> {
    match &block.kind {
        Kind::UserText(text) => Cow::Borrowed(&text.value),
        Kind::Words(words) => Cow::Borrowed(&words.text),
        Kind::Reasoning(reasoning) => Cow::Borrowed(&reasoning.text),
        Kind::Call(call) => Cow::Borrowed(&call.arguments),
        Kind::Result(outcome) => outcome.text(),
        _ => Cow::Borrowed(""),
    }
}

/// A call with its result, or any other block's own text.
pub(super) fn of_block<'h>(history: &'h History<'_>, at: usize) -> Cow<'h, str> {
    let request = &history.request;
    let block = &request.blocks[at];
    match &block.kind {
        Kind::Call(call) => {
            let mut text = format!("call of {}: {}", call.name, call.arguments);
            if let Some(result) = history
                .references
                .result_of(at)
                .map(|result| &request.blocks[result])
            {
                let has_failed = matches!(&result.kind, Kind::Result(outcome) if outcome.is_error);
                let heading = if has_failed {
                    "result, an error"
                } else {
                    "result"
                };
                let _ = write!(text, "\n{heading}:\n{}", own_text(result));
            }
            text.into()
        }
        Kind::UserAttachment(_) if request.format == Format::Chat => {
            "This API takes no picture or file in a tool's result. Ask the user to show it again."
                .into()
        }
        Kind::UserAttachment(_) => "What the user showed follows.".into(),
        _ => own_text(block),
    }
}

/// Every block in order, each under a line with its reference.
pub(super) fn of_blocks(history: &History<'_>, blocks: Range<usize>) -> String {
    let History {
        request,
        references,
    } = history;
    let mut text = String::new();
    for at in blocks.filter(|&at| references.is_recallable(at)) {
        let who = match &request.blocks[at].kind {
            Kind::UserText(_) | Kind::UserAttachment(_) => "the user",
            Kind::Words(words) if !words.text.is_empty() => "you said",
            Kind::Reasoning(reasoning) if !reasoning.text.is_empty() => "you thought",
            Kind::Call(_) => "you called",
            // A result stands with its call.
            _ => continue,
        };
        let _ = writeln!(text, "== {} {who}", references.of_block(at));
        let attachments = request.blocks[references.result_of(at).unwrap_or(at)].attachments();
        if !matches!(request.blocks[at].kind, Kind::UserAttachment(_)) {
            let _ = writeln!(text, "{}", of_block(history, at));
        }
        if !attachments.is_empty() {
            let _ = writeln!(
                text,
                "({}: recall the reference above)",
                counted(attachments.len(), "attachment")
            );
        }
    }
    text
}

/// The text that `path` leads into, and the rest of the path.
pub(super) fn part<'h, 'p>(
    history: &'h History<'_>,
    at: usize,
    path: &'p str,
) -> (Cow<'h, str>, &'p str) {
    let blocks = &history.request.blocks;
    let after = |step: &str| {
        let rest = path.strip_prefix('/').unwrap_or(path).strip_prefix(step)?;
        (rest.is_empty() || rest.starts_with('/')).then_some(rest)
    };
    let result = &blocks[history.references.result_of(at).unwrap_or(at)];
    match (&blocks[at].kind, after("arguments"), after("result")) {
        (Kind::Call(_), Some(rest), _) => (own_text(&blocks[at]), rest),
        (Kind::Call(_), _, Some(rest)) => (own_text(result), rest),
        _ => (own_text(result), path),
    }
}
