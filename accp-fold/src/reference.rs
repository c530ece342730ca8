//! References, which derive from content: [`References::new`] gives one to each block.
//!
//! So one that outlives a client's own compaction finds the same text, or none.

use std::fmt;
use std::ops::Range;

use foldhash::HashMap;
use twox_hash::XxHash3_64;

use crate::request::Request;
use crate::request::block::{Block, Kind};

const PREFIX: &str = "$cold.";
/// Nine digits take three tokens, fewer than any other spelling of as many bits.
const NUMBERS: Range<u64> = 100_000_000..1_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reference {
    /// One block, as `$cold.123456789`. A call's reference stands for its result too.
    Block(u64),
    /// A run of turns, as `$cold.123456789-12` for twelve.
    Turns(u64, usize),
}

impl fmt::Display for Reference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(number) => write!(out, "{PREFIX}{number}"),
            Self::Turns(number, turns) => write!(out, "{PREFIX}{number}-{turns}"),
        }
    }
}

impl Reference {
    /// Takes a reference as a model may write it: without its prefix, or with signs around it.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let text = text.trim_matches(|letter: char| !letter.is_alphanumeric());
        let text = text.strip_prefix(&PREFIX[1..]).unwrap_or(text);
        Some(match text.split_once('-') {
            None => Self::Block(text.parse().ok()?),
            Some((number, turns)) => Self::Turns(number.parse().ok()?, turns.parse().ok()?),
        })
    }
}

pub(crate) struct References {
    /// For each block. Zero for one that cannot be recalled.
    numbers: Vec<u64>,
    /// The first block with each number.
    blocks: HashMap<u64, usize>,
    /// For each call, its result.
    results: Vec<Option<usize>>,
    /// For each turn and one more, the sum of the hashes of the turns before it.
    sums: Vec<u64>,
}

impl References {
    pub(crate) fn new(request: &Request<'_>) -> Self {
        let mut this = Self {
            numbers: vec![0; request.blocks.len()],
            blocks: HashMap::default(),
            results: vec![None; request.blocks.len()],
            sums: vec![0],
        };
        let mut is_copy = vec![false; request.blocks.len()];
        let mut sum = 0_u64;
        for turn in &request.turns {
            for &exchange in &turn.exchanges {
                // What the recall tool answered has its references elsewhere.
                if request.is_recall(request.exchange(exchange).0) {
                    is_copy[exchange.result] = true;
                } else {
                    this.results[exchange.call] = Some(exchange.result);
                }
            }
            let mut turn_hash = 0;
            for at in turn.blocks.clone().filter(|&at| !is_copy[at]) {
                if this.content(request, at).next().is_some() {
                    let number = this.assign(request, at);
                    // Clients may drop old reasoning, which must not change a checkpoint.
                    if !matches!(request.blocks[at].kind, Kind::Reasoning(_)) {
                        turn_hash = XxHash3_64::oneshot_with_seed(turn_hash, &number.to_le_bytes());
                    }
                }
            }
            sum = sum.wrapping_add(turn_hash);
            this.sums.push(sum);
        }
        this
    }

    /// Where two contents would share a number, the later one is hashed again.
    fn assign(&mut self, request: &Request<'_>, at: usize) -> u64 {
        for attempt in 0.. {
            let hash = self.content(request, at).fold(attempt, |hash, text| {
                XxHash3_64::oneshot(text.as_bytes())
                    .wrapping_add(hash)
                    .wrapping_mul(ODD)
                    .rotate_left(31)
            });
            self.numbers[at] = number(hash);
            let first = *self.blocks.entry(self.numbers[at]).or_insert(at);
            if first == at || self.content(request, first).eq(self.content(request, at)) {
                break;
            }
        }
        self.numbers[at]
    }

    /// All that the block's reference stands for. Ids and cache marks are no part of it.
    fn content<'r>(
        &self,
        request: &'r Request<'_>,
        at: usize,
    ) -> impl Iterator<Item = &'r str> + use<'r> {
        let block: &'r Block<'r> = &request.blocks[at];
        let own: [Option<&str>; 3] = match &block.kind {
            Kind::Call(call) => [Some("call"), Some(&call.name), Some(&call.arguments)],
            Kind::Words(words) => [Some("words"), Some(&words.text), None],
            Kind::Reasoning(reasoning) => [Some("reasoning"), Some(&reasoning.text), None],
            Kind::Result(_) => [Some("result"), None, None],
            Kind::UserText(_) | Kind::UserAttachment(_) => [Some("user"), None, None],
            Kind::Instructions(_) | Kind::Compaction(_) | Kind::Unknown(_) => [None; 3],
        };
        let parts: &'r Block<'r> = &request.blocks[self.results[at].unwrap_or(at)];
        let texts = parts.texts().iter().map(|text| &*text.value);
        let attachments = parts
            .attachments()
            .iter()
            .map(|attachment| &*attachment.data);
        own.into_iter().flatten().chain(texts).chain(attachments)
    }

    pub(crate) fn is_recallable(&self, block: usize) -> bool {
        self.numbers[block] != 0
    }

    pub(crate) fn of_block(&self, block: usize) -> Reference {
        Reference::Block(self.numbers[block])
    }

    pub(crate) fn of_turns(&self, turns: Range<usize>) -> Reference {
        let hash = self.sums[turns.end].wrapping_sub(self.sums[turns.start]);
        Reference::Turns(number(hash), turns.len())
    }

    pub(crate) fn result_of(&self, call: usize) -> Option<usize> {
        self.results[call]
    }

    pub(crate) fn find_block(&self, number: u64) -> Option<usize> {
        self.blocks.get(&number).copied()
    }

    pub(crate) fn find_turns(&self, number: u64, turns: usize) -> Option<Range<usize>> {
        let mut runs = (turns.max(1)..self.sums.len()).map(|end| end - turns..end);
        runs.find(|run| self.of_turns(run.clone()) == Reference::Turns(number, turns))
    }
}

/// Multiplying by it mixes a hash and loses none of its bits.
const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

fn number(hash: u64) -> u64 {
    NUMBERS.start + hash % (NUMBERS.end - NUMBERS.start)
}
