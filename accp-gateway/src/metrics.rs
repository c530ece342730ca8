//! What a gateway has done, as numbers and as Prometheus text.

use std::fmt::Write;

use crate::reply::Tokens;

/// What a gateway has done since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// Requests for an upstream, of any kind.
    pub requests: u64,
    /// Requests for a model's reply that were read, and that the upstream accepted.
    pub replies: u64,
    /// Those of the replies for which the provider gave usage figures.
    pub replies_with_usage: u64,
    /// The input tokens of the replies without folding. See `folded_input_tokens`.
    pub plain_input_tokens: u64,
    /// Their input tokens with folding, hidden rounds included. Whichever of the two was really sent
    /// is the provider's figure, and the other is our estimate, scaled to match. Where the provider
    /// gave no figure, both are estimates.
    pub folded_input_tokens: u64,
    /// All input tokens, by the provider's figures.
    pub provider_input_tokens: u64,
    /// Those of them that were read from its cache.
    pub provider_cached_tokens: u64,
    /// All output tokens, by the provider's figures.
    pub provider_output_tokens: u64,
    /// The model's calls of the recall tool.
    pub recalls: u64,
    /// Requests that the gateway made to answer them.
    pub hidden_rounds: u64,
    /// Requests that went on unchanged because they could not be folded.
    pub not_folded: u64,
    /// Folded requests that the upstream refused, so that the original was sent.
    pub fallbacks: u64,
    /// Requests that were sent again without stale thinking.
    pub thinking_retries: u64,
}

/// Our estimates of one reply's input tokens.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimate {
    /// The client's request.
    pub(crate) plain: u64,
    /// The folded request of the first round, and those of all rounds.
    pub(crate) first_round: u64,
    pub(crate) all_rounds: u64,
}

impl Totals {
    pub(crate) fn add_reply(&mut self, estimate: Estimate, rounds: &[Tokens], dry_run: bool) {
        let sum =
            |figure: fn(&Tokens) -> u64| rounds.iter().map(figure).fold(0, u64::saturating_add);
        let input = sum(|round| round.input);
        let (plain, folded) = match rounds.first() {
            None => (estimate.plain, estimate.all_rounds),
            Some(_) if estimate.plain == 0 => (input, input),
            Some(_) if dry_run => (input, scale(input, estimate.first_round, estimate.plain)),
            Some(first) => (
                scale(first.input, estimate.plain, estimate.first_round),
                input,
            ),
        };
        self.replies += 1;
        self.replies_with_usage += u64::from(!rounds.is_empty());
        for (total, more) in [
            (&mut self.plain_input_tokens, plain),
            (&mut self.folded_input_tokens, folded),
            (&mut self.provider_input_tokens, input),
            (&mut self.provider_cached_tokens, sum(|it| it.cache_read)),
            (&mut self.provider_output_tokens, sum(|it| it.output)),
        ] {
            *total = total.saturating_add(more);
        }
    }
}

/// `value` times `numerator` over `denominator`.
pub(crate) fn scale(value: u64, numerator: u64, denominator: u64) -> u64 {
    (value as f64 * numerator as f64 / denominator.max(1) as f64).round() as u64
}

/// What is read off other parts of the gateway when the metrics are asked for.
pub(crate) struct Readings {
    pub(crate) store_failures: u64,
    pub(crate) store_bytes: u64,
    pub(crate) held_bytes: u64,
    pub(crate) connections: u64,
}

pub(crate) fn prometheus_text(totals: &Totals, readings: &Readings) -> String {
    #[rustfmt::skip]
    let metrics = [
        ("requests_total", totals.requests, "Requests for an upstream."),
        ("replies_total", totals.replies, "Requests for a model's reply that were read and accepted."),
        ("plain_input_tokens_total", totals.plain_input_tokens, "Their input without folding."),
        ("folded_input_tokens_total", totals.folded_input_tokens, "Their input with folding."),
        ("provider_input_tokens_total", totals.provider_input_tokens, "Input, by the provider."),
        ("provider_cached_tokens_total", totals.provider_cached_tokens, "Input read from its cache."),
        ("provider_output_tokens_total", totals.provider_output_tokens, "Output, by the provider."),
        ("recalls_total", totals.recalls, "Calls of the recall tool."),
        ("hidden_rounds_total", totals.hidden_rounds, "Requests made to answer them."),
        ("not_folded_total", totals.not_folded, "Requests that could not be folded."),
        ("fallbacks_total", totals.fallbacks, "Originals sent after a refusal."),
        ("thinking_retries_total", totals.thinking_retries, "Retries without stale thinking."),
        ("store_failures_total", readings.store_failures, "Failures of Valkey or Redis."),
        ("store_bytes", readings.store_bytes, "Hidden rounds in memory."),
        ("held_bytes", readings.held_bytes, "Requests in memory."),
        ("connections", readings.connections, "Open connections of clients."),
    ];
    let mut text = String::new();
    for (name, value, help) in metrics {
        let kind = if name.ends_with("_total") {
            "counter"
        } else {
            "gauge"
        };
        let name = format!("accp_gateway_{name}");
        let _ = writeln!(
            text,
            "# HELP {name} {help}\n# TYPE {name} {kind}\n{name} {value}"
        );
    }
    text
}
