//! Adds the turns up, and writes the result as text or as JSON.

use std::fmt::Write;

use serde_json::{Value, json};

use super::chart;
use super::turns::Turn;

pub(super) struct Replayed {
    pub(super) name: String,
    pub(super) turns: Vec<Turn>,
}

#[derive(Default, serde::Serialize)]
struct Totals {
    turns: usize,
    checkpoints: usize,
    plain_tokens: usize,
    folded_tokens: usize,
    plain_bill: f64,
    folded_bill: f64,
    /// Folded over plain: the bill, the bill without recalls, and the tokens sent.
    bill: f64,
    bare: f64,
    prompt: f64,
    /// Shares of the recorded replies, and of those that edit.
    complete: Option<f64>,
    edits: Option<f64>,
    recalls: usize,
}

impl Totals {
    fn of<'t>(turns: impl Iterator<Item = &'t Turn> + Clone) -> Self {
        let mut totals = Self::default();
        let mut recall_bill = 0.0;
        for turn in turns.clone() {
            totals.turns += 1;
            totals.checkpoints += usize::from(turn.is_checkpoint);
            totals.recalls += usize::from(turn.is_complete == Some(false));
            totals.plain_tokens += turn.plain_tokens;
            totals.folded_tokens += turn.folded_tokens;
            totals.plain_bill += turn.plain_cost;
            totals.folded_bill += turn.folded_cost;
            recall_bill += turn.recall_cost;
        }
        Self {
            bill: totals.folded_bill / totals.plain_bill,
            bare: (totals.folded_bill - recall_bill) / totals.plain_bill,
            prompt: totals.folded_tokens as f64 / totals.plain_tokens as f64,
            complete: share(turns.clone().filter_map(|turn| turn.is_complete)),
            edits: share(turns.filter_map(|turn| turn.has_edited_lines)),
            ..totals
        }
    }

    fn of_all(conversations: &[Replayed]) -> Self {
        Self::of(
            conversations
                .iter()
                .flat_map(|conversation| &conversation.turns),
        )
    }
}

fn share(cases: impl Iterator<Item = bool> + Clone) -> Option<f64> {
    let all = cases.clone().count();
    (all > 0).then(|| cases.filter(|&holds| holds).count() as f64 / all as f64)
}

/// There is always one.
pub(super) fn longest(conversations: &[Replayed]) -> &Replayed {
    conversations
        .iter()
        .max_by_key(|conversation| conversation.turns.len())
        .unwrap_or(&conversations[0])
}

fn worst_bill(conversations: &[Replayed]) -> f64 {
    conversations
        .iter()
        .map(|conversation| Totals::of(conversation.turns.iter()).bill)
        .fold(0.0, f64::max)
}

pub(super) fn json(conversations: &[Replayed]) -> Value {
    let of_one = |conversation: &Replayed| {
        let mut figures = json!(Totals::of(conversation.turns.iter()));
        figures["name"] = json!(conversation.name);
        figures["each_turn"] = json!(conversation.turns);
        figures
    };
    let mut figures = json!(Totals::of_all(conversations));
    figures["worst"] = json!(worst_bill(conversations));
    figures["conversations"] = conversations.iter().map(of_one).collect();
    figures
}

pub(super) fn text(conversations: &[Replayed]) -> String {
    let totals = Totals::of_all(conversations);
    let mut text = format!(
        "conversations: {}, turns: {}, checkpoints: {}\n\n{:34}{:>12}{:>12}{:>8}\n",
        conversations.len(),
        totals.turns,
        totals.checkpoints,
        "in estimated input tokens",
        "plain",
        "folded",
        "ratio",
    );
    let rows = [
        (
            "prompts",
            totals.plain_tokens as f64,
            totals.folded_tokens as f64,
        ),
        (
            "bill, with the cache",
            totals.plain_bill,
            totals.bare * totals.plain_bill,
        ),
        (
            "bill, with the cache and recalls",
            totals.plain_bill,
            totals.folded_bill,
        ),
    ];
    for (name, plain, folded) in rows {
        let _ = writeln!(
            text,
            "{name:34}{plain:12.0}{folded:12.0}{:8.2}",
            folded / plain
        );
    }
    if conversations.len() > 1 {
        let _ = writeln!(
            text,
            "{:58}{:8.2}",
            "  in the worst conversation",
            worst_bill(conversations)
        );
    }
    if let Some(complete) = totals.complete {
        let _ = writeln!(
            text,
            "\n{:.1}% of turns are complete: the folded prompt shows each path, name and figure that the\n\
             reply took from the history. Recalls billed for the others: {}.",
            100.0 * complete,
            totals.recalls,
        );
    }
    if let Some(edits) = totals.edits {
        let _ = writeln!(
            text,
            "{:.1}% of edits have all of their old text in the prompt.",
            100.0 * edits
        );
    }
    text + "\n" + &chart::text(longest(conversations))
}
