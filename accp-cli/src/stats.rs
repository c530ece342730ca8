//! `accp stats`: what each form costs beside minified JSON.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use accp_host::{Cost, Savings, Workspace};

use crate::input::{Input, JsonSplitter};
use crate::schema::SchemaPaths;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);
const TOKENIZER: &str = "o200k_base";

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
    #[command(flatten)]
    schemas: SchemaPaths,
}

#[derive(serde::Serialize)]
struct Figures {
    #[serde(flatten)]
    savings: Savings,
    tokenizer: &'static str,
}

/// A line on a terminal that counts what has been read. Dropping it clears the line.
struct Progress {
    shown_at: Instant,
    width: usize,
}

impl Progress {
    fn update(&mut self, savings: &Savings, noun: &str) {
        if self.shown_at.elapsed() > PROGRESS_INTERVAL {
            let line = format!(
                "{} {noun}s, {} MB",
                savings.messages,
                savings.json.bytes / 1_000_000
            );
            // The cursor goes back to the line's start, so that a report of bad input covers this.
            let _ = write!(io::stderr(), "{line}\r");
            self.shown_at = Instant::now();
            self.width = line.len();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.width > 0 {
            let _ = write!(io::stderr(), "{:width$}\r", "", width = self.width);
        }
    }
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let schemas = arguments.schemas.load()?;
    let codec = schemas.codec();
    let noun = if arguments.value { "value" } else { "message" };
    let mut workspace = Workspace::new();
    let mut savings = Savings::default();
    let mut progress = io::stderr().is_terminal().then(|| Progress {
        shown_at: Instant::now(),
        width: 0,
    });
    let splitter = JsonSplitter::new(arguments.value);
    let status = arguments.input.for_each(splitter, false, |json, _| {
        if arguments.value {
            savings.add_value(&mut workspace, &codec, json)?;
        } else {
            savings.add_message(&mut workspace, &codec, json)?;
        }
        if let Some(progress) = &mut progress {
            progress.update(&savings, noun);
        }
        Ok(())
    })?;
    drop(progress);
    if status != ExitCode::SUCCESS {
        return Ok(status);
    }
    if arguments.json {
        let figures = Figures {
            savings,
            tokenizer: TOKENIZER,
        };
        writeln!(io::stdout(), "{}", serde_json::to_string(&figures)?)?;
    } else {
        write_table(&mut io::stdout().lock(), &savings, noun)?;
    }
    Ok(status)
}

fn write_table(out: &mut impl Write, savings: &Savings, noun: &str) -> io::Result<()> {
    let plural = if savings.messages == 1 { "" } else { "s" };
    writeln!(
        out,
        "{} {noun}{plural}, without envelopes; tokens are {TOKENIZER}",
        savings.messages
    )?;
    if savings.messages == 0 {
        return Ok(());
    }
    let json = savings.json;
    let forms = [
        ("canonical", savings.canonical),
        ("compact", savings.compact),
    ];
    writeln!(
        out,
        "\n{:13} {:>12} {:>7} {:>12} {:>7}",
        "", "bytes", "share", "tokens", "share"
    )?;
    for (name, Cost { bytes, tokens, .. }) in [("minified JSON", json), forms[0], forms[1]] {
        let byte_share = bytes as f64 / json.bytes as f64;
        let token_share = tokens as f64 / json.tokens as f64;
        writeln!(
            out,
            "{name:13} {bytes:>12} {byte_share:>7.3} {tokens:>12} {token_share:>7.3}"
        )?;
    }
    writeln!(out)?;
    for (name, cost) in forms {
        let percent = 100.0 * cost.tokens.abs_diff(json.tokens) as f64 / json.tokens as f64;
        if cost.tokens > json.tokens {
            writeln!(
                out,
                "The {name} form is larger than minified JSON here: {percent:.1}% more tokens."
            )?;
        } else if cost.bytes > json.bytes {
            writeln!(
                out,
                "The {name} form saves {percent:.1}% of the tokens, but is larger in bytes."
            )?;
        } else {
            writeln!(out, "The {name} form saves {percent:.1}% of the tokens.")?;
        }
    }
    Ok(())
}
