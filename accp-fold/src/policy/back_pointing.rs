//! Answers that only point back, as "unchanged since your last read" does. Once the earlier answer
//! has left, such a one says nothing, so it gets that one's reference.

use foldhash::HashMap;

use super::Plan;
use super::arrival::Shown;
use crate::conversation::Conversation;
use crate::request::block::Block;

/// What the note with the reference takes.
pub(super) const NOTE_TOKENS: usize = 25;
const PHRASES: [&str; 5] = [
    "unchanged since",
    "not changed since",
    "already read",
    "same as before",
    "earlier read",
];
const LONGEST_BYTES: usize = 400;

pub(super) fn points_back(result: &Block<'_>) -> bool {
    let [text] = result.texts() else { return false };
    let words = (text.value.len() <= LONGEST_BYTES).then(|| text.value.to_ascii_lowercase());
    words.is_some_and(|words| PHRASES.iter().any(|phrase| words.contains(phrase)))
}

pub(super) fn note_lost_answers(
    conversation: &Conversation<'_>,
    plan: &Plan<'_>,
    shown: &mut [Shown<'_>],
) {
    let request = conversation.request;
    let mut pointing: HashMap<usize, &mut Shown<'_>> = HashMap::default();
    pointing.extend(
        shown
            .iter_mut()
            .filter(|one| points_back(&request.blocks[one.block]))
            .map(|one| (one.block, one)),
    );
    if pointing.is_empty() {
        return;
    }
    // For each call's name and arguments, the turn and the block of its newest real answer.
    let mut answers = HashMap::default();
    for (turn, exchange) in request
        .turns
        .iter()
        .enumerate()
        .flat_map(|(turn, one)| one.exchanges.iter().map(move |exchange| (turn, *exchange)))
    {
        let (call, _) = request.exchange(exchange);
        let key = (&*call.name, &*call.arguments);
        if !points_back(&request.blocks[exchange.result]) {
            answers.insert(key, (turn, exchange.result));
        } else if let Some(shown) = pointing.get_mut(&exchange.result) {
            let lost = answers.get(&key).filter(|&&(turn, _)| !plan.is_whole(turn));
            shown.lost_answer = lost.map(|&(_, block)| block);
        }
    }
}
