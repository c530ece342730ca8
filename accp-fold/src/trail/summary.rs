//! What a merged checkpoint says in place of its lines.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use super::line::Line;
use super::names::Names;
use super::{Trail, names_used};
use crate::Options;
use crate::conversation::Conversation;
use crate::marker::counted;

/// Only so many of the merged turns, the newest, give names to a summary.
const NAMED_TURNS: usize = 150;

/// What the names of all summaries take together.
pub(crate) fn summary_tokens(options: &Options) -> usize {
    const USUAL: usize = 1200;
    options
        .budget
        .map_or(USUAL, |budget| USUAL.min(budget / 32))
}

impl Trail {
    /// How many `turns` there were, then the paths and names that they used most.
    pub(crate) fn summary(&self, conversation: &Conversation<'_>, turns: Range<usize>) -> String {
        let mut text = format!(
            "{}, not listed. Search with a query.",
            counted(turns.len(), "turn")
        );
        let named = turns
            .start
            .max(self.first_listed.saturating_sub(NAMED_TURNS))..turns.end;
        let mut room = summary_tokens(conversation.options) * named.len() / NAMED_TURNS;
        let mut names = Names::default();
        for turn in named {
            for (place, line) in Line::of_turn(conversation, turn).enumerate() {
                names_used(conversation, turn, line, place == 0, &mut names);
            }
        }
        // A later name has a higher number. A path counts double, as it tells where the work was.
        let mut ranked: Vec<usize> = (0..names.all.len()).collect();
        ranked.sort_unstable_by_key(|&id| {
            Reverse((names.all[id].uses << u8::from(names.all[id].is_path), id))
        });

        let mut lists = [("Paths", String::new()), ("Names", String::new())];
        for id in ranked {
            let Some(rest) = room.checked_sub(conversation.estimate(names.text(id))) else {
                break;
            };
            room = rest;
            let (_, list) = &mut lists[usize::from(!names.all[id].is_path)];
            list.extend([" ", names.text(id)]);
        }
        for (heading, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            let _ = write!(text, "\n{heading} used:{list}");
        }
        text
    }
}
