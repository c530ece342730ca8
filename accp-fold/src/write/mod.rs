//! Writes a plan as changes to the request's own text. Entered by [`write`].

mod history;
mod marks;
mod patches;
pub(crate) mod spelling;

use patches::Patches;

use crate::conversation::Conversation;
use crate::json::quoted;
use crate::policy::{Plan, Shown};
use crate::request::Request;
use crate::request::block::Kind;
use crate::request::thinking::WayOut;
use crate::request::tools::{home_list, tool_tokens};
use crate::{Header, marker, recall_tool};

/// How the id of a checkpoint's call starts.
pub(crate) const CHECKPOINT_ID: &str = "accp_ckpt_";
const BINDING_BETA: &str = "thinking-binding-controls-2026-08-01";

pub(crate) struct Written {
    pub(crate) text: String,
    pub(crate) headers: Vec<Header>,
    /// Of the whole prompt, by estimate.
    pub(crate) tokens: usize,
}

/// `None` if the request stays as it is. `prefix_tokens` are those of what stands before its history.
pub(crate) fn write<'r>(
    conversation: &Conversation<'r>,
    plan: &Plan<'r>,
    prefix_tokens: usize,
) -> Option<Written> {
    let request = conversation.request;
    let mut patches = Patches::new(request.text);
    let mut block_tokens = conversation.tokens.clone();
    for shown in &plan.shown {
        patch_result(conversation, shown, &mut patches);
        block_tokens[shown.block] = shown.shorten(block_tokens[shown.block]);
    }
    let mut tokens = prefix_tokens;
    if plan.offers_recall && !request.tools.has_recall {
        let tool = recall_tool(request.format, &request.tools.recall_name);
        tokens += tool_tokens(&tool, request.model.tokenizer);
        match home_list(request.body()) {
            Some(tools) => patches.append(tools, &tool),
            None => patches.set(request.body(), "tools", format!("[{tool}]")),
        }
    }
    if patches.is_empty() && plan.checkpoints == 0 {
        return None;
    }
    let headers = let_thinking_drop(request, &mut patches)
        .into_iter()
        .collect();

    let (Some(first), Some(last), 1..) = (
        request.messages.first(),
        request.messages.last(),
        plan.checkpoints,
    ) else {
        tokens += block_tokens.iter().sum::<usize>();
        return Some(Written {
            text: patches.applied(),
            headers,
            tokens,
        });
    };
    let mut text = String::new();
    patches.copy(0..first.start, &mut text);
    let history =
        history::Writer::new(conversation, plan, block_tokens, &mut patches, &mut text).write();
    patches.copy(last.end..request.text.len(), &mut text);
    if plan.first_whole > 0 {
        text = marks::with_marks(request, &text, history.checkpoint_ends).unwrap_or(text);
    }
    Some(Written {
        text,
        headers,
        tokens: tokens + history.tokens,
    })
}

fn patch_result(conversation: &Conversation<'_>, shown: &Shown<'_>, patches: &mut Patches<'_>) {
    let request = conversation.request;
    let is_own_text = matches!(shown.text, std::borrow::Cow::Borrowed(_));
    if is_own_text && shown.pointers.is_empty() && shown.lost_answer.is_none() {
        return;
    }
    let mut text = String::new();
    let mut at = 0;
    for pointer in &shown.pointers {
        text.extend([&shown.text[at..pointer.range.start], &pointer.marker]);
        at = pointer.range.end;
    }
    text.push_str(&shown.text[at..]);
    text.extend(
        shown
            .lost_answer
            .map(|block| marker::earlier_answer(conversation.references.of_block(block))),
    );
    let json = match conversation.kind(shown.block) {
        Kind::Result(outcome) if shown.is_cut => {
            spelling::result_content(request.format, &text, &outcome.attachments)
        }
        _ => quoted(&text).to_string(),
    };
    patches.replace(shown.span.clone(), json);
}

/// Asks for stale thinking to be dropped rather than refused. It is asked from the first changed
/// request on, since a change of `thinking` would spoil the cache.
fn let_thinking_drop(request: &Request<'_>, patches: &mut Patches<'_>) -> Option<Header> {
    const BINDING: &str = r#"{"prefix_mismatch_behavior":"drop_block"}"#;
    if WayOut::of(request) != WayOut::DropBlock {
        return None;
    }
    let body = request.body();
    match body.get("thinking") {
        None => patches.set(
            body,
            "thinking",
            format!(r#"{{"type":"adaptive","block_binding":{BINDING}}}"#),
        ),
        Some(thinking) => match thinking
            .get("block_binding")
            .filter(|binding| binding.is_object())
        {
            None => patches.set(thinking, "block_binding", BINDING.into()),
            Some(binding) => patches.set(
                binding,
                "prefix_mismatch_behavior",
                r#""drop_block""#.into(),
            ),
        },
    }
    Some(Header {
        name: "anthropic-beta",
        value: BINDING_BETA,
    })
}
