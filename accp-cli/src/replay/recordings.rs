//! Finds the conversations among recorded requests: one that a later request goes on from is dropped.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use accp_fold::Options;
use accp_fold::inspect::Inspected;

use super::cache::prefix_hashes;
use crate::fold::for_each_request;
use crate::input::Input;
use crate::report;

/// A conversation's last request.
pub(super) struct Recording {
    pub(super) name: String,
    pub(super) request: String,
    /// How many requests it stands for.
    pub(super) turns: usize,
}

#[derive(Default)]
pub(super) struct Recordings {
    all: Vec<Option<Recording>>,
    /// By the hash of each one's history.
    places: HashMap<u64, usize>,
    held_by_server: usize,
}

impl Recordings {
    pub(super) fn read(&mut self, file: PathBuf, options: &Options) -> anyhow::Result<ExitCode> {
        let file_name = file.display().to_string();
        let mut number = 0;
        for_each_request(&Input::of(file), |request, _| {
            number += 1;
            let inspected = Inspected::read(request, options)?;
            let turns = inspected.turns() + usize::from(inspected.awaits_reply());
            self.held_by_server += usize::from(inspected.is_held_by_server());
            if inspected.is_held_by_server() || turns == 0 {
                return Ok(());
            }
            let hashes = prefix_hashes(&inspected.pieces().1);
            for earlier in hashes.iter().filter_map(|hash| self.places.remove(hash)) {
                self.all[earlier] = None;
            }
            self.places
                .extend(hashes.last().map(|&hash| (hash, self.all.len())));
            let name = format!("{file_name}, request {number}");
            self.all.push(Some(Recording {
                name,
                request: request.into(),
                turns,
            }));
            Ok(())
        })
    }

    pub(super) fn finish(self) -> Vec<Recording> {
        if self.held_by_server > 0 {
            let count = self.held_by_server;
            report::print(format_args!(
                "accp: requests left out, as the server holds their history: {count}"
            ));
        }
        self.all.into_iter().flatten().collect()
    }
}
