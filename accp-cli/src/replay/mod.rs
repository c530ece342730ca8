//! `accp replay`: sends recorded conversations through folding, turn by turn as their client did,
//! and says what that saves and what it hides.

pub(crate) mod cache;
mod chart;
pub(crate) mod needs;
mod progress;
mod recordings;
mod summary;
mod turns;

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use progress::Progress;
use recordings::Recordings;
use summary::Replayed;

use crate::fold::FoldFlags;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files of requests: each conversation's last, or all of them; `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the figures as JSON, with those of each conversation and turn
    #[arg(long)]
    json: bool,
    /// Draw each turn's prompt and cost, for the longest conversation
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    flags: FoldFlags,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let options = arguments.flags.options();
    options.check()?;
    let mut recordings = Recordings::default();
    for file in arguments.files {
        let status = recordings.read(file, &options)?;
        if status != ExitCode::SUCCESS {
            return Ok(status);
        }
    }
    let recordings = recordings.finish();
    ensure!(
        !recordings.is_empty(),
        "there is no request with its own history to replay"
    );

    let mut progress = Progress::new(recordings.iter().map(|recording| recording.turns).sum());
    let mut conversations = Vec::new();
    for recording in recordings {
        let turns = turns::replay(&recording.request, &options, &mut progress)?;
        conversations.push(Replayed {
            name: recording.name,
            turns,
        });
    }
    progress.finish();

    if let Some(path) = &arguments.chart {
        let svg = chart::svg(summary::longest(&conversations));
        fs::write(path, svg).with_context(|| format!("cannot write {}", path.display()))?;
    }
    if arguments.json {
        writeln!(io::stdout(), "{}", summary::json(&conversations))?;
    } else {
        write!(io::stdout(), "{}", summary::text(&conversations))?;
    }
    Ok(ExitCode::SUCCESS)
}
