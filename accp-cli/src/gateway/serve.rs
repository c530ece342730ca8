//! `accp serve`: a gateway to one upstream, until a signal stops it.

use std::process::ExitCode;
use std::time::Duration;

use accp_gateway::{Gateway, Route};
use anyhow::Context;
use tokio::sync::oneshot;
use tracing::level_filters::LevelFilter;

use super::signals::Signals;
use super::{GatewayFlags, defaults, positive, summary};
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The provider's base URL
    #[arg(long, value_name = "URL")]
    upstream: String,
    /// Where to listen
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8787")]
    listen: String,
    #[command(flatten)]
    gateway: GatewayFlags,
    /// How long a shutdown waits for replies to end
    #[arg(long, value_name = "SECONDS", value_parser = positive(), help_heading = "Limits")]
    #[arg(default_value_t = defaults().shutdown_timeout.as_secs() as u32)]
    shutdown_timeout: u32,
}

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let route = Route::new("", &arguments.upstream)?;
    let mut settings = arguments.gateway.settings(vec![route])?;
    settings.shutdown_timeout = Duration::from_secs(arguments.shutdown_timeout.into());
    arguments.gateway.start_logging(LevelFilter::INFO);
    allow_more_files();
    tokio::runtime::Runtime::new()?.block_on(async {
        let mut signals = Signals::catch()?;
        let listen = &arguments.listen;
        let gateway = Gateway::bind(listen, settings).await;
        let gateway = gateway.with_context(|| format!("no gateway on {listen}"))?;
        report::print(format_args!(
            "accp: listening on http://{}",
            gateway.address()
        ));

        let (stop, stopped) = oneshot::channel();
        let two_signals = async {
            signals.next().await;
            report::print("accp: waiting for replies to end; another signal cuts them");
            let _ = stop.send(());
            signals.next().await;
        };
        tokio::select! {
            totals = gateway.serve(async { drop(stopped.await) }) => {
                summary::print(&totals, arguments.gateway.dry_run);
                Ok(ExitCode::SUCCESS)
            }
            () = two_signals => Ok(ExitCode::FAILURE),
        }
    })
}

/// Each stream takes two sockets, and a process often starts with leave for 1,024.
fn allow_more_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit, setrlimit};
        let mut limit = getrlimit(Resource::Nofile);
        // macOS says that there is no maximum, and refuses more than this.
        let most = limit.maximum.unwrap_or(10_240);
        limit.current = limit.current.map(|current| current.max(most));
        let _ = setrlimit(Resource::Nofile, limit);
    }
}
