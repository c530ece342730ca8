//! `accp mcp`: a proxy that shortens the tool results of an MCP server.
//!
//! [`run`] starts the `relay`, which carries `lines` both ways. `proxy` reads each message, and
//! hands tool results to `results`, which may pass them on to `offload`. `tally` keeps the score.

mod block;
mod family;
mod json;
mod lines;
mod lock;
mod offload;
mod options;
mod primer;
mod proxy;
mod relay;
mod requests;
mod results;
mod structured;
mod tally;
mod tools;

use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

pub(crate) use options::Arguments;
use proxy::Proxy;
use tally::Accountant;

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    // The vocabulary loads while the server starts.
    thread::spawn(|| accp_host::count_o200k_tokens(""));
    let accountant = Accountant::start();
    let proxy = Arc::new(Proxy::new(arguments.options, accountant.tally())?);
    let status = relay::run(&arguments.server, &proxy)?;
    proxy.close();
    crate::report::print(accountant.finish());
    Ok(status)
}
