//! The server's process and those that it starts: launchers such as `npx` put the real server a level down.

#[cfg(not(unix))]
mod other;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub(super) use other::{Family, catch_signals, client_has_hung_up, exit_code};
#[cfg(unix)]
pub(super) use unix::{Family, catch_signals, client_has_hung_up, exit_code};
