//! `accp run`: a gateway on a free port for as long as one command runs.

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

use accp_gateway::Gateway;
use anyhow::Context;
use tokio::process::Command;
use tracing::level_filters::LevelFilter;

use super::clients::Client;
use super::signals::{self, Signals};
use super::{GatewayFlags, summary, variable};
use crate::report;

/// When the command has ended, only processes that it left behind can still be waiting.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    gateway: GatewayFlags,
    /// The agent's program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    #[arg(help_heading = None::<&str>)]
    command: Vec<OsString>,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let (program, own_arguments) = arguments.command.split_first().context("no command")?;
    let client = Client::new(program, &variable)?;
    let mut settings = arguments.gateway.settings(client.routes()?)?;
    settings.shutdown_timeout = SHUTDOWN_TIMEOUT;
    // Lines of ours would garble an agent that draws on the terminal.
    arguments.gateway.start_logging(LevelFilter::ERROR);
    tokio::runtime::Runtime::new()?.block_on(async {
        let mut signals = Signals::catch()?;
        let gateway = Gateway::bind("127.0.0.1:0", settings).await?;
        let url = format!("http://{}", gateway.address());
        let mut child = Command::new(program)
            .args(client.arguments(&url))
            .args(own_arguments)
            .envs(client.environment(&url))
            .spawn()
            .with_context(|| format!("cannot run {}", program.display()))?;

        let mut status = None;
        let until_it_ends = async {
            while status.is_none() {
                tokio::select! {
                    ended = child.wait() => status = Some(ended),
                    signal = signals.next() => signals::pass_on(signal, &child),
                }
            }
        };
        let totals = gateway.serve(until_it_ends).await;
        if totals.requests == 0 {
            report::print(format_args!(
                "accp: no request arrived. {} may take its base URL from its own settings, \
                 and not from ANTHROPIC_BASE_URL or OPENAI_BASE_URL",
                program.display()
            ));
        } else {
            summary::print(&totals, arguments.gateway.dry_run);
        }
        Ok(signals::exit_code(status.context("no exit status")??))
    })
}
