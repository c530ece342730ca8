//! `accp session replay`: what sessions would save on a recorded log.
//!
//! [`run()`] reads the log, replays it once for each choice of settings, and prints the figures.
//! Each conversation runs through a session of its own. The session's context is compared with the
//! history, which is every earlier message in minified JSON without its envelope. The cache
//! and what a reply needs are those of [`crate::replay`].

mod conversation;
mod figures;
mod log;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::process::ExitCode;

use accp_core::Error;
use accp_core::session::{Settings, Tokenizer};
use accp_host::count_o200k_tokens;
use serde::Serialize;

use self::figures::Figures;
use self::log::Log;
use super::options::{EXACT_TOKENIZER, tokenizer_names};
use crate::input::{Input, JsonSplitter};
use crate::schema::SchemaPaths;

/// Tried beside the two presets, with the default's other settings.
const THRESHOLDS: [u32; 5] = [200, 800, 1600, 3200, 6400];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    schemas: SchemaPaths,
    /// Try these checkpoint thresholds beside the presets
    #[arg(long, value_name = "TOKENS", value_delimiter = ',', default_values_t = THRESHOLDS)]
    checkpoint_tokens: Vec<u32>,
    /// Whose tokens the sessions estimate; o200k counts them exactly
    #[arg(long, value_name = "NAME", default_value = "claude", value_parser = tokenizer_names())]
    tokenizer: String,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

const LEGEND: &str = "
Against the whole history in minified JSON, in o200k_base tokens; above 1, sessions cost more:
  context  the context before each tool call, without system prompts
  prompt   the whole prompt at each model turn
  cached   its price under Anthropic's cache
  bill     the same, with a recall for each turn that is not complete
held is the share of the needed values (paths, names and figures) that the prompt showed,
and complete the share of the turns in which it showed them all.";

#[derive(Serialize)]
struct Report {
    messages: u64,
    conversations: usize,
    runs: Vec<Run>,
}

#[derive(Serialize)]
struct Run {
    preset: Option<&'static str>,
    checkpoint_tokens: u32,
    summary_tokens: u32,
    rollup_tokens: u32,
    context_share: Option<f64>,
    held_share: Option<f64>,
    prompt_share: Option<f64>,
    cached_share: Option<f64>,
    bill_share: Option<f64>,
    complete_share: Option<f64>,
    #[serde(flatten)]
    figures: Figures,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let schemas = arguments.schemas.load()?;
    let mut log = Log::new(schemas.codec(), &count_o200k_tokens);
    let status = arguments
        .input
        .for_each(JsonSplitter::new(false), false, |json, _| {
            Ok(log.push(json)?)
        })?;
    if status != ExitCode::SUCCESS {
        return Ok(status);
    }
    let tokenizer = match arguments.tokenizer.as_str() {
        EXACT_TOKENIZER => {
            log.count_exactly();
            Tokenizer::Gpt
        }
        name => name.parse()?,
    };
    let mut choices = vec![
        (Some("default"), Settings::DEFAULT),
        (Some("cached"), Settings::CACHED),
    ];
    for &threshold in &arguments.checkpoint_tokens {
        let mut settings = Settings::DEFAULT;
        settings.checkpoint_tokens = threshold;
        choices.push((None, settings));
    }
    let runs = choices.into_iter().map(|(preset, mut settings)| {
        settings.tokenizer = tokenizer;
        replay(&log, preset, settings)
    });
    let runs: Vec<Run> = runs.collect::<Result<_, Error>>()?;
    let report = Report {
        messages: log.messages(),
        conversations: log.conversations(),
        runs,
    };
    if arguments.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?;
    } else {
        write_table(&mut io::stdout().lock(), &report)?;
    }
    Ok(status)
}

fn replay(log: &Log<'_>, preset: Option<&'static str>, settings: Settings) -> Result<Run, Error> {
    let figures = log.replay(settings)?;
    Ok(Run {
        preset,
        checkpoint_tokens: settings.checkpoint_tokens,
        summary_tokens: settings.summary_tokens,
        rollup_tokens: settings.rollup_tokens,
        context_share: figures.context_share(),
        held_share: figures.held_share(),
        prompt_share: figures.prompt_share(),
        cached_share: figures.cached_share(),
        bill_share: figures.bill_share(),
        complete_share: figures.complete_share(),
        figures,
    })
}

fn write_table(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let Figures {
        turns,
        tool_calls,
        needed_values,
        ..
    } = report.runs[0].figures;
    writeln!(
        out,
        "messages {}, conversations {}, model turns {turns},",
        report.messages, report.conversations
    )?;
    writeln!(
        out,
        "tool calls {tool_calls}, values that the model needed from earlier messages {needed_values}\n"
    )?;
    writeln!(
        out,
        "preset   threshold  checkpoints  context   held  complete  prompt  cached    bill"
    )?;
    for run in &report.runs {
        let [context, held, complete, prompt, cached, bill] = [
            run.context_share,
            run.held_share,
            run.complete_share,
            run.prompt_share,
            run.cached_share,
            run.bill_share,
        ]
        .map(|share| share.map_or_else(|| "-".to_owned(), |share| format!("{share:.3}")));
        let preset = run.preset.unwrap_or("");
        let threshold = run.checkpoint_tokens;
        let checkpoints = run.figures.checkpoints;
        writeln!(
            out,
            "{preset:8} {threshold:>9} {checkpoints:>12} {context:>8} {held:>6} \
             {complete:>9} {prompt:>7} {cached:>7} {bill:>7}"
        )?;
    }
    writeln!(out, "{LEGEND}")
}
