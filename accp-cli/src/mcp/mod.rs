//! `accp mcp`: a proxy that shortens the tool results of an MCP server.

mod block;
mod family;
mod json;
mod offload;
mod options;
mod proxy;
mod relay;
mod requests;
mod results;
mod structured;
mod tally;

use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

pub(crate) use options::Arguments;
use proxy::Proxy;
use tally::Accountant;

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    // The vocabulary loads while the server starts.
    thread::spawn(|| accp_host::count_o200k_tokens(""));
    let accountant: Accountant = Accountant::start();
    let proxy: Arc<Proxy> = Arc::new(Proxy::new(arguments.options, accountant.tally())?);
    let status: ExitCode = relay::run(&arguments.server, &proxy)?;
    proxy.close();
    crate::report::print(accountant.finish());
    Ok(status)
}
