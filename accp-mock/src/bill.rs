//! A prompt cache that can be read only where an earlier request had a breakpoint, and its bill.

use std::collections::HashSet;

use crate::prompt::{Block, Prompt, hash_of};
use crate::{Api, Usage};

/// Prices are multiples of that of plain input.
const WRITE_PRICE: f64 = 1.25;
const MIN_CACHED_TOKENS: usize = 1024;
/// How many blocks before a breakpoint Anthropic looks for an entry.
const LOOK_BACK: usize = 20;
const PICTURE_TOKENS: usize = 1000;
/// For the role and the other framing of a block.
const FRAMING_TOKENS: usize = 4;

fn read_price(model: &str) -> f64 {
    match model {
        "claude-fable-5-1" => 0.025,
        "claude-opus-5-5" => 0.05,
        _ => 0.1,
    }
}

#[derive(Default)]
pub(crate) struct Cache {
    /// The hashes of the prefixes that were written.
    entries: HashSet<u64>,
    /// All input so far, in tokens at the plain price.
    pub(crate) bill: f64,
}

/// Like a real provider, the mock does not count as accp estimates.
pub(crate) fn tokens(text: &str) -> usize {
    text.len().div_ceil(4)
}

fn count(block: &Block) -> usize {
    FRAMING_TOKENS + tokens(&block.name) + tokens(&block.text) + block.pictures * PICTURE_TOKENS
}

impl Cache {
    pub(crate) fn charge(&mut self, prompt: &Prompt) -> Usage {
        // For each block, the hash and the tokens of the prefix that ends with it.
        let mut prefixes = Vec::new();
        let mut prefix = hash_of(prompt.model());
        let mut input = 0;
        for block in &prompt.blocks {
            input += count(block);
            prefix = hash_of((prefix, block));
            prefixes.push((prefix, input));
        }

        let is_anthropic = prompt.api == Api::Anthropic;
        let marks_end = !is_anthropic || prompt.request["cache_control"].is_object();
        let breakpoints: Vec<usize> = (0..prefixes.len())
            .filter(|&at| prompt.blocks[at].is_marked || (marks_end && at + 1 == prefixes.len()))
            .filter(|&at| prefixes[at].1 >= MIN_CACHED_TOKENS)
            .collect();
        let look_back = if is_anthropic { LOOK_BACK } else { usize::MAX };
        let reachable = breakpoints
            .iter()
            .flat_map(|&at| &prefixes[at.saturating_sub(look_back)..=at]);
        let hits = reachable.filter(|(prefix, _)| self.entries.contains(prefix));
        let read = hits.map(|&(_, tokens)| tokens).max().unwrap_or(0);
        let written = breakpoints.last().map_or(0, |&at| prefixes[at].1 - read);
        self.entries
            .extend(breakpoints.iter().map(|&at| prefixes[at].0));

        self.bill += read as f64 * read_price(prompt.model())
            + written as f64 * WRITE_PRICE
            + (input - read - written) as f64;
        Usage {
            input,
            read,
            written,
            output: 0,
        }
    }
}
