//! Shortens the result of a tool call.

use std::sync::atomic::{AtomicBool, Ordering};

use accp_host::{PRIMER, Workspace, count_o200k_tokens};
use serde_json::value::RawValue;

use super::block::{self, Block, Text};
use super::json::{self, Object, Raw};
use super::offload::Offload;
use super::options::{Options, Scope};
use super::structured;
use super::tally::{Entry, Tally};

pub(super) struct Shortener {
    pub(super) options: Options,
    pub(super) offload: Option<Offload>,
    tally: Tally,
    is_primed: AtomicBool,
}

impl Shortener {
    pub(super) fn new(options: Options, tally: Tally) -> anyhow::Result<Self> {
        let open = |limit: std::num::NonZeroUsize| {
            Offload::open(limit.get(), options.session.as_deref(), tally.clone())
        };
        Ok(Self {
            offload: options.offload.map(open).transpose()?,
            options,
            tally,
            is_primed: AtomicBool::new(false),
        })
    }

    /// The primer, which the caller is about to send.
    pub(super) fn primer(&self) -> String {
        let primer: String = format!("Tool results may be written in ACCP. {}", PRIMER.trim_end());
        if !self.is_primed.swap(true, Ordering::Relaxed) {
            self.tally.add(Entry::Primer(primer.clone()));
        }
        primer
    }

    /// The primer as a block, unless the model has had it.
    pub(super) fn primer_if_due(&self) -> Option<Raw<'static>> {
        (!self.is_primed.load(Ordering::Relaxed)).then(|| block::of_text(&self.primer()))
    }

    /// The result to send instead, or `None` if it stays as it is.
    pub(super) fn shorten(
        &self,
        tool: &str,
        mut result: Object<'_>,
        workspace: &mut Workspace,
    ) -> Option<Raw<'static>> {
        if result.get("isError") == Some(true) {
            return None;
        }
        let structured: Option<&RawValue> = result.member("structuredContent");
        let content: Vec<&RawValue> = result
            .member("content")
            .map_or(Some(Vec::new()), json::parse)?;
        let mut blocks: Vec<Block<'_>> = Block::read_all(content, workspace);
        let scope: Scope = self.options.scope(tool);
        mark_data(&mut blocks, scope, structured, workspace);

        let removed: Option<&RawValue> = structured.filter(|_| self.options.is_text_only());
        if let Some(lacking) =
            removed.and_then(|structured| structured::lacking(structured, &blocks, workspace))
        {
            let mut added: Block<'_> = Block::read(block::of_text(&lacking), workspace);
            for text in added
                .text
                .iter_mut()
                .filter(|_| matches!(scope, Scope::Structured | Scope::Any))
            {
                text.is_data = text.compact.is_some();
            }
            blocks.push(added);
        }
        for text in blocks.iter_mut().filter_map(|block| block.text.as_mut()) {
            self.convert(tool, scope, text);
        }
        let needs_primer: bool = blocks.iter().any(Block::is_changed);
        if let Some(offload) = &self.offload {
            offload.store_if_large(&mut blocks);
        }
        if removed.is_none() && !blocks.iter().any(Block::is_changed) {
            return None;
        }
        blocks.extend(
            needs_primer
                .then(|| self.primer_if_due())
                .flatten()
                .map(|source| Block { source, text: None }),
        );
        let (content, removes_structured): (Raw<'static>, bool) =
            (json::raw(&blocks), removed.is_some());
        result.set("content", content);
        if removes_structured {
            result.remove("structuredContent");
        }
        Some(json::raw(&result))
    }

    fn convert(&self, tool: &str, scope: Scope, text: &mut Text) {
        let Some(compact) = text.compact.take() else {
            return;
        };
        if text.is_data {
            let (before, after): (usize, usize) = (
                count_o200k_tokens(&text.original),
                count_o200k_tokens(&compact),
            );
            if after < before {
                self.tally.add(Entry::Converted {
                    json: text.original.clone(),
                    before,
                    after,
                });
                text.replacement = Some(compact);
            }
        } else if scope != Scope::Skipped {
            self.tally.add(Entry::LeftAlone {
                tool: tool.into(),
                json: text.original.clone(),
                compact,
            });
        }
    }
}

/// Marks the texts that may be converted.
fn mark_data(
    blocks: &mut [Block<'_>],
    scope: Scope,
    structured: Option<&RawValue>,
    workspace: &mut Workspace,
) {
    let mut value: Option<Option<String>> = None;
    for text in blocks
        .iter_mut()
        .filter_map(|block| block.text.as_mut())
        .filter(|text| text.compact.is_some())
    {
        text.is_data = match scope {
            Scope::Any => true,
            Scope::Structured => {
                text.compact
                    == *value.get_or_insert_with(|| json::compact(workspace, structured?.get()))
            }
            Scope::Skipped | Scope::Unlisted => false,
        };
    }
}
