//! The closing report. Its sums are made on a thread of their own, so that no answer waits for them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use accp_core::Codec;
use accp_host::{Workspace, count_o200k_tokens};

/// Bounds the memory that waiting entries hold.
const BACKLOG: usize = 64;

pub(super) enum Entry {
    Converted {
        json: String,
        before: usize,
        after: usize,
    },
    /// JSON that the options did not select.
    LeftAlone {
        tool: String,
        json: String,
        compact: String,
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
        let (sender, entries): (SyncSender<Option<Entry>>, Receiver<Option<Entry>>) =
            mpsc::sync_channel(BACKLOG);
        let thread: JoinHandle<Report> = thread::spawn(move || {
            let (mut report, mut workspace): (Report, Workspace) = Default::default();
            entries
                .iter()
                .map_while(|entry| entry)
                .for_each(|entry| report.add(entry, &mut workspace));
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
    fn add(&mut self, entry: Entry, workspace: &mut Workspace) {
        match entry {
            Entry::Converted {
                json,
                before,
                after,
            } => {
                let minified: Result<&str, accp_core::Error> = workspace.write(|lent| {
                    Codec::new()
                        .decode_json(json.as_bytes(), lent.nodes, lent.scratch)?
                        .root()
                        .write_json(lent.out)
                });
                self.conversions += 1;
                self.as_sent += before;
                self.minified += minified.map_or(before, count_o200k_tokens);
                self.compact += after;
            }
            Entry::LeftAlone {
                tool,
                json,
                compact,
            } => {
                let gain: usize =
                    count_o200k_tokens(&json).saturating_sub(count_o200k_tokens(&compact));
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
             ({minified} as minified JSON) to {compact}; the primer cost {primer}",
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
            let tool: std::str::EscapeDebug<'_> = tool.escape_debug();
            write!(
                formatter,
                "\naccp mcp: `--only {tool}` would have saved {gain} tokens; leave out tools that read files"
            )
        })
    }
}
