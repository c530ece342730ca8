//! Without process groups and signals, only the server itself can be ended.

use std::io;
use std::process::{Child, Command, ExitCode, ExitStatus};

pub(crate) struct Family {
    pub(crate) server: Child,
}

impl Family {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        command.spawn().map(|server| Self { server })
    }

    pub(crate) fn pass_on(&mut self, _: i32) {
        self.terminate();
    }

    pub(crate) fn terminate(&mut self) {
        let _ = self.server.kill();
    }
}

pub(crate) fn catch_signals(_: impl Fn(i32) + Send + 'static) -> io::Result<()> {
    Ok(())
}

pub(crate) fn client_has_hung_up() -> bool {
    false
}

pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
    status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from)
}
