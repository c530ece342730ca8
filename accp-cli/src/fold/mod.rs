//! `accp fold`: requests to a model in, shorter ones out.

mod flags;
pub(crate) mod recall;
mod requests;

use std::io::{self, Write};
use std::process::ExitCode;

use accp_fold::{Folded, Header, fold};
use serde_json::json;

pub(crate) use flags::FoldFlags;
pub(crate) use requests::for_each_request;

use crate::input::Input;
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// For each request, print a line of JSON on standard error: its headers, and what was done
    #[arg(long)]
    report: bool,
    #[command(flatten)]
    flags: FoldFlags,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let options = arguments.flags.options();
    options.check()?;
    let mut announced: Vec<Header> = Vec::new();
    for_each_request(&arguments.input, |request, out| {
        let folded = fold(request, &options)?;
        write_on_one_line(&folded.request, out)?;
        if arguments.report {
            report::print(report_of(&folded));
            return Ok(());
        }
        for header in folded.headers {
            if !announced.contains(&header) {
                report::print(format_args!(
                    "accp: send the header `{}: {}`",
                    header.name, header.value
                ));
                announced.push(header);
            }
        }
        if folded.report.is_over_budget {
            let tokens = folded.report.tokens_after;
            report::print(format_args!(
                "accp: over the budget: about {tokens} tokens cannot leave"
            ));
        }
        Ok(())
    })
}

/// No string of JSON has a raw line break, so the blanks around one mean nothing.
fn write_on_one_line(json: &str, out: &mut impl Write) -> io::Result<()> {
    for line in json.split('\n').flat_map(|line| line.split('\r')) {
        out.write_all(line.trim_ascii().as_bytes())?;
    }
    out.write_all(b"\n")
}

fn report_of(folded: &Folded<'_>) -> serde_json::Value {
    let report = &folded.report;
    let headers = folded
        .headers
        .iter()
        .map(|header| (header.name, header.value));
    json!({
        "format": folded.format.name(),
        "headers": serde_json::Value::from_iter(headers),
        "recall_name": folded.recall_name,
        "tokens_before": report.tokens_before,
        "tokens_after": report.tokens_after,
        "turns": report.turns,
        "folded_turns": report.folded_turns,
        "checkpoints": report.checkpoints,
        "turns_without_reasoning": report.turns_without_reasoning,
        "is_over_budget": report.is_over_budget,
    })
}
