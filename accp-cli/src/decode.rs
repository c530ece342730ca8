//! `accp decode`: frames in, JSON out.

use std::io::Write;
use std::process::ExitCode;

use accp_core::Codec;
use accp_host::Workspace;

use crate::indent::write_indented;
use crate::input::{FrameSplitter, Input};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Read lone values, not frames
    #[arg(long)]
    value: bool,
    /// Indent the JSON
    #[arg(long)]
    pretty: bool,
    /// Report each bad frame and go on
    #[arg(long)]
    keep_going: bool,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let codec: Codec<'_> = Codec::new();
    let mut workspace: Workspace = Workspace::new();
    arguments.input.for_each(FrameSplitter::new(arguments.value), arguments.keep_going, |text, out| {
        let json: &str = if arguments.value {
            workspace.value_to_json(&codec, text)?
        } else {
            workspace.frame_to_json(&codec, text)?
        };
        if arguments.pretty {
            write_indented(out, json.as_bytes())?;
        } else {
            out.write_all(json.as_bytes())?;
        }
        Ok(out.write_all(b"\n")?)
    })
}
