//! Moves large results to warm state, and answers the tool that recalls them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use accp_host::count_o200k_tokens;
use accp_host::session::{OpenOptions, Recall, Recalled, Session, SidecarPath, Tier};
use anyhow::Context;

use super::block::{Block, Text};
use super::json;
use super::tally::{Entry, Tally};
use crate::report;

const PREVIEW_BYTES: usize = 400;
/// About what a preview takes with its notice, so that storing less would gain nothing.
const LEAST_STORED_BYTES: usize = 2 * PREVIEW_BYTES;
/// However low the limit, a page may hold this much.
const LEAST_PAGE_BYTES: usize = 1024;
const USUAL_BYTES_PER_TOKEN: usize = 3;

pub(super) struct Offload {
    /// In tokens, for a result and for a recalled page.
    limit: usize,
    /// `None` once closed.
    session: Mutex<Option<Session>>,
    tally: Tally,
}

impl Offload {
    pub(super) fn open(limit: usize, path: Option<&Path>, tally: Tally) -> anyhow::Result<Self> {
        // A sidecar lists checkpoints, and the proxy makes none.
        let options: OpenOptions = OpenOptions::default().with_sidecar(SidecarPath::Off);
        let session: Session = path.map_or_else(
            || Ok(Session::new()),
            |path| Session::open_with(path, &options),
        )?;
        Ok(Self {
            limit,
            session: Mutex::new(Some(session)),
            tally,
        })
    }

    pub(super) fn close(&self) {
        self.session
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
    }

    fn with_session<T>(
        &self,
        call: impl FnOnce(&mut Session) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        call(
            self.session
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .as_mut()
                .context("the proxy is closing")?,
        )
    }

    /// If the texts pass the limit together, replaces each run of them by one preview. Other blocks keep their places.
    pub(super) fn store_if_large(&self, blocks: &mut Vec<Block<'_>>) {
        let is_plain =
            |block: &Block<'_>| -> bool { block.text.as_ref().is_some_and(|text| text.is_plain) };
        let runs: Vec<&[Block<'_>]> = blocks
            .chunk_by(|one, next| is_plain(one) && is_plain(next))
            .collect();
        // No token is shorter than a byte.
        if bytes(blocks) <= self.limit {
            return;
        }
        let tokens: Vec<usize> = runs
            .iter()
            .map(|run| {
                texts(run)
                    .map(|text| count_o200k_tokens(text.shown()))
                    .sum()
            })
            .collect();
        if tokens.iter().sum::<usize>() <= self.limit {
            return;
        }
        let previews: Vec<(usize, Option<String>)> = runs
            .iter()
            .zip(tokens)
            .map(|(run, tokens)| (run.len(), self.preview(run, tokens)))
            .collect();
        let mut rest: std::vec::IntoIter<Block<'_>> = std::mem::take(blocks).into_iter();
        for (len, preview) in previews {
            let mut run: Vec<Block<'_>> = rest.by_ref().take(len).collect();
            if let (Some(text), Some(preview)) = (run[0].text.as_mut(), preview) {
                text.replacement = Some(preview);
                run.truncate(1);
            }
            blocks.append(&mut run);
        }
    }

    /// Stores the run, and gives the text to show instead. A run that cannot be stored is sent whole.
    fn preview(&self, run: &[Block<'_>], tokens: usize) -> Option<String> {
        let first: &Text = texts(run)
            .next()
            .filter(|_| bytes(run) >= LEAST_STORED_BYTES)?;
        let stored: anyhow::Result<String> = self.store(run);
        let name: String = stored
            .map_err(|error| {
                report::print(format_args!(
                    "accp mcp: a result was not offloaded: {error}"
                ))
            })
            .ok()?;
        let what: String = match run.len() {
            1 if first.is_data => "a JSON value".into(),
            1 => format!("a text of {} bytes", first.original.len()),
            count => format!("an array of {count} parts"),
        };
        let start: &str = &first.shown()[..first.shown().floor_char_boundary(PREVIEW_BYTES)];
        let tool: &str = Recall::NAME;
        let preview: String = format!(
            "Stored as $warm.{name} ({what}, {tokens} tokens). Fetch any part with {tool}. It starts:\n{start}…"
        );
        self.tally.add(Entry::Offloaded {
            tokens,
            preview: preview.clone(),
        });
        Some(preview)
    }

    /// The name comes from the contents, so a reference that outlives its store can never fetch another result.
    fn store(&self, run: &[Block<'_>]) -> anyhow::Result<String> {
        let as_json = |text: &Text| -> String {
            if text.is_data {
                text.original.clone()
            } else {
                json::raw(&text.original).get().into()
            }
        };
        let parts: String = texts(run).map(as_json).collect::<Vec<String>>().join(",");
        let value: String = if run.len() == 1 {
            parts
        } else {
            format!("[{parts}]")
        };
        let mut hasher: DefaultHasher = DefaultHasher::new();
        value.hash(&mut hasher);
        let name: String = format!("r{}", hasher.finish());
        self.with_session(|session| {
            Ok(session.set_json(&name, value.as_bytes(), Tier::Warm, None)?)
        })?;
        Ok(name)
    }

    /// One page, of no more tokens than a result may have.
    pub(super) fn recall(&self, arguments: &str) -> anyhow::Result<String> {
        let mut max_bytes: usize = self
            .limit
            .saturating_mul(USUAL_BYTES_PER_TOKEN)
            .max(LEAST_PAGE_BYTES);
        loop {
            let page: Recalled = self.with_session(|session| {
                Ok(session.recall_json(arguments.as_bytes(), max_bytes)?)
            })?;
            let tokens: usize = count_o200k_tokens(&page.text);
            if tokens <= self.limit || max_bytes == LEAST_PAGE_BYTES {
                self.tally.add(Entry::Recalled { tokens });
                return Ok(page.text);
            }
            let fitting: f64 = page.text.len() as f64 * self.limit as f64 / tokens as f64;
            max_bytes = ((0.95 * fitting) as usize).max(LEAST_PAGE_BYTES);
        }
    }
}

fn texts<'b>(blocks: &'b [Block<'_>]) -> impl Iterator<Item = &'b Text> {
    blocks.iter().filter_map(|block| block.text.as_ref())
}

fn bytes(blocks: &[Block<'_>]) -> usize {
    texts(blocks).map(|text| text.shown().len()).sum()
}
