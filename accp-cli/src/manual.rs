//! `accp completions` and `accp man`: the command line, described for shells and for `man`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Command;
use clap_complete::Shell;

#[derive(clap::Args)]
pub(crate) struct Completions {
    /// The shell that will read them
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, mut program: Command) -> anyhow::Result<ExitCode> {
        // The generator panics where it cannot write, as to a closed pipe.
        let mut script: Vec<u8> = Vec::new();
        clap_complete::generate(self.shell, &mut program, "accp", &mut script);
        io::stdout().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub(crate) struct Pages {
    /// Where to write them, such as ~/.local/share/man/man1; it is created if need be
    folder: PathBuf,
}

impl Pages {
    pub(crate) fn run(self, program: Command) -> anyhow::Result<ExitCode> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(program, &self.folder))
            .with_context(|| format!("cannot write to {}", self.folder.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}
