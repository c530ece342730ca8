//! `accp serve` and `accp run`, and the options that they share. The proxy is accp-gateway.

mod clients;
pub(crate) mod run;
pub(crate) mod serve;
mod signals;
mod summary;

use std::time::Duration;

use accp_gateway::{Route, Settings};
use anyhow::ensure;
use clap::value_parser;
use tracing::level_filters::LevelFilter;

use crate::fold::FoldFlags;
use crate::report;

const MIB: usize = 1 << 20;

fn defaults() -> Settings {
    Settings::new(Vec::new())
}

/// A size in MiB, a count or a number of seconds.
fn positive() -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..)
}

#[derive(clap::Args)]
#[command(mut_arg("format", |format| format.hide(true)))]
struct GatewayFlags {
    /// Forward everything unchanged, and report what would be saved
    #[arg(long)]
    dry_run: bool,
    /// Share hidden rounds through Valkey or Redis, as in redis://HOST:6379 [default: $ACCP_GATEWAY_STORE]
    #[arg(long, value_name = "URL")]
    store: Option<String>,
    /// Log at this level: off, error, warn, info or debug [default: info for serve, error for run]
    #[arg(long, value_name = "LEVEL")]
    log: Option<LevelFilter>,
    #[command(flatten)]
    fold: FoldFlags,
    #[command(flatten, next_help_heading = "Limits")]
    limits: Limits,
}

#[derive(clap::Args)]
struct Limits {
    /// The most hidden rounds in one reply
    #[arg(long, value_name = "COUNT", value_parser = positive())]
    #[arg(default_value_t = defaults().max_rounds as u32)]
    max_rounds: u32,
    /// The largest request
    #[arg(long, value_name = "MIB")]
    #[arg(value_parser = positive().range(..=(defaults().max_request_bytes / MIB) as i64))]
    #[arg(default_value_t = (defaults().max_request_bytes / MIB) as u32)]
    max_request: u32,
    /// The most of all requests that is held at once
    #[arg(long, value_name = "MIB", value_parser = positive())]
    #[arg(default_value_t = (defaults().max_held_bytes / MIB) as u32)]
    max_held: u32,
    /// The most connections of clients
    #[arg(long, value_name = "COUNT", value_parser = positive())]
    #[arg(default_value_t = defaults().max_connections as u32)]
    max_connections: u32,
    /// The most of hidden rounds that is kept in memory
    #[arg(long, value_name = "MIB", value_parser = positive())]
    #[arg(default_value_t = (defaults().store_bytes / MIB) as u32)]
    store_size: u32,
    /// How long a hidden round is kept after its last use
    #[arg(long, value_name = "SECONDS", value_parser = positive())]
    #[arg(default_value_t = defaults().store_age.as_secs() as u32)]
    store_age: u32,
    /// How long an upstream may stay silent
    #[arg(long, value_name = "SECONDS", value_parser = positive())]
    #[arg(default_value_t = defaults().upstream_timeout.as_secs() as u32)]
    upstream_timeout: u32,
    /// How long a client may stay silent, or leave its reply unread
    #[arg(long, value_name = "SECONDS", value_parser = positive())]
    #[arg(default_value_t = defaults().client_timeout.as_secs() as u32)]
    client_timeout: u32,
}

impl GatewayFlags {
    fn settings(&self, routes: Vec<Route>) -> anyhow::Result<Settings> {
        let bytes = |mib: u32| (mib as usize).saturating_mul(MIB);
        let time = |seconds: u32| Duration::from_secs(seconds.into());
        let limits = &self.limits;
        let mut settings = Settings::new(routes);
        settings.fold = self.fold.options();
        ensure!(
            settings.fold.format.is_none(),
            "leave --format out: a request's path tells its format"
        );
        settings.dry_run = self.dry_run;
        // Others can read a password in a command line.
        settings.store = self.store.clone().or(variable("ACCP_GATEWAY_STORE"));
        settings.max_rounds = limits.max_rounds as usize;
        settings.max_request_bytes = bytes(limits.max_request);
        settings.max_held_bytes = bytes(limits.max_held);
        settings.max_connections = limits.max_connections as usize;
        settings.store_bytes = bytes(limits.store_size);
        settings.store_age = time(limits.store_age);
        settings.upstream_timeout = time(limits.upstream_timeout);
        settings.client_timeout = time(limits.client_timeout);
        Ok(settings)
    }

    /// Only the gateway's own events are logged: those of its libraries may quote a request.
    fn start_logging(&self, default: LevelFilter) {
        use tracing_subscriber::prelude::*;
        let level = self.log.unwrap_or(default);
        let ours = tracing_subscriber::filter::Targets::new().with_target("accp_gateway", level);
        let lines = tracing_subscriber::fmt::layer()
            .with_target(false)
            .log_internal_errors(false)
            .with_writer(std::io::stderr);
        tracing_subscriber::registry().with(lines).with(ours).init();
        // So may a panic's message, as when a string is cut inside a character.
        std::panic::set_hook(Box::new(|panic| {
            let place = panic.location().map(ToString::to_string);
            let place = place.unwrap_or_default();
            report::print(format_args!("accp: a fault at {place}: please report it"));
        }));
    }
}

/// An environment variable. An empty one counts as unset, as it does for the SDKs.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
