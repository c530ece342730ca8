//! How a result's `structuredContent` relates to its `content`.

use accp_host::Workspace;
use serde_json::value::RawValue;

use super::block::Block;
use super::json::{self, LossyText, Object};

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
    let members = json::parse::<Object<'_>>(structured).filter(|it| !it.0.is_empty());
    let Some(mut members) = members else {
        return Some(structured.get().into());
    };
    let is_wrapper = members.0.len() == 1;
    members.0.retain(|(_, value)| {
        let may_go = is_wrapper || value.get().len() > LONG_MEMBER_BYTES;
        !(may_go && is_repeated(value, blocks, workspace))
    });
    (!members.0.is_empty()).then(|| json::raw(&members).get().into())
}

/// For each block, whether `structured` shows its text to be a value, and not the contents of a file.
///
/// The text is the whole of `structured`, or else an item of it: the Python SDK sends a list as one
/// block for each item.
pub(super) fn data_blocks(
    structured: &RawValue,
    blocks: &[Block<'_>],
    workspace: &mut Workspace,
) -> Vec<bool> {
    // The protocol long allowed only an object here, so servers wrap a list in one of one member.
    let members: Object<'_> = json::parse(structured).unwrap_or_default();
    let list = match &members.0[..] {
        [(_, only)] => only,
        _ => structured,
    };
    let is_no_string = |value: &RawValue| !value.get().starts_with('"');
    if has_block_for_each_item(list, blocks, workspace) {
        let items: Vec<&RawValue> = json::parse(list).unwrap_or_default();
        items.into_iter().map(is_no_string).collect()
    } else if is_no_string(structured) {
        holders(structured, blocks, workspace)
    } else {
        vec![false; blocks.len()]
    }
}

fn is_repeated(value: &RawValue, blocks: &[Block<'_>], workspace: &mut Workspace) -> bool {
    holders(value, blocks, workspace).contains(&true)
        || has_block_for_each_item(value, blocks, workspace)
}

fn has_block_for_each_item(
    list: &RawValue,
    blocks: &[Block<'_>],
    workspace: &mut Workspace,
) -> bool {
    let items: Vec<&RawValue> = json::parse(list).unwrap_or_default();
    let mut pairs = items.iter().zip(blocks.chunks(1));
    !items.is_empty()
        && items.len() == blocks.len()
        && pairs.all(|(item, block)| holders(item, block, workspace) == [true])
}

/// For each block, whether it holds `value`: as its text, or by being that value.
fn holders(value: &RawValue, blocks: &[Block<'_>], workspace: &mut Workspace) -> Vec<bool> {
    let string = json::parse(value).map(|string: LossyText| string.text);
    let spelling = string.as_deref().unwrap_or(value.get());
    let mut container = json::Container::new(workspace, value.get());
    let holds = |block: &Block<'_>| match (&block.text, &mut container) {
        (Some(text), _) if text.original == spelling => true,
        (Some(text), Some(container)) if text.resource.is_none() => {
            container.equals(workspace, &text.original, text.compact.as_deref())
        }
        (_, Some(container)) => {
            let compact = json::compact(workspace, block.source.get());
            container.equals(workspace, block.source.get(), compact.as_deref())
        }
        (_, None) => false,
    };
    blocks.iter().map(holds).collect()
}
