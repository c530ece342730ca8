//! The family as a process group.

use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::thread;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

/// Leads the group, and kills it when its input ends. That happens even if the proxy dies of SIGKILL.
const WATCHDOG: &str = "trap '' HUP INT QUIT TERM; echo; read line; kill -s KILL 0";

/// Dropping it kills every process of the group.
pub(crate) struct Family {
    pub(crate) server: Child,
    /// `None` on a system without a shell.
    watchdog: Option<Child>,
    group: Pid,
}

impl Family {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        let watchdog: Option<Child> = start_watchdog().ok();
        let leader: Option<Pid> = watchdog.as_ref().map(Pid::from_child);
        let server: Child = command.process_group(Pid::as_raw(leader)).spawn()?;
        Ok(Self {
            group: leader.unwrap_or(Pid::from_child(&server)),
            server,
            watchdog,
        })
    }

    /// Signals that ask for an end go to the group, as a terminal's would. The others are the server's own business.
    pub(crate) fn pass_on(&mut self, number: i32) {
        // A process that is already gone needs no signal.
        let _ = Signal::from_named_raw(number).map(|signal| match number {
            SIGUSR1 | SIGUSR2 => kill_process(Pid::from_child(&self.server), signal),
            _ => kill_process_group(self.group, signal),
        });
    }

    pub(crate) fn terminate(&mut self) {
        self.pass_on(SIGTERM);
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let _ = kill_process_group(self.group, Signal::KILL);
        let _ = self.watchdog.as_mut().map(Child::wait);
    }
}

fn start_watchdog() -> io::Result<Child> {
    let mut command: Command = Command::new("/bin/sh");
    command
        .args(["-c", WATCHDOG])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut watchdog: Child = command.spawn()?;
    // Its first byte says that signals can no longer end it.
    watchdog
        .stdout
        .take()
        .map(|mut ready| ready.read_exact(&mut [0]))
        .transpose()?;
    Ok(watchdog)
}

pub(crate) fn catch_signals(on_signal: impl Fn(i32) + Send + 'static) -> io::Result<()> {
    let mut signals: Signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2])?;
    thread::spawn(move || signals.forever().for_each(on_signal));
    Ok(())
}

/// The server's own code, or 128 and the signal that ended it, as a shell has it.
pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
    let code: Option<i32> = status.code().or(status.signal().map(|signal| 128 + signal));
    code.and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from)
}
