//! Cuts the blocks into turns, and pairs each call with its result: [`turns`].

use std::ops::Range;

use foldhash::HashMap;

use super::block::{Block, Kind};

/// One reply of the model, and what answered it.
pub(crate) struct Turn {
    pub(crate) blocks: Range<usize>,
    pub(crate) exchanges: Vec<Exchange>,
    /// Whether a call or a result has its other half in another turn, or nowhere.
    pub(crate) has_loose_end: bool,
}

/// The places of a call and of its result among the blocks.
#[derive(Clone, Copy)]
pub(crate) struct Exchange {
    pub(crate) call: usize,
    pub(crate) result: usize,
}

/// The first turn starts with the first reply to the user. What stands before it never leaves.
pub(super) fn turns(blocks: &[Block<'_>]) -> Vec<Turn> {
    let is_from_user =
        |block: &Block<'_>| !block.is_reply && !matches!(block.kind, Kind::Instructions(_));
    let first_message = blocks.iter().position(is_from_user).unwrap_or(blocks.len());
    let starts_turn = |&at: &usize| blocks[at].is_reply && !blocks[at - 1].is_reply;
    let mut starts = (first_message + 1..blocks.len())
        .filter(starts_turn)
        .peekable();
    let mut turns = Vec::new();
    while let Some(start) = starts.next() {
        let end = starts.peek().copied().unwrap_or(blocks.len());
        turns.push(paired(blocks, start..end));
    }
    turns
}

fn paired(blocks: &[Block<'_>], range: Range<usize>) -> Turn {
    let mut unanswered: HashMap<&str, usize> = HashMap::default();
    let mut turn = Turn {
        blocks: range.clone(),
        exchanges: Vec::new(),
        has_loose_end: false,
    };
    for at in range {
        match &blocks[at].kind {
            Kind::Call(call) => turn.has_loose_end |= unanswered.insert(&call.id, at).is_some(),
            Kind::Result(outcome) => match unanswered.remove(&*outcome.call_id) {
                Some(call) => turn.exchanges.push(Exchange { call, result: at }),
                None => turn.has_loose_end = true,
            },
            _ => {}
        }
    }
    turn.has_loose_end |= !unanswered.is_empty();
    turn
}
