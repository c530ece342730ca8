//! `accp recall`: what the recall tool answers for a request.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use accp_fold::recall;
use anyhow::{Context, anyhow};

use super::{FoldFlags, for_each_request};
use crate::input::{Failure, Input};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The request as it was before folding; `-` for standard input
    file: PathBuf,
    /// The call's arguments, such as '{"query":"disk full"}'
    arguments: String,
    /// Print JSON with `is_error` and `content`, the result as the request's format writes it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: FoldFlags,
}

/// A bad call gets its answer too, and the status 1.
pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let options = arguments.flags.options();
    options.check()?;
    let name = arguments.file.display().to_string();
    let mut answer = None;
    let status = for_each_request(&Input::of(arguments.file), |request, _| {
        match answer.replace(recall(request, &arguments.arguments, &options)?) {
            None => Ok(()),
            Some(_) => Err(Failure::Fatal(anyhow!(
                "{name} has more than one request: give the newest alone"
            ))),
        }
    })?;
    if status != ExitCode::SUCCESS {
        return Ok(status);
    }
    let answer = answer.with_context(|| format!("{name} has no request"))?;
    if arguments.json {
        let content = answer.content.replace(['\n', '\r'], " ");
        writeln!(
            io::stdout(),
            r#"{{"is_error":{},"content":{content}}}"#,
            answer.is_error
        )?;
    } else {
        writeln!(io::stdout(), "{}", answer.text)?;
    }
    Ok(ExitCode::from(u8::from(answer.is_error)))
}
