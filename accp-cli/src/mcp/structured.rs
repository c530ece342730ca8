//! What a result's `structuredContent` says that its `content` does not.

use accp_host::Workspace;
use serde_json::value::RawValue;

use super::block::Block;
use super::json::{self, Object};

/// A shorter member is kept even where the text repeats it, since its key may be what gives it a meaning.
const LONG_MEMBER_BYTES: usize = 80;

/// The JSON that must join `blocks` before `structured` can be removed, if any.
pub(super) fn lacking(
    structured: &RawValue,
    blocks: &[Block<'_>],
    workspace: &mut Workspace,
) -> Option<String> {
    if structured.get() == "null" || is_repeated(structured, blocks, workspace) {
        return None;
    }
    let Some(mut members) = json::parse::<Object<'_>>(structured) else {
        return Some(structured.get().into());
    };
    // The protocol long allowed only an object here, so servers wrap anything else in one of a single member.
    let is_wrapper: bool = members.0.len() == 1;
    let count: usize = members.0.len();
    members.0.retain(|(_, value)| {
        !((is_wrapper || value.get().len() > LONG_MEMBER_BYTES)
            && is_repeated(value, blocks, workspace))
    });
    (count == 0 || !members.0.is_empty()).then(|| json::raw(&members).get().into())
}

/// Whether one block holds `value`, or each block in turn holds one item of it.
fn is_repeated(value: &RawValue, blocks: &[Block<'_>], workspace: &mut Workspace) -> bool {
    holds(blocks, value, workspace)
        || json::parse(value).is_some_and(|items: Vec<&RawValue>| {
            !items.is_empty()
                && items.len() == blocks.len()
                && blocks
                    .chunks(1)
                    .zip(items)
                    .all(|(block, item)| holds(block, item, workspace))
        })
}

fn holds(blocks: &[Block<'_>], value: &RawValue, workspace: &mut Workspace) -> bool {
    let (string, compact): (Option<String>, Option<String>) =
        (json::parse(value), json::compact(workspace, value.get()));
    blocks.iter().any(|block| match &block.text {
        Some(text) if compact.is_some() => text.compact == compact,
        Some(text) => text.original == string.as_deref().unwrap_or(value.get()),
        None => compact.is_some() && json::compact(workspace, block.source.get()) == compact,
    })
}
