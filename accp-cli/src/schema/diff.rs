//! `accp schema diff`: whether peers of two versions of a schema file read each other.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use accp_schemas::model::{Change, Model, diff};

use crate::report;

/// As diff(1) has it, so that a script can tell a file with a mistake from a breaking change.
const TROUBLE: u8 = 2;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// What the old peers have: a TOML file, or a folder of them
    old: PathBuf,
    /// What the new peers have
    new: PathBuf,
}

pub(super) fn run(out: &mut dyn Write, arguments: Arguments) -> anyhow::Result<ExitCode> {
    let (old, new) = match (Model::load(&arguments.old), Model::load(&arguments.new)) {
        (Ok(old), Ok(new)) => (old, new),
        (Err(mistake), _) | (_, Err(mistake)) => {
            report::print(format_args!("accp: {mistake}"));
            return Ok(ExitCode::from(TROUBLE));
        }
    };
    let mut changes = diff(&old, &new);
    changes.sort_by_key(|change| !change.is_breaking);
    let mut text: String = changes.iter().map(line).collect();
    let is_breaking = changes.iter().any(|change| change.is_breaking);
    if !is_breaking {
        text += "ok: old and new peers read each other's values\n";
    }
    // The verdict stands even if nobody reads the reasons to their end.
    let written = out.write_all(text.as_bytes());
    if is_breaking {
        return Ok(ExitCode::FAILURE);
    }
    Ok(written.map(|()| ExitCode::SUCCESS)?)
}

fn line(change: &Change) -> String {
    let kind = if change.is_breaking {
        "breaking"
    } else {
        "note"
    };
    let line = format!("{kind}: {}: {}", change.place, change.reason);
    // A name may be any text, and must not start a line of its own.
    line.replace(char::is_control, " ") + "\n"
}
