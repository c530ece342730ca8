//! The signals that ask a process to end.

pub(super) use platform::{Signals, exit_code, pass_on};

#[cfg(unix)]
mod platform {
    use std::io::{self, IsTerminal};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{ExitCode, ExitStatus};

    use rustix::process::{Pid, Signal, kill_process};
    use tokio::process::Child;
    use tokio::signal::unix::{self, SignalKind};

    pub(crate) struct Signals {
        interrupt: unix::Signal,
        terminate: unix::Signal,
    }

    impl Signals {
        pub(crate) fn catch() -> io::Result<Self> {
            Ok(Self {
                interrupt: unix::signal(SignalKind::interrupt())?,
                terminate: unix::signal(SignalKind::terminate())?,
            })
        }

        pub(crate) async fn next(&mut self) -> Signal {
            tokio::select! {
                _ = self.interrupt.recv() => Signal::INT,
                _ = self.terminate.recv() => Signal::TERM,
            }
        }
    }

    /// A terminal sends its interrupt to the command too, and agents take a second one for "quit".
    pub(crate) fn pass_on(signal: Signal, child: &Child) {
        let has_terminal = io::stdin().is_terminal() || io::stderr().is_terminal();
        let pid = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        if let Some(pid) = pid.filter(|_| signal != Signal::INT || !has_terminal) {
            let _ = kill_process(pid, signal);
        }
    }

    /// The command's own code, or 128 and the signal that ended it, as a shell has it.
    pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
        let code = status.code().or(status.signal().map(|signal| 128 + signal));
        code.and_then(|code| u8::try_from(code).ok())
            .map_or(ExitCode::FAILURE, ExitCode::from)
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::{ExitCode, ExitStatus};

    use tokio::process::Child;

    pub(crate) struct Signals;
    pub(crate) struct Interrupt;

    impl Signals {
        pub(crate) fn catch() -> io::Result<Self> {
            Ok(Self)
        }

        pub(crate) async fn next(&mut self) -> Interrupt {
            if tokio::signal::ctrl_c().await.is_err() {
                std::future::pending::<()>().await;
            }
            Interrupt
        }
    }

    /// The console sends Ctrl+C to the command too.
    pub(crate) fn pass_on(_: Interrupt, _: &Child) {}

    pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
        let code = status.code().and_then(|code| u8::try_from(code).ok());
        code.map_or(ExitCode::FAILURE, ExitCode::from)
    }
}
