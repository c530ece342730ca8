//! `accp stats`: what each form costs beside minified JSON.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use accp_core::Codec;
use accp_host::{Cost, Savings, Workspace};

use crate::input::{Input, JsonSplitter};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Treat each document as a lone value, not as a message
    #[arg(long)]
    value: bool,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let codec: Codec<'_> = Codec::new();
    let mut workspace: Workspace = Workspace::new();
    let mut savings: Savings = Savings::default();
    let mut last_progress: Option<Instant> = io::stderr().is_terminal().then(Instant::now);
    let status: ExitCode = arguments.input.for_each(JsonSplitter::new(arguments.value), false, |json, _| {
        if arguments.value {
            savings.add_value(&mut workspace, &codec, json)?;
        } else {
            savings.add_message(&mut workspace, &codec, json)?;
        }
        if let Some(last) = last_progress.as_mut().filter(|last| last.elapsed() > PROGRESS_INTERVAL) {
            // The cursor goes back to the line's start, so whatever is printed next covers this.
            let _ = write!(io::stderr(), "{} read…\r", savings.messages);
            *last = Instant::now();
        }
        Ok(())
    })?;
    if status == ExitCode::SUCCESS && arguments.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&savings)?)?;
    } else if status == ExitCode::SUCCESS {
        write_table(&mut io::stdout().lock(), &savings, if arguments.value { "value" } else { "message" })?;
    }
    Ok(status)
}

fn write_table(out: &mut impl Write, savings: &Savings, noun: &str) -> io::Result<()> {
    let plural: &str = if savings.messages == 1 { "" } else { "s" };
    writeln!(out, "{} {noun}{plural}, without envelopes; tokens are o200k_base", savings.messages)?;
    if savings.messages == 0 {
        return Ok(());
    }
    let json: Cost = savings.json;
    let forms: [(&str, Cost); 2] = [("canonical", savings.canonical), ("compact", savings.compact)];
    writeln!(out, "\n{:13} {:>12} {:>7} {:>12} {:>7}", "", "bytes", "share", "tokens", "share")?;
    for (name, Cost { bytes, tokens, .. }) in [("minified JSON", json), forms[0], forms[1]] {
        let (byte_share, token_share): (f64, f64) =
            (bytes as f64 / json.bytes as f64, tokens as f64 / json.tokens as f64);
        writeln!(out, "{name:13} {bytes:>12} {byte_share:>7.3} {tokens:>12} {token_share:>7.3}")?;
    }
    writeln!(out)?;
    for (name, cost) in forms {
        let percent: f64 = 100.0 * cost.tokens.abs_diff(json.tokens) as f64 / json.tokens as f64;
        if cost.tokens > json.tokens {
            writeln!(out, "The {name} form is larger than minified JSON here: {percent:.1}% more tokens.")?;
        } else if cost.bytes > json.bytes {
            writeln!(out, "The {name} form saves {percent:.1}% of the tokens, but is larger in bytes.")?;
        } else {
            writeln!(out, "The {name} form saves {percent:.1}% of the tokens.")?;
        }
    }
    Ok(())
}
