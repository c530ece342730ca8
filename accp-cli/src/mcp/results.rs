//! Shortens the result of a tool call, in [`Shortener::shorten`].

use std::borrow::Cow;

use accp_host::{Workspace, count_o200k_tokens};
use serde_json::value::RawValue;

use super::block::{self, Block, Text, texts, texts_mut};
use super::json::{self, Object, Raw};
use super::offload::Offload;
use super::options::{Options, Scope};
use super::primer::Primer;
use super::structured;
use super::tally::{Entry, Sample, Tally};

pub(super) struct Shortener {
    pub(super) options: Options,
    pub(super) offload: Option<Offload>,
    pub(super) primer: Primer,
    tally: Tally,
}

/// What a result answers.
pub(super) struct Call {
    /// `None` for a task that began before the proxy did.
    pub(super) tool: Option<String>,
    pub(super) task: Option<String>,
}

impl Shortener {
    pub(super) fn new(options: Options, tally: Tally) -> anyhow::Result<Self> {
        Ok(Self {
            offload: Offload::open(&options, tally.clone())?,
            options,
            primer: Primer::new(tally.clone()),
            tally,
        })
    }

    /// The result to send instead, or `None` if it stays as it is.
    pub(super) fn shorten(
        &self,
        call: &Call,
        mut result: Object<'_>,
        workspace: &mut Workspace,
    ) -> Option<Raw<'static>> {
        // An error is never converted, and changes only where it is offloaded.
        let is_error = result.get("isError") == Some(true);
        let scope = match is_error {
            true if self.offload.is_none() => return None,
            true => Scope::Skipped,
            false => self.options.scope(call.tool.as_deref()),
        };
        let content: Vec<&RawValue> = match result.member("content") {
            Some(content) => json::parse(content)?,
            None => Vec::new(),
        };
        let read = |source| Block::read(Cow::Borrowed(source), workspace);
        let mut blocks: Vec<Block<'_>> = content.into_iter().map(read).collect();

        // Beside a block for the user alone, `structuredContent` may hold the same secrets.
        let structured = result.member("structuredContent");
        let may_move = self.options.is_text_only() && !blocks.iter().any(|block| block.is_for_user);
        let moved = structured.filter(|_| may_move);
        let lacking = moved.and_then(|moved| structured::lacking(moved, &blocks, workspace));
        let removes_structured = moved.is_some();

        select(&mut blocks, scope, structured, workspace);
        if let Some(lacking) = lacking {
            let mut added = Block::read(block::of_text(&lacking), workspace);
            if let (Some(text), Scope::Structured | Scope::Any) = (&mut added.text, scope) {
                text.is_data = text.compact.is_some();
            }
            blocks.push(added);
        }
        for text in texts_mut(&mut blocks) {
            if text.is_data {
                self.convert(text, workspace);
            } else if scope != Scope::Skipped {
                self.note_missed_gain(call, text);
            }
        }
        let is_converted = blocks.iter().any(Block::is_changed);
        if let Some(offload) = &self.offload {
            offload.store_if_large(&mut blocks);
        }
        if !blocks.iter().any(Block::is_changed) && (is_error || !removes_structured) {
            return None;
        }

        if is_converted && let Some(primer) = self.primer.block_if_due(call.task.as_deref()) {
            blocks.push(Block::read(primer, workspace));
        }
        let content = json::raw(&blocks);
        result.set("content", content);
        if removes_structured {
            result.remove("structuredContent");
        }
        Some(json::raw(&result))
    }

    fn convert(&self, text: &mut Text, workspace: &mut Workspace) {
        let Some(compact) = text.compact.take() else {
            return;
        };
        let before = count_o200k_tokens(&text.original);
        let after = count_o200k_tokens(&compact);
        if after < before {
            let minified = json::minified(workspace, &text.original).unwrap_or(&text.original);
            self.tally.add(Entry::Converted {
                minified: Sample::of(minified),
                before,
                after,
            });
            text.replacement = Some(compact);
        }
    }

    fn note_missed_gain(&self, call: &Call, text: &Text) {
        if let (Some(tool), Some(compact)) = (&call.tool, &text.compact) {
            self.tally.add(Entry::LeftAlone {
                tool: tool.clone(),
                json: Sample::of(&text.original),
                compact: Sample::of(compact),
            });
        }
    }
}

/// Marks the texts that may be converted, and joins those that are the items of one list.
fn select(
    blocks: &mut Vec<Block<'_>>,
    scope: Scope,
    structured: Option<&RawValue>,
    workspace: &mut Workspace,
) {
    if texts(blocks).all(|text| text.compact.is_none()) {
        return;
    }
    let selected = match (scope, structured) {
        (Scope::Any, _) => vec![true; blocks.len()],
        (Scope::Structured, Some(value)) => structured::data_blocks(value, blocks, workspace),
        _ => return,
    };
    for (block, is_selected) in blocks.iter_mut().zip(selected) {
        if let Some(text) = &mut block.text {
            text.is_data = is_selected && text.compact.is_some();
        }
    }
    if let Some(list) = as_one_list(blocks, workspace) {
        *blocks = vec![list];
    }
}

/// One block for several that each hold a record, if they take fewer bytes as a table.
fn as_one_list(blocks: &[Block<'_>], workspace: &mut Workspace) -> Option<Block<'static>> {
    let items: Vec<&Text> = texts(blocks)
        .filter(|text| text.is_plain && text.is_data)
        .collect();
    if items.len() < 2 || items.len() < blocks.len() {
        return None;
    }
    let originals: Vec<&str> = items.iter().map(|text| text.original.as_str()).collect();
    let source = block::of_text(&format!("[{}]", originals.join(",")));
    let mut list = Block::read(source, workspace);
    let text = list.text.as_mut()?;
    text.is_data = true;
    let apart = items
        .iter()
        .filter_map(|text| text.compact.as_ref())
        .map(String::len);
    (text.compact.as_ref()?.len() < apart.sum()).then_some(list)
}
