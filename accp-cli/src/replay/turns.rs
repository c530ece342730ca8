//! Replays one conversation: [`replay`] folds the request before each reply, and prices both.

use std::collections::HashMap;

use accp_fold::inspect::{Inspected, Piece};
use accp_fold::{Error, Options, fold};
use memchr::memmem;

use super::cache::Cache;
use super::needs::{Needs, spelled_plainly};
use super::progress::Progress;

/// One request. Costs are in plain input tokens.
#[derive(serde::Serialize)]
pub(super) struct Turn {
    pub(super) plain_tokens: usize,
    pub(super) folded_tokens: usize,
    pub(super) plain_cost: f64,
    /// With a recall, if the turn is not complete.
    pub(super) folded_cost: f64,
    pub(super) recall_cost: f64,
    /// Whether the folded prompt shows all that the reply took from the history. `None` if the
    /// reply was not recorded.
    pub(super) is_complete: Option<bool>,
    /// The same for the lines that it edits. `None` if it edits none.
    pub(super) has_edited_lines: Option<bool>,
    pub(super) is_checkpoint: bool,
}

pub(super) fn replay(
    last_request: &str,
    options: &Options,
    progress: &mut Progress,
) -> Result<Vec<Turn>, Error> {
    let whole = Inspected::read(last_request, options)?;
    let mut options = options.clone();
    options.format = Some(whole.format());
    let mut plain_cache = Cache::new(whole.cache_rules());
    let mut folded_cache = Cache::new(whole.cache_rules());
    let mut texts = PlainTexts::default();
    let mut checkpoints = 0;
    let mut turns = Vec::new();
    let (whole_prompt, fixed) = prompt(&whole);
    for turn in 0..whole.turns() + usize::from(whole.awaits_reply()) {
        let request = whole.before_turn(turn);
        let folded = fold(&request, &options)?;
        let inspected = Inspected::read(&folded.request, &options)?;
        let (folded_prompt, folded_fixed) = prompt(&inspected);
        let plain_prompt = &whole_prompt[..whole.pieces_before(turn)];

        let is_recorded = turn < whole.turns();
        let mut needs = Needs::default();
        if is_recorded {
            whole.reply(turn).for_each(|said| needs.add(said));
        }
        let (history, shown) = (texts.of(plain_prompt), texts.of(&folded_prompt));
        let has = |text: &str, need: &str| memmem::find(text.as_bytes(), need.as_bytes()).is_some();
        let is_hidden = |need: &String| !has(&shown, need) && has(&history, need);
        let edits = needs.edited_lines.iter().any(|line| has(&history, line));
        let has_edited_lines = !needs.edited_lines.iter().any(is_hidden);
        let is_complete = has_edited_lines && !needs.values.iter().any(is_hidden);

        let folded_tokens = tokens(&folded_prompt);
        let recall_cost = if is_complete {
            0.0
        } else {
            folded_cache.recall(folded_tokens)
        };
        turns.push(Turn {
            plain_tokens: tokens(plain_prompt),
            folded_tokens,
            plain_cost: plain_cache.charge(plain_prompt, fixed),
            folded_cost: folded_cache.charge(&folded_prompt, folded_fixed) + recall_cost,
            recall_cost,
            is_complete: is_recorded.then_some(is_complete),
            has_edited_lines: edits.then_some(has_edited_lines),
            is_checkpoint: folded.report.checkpoints > checkpoints,
        });
        checkpoints = folded.report.checkpoints;
        progress.advance();
    }
    Ok(turns)
}

/// All of a request's pieces, and how many stand before its history.
fn prompt<'i>(request: &'i Inspected<'_>) -> (Vec<Piece<'i>>, usize) {
    let (mut pieces, history) = request.pieces();
    let fixed = pieces.len();
    pieces.extend(history);
    (pieces, fixed)
}

fn tokens(prompt: &[Piece<'_>]) -> usize {
    prompt.iter().map(|piece| piece.tokens).sum()
}

/// Each piece in its plain spelling, by its hash. Most pieces are in many prompts.
#[derive(Default)]
struct PlainTexts(HashMap<u64, String>);

impl PlainTexts {
    fn of(&mut self, prompt: &[Piece<'_>]) -> String {
        let mut all = String::new();
        for piece in prompt {
            all.push_str(
                self.0
                    .entry(piece.hash)
                    .or_insert_with(|| spelled_plainly(&piece.text)),
            );
            all.push('\n');
        }
        all
    }
}
