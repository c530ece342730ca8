//! `accp mcp`. The server is `cat`, so a test sends each response itself and sees what becomes of it.
#![cfg(unix)]

mod audience;
mod client;
mod offload;
mod process;
mod protocol;
mod results;
