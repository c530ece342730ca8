//! Runs one conversation through a session, and measures it on the way.

use accp_core::session::{Audit, Hooks, Loan, MessageKind, Origin, Session, Settings};
use accp_core::{Codec, Error};
use accp_host::{MemoryStore, Workspace};

use super::bill::{Cache, cached_cost};
use super::log::{Entry, Part};
use super::{Figures, needs};

/// So that no recorded frame has expired.
const NO_CLOCK: u64 = 0;

struct Counter<'c>(Option<&'c dyn Fn(&str) -> usize>);

impl Hooks for Counter<'_> {
    fn count_tokens(&mut self, text: &str) -> Option<usize> {
        self.0.map(|count| count(text))
    }
}

pub(super) fn replay(
    entries: &[Entry],
    codec: Codec<'_>,
    mut settings: Settings,
    count: &dyn Fn(&str) -> usize,
    counts_exactly: bool,
    figures: &mut Figures,
) -> Result<(), Error> {
    settings.audit = Audit::Off;
    settings.repeat_window = 0;
    settings.defer_checkpoints = false;
    let mut session = Session::open(MemoryStore::default(), settings, Origin::BootCount(0))?;
    let mut workspace = Workspace::new();
    let mut counter = Counter(counts_exactly.then_some(count));
    let mut cache = Cache::default();
    // The tokens of the history, of the system prompts in it, and of the history at the last turn.
    let mut history = 0;
    let mut system_prompts = 0;
    let mut last_sent = 0;
    let mut was_model = false;
    for entry in entries {
        let is_model = matches!(entry.part, Part::ToolCall | Part::ModelText);
        let is_turn = is_model && !was_model;
        if is_turn || entry.part == Part::ToolCall {
            let context = workspace.run(|buffers| {
                let loan = Loan::new(codec, NO_CLOCK, buffers.nodes, buffers.scratch);
                let mut context = Vec::new();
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
                let (tokens, cached) =
                    cache.send(context.into_iter().map(|(_, text)| text).collect(), count);
                figures.turns += 1;
                figures.prompt_tokens += tokens;
                figures.cached_cost += cached_cost(tokens, cached);
                figures.history_prompt_tokens += history;
                figures.history_cached_cost += cached_cost(history, last_sent);
                last_sent = history;
            }
        }
        workspace.run(|buffers| {
            let loan =
                Loan::new(codec, NO_CLOCK, buffers.nodes, buffers.scratch).with_hooks(&mut counter);
            session.decode(loan, entry.frame.as_bytes()).map(drop)
        })?;
        history += entry.tokens;
        if entry.part == Part::SystemPrompt {
            system_prompts += entry.tokens;
        }
        was_model = is_model;
    }
    figures.checkpoints += session.status().checkpoints;
    Ok(())
}
