//! The closing report. Its sums are made on a thread of their own, so that no answer waits for them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use accp_host::count_o200k_tokens;

/// With the size of a [`Sample`], this bounds the memory of waiting entries, and the wait at the end.
const BACKLOG: usize = 32;
const SAMPLE_SLICES: usize = 8;
const SLICE_BYTES: usize = 2048;

/// Enough of a text to tell its tokens: all of a short one, and slices spread over a long one.
pub(super) struct Sample {
    slices: String,
    whole_len: usize,
}

impl Sample {
    pub(super) fn of(text: &str) -> Self {
        let stride = text.len() / SAMPLE_SLICES;
        let slice = |place: usize| {
            let start = text.floor_char_boundary(place * stride);
            &text[start..text.floor_char_boundary(start + SLICE_BYTES)]
        };
        let slices = if stride <= SLICE_BYTES {
            text.into()
        } else {
            (0..SAMPLE_SLICES).map(slice).collect()
        };
        Self {
            slices,
            whole_len: text.len(),
        }
    }

    fn tokens(&self) -> usize {
        let scale = self.whole_len as f64 / self.slices.len().max(1) as f64;
        (count_o200k_tokens(&self.slices) as f64 * scale) as usize
    }
}

pub(super) enum Entry {
    Converted {
        minified: Sample,
        before: usize,
        after: usize,
    },
    /// JSON that the options did not select.
    LeftAlone {
        tool: String,
        json: Sample,
        compact: Sample,
    },
    Offloaded {
        tokens: usize,
        preview: String,
    },
    Recalled {
        tokens: usize,
    },
    Primer(String),
}

/// Takes entries from any thread. `None` closes the books.
#[derive(Clone)]
pub(super) struct Tally(SyncSender<Option<Entry>>);

impl Tally {
    pub(super) fn add(&self, entry: Entry) {
        // What comes after the report is of no interest.
        let _ = self.0.send(Some(entry));
    }
}

pub(super) struct Accountant {
    tally: Tally,
    thread: JoinHandle<Report>,
}

impl Accountant {
    pub(super) fn start() -> Self {
        let (sender, entries) = mpsc::sync_channel(BACKLOG);
        let thread = thread::spawn(move || {
            let mut report = Report::default();
            while let Ok(Some(entry)) = entries.recv() {
                report.add(entry);
            }
            report
        });
        Self {
            tally: Tally(sender),
            thread,
        }
    }

    pub(super) fn tally(&self) -> Tally {
        self.tally.clone()
    }

    pub(super) fn finish(self) -> Report {
        let _ = self.tally.0.send(None);
        self.thread.join().unwrap_or_default()
    }
}

/// Every size is in o200k_base tokens.
#[derive(Default)]
pub(super) struct Report {
    conversions: usize,
    as_sent: usize,
    minified: usize,
    compact: usize,
    primer: usize,
    offloads: usize,
    offloaded: usize,
    previews_and_pages: usize,
    missed_by_tool: BTreeMap<String, usize>,
}

impl Report {
    fn add(&mut self, entry: Entry) {
        match entry {
            Entry::Converted {
                minified,
                before,
                after,
            } => {
                self.conversions += 1;
                self.as_sent += before;
                self.minified += minified.tokens();
                self.compact += after;
            }
            Entry::LeftAlone {
                tool,
                json,
                compact,
            } => {
                let gain = json.tokens().saturating_sub(compact.tokens());
                if gain > 0 {
                    *self.missed_by_tool.entry(tool).or_default() += gain;
                }
            }
            Entry::Offloaded { tokens, preview } => {
                self.offloads += 1;
                self.offloaded += tokens;
                self.previews_and_pages += count_o200k_tokens(&preview);
            }
            Entry::Recalled { tokens } => self.previews_and_pages += tokens,
            Entry::Primer(text) => self.primer = count_o200k_tokens(&text),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            conversions,
            as_sent,
            minified,
            compact,
            primer,
            offloads,
            offloaded,
            previews_and_pages,
            ..
        } = self;
        write!(
            formatter,
            "accp mcp: {} tokens saved (o200k_base); texts converted: {conversions}, from {as_sent} tokens \
             (about {minified} as minified JSON) to {compact}; the primer cost {primer}",
            as_sent - compact
        )?;
        if offloads + previews_and_pages > 0 {
            write!(
                formatter,
                "\naccp mcp: results offloaded: {offloads}, of {offloaded} tokens; \
                 previews and recalled pages took {previews_and_pages}"
            )?;
        }
        self.missed_by_tool.iter().try_for_each(|(tool, gain)| {
            let tool = tool.escape_debug();
            write!(
                formatter,
                "\naccp mcp: `--only {tool}` would have saved about {gain} tokens; \
                 leave out tools that read files"
            )
        })
    }
}
