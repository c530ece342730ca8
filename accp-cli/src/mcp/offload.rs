//! Moves large results to warm state, and answers the tool that recalls them.
//!
//! It is entered by [`Offload::store_if_large`] and [`Offload::recall`].

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;
use std::sync::Mutex;

use accp_core::excerpt::Excerpt;
use accp_core::{Codec, KeyOrder};
use accp_host::count_o200k_tokens;
use accp_host::session::{OpenOptions, Recall, Recalled, Session, SidecarPath, Tier};
use anyhow::Context;
use serde_json::json;

use super::block::{Block, Text, texts};
use super::json::{self, Object};
use super::lock::lock;
use super::options::Options;
use super::tally::{Entry, Tally};
use crate::report;
use crate::session::LOCK_WAIT;

const PREVIEW_BYTES: usize = 400;
/// About what a preview takes with its notice, so that storing less would gain nothing.
const LEAST_STORED_BYTES: usize = 2 * PREVIEW_BYTES;
/// A `data:` URI can be as long as what it names.
const MOST_URI_BYTES: usize = 200;
/// However low the limit, a page may hold this much.
const LEAST_PAGE_BYTES: usize = 1024;
const USUAL_BYTES_PER_TOKEN: usize = 3;

pub(super) struct Offload {
    pub(super) tool_name: String,
    /// In tokens, for a result and for a recalled page.
    limit: usize,
    /// `None` once closed.
    session: Mutex<Option<Session>>,
    tally: Tally,
}

impl Offload {
    /// `None` unless the options ask for offloading.
    pub(super) fn open(options: &Options, tally: Tally) -> anyhow::Result<Option<Self>> {
        let Some(limit) = options.offload else {
            return Ok(None);
        };
        // A sidecar lists checkpoints, and the proxy makes none.
        let file_options = OpenOptions::default()
            .with_sidecar(SidecarPath::Off)
            .with_lock_wait(LOCK_WAIT);
        let mut session = match &options.session {
            Some(path) => Session::open_with(path, &file_options)?,
            None => Session::new(),
        };
        session.set_codec(&Codec::new().with_key_order(KeyOrder::Source));
        Ok(Some(Self {
            tool_name: options.recall_name.clone(),
            limit: limit.get(),
            session: Mutex::new(Some(session)),
            tally,
        }))
    }

    pub(super) fn close(&self) {
        lock(&self.session).take();
    }

    fn with_session<T>(
        &self,
        call: impl FnOnce(&mut Session) -> Result<T, accp_host::session::Error>,
    ) -> anyhow::Result<T> {
        let mut session = lock(&self.session);
        Ok(call(session.as_mut().context("the proxy is closing")?)?)
    }

