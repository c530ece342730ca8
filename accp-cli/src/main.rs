//! The `accp` program. Each command is a module, with its `Arguments` and a `run`.

mod blocks;
mod decode;
mod encode;
mod fold;
#[cfg(feature = "gateway")]
mod gateway;
mod indent;
mod input;
mod manual;
mod mcp;
mod replay;
mod report;
mod schema;
mod session;
mod slips;
mod stats;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Turns agents' JSON messages into short text frames, and back without loss.
#[derive(Parser)]
#[command(name = "accp", version)]
enum Command {
    /// Run an agent, and fold its requests to a model's API
    #[cfg(feature = "gateway")]
    Run(gateway::run::Arguments),
    /// Serve as an agent's base URL, and fold its requests
    #[cfg(feature = "gateway")]
    Serve(gateway::serve::Arguments),
    /// Shorten requests to a model's API
    Fold(fold::Arguments),
    /// Answer a model's call for something that folding left out
    Recall(fold::recall::Arguments),
    /// Show what folding would save and hide on recorded requests
    Replay(replay::Arguments),
    /// Turn JSON messages into frames
    Encode(encode::Arguments),
    /// Turn frames into JSON messages
    Decode(decode::Arguments),
    /// Compare the bytes and tokens of minified JSON and of both forms
    Stats(stats::Arguments),
    /// Print a short text that teaches a model to read compact frames
    Primer,
    /// List, check and export schemas
    Schema(schema::Arguments),
    /// Read and change a durable session
    Session(session::Arguments),
    /// List the blocks of a sidecar
    Blocks(blocks::Arguments),
    /// Run an MCP server, and shorten its tools' results
    Mcp(mcp::Arguments),
    /// Print completions for a shell
    Completions(manual::Completions),
    /// Write a manual page for each command
    Man(manual::Pages),
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        #[cfg(feature = "gateway")]
        Command::Run(arguments) => gateway::run::run(arguments),
        #[cfg(feature = "gateway")]
        Command::Serve(arguments) => gateway::serve::run(arguments),
        Command::Fold(arguments) => fold::run(arguments),
        Command::Recall(arguments) => fold::recall::run(arguments),
        Command::Replay(arguments) => replay::run(arguments),
        Command::Encode(arguments) => encode::run(arguments),
        Command::Decode(arguments) => decode::run(arguments),
        Command::Stats(arguments) => stats::run(arguments),
        Command::Primer => Ok(io::stdout()
            .write_all(accp_host::PRIMER.as_bytes())
            .map(|()| ExitCode::SUCCESS)?),
        Command::Schema(arguments) => schema::run(arguments),
        Command::Session(arguments) => session::run(arguments),
        Command::Blocks(arguments) => blocks::run(arguments),
        Command::Mcp(arguments) => mcp::run(arguments),
        Command::Completions(arguments) => arguments.run(Command::command()),
        Command::Man(arguments) => arguments.run(Command::command()),
    }
}

fn main() -> ExitCode {
    run(Command::parse()).unwrap_or_else(|error| {
        if report::is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        report::print(format_args!("accp: {error:#}"));
        ExitCode::FAILURE
    })
}
