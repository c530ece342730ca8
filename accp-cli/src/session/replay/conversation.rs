//! Runs one conversation through a session, and measures it on the way: [`replay`].

use std::collections::{BTreeSet, HashMap};

use accp_core::session::{Audit, Hooks, Loan, MessageKind, Origin, Recall, Session, Settings};
use accp_core::{Codec, Error};
use accp_fold::inspect::{CacheRules, Piece};
use accp_host::{MemoryStore, Workspace};

use super::figures::Figures;
use crate::replay::cache::Cache;
use crate::replay::needs::spelled_plainly;

/// So that no recorded frame has expired.
const NO_CLOCK: u64 = 0;

/// Who a message is from, as far as the figures care.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    SystemPrompt,
    ToolCall,
    ModelText,
    Other,
}

impl Part {
    pub(super) fn is_models(self) -> bool {
        matches!(self, Self::ToolCall | Self::ModelText)
    }
}

/// One recorded message.
pub(super) struct Entry {
    pub(super) part: Part,
    /// The frame, with a whole envelope.
    pub(super) frame: String,
    /// The tokens of its minified JSON without the envelope.
    pub(super) tokens: usize,
    /// That JSON, [`spelled_plainly`].
    pub(super) text: String,
    /// What the model took for it from the messages before its turn.
    pub(super) needed: BTreeSet<String>,
}

/// The entries of a context: each one's kind, and its text with a line break.
type Context = Vec<(MessageKind, String)>;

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
    let mut meter = Meter::new(count, figures);
    for (place, entry) in entries.iter().enumerate() {
        let (history, rest) = entries.split_at(place);
        let follows_model = history.last().is_some_and(|last| last.part.is_models());
        let is_turn = entry.part.is_models() && !follows_model;
        if is_turn || entry.part == Part::ToolCall {
            let context = workspace.run(|buffers| {
                let loan = Loan::new(codec, NO_CLOCK, buffers.nodes, buffers.scratch);
                let mut context = Context::new();
                session.context_messages(loan, &mut |shown| {
                    context.push((shown.kind, format!("{}\n", shown.text)))
                })?;
                Ok(context)
            })?;
            if entry.part == Part::ToolCall {
                meter.tool_call(history, &context);
            }
            if is_turn {
                meter.plain_turn(history);
                meter.session_turn(&context, rest);
            }
        }
        workspace.run(|buffers| {
            let loan =
                Loan::new(codec, NO_CLOCK, buffers.nodes, buffers.scratch).with_hooks(&mut counter);
            session.decode(loan, entry.frame.as_bytes()).map(drop)
        })?;
    }
    figures.checkpoints += session.status().checkpoints;
    Ok(())
}

/// Adds one conversation's prompts to the figures, with a session and without.
struct Meter<'m> {
    count: &'m dyn Fn(&str) -> usize,
    figures: &'m mut Figures,
    plain_cache: Cache,
    session_cache: Cache,
    /// For each text that has been in a prompt, a number of its own and its tokens.
    known: HashMap<String, (u64, usize)>,
}

impl<'m> Meter<'m> {
    fn new(count: &'m dyn Fn(&str) -> usize, figures: &'m mut Figures) -> Self {
        Self {
            count,
            figures,
            plain_cache: Cache::new(CacheRules::anthropic()),
            session_cache: Cache::new(CacheRules::anthropic()),
            known: HashMap::new(),
        }
    }

    fn tool_call(&mut self, history: &[Entry], context: &Context) {
        let unpinned = context
            .iter()
            .filter(|(kind, _)| *kind != MessageKind::Pinned);
        let text: String = unpinned.map(|(_, text)| text.as_str()).collect();
        let said = history
            .iter()
            .filter(|entry| entry.part != Part::SystemPrompt);
        self.figures.tool_calls += 1;
        self.figures.context_tokens += (self.count)(&text) as u64;
        self.figures.history_tokens += said.map(|entry| entry.tokens as u64).sum::<u64>();
    }

    fn plain_turn(&mut self, history: &[Entry]) {
        let pieces = (0..)
            .zip(history)
            .map(|(id, entry)| piece(id, entry.tokens));
        let prompt: Vec<_> = pieces.collect();
        let system_prompts = history
            .iter()
            .take_while(|entry| entry.part == Part::SystemPrompt);
        self.figures.history_prompt_tokens += tokens(&prompt) as u64;
        self.figures.history_cached_cost +=
            self.plain_cache.charge(&prompt, system_prompts.count());
    }

    /// `rest` starts with the model's reply.
    fn session_turn(&mut self, context: &Context, rest: &[Entry]) {
        let mut prompt = vec![self.piece_of(Recall::DEFINITION)];
        prompt.extend(context.iter().map(|(_, text)| self.piece_of(text)));
        // A careful client also marks the last summary, since the next checkpoint leaves it as it is.
        if let Some(last) = context
            .iter()
            .rposition(|(kind, _)| *kind == MessageKind::Summary)
        {
            prompt[1 + last].is_marked = true;
        }
        let pins = context
            .iter()
            .take_while(|(kind, _)| *kind == MessageKind::Pinned);

        let shown: String = context
            .iter()
            .map(|(_, text)| spelled_plainly(text) + "\n")
            .collect();
        let reply = rest.iter().take_while(|entry| entry.part.is_models());
        let needed: BTreeSet<&String> = reply.flat_map(|entry| &entry.needed).collect();
        let held = needed
            .iter()
            .filter(|need| shown.contains(need.as_str()))
            .count();

        let figures = &mut *self.figures;
        figures.turns += 1;
        figures.needed_values += needed.len() as u64;
        figures.held_values += held as u64;
        figures.prompt_tokens += tokens(&prompt) as u64;
        figures.cached_cost += self.session_cache.charge(&prompt, 1 + pins.count());
        if held < needed.len() {
            figures.recalls += 1;
            figures.recall_cost += self.session_cache.recall(tokens(&prompt));
        }
    }

    fn piece_of(&mut self, text: &str) -> Piece<'static> {
        let next_id = self.known.len() as u64;
        let known = self.known.entry(text.into());
        let (id, tokens) = *known.or_insert_with(|| (next_id, (self.count)(text)));
        piece(id, tokens)
    }
}

/// A cache tells pieces apart by their hash alone, and never reads their text.
fn piece(hash: u64, tokens: usize) -> Piece<'static> {
    Piece {
        text: "".into(),
        hash,
        tokens,
        is_marked: false,
    }
}

fn tokens(prompt: &[Piece<'_>]) -> usize {
    prompt.iter().map(|piece| piece.tokens).sum()
}
