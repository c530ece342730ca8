//! What a merged checkpoint says in place of its lines.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use foldhash::HashMap;

use super::Trail;
use super::names::Id;
use crate::conversation::Conversation;
use crate::marker::counted;

impl Trail {
    /// How many calls `turns` had and how many failed.
    pub(crate) fn count(&self, turns: Range<usize>) -> String {
        let entries = &self.turns[turns];
        let calls = entries.iter().map(|entry| entry.calls).sum();
        let failures: usize = entries.iter().map(|entry| entry.failures).sum();
        let mut text = format!("{} not listed", counted(entries.len(), "turn"));
        if calls > 0 {
            let _ = write!(text, ": {}, {failures} failed", counted(calls, "call"));
        }
        text + ". Search them with a query."
    }

    /// The count, then the paths and names that were used most.
    pub(crate) fn summary(&self, conversation: &Conversation<'_>, turns: Range<usize>) -> String {
        let mut text = self.count(turns.clone());
        let entries = &self.turns[turns];
        let mut uses: HashMap<Id, usize> = HashMap::default();
        for &id in entries
            .iter()
            .flat_map(|entry| &self.used[entry.used.clone()])
        {
            *uses.entry(id).or_default() += 1;
        }
        let mut ranked: Vec<(Id, usize)> = uses.into_iter().collect();
        // A later name has a higher number. A path counts double, as it tells where the work was.
        let weight = |id: Id, uses: usize| {
            if self.names.all[id].is_path {
                2 * uses
            } else {
                uses
            }
        };
        ranked.sort_unstable_by_key(|&(id, uses)| Reverse((weight(id, uses), id)));

        let mut room: usize = entries.iter().map(|entry| entry.name_tokens).sum();
        let (mut paths, mut names) = (String::new(), String::new());
        for (id, _) in ranked {
            let name = self.names.text(id);
            let Some(rest) = room.checked_sub(conversation.estimate(name) + 1) else {
                break;
            };
            room = rest;
            let list = if self.names.all[id].is_path {
                &mut paths
            } else {
                &mut names
            };
            list.extend([" ", name]);
        }
        for (heading, list) in [("Paths", paths), ("Names", names)] {
            if !list.is_empty() {
                let _ = write!(text, "\n{heading} used most:{list}");
            }
        }
        text
    }
}