    /// The recall tool, as an entry of `tools/list`.
    pub(super) fn tool_definition(&self) -> Object<'static> {
        let mut tool: Object<'_> = serde_json::from_str(Recall::DEFINITION).expect("it is JSON");
        tool.set("name", json::raw(&self.tool_name));
        let hints = json!({"readOnlyHint": true, "openWorldHint": false});
        tool.set("annotations", json::raw(&hints));
        tool
    }

    /// If the texts pass the limit together, replaces each run of them by one preview. Other blocks
    /// keep their places.
    pub(super) fn store_if_large(&self, blocks: &mut Vec<Block<'_>>) {
        // No token is shorter than a byte.
        if bytes(blocks) <= self.limit {
            return;
        }
        let runs: Vec<(&[Block<'_>], usize)> = blocks
            .chunk_by(|one, next| one.is_plain_text() && next.is_plain_text())
            .map(|run| (run, tokens(run)))
            .collect();
        if runs.iter().map(|(_, tokens)| tokens).sum::<usize>() <= self.limit {
            return;
        }
        let previews: Vec<(usize, Option<String>)> = runs
            .into_iter()
            .map(|(run, tokens)| (run.len(), self.preview(run, tokens)))
            .collect();
        let mut rest = mem::take(blocks).into_iter();
        for (len, preview) in previews {
            let mut run: Vec<Block<'_>> = rest.by_ref().take(len).collect();
            if let (Some(text), Some(preview)) = (&mut run[0].text, preview) {
                text.replacement = Some(preview);
                run.truncate(1);
            }
            blocks.append(&mut run);
        }
    }

    /// Stores the run, and gives the text to show instead. A run that cannot be stored is sent whole.
    fn preview(&self, run: &[Block<'_>], tokens: usize) -> Option<String> {
        if bytes(run) < LEAST_STORED_BYTES {
            return None;
        }
        let parts: Vec<&Text> = texts(run).collect();
        let complain = |error: anyhow::Error| {
            report::print(format_args!(
                "accp mcp: a result was not offloaded: {error}"
            ));
        };
        let name = self.store(&parts).map_err(complain).ok()?;
        let shown: Vec<&str> = parts.iter().map(|text| text.shown()).collect();
        let preview = format!(
            "Stored as $warm.{name} ({}, {tokens} tokens). Fetch or search it with {}. An excerpt:\n{}",
            describe(&parts),
            self.tool_name,
            Excerpt::new(&shown.join("\n"), PREVIEW_BYTES),
        );
        self.tally.add(Entry::Offloaded {
            tokens,
            preview: preview.clone(),
        });
        Some(preview)
    }

    /// The name comes from the contents, so a reference that outlives its store can never fetch
    /// another result.
    fn store(&self, parts: &[&Text]) -> anyhow::Result<String> {
        let as_json = |text: &&Text| {
            if text.is_data {
                text.original.clone()
            } else {
                json::raw(&text.original).get().into()
            }
        };
        let mut value = parts.iter().map(as_json).collect::<Vec<_>>().join(",");
        if parts.len() > 1 {
            value = format!("[{value}]");
        }
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        let name = format!("r{}", hasher.finish());
        self.with_session(|session| session.set_json(&name, value.as_bytes(), Tier::Warm, None))?;
        Ok(name)
    }

    /// One page, of no more tokens than a result may have.
    pub(super) fn recall(&self, arguments: &str) -> anyhow::Result<Recalled> {
        let usual_bytes = self.limit.saturating_mul(USUAL_BYTES_PER_TOKEN);
        let mut max_bytes = usual_bytes.max(LEAST_PAGE_BYTES);
        loop {
            let page =
                self.with_session(|session| session.recall_json(arguments.as_bytes(), max_bytes))?;
            let tokens = count_o200k_tokens(&page.text);
            if tokens <= self.limit || max_bytes == LEAST_PAGE_BYTES {
                self.tally.add(Entry::Recalled { tokens });
                return Ok(page);
            }
            // A little under what would just fit, so that the next try is usually the last.
            let fitting = page.text.len() as f64 * self.limit as f64 / tokens as f64;
            max_bytes = ((0.95 * fitting) as usize).max(LEAST_PAGE_BYTES);
        }
    }
}

/// What the stored value is, in words for the model.
fn describe(parts: &[&Text]) -> String {
    let mut words = match parts {
        [only] if only.is_data => "a JSON value".into(),
        [only] => format!("a text of {} bytes", only.original.len()),
        _ => format!("an array of {} parts", parts.len()),
    };
    if let Some(uri) = parts.first().and_then(|text| text.resource.as_ref()) {
        let uri = Excerpt::new(uri, MOST_URI_BYTES).to_string();
        words += &format!(" from the resource {}", json::raw(&uri));
    }
    if parts.iter().any(|text| text.is_mended) {
        words += ", with U+FFFD for each half of a surrogate pair";
    }
    words
}

fn bytes(blocks: &[Block<'_>]) -> usize {
    texts(blocks).map(|text| text.shown().len()).sum()
}

fn tokens(blocks: &[Block<'_>]) -> usize {
    let count = |text: &Text| count_o200k_tokens(text.shown());
    texts(blocks).map(count).sum()
}
