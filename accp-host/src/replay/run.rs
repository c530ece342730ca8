//! Runs one conversation through a session, and measures it on the way.

use accp_core::session::{Audit, Hooks, Loan, MessageKind, Origin, Session, Settings};
use accp_core::{Codec, Error};

use super::bill::{Cache, cached_cost};
use super::log::{Entry, Part};
use super::{Figures, needs};
use crate::{MemoryStore, Workspace};

/// So that no recorded frame has expired.
const NO_CLOCK: u64 = 0;

struct Counter<'c>(Option<&'c dyn Fn(&str) -> usize>);

impl Hooks for Counter<'_> {
    fn count_tokens(&mut self, text: &str) -> Option<usize> {
        self.0.map(|count| count(text))
    }
}

pub(super) fn conversation(
    entries: &[Entry],
    codec: Codec<'_>,
    mut settings: Settings,
    count: &dyn Fn(&str) -> usize,
    counts_exactly: bool,
    figures: &mut Figures,
) -> Result<(), Error> {
    (
        settings.audit,
        settings.repeat_window,
        settings.defer_checkpoints,
    ) = (Audit::Off, 0, false);
    let mut session: Session<MemoryStore> =
        Session::open(MemoryStore::default(), settings, Origin::BootCount(0))?;
    let mut workspace: Workspace = Workspace::new();
    let mut counter: Counter<'_> = Counter(counts_exactly.then_some(count));
    let mut cache: Cache = Cache::default();
    let (mut history, mut system_prompts, mut last_sent): (u64, u64, u64) = (0, 0, 0);
    let mut was_model: bool = false;
    for entry in entries {
        let is_model: bool = matches!(entry.part, Part::ToolCall | Part::ModelText);
        let is_turn: bool = is_model && !was_model;
        if is_turn || entry.part == Part::ToolCall {
            let context: Vec<(MessageKind, String)> = workspace.run(|lent| {
                let loan: Loan<'_> = Loan::new(codec, NO_CLOCK, lent.nodes, lent.scratch);
                let mut context: Vec<(MessageKind, String)> = Vec::new();
                session.context_messages(loan, &mut |shown| {
                    context.push((shown.kind, format!("{}\n", shown.text)))
                })?;
                Ok(context)
            })?;
            if entry.part == Part::ToolCall {
                let unpinned = context
                    .iter()
                    .filter(|(kind, _)| *kind != MessageKind::Pinned);
                let text: String = unpinned.map(|(_, text)| text.as_str()).collect();
                let held = entry
                    .needed
                    .iter()
                    .filter(|value| needs::occurs_in_any(value, std::iter::once(&*text)));
                figures.tool_calls += 1;
                figures.context_tokens += count(&text) as u64;
                figures.history_tokens += history - system_prompts;
                figures.needed_values += entry.needed.len() as u64;
                figures.held_values += held.count() as u64;
            }
            if is_turn {
                let (tokens, cached): (u64, u64) =
                    cache.send(context.into_iter().map(|(_, text)| text).collect(), count);
                figures.turns += 1;
                figures.prompt_tokens += tokens;
                figures.cached_cost += cached_cost(tokens, cached);
                figures.history_prompt_tokens += history;
                figures.history_cached_cost += cached_cost(history, last_sent);
                last_sent = history;
            }
        }
        workspace.run(|lent| {
            let loan: Loan<'_> =
                Loan::new(codec, NO_CLOCK, lent.nodes, lent.scratch).with_hooks(&mut counter);
            session.decode(loan, entry.frame.as_bytes()).map(drop)
        })?;
        history += entry.tokens;
        system_prompts += if entry.part == Part::SystemPrompt {
            entry.tokens
        } else {
            0
        };
        was_model = is_model;
    }
    figures.checkpoints += session.status().checkpoints;
    Ok(())
}
