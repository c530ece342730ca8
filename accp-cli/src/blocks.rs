//! `accp blocks`: the blocks of any program's sidecar.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use accp_host::contract::{Block, Sidecar};
use anyhow::Context;

use crate::input::Stdout;
use crate::report;

const SHOWN_CHARACTERS: usize = 80;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A sidecar, whose name ends in .acp.json
    file: PathBuf,
    /// Print each block whole, as JSON Lines
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(Arguments { file, json }: Arguments) -> anyhow::Result<ExitCode> {
    let sidecar = Sidecar::read(&file).with_context(|| file.display().to_string())?;
    for warning in &sidecar.warnings {
        report::print(format_args!(
            "accp: warning: {}: {}",
            file.display(),
            one_line(warning)
        ));
    }
    let mut out = BufWriter::new(io::stdout().lock());
    if json {
        for block in &sidecar.blocks {
            writeln!(out, "{}", serde_json::to_string(block)?)?;
        }
    } else {
        write_table(&sidecar, &mut out)?;
    }
    Ok(out.flush().map(|()| ExitCode::SUCCESS)?)
}

fn write_table(sidecar: &Sidecar, out: &mut Stdout) -> io::Result<()> {
    writeln!(out, "block   tier  active  messages  tokens  summary")?;
    for Block {
        block_id,
        tier,
        active,
        effective_message_ids,
        compressed_tokens,
        summary,
        ..
    } in &sidecar.blocks
    {
        let id = one_line(block_id);
        let messages = effective_message_ids.len();
        let active = if *active { "yes" } else { "no" };
        let mut summary = one_line(summary);
        if let Some((cut, _)) = summary.char_indices().nth(SHOWN_CHARACTERS) {
            summary.replace_range(cut.., "…");
        }
        writeln!(
            out,
            "{id:6}  {tier:4}  {active:6}  {messages:8}  {compressed_tokens:6}  {summary}"
        )?;
    }
    let producer = sidecar
        .producer
        .as_ref()
        .map_or("not named".into(), |name| one_line(&name.to_string()));
    writeln!(
        out,
        "blocks: {}, schema version: {}, producer: {producer}",
        sidecar.blocks.len(),
        sidecar.schema_version
    )
}

/// Another program's text goes to a terminal here, so it must not be able to move the cursor.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
