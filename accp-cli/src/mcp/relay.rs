//! Runs the server, carries lines both ways, and ends when either side does.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitCode, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use accp_host::Workspace;
use anyhow::Context;

use super::family::{self, Family};
use super::proxy::Proxy;

/// How long a server gets to end by itself, and then again after SIGTERM. The SDKs' clients allow the same.
const GRACE: Duration = Duration::from_secs(2);
/// The first of those waits, for a server that still owes answers.
const GRACE_WITH_OPEN_REQUESTS: Duration = Duration::from_secs(10);
/// How often the server is looked at while all is well, and once one side has ended.
const SLOW_POLL: Duration = Duration::from_millis(500);
const FAST_POLL: Duration = Duration::from_millis(5);
const PIPE_BYTES: usize = 64 << 10;

enum Event {
    InputEnded,
    OutputEnded,
    Signal(i32),
}

pub(super) fn run(server: &[OsString], proxy: &Arc<Proxy>) -> anyhow::Result<ExitCode> {
    let (program, arguments): (&OsString, &[OsString]) =
        server.split_first().context("no server is named")?;
    let (sender, events): (Sender<Event>, Receiver<Event>) = mpsc::channel();
    let signals: Sender<Event> = sender.clone();
    family::catch_signals(move |signal| drop(signals.send(Event::Signal(signal))))?;

    let mut command: Command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut family: Family =
        Family::spawn(command).with_context(|| format!("cannot run `{}`", program.display()))?;
    let Child { stdin, stdout, .. } = &mut family.server;
    let (to_server, from_server): (ChildStdin, ChildStdout) =
        stdin.take().zip(stdout.take()).context("no pipes")?;

    let is_reading: Arc<AtomicBool> = Arc::default();
    let (inward, input_ended): (Arc<Proxy>, Sender<Event>) = (proxy.clone(), sender.clone());
    thread::spawn(move || {
        // A pipe that fails has ended, and the server's status tells the rest.
        let _ = carry_input(&inward, to_server);
        input_ended.send(Event::InputEnded)
    });
    let (outward, reading): (Arc<Proxy>, Arc<AtomicBool>) = (proxy.clone(), is_reading.clone());
    thread::spawn(move || {
        let _ = carry_output(&outward, from_server, &reading);
        sender.send(Event::OutputEnded)
    });

    let (status, is_drained): (ExitStatus, bool) = supervise(&mut family, proxy, &events)?;
    drop(family);
    if !is_drained {
        drain(&events, &is_reading);
    }
    Ok(family::exit_code(status))
}

fn carry_input(proxy: &Proxy, mut to_server: ChildStdin) -> io::Result<()> {
    let mut line: Vec<u8> = Vec::new();
    let mut from_client: BufReader<io::Stdin> = BufReader::with_capacity(PIPE_BYTES, io::stdin());
    while from_client.read_until(b'\n', &mut line)? > 0 {
        let (forwarded, answer): (Cow<'_, [u8]>, Vec<u8>) = proxy.on_client_line(&line);
        to_server.write_all(&forwarded)?;
        if !answer.is_empty() {
            to_client(&answer)?;
        }
        line.clear();
    }
    Ok(())
}

fn carry_output(
    proxy: &Proxy,
    from_server: ChildStdout,
    is_reading: &AtomicBool,
) -> io::Result<()> {
    let (mut line, mut workspace): (Vec<u8>, Workspace) = Default::default();
    let mut from_server: BufReader<ChildStdout> = BufReader::with_capacity(PIPE_BYTES, from_server);
    loop {
        is_reading.store(true, Ordering::Relaxed);
        if from_server.read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        is_reading.store(false, Ordering::Relaxed);
        to_client(&proxy.on_server_line(&line, &mut workspace))?;
        line.clear();
    }
}

/// The lock keeps the lines of the two threads whole.
fn to_client(line: &[u8]) -> io::Result<()> {
    let mut out: io::StdoutLock<'_> = io::stdout().lock();
    out.write_all(line).and_then(|()| out.flush())
}

/// Waits for the server to end, and sees that it does once either pipe has. Also tells whether its output has ended.
fn supervise(
    family: &mut Family,
    proxy: &Proxy,
    events: &Receiver<Event>,
) -> io::Result<(ExitStatus, bool)> {
    let (mut ended_at, mut terminated_at): (Option<Instant>, Option<Instant>) = (None, None);
    let mut is_drained: bool = false;
    loop {
        if let Some(status) = family.server.try_wait()? {
            return Ok((status, is_drained));
        }
        match events.recv_timeout(if ended_at.is_some() {
            FAST_POLL
        } else {
            SLOW_POLL
        }) {
            Ok(Event::Signal(signal)) => family.pass_on(signal),
            Ok(event) => {
                is_drained |= matches!(event, Event::OutputEnded);
                ended_at.get_or_insert_with(Instant::now);
            }
            Err(_) => {}
        }
        let grace: Duration = if !is_drained && proxy.awaits_answers() {
            GRACE_WITH_OPEN_REQUESTS
        } else {
            GRACE
        };
        if terminated_at.is_some_and(|at| at.elapsed() > GRACE) {
            family.server.kill()?;
        } else if terminated_at.is_none() && ended_at.is_some_and(|at| at.elapsed() > grace) {
            family.terminate();
            terminated_at = Some(Instant::now());
        }
    }
}

/// Lets the server's last lines through. A process that left the group may hold the pipe open for good, so a pipe
/// that is found silent twice has ended.
fn drain(events: &Receiver<Event>, is_reading: &AtomicBool) {
    let mut was_reading: bool = false;
    while !matches!(
        events.recv_timeout(SLOW_POLL),
        Ok(Event::OutputEnded | Event::Signal(_))
    ) {
        let is_reading: bool = is_reading.load(Ordering::Relaxed);
        if was_reading && is_reading {
            return;
        }
        was_reading = is_reading;
    }
}
