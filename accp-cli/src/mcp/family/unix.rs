//! The family as a process group.

use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::thread;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, fstat};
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
        let watchdog = start_watchdog().ok();
        let leader = watchdog.as_ref().map(Pid::from_child);
        let server = command.process_group(Pid::as_raw(leader)).spawn()?;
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
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", WATCHDOG])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut watchdog = command.spawn()?;
    // Its first byte says that signals can no longer end it.
    watchdog
        .stdout
        .take()
        .map(|mut ready| ready.read_exact(&mut [0]))
        .transpose()?;
    Ok(watchdog)
}

pub(crate) fn catch_signals(on_signal: impl Fn(i32) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2])?;
    thread::spawn(move || signals.forever().for_each(on_signal));
    Ok(())
}

/// Whether nothing more will be added to standard input, though some of it may be unread.
pub(crate) fn client_has_hung_up() -> bool {
    // Node gives its children sockets, and closes only its own direction.
    #[cfg(target_os = "linux")]
    const HUNG_UP: PollFlags = PollFlags::HUP.union(PollFlags::RDHUP);
    #[cfg(not(target_os = "linux"))]
    const HUNG_UP: PollFlags = PollFlags::HUP;

    let input = io::stdin();
    let is_file = fstat(&input).is_ok_and(|it| FileType::from_raw_mode(it.st_mode).is_file());
    let mut watched = [PollFd::new(&input, HUNG_UP)];
    let is_polled = poll(&mut watched, Some(&Timespec::default())).is_ok();
    is_file || (is_polled && watched[0].revents().intersects(HUNG_UP))
}

/// The server's own code, or 128 and the signal that ended it, as a shell has it.
pub(crate) fn exit_code(status: ExitStatus) -> ExitCode {
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    code.and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from)
}
