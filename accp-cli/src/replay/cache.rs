//! What a run of prompts costs under a provider's cache, in plain input tokens. Nothing expires.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use accp_fold::inspect::{CacheRules, Piece};

/// How many blocks each of Anthropic's breakpoints looks back for an entry.
const LOOK_BACK: usize = 20;
/// A recall is one more request. Besides the prompt, it costs the call at output's price, and a page.
const RECALL_TOKENS: f64 = 2000.0;

pub(crate) struct Cache {
    rules: CacheRules,
    stored: HashSet<u64>,
}

/// For each piece, a hash of it and all before it.
pub(crate) fn prefix_hashes(pieces: &[Piece<'_>]) -> Vec<u64> {
    let mut hasher = DefaultHasher::new();
    let hash_of = |piece: &Piece<'_>| {
        hasher.write_u64(piece.hash);
        hasher.finish()
    };
    pieces.iter().map(hash_of).collect()
}

impl Cache {
    pub(crate) fn new(rules: CacheRules) -> Self {
        Self {
            rules,
            stored: HashSet::new(),
        }
    }

    /// The price of `prompt`. Like a careful client, it marks the end of the first `fixed` pieces,
    /// which are the tools and the system prompt, and the end of all.
    pub(crate) fn charge(&mut self, prompt: &[Piece<'_>], fixed: usize) -> f64 {
        let rules = self.rules;
        let hashes = prefix_hashes(prompt);
        let mut total = 0;
        let mut tokens_through = Vec::new();
        for piece in prompt {
            total += piece.tokens;
            tokens_through.push(total);
        }
        let is_breakpoint = |&at: &usize| {
            let is_marked = prompt[at].is_marked || at + 1 == fixed || at + 1 == prompt.len();
            (is_marked || !rules.has_breakpoints) && tokens_through[at] >= rules.least_prefix
        };
        let breakpoints: Vec<usize> = (0..prompt.len()).filter(is_breakpoint).collect();

        let reach = if rules.has_breakpoints && rules.looks_back {
            LOOK_BACK
        } else {
            prompt.len()
        };
        let hit_from = |&at: &usize| {
            (0..=at)
                .rev()
                .take(reach)
                .find(|&at| self.stored.contains(&hashes[at]))
        };
        let tried = if reach == prompt.len() {
            1
        } else {
            breakpoints.len()
        };
        let hit = breakpoints.iter().rev().take(tried).find_map(hit_from);
        self.stored.extend(
            breakpoints
                .iter()
                .filter(|&&at| Some(at) >= hit)
                .map(|&at| hashes[at]),
        );

        let read = hit.map_or(0, |at| tokens_through[at]);
        let stored = breakpoints.last().map_or(0, |&at| tokens_through[at]);
        rules.prices.read * read as f64
            + rules.prices.write * (stored - read) as f64
            + (total - stored) as f64
    }

    /// The price of one recall from a prompt of `tokens`.
    pub(crate) fn recall(&self, tokens: usize) -> f64 {
        self.rules.prices.read * tokens as f64 + RECALL_TOKENS
    }
}
