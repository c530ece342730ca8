//! The price of a series of prompts, with and without a prefix cache.

/// What a cached token costs, as a share of a fresh one.
const CACHED_PRICE: f64 = 0.1;

pub(super) fn cached_cost(tokens: u64, cached: u64) -> f64 {
    (tokens - cached) as f64 + cached as f64 * CACHED_PRICE
}

/// The previous prompt: each entry with its tokens.
#[derive(Default)]
pub(super) struct Cache(Vec<(String, u64)>);

impl Cache {
    /// Sends a prompt, and returns its tokens and how many of them were cached.
    pub(super) fn send(
        &mut self,
        prompt: Vec<String>,
        count: &dyn Fn(&str) -> usize,
    ) -> (u64, u64) {
        let shared = self
            .0
            .iter()
            .zip(&prompt)
            .take_while(|((old, _), new)| old == *new)
            .count();
        self.0.truncate(shared);
        let cached = self.tokens();
        for entry in prompt.into_iter().skip(shared) {
            let tokens = count(&entry) as u64;
            self.0.push((entry, tokens));
        }
        (self.tokens(), cached)
    }

    fn tokens(&self) -> u64 {
        self.0.iter().map(|(_, tokens)| tokens).sum()
    }
}
