//! Runs the server, carries lines both ways, and ends when either side does.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{ChildStdin, ChildStdout, Command, ExitCode, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use accp_host::Workspace;
use anyhow::Context;

use super::family::{self, Family};
use super::lines::{Line, Lines, PIPE_BYTES};
use super::proxy::Proxy;

/// How long a server gets to end by itself, and then again after SIGTERM. The SDKs' clients allow the same.
const GRACE: Duration = Duration::from_secs(2);
/// The first of those waits, for a server that still owes answers.
const GRACE_WITH_OPEN_REQUESTS: Duration = Duration::from_secs(10);
/// How often the server is looked at while all is well, and once one side has ended.
const SLOW_POLL: Duration = Duration::from_millis(500);
const FAST_POLL: Duration = Duration::from_millis(5);

enum Event {
    InputEnded,
    OutputEnded,
    Signal(i32),
}

/// What the two threads that carry lines tell the one that watches them.
#[derive(Default)]
struct Activity {
    /// Set whenever the server takes input, and cleared by the watcher.
    has_taken_input: AtomicBool,
    awaits_output: AtomicBool,
}

pub(super) fn run(server: &[OsString], proxy: &Arc<Proxy>) -> anyhow::Result<ExitCode> {
    let (program, arguments) = server.split_first().context("no server is named")?;
    let (sender, events) = mpsc::channel();
    let signals = sender.clone();
    family::catch_signals(move |signal| drop(signals.send(Event::Signal(signal))))?;

    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut family =
        Family::spawn(command).with_context(|| format!("cannot run `{}`", program.display()))?;
    let to_server = family.server.stdin.take().context("no pipe")?;
    let from_server = family.server.stdout.take().context("no pipe")?;

    // A pipe that fails has ended, and the server's status tells the rest.
    let activity = Arc::new(Activity::default());
    thread::spawn({
        let proxy = proxy.clone();
        let activity = activity.clone();
        let sender = sender.clone();
        move || {
            let _ = carry_input(&proxy, to_server, &activity);
            sender.send(Event::InputEnded)
        }
    });
    thread::spawn({
        let proxy = proxy.clone();
        let activity = activity.clone();
        move || {
            let _ = carry_output(&proxy, from_server, &activity);
            sender.send(Event::OutputEnded)
        }
    });

    let (status, is_drained) = supervise(&mut family, proxy, &events, &activity)?;
    drop(family);
    if !is_drained {
        drain(&events, &activity);
    }
    Ok(family::exit_code(status))
}

/// The server's input, which notes each piece that the server takes.
struct ServerInput<'a> {
    pipe: ChildStdin,
    activity: &'a Activity,
}

impl Write for ServerInput<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.pipe.write(&bytes[..bytes.len().min(PIPE_BYTES)])?;
        self.activity.has_taken_input.store(true, Ordering::Relaxed);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pipe.flush()
    }
}

fn carry_input(proxy: &Proxy, pipe: ChildStdin, activity: &Activity) -> io::Result<()> {
    let mut to_server = ServerInput { pipe, activity };
    let mut lines = Lines::new(io::stdin());
    while let Some(line) = lines.next()? {
        let Line::Whole(line) = line else {
            lines.pass_on(&mut to_server)?;
            continue;
        };
        let (forwarded, answer) = proxy.on_client_line(line);
        to_server.write_all(&forwarded)?;
        if !answer.is_empty() {
            to_client(&answer)?;
        }
    }
    Ok(())
}

fn carry_output(proxy: &Proxy, from_server: ChildStdout, activity: &Activity) -> io::Result<()> {
    let mut workspace = Workspace::new();
    let mut lines = Lines::new(ServerOutput {
        pipe: from_server,
        activity,
    });
    while let Some(line) = lines.next()? {
        match line {
            Line::Whole(line) => to_client(&proxy.on_server_line(line, &mut workspace))?,
            Line::TooLong => lines.pass_on(&mut io::stdout().lock())?,
        }
    }
    Ok(())
}

/// The server's output, which notes when it is being waited for.
struct ServerOutput<'a> {
    pipe: ChildStdout,
    activity: &'a Activity,
}

impl io::Read for ServerOutput<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.activity.awaits_output.store(true, Ordering::Relaxed);
        let outcome = self.pipe.read(out);
        self.activity.awaits_output.store(false, Ordering::Relaxed);
        outcome
    }
}

/// The lock keeps the lines of the two threads whole.
fn to_client(line: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(line).and_then(|()| out.flush())
}

/// Waits for the server to end, and sees that it does once either side has. Also tells whether its
/// output has ended.
fn supervise(
    family: &mut Family,
    proxy: &Proxy,
    events: &Receiver<Event>,
    activity: &Activity,
) -> io::Result<(ExitStatus, bool)> {
    let mut grace_began: Option<Instant> = None;
    let mut terminated_at: Option<Instant> = None;
    let mut is_drained = false;
    loop {
        if let Some(status) = family.server.try_wait()? {
            return Ok((status, is_drained));
        }
        let poll = grace_began.map_or(SLOW_POLL, |_| FAST_POLL);
        let side_has_ended = match events.recv_timeout(poll) {
            Ok(Event::Signal(signal)) => {
                family.pass_on(signal);
                false
            }
            Ok(Event::InputEnded) => true,
            Ok(Event::OutputEnded) => {
                is_drained = true;
                true
            }
            // A server that takes no input keeps us from reading to the end of the client's.
            Err(_) => family::client_has_hung_up(),
        };
        // A server that is still working through what the client left is not stuck.
        let has_taken_input = activity.has_taken_input.swap(false, Ordering::Relaxed);
        if side_has_ended && (grace_began.is_none() || (has_taken_input && !is_drained)) {
            grace_began = Some(Instant::now());
        }

        let grace = if !is_drained && proxy.awaits_answers() {
            GRACE_WITH_OPEN_REQUESTS
        } else {
            GRACE
        };
        if terminated_at.is_some_and(|at| at.elapsed() > GRACE) {
            family.server.kill()?;
        } else if terminated_at.is_none() && grace_began.is_some_and(|at| at.elapsed() > grace) {
            family.terminate();
            terminated_at = Some(Instant::now());
        }
    }
}

/// Lets the server's last lines through. A process that left the group may hold the pipe open for
/// good, so a pipe that is found silent twice has ended.
fn drain(events: &Receiver<Event>, activity: &Activity) {
    let mut was_silent = false;
    while !matches!(
        events.recv_timeout(SLOW_POLL),
        Ok(Event::OutputEnded | Event::Signal(_))
    ) {
        let is_silent = activity.awaits_output.load(Ordering::Relaxed);
        if was_silent && is_silent {
            return;
        }
        was_silent = is_silent;
    }
}
