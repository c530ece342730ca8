//! The lines that say what a gateway saved.

use accp_gateway::Totals;

use crate::report;

pub(super) fn print(totals: &Totals, dry_run: bool) {
    for line in lines(totals, dry_run) {
        report::print(format_args!("accp: {line}"));
    }
}

fn lines(totals: &Totals, dry_run: bool) -> Vec<String> {
    let mut lines = vec![format!(
        "requests: {}; replies: {}; recalls: {}",
        totals.requests, totals.replies, totals.recalls
    )];
    let plain = totals.plain_input_tokens;
    let folded = totals.folded_input_tokens;
    if plain > 0 {
        let percent = 100.0 * plain.abs_diff(folded) as f64 / plain as f64;
        let direction = if folded <= plain { "fewer" } else { "more" };
        // What was really sent is exact if the provider counted all of it.
        let about = if totals.replies_with_usage == totals.replies {
            ""
        } else {
            "about "
        };
        lines.push(if dry_run {
            format!(
                "sent {about}{plain} input tokens; folding would have sent about {folded} \
                 ({percent:.0}% {direction})"
            )
        } else {
            format!(
                "sent {about}{folded} input tokens in place of about {plain} \
                 ({percent:.0}% {direction})"
            )
        });
    }
    if totals.replies_with_usage > 0 {
        lines.push(format!(
            "the provider counted {} input tokens, {} of them read from its cache, and {} output tokens",
            totals.provider_input_tokens,
            totals.provider_cached_tokens,
            totals.provider_output_tokens
        ));
    }
    let exceptions = [
        (totals.not_folded, "could not be folded"),
        (totals.fallbacks, "were refused when folded"),
        (totals.thinking_retries, "lost stale thinking"),
    ];
    for (count, what) in exceptions.into_iter().filter(|(count, _)| *count > 0) {
        lines.push(format!("requests that {what}: {count} (see --log info)"));
    }
    lines
}
