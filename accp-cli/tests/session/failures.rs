//! A process that is killed, and a disk that is full.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use accp_core::{Codec, ErrorKind};
use accp_host::Workspace;
use accp_host::contract::Sidecar;
use accp_host::session::{EncodeOptions, OpenOptions, Session, SidecarPath};

use crate::{ACCP, Folder, chat};

const STORES: u64 = 50;
const KILLS_PER_STORE: u64 = 6;
const THREADS: usize = 4;

/// Checks that the store holds every one of `frames`, in order. Opening it this way changes no file.
fn assert_holds(path: &Path, frames: &[String]) {
    let mut session =
        Session::open_with(path, &OpenOptions::default().with_sidecar(SidecarPath::Off)).unwrap();
    let mut stored = (1..=session.status().unwrap().messages)
        .map(|number| session.message_json(number).unwrap());
    let (codec, mut workspace) = (Codec::new(), Workspace::new());
    for frame in frames {
        let printed = workspace.frame_to_json(&codec, frame.as_bytes()).unwrap();
        assert!(stored.any(|json| json == printed), "lost: {frame}");
    }
}

/// Feeds `accp encode` without end, kills it `delay` after its `awaited`th frame, and returns the frames it printed.
fn killed_run(path: &Path, awaited: u64, delay: Duration) -> Vec<String> {
    let mut command = Command::new(ACCP);
    command
        .args(["encode", "--checkpoint-tokens", "100", "--session"])
        .arg(path);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()),
    );
    let mut printed = String::new();
    for number in 0..awaited {
        input.write_all(chat(number..=number).as_bytes()).unwrap();
        assert!(
            output.read_line(&mut printed).unwrap() > 0,
            "the program ended by itself"
        );
    }
    let feeder = thread::spawn(move || {
        while input.write_all(chat(1..=1).as_bytes()).is_ok() {
            thread::sleep(Duration::from_millis(3));
        }
    });
    thread::sleep(delay);
    child.kill().unwrap();
    assert_eq!(
        child.wait().unwrap().code(),
        None,
        "the program ended by itself"
    );
    output.read_to_string(&mut printed).unwrap();
    feeder.join().unwrap();
    printed
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
        .map(String::from)
        .collect()
}

/// Kills one writer after another on a new store, and returns how many blocks its sidecar has at the end.
fn kill_writers(mut seed: u64) -> u64 {
    let mut below = |limit: u64| {
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) % limit
    };
    let folder = Folder::new();
    let (path, sidecar, mut frames) = (folder.path("s"), folder.path("s.acp.json"), Vec::new());
    for _ in 0..KILLS_PER_STORE {
        // With no frame awaited, the kill falls while the store is created or recovered.
        frames.extend(killed_run(
            &path,
            below(3),
            Duration::from_micros(below(30_000)),
        ));
        if !frames.is_empty() {
            assert_holds(&path, &frames);
        }
        if !frames.is_empty() || sidecar.exists() {
            assert_eq!(Sidecar::read(&sidecar).unwrap().warnings, [""; 0]);
        }
    }
    let blocks = Session::open(&path).unwrap().status().unwrap().blocks;
    assert_eq!(Sidecar::read(&sidecar).unwrap().blocks.len() as u64, blocks);
    blocks
}

#[test]
fn no_printed_frame_is_lost_to_sigkill() {
    // Most of the time goes in waiting for the disk.
    let share = |first: u64| {
        thread::spawn(move || {
            (first..STORES)
                .step_by(THREADS)
                .map(kill_writers)
                .sum::<u64>()
        })
    };
    let threads: Vec<_> = (0..THREADS as u64).map(share).collect();
    assert!(
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .sum::<u64>()
            > 0
    );
}

/// `program`, unable to make a file larger than 512 KiB.
fn on_a_small_disk(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", r#"trap "" XFSZ; ulimit -f 1024; exec "$0" "$@""#])
        .arg(program);
    command
}

#[test]
fn a_full_disk_stops_the_program_and_loses_nothing() {
    let folder = Folder::new();
    let outcome = folder.run_command(
        on_a_small_disk(ACCP).args(["encode", "--keep-going", "--session", "s"]),
        &chat(1..=5000),
    );
    assert!(
        !outcome.is_success && outcome.errors.contains("s: File too large"),
        "{}",
        outcome.errors
    );
    assert!((1..5000).contains(&outcome.out.lines().count()));
    assert_eq!(
        folder.ok("session expand s", ""),
        folder.ok("decode", &outcome.out)
    );
    let next = folder.ok("encode --session s", &chat(1..=1));
    assert!(
        next.contains(&format!(",seq:{},", outcome.out.lines().count() + 1)),
        "{next}"
    );
}

#[test]
fn a_session_goes_on_after_a_full_disk() {
    const STORE: &str = "ACCP_TEST_SMALL_DISK_STORE";
    let Some(path) = env::var_os(STORE) else {
        let folder = Folder::new();
        let mut again = on_a_small_disk(env::current_exe().unwrap());
        let outcome = folder.run_command(
            again
                .arg("a_session_goes_on_after_a_full_disk")
                .env(STORE, "s"),
            "",
        );
        assert!(outcome.is_success, "{}", outcome.out);
        let frames = fs::read_to_string(folder.path("frames")).unwrap();
        return assert_eq!(
            folder.ok("session expand s", ""),
            folder.ok("decode", &frames)
        );
    };
    let mut session = Session::open(path).unwrap();
    let mut encode = |json: String| session.encode_json(json.as_bytes(), &EncodeOptions::default());
    let first = encode(chat(1..=1)).unwrap();
    let too_large = chat(2..=2).replace("Parcel", &"x".repeat(2 << 20));
    assert_eq!(
        encode(too_large).unwrap_err().kind(),
        ErrorKind::StorageFull
    );
    let second = encode(chat(3..=3)).unwrap();
    assert!(second.contains(",seq:2,"), "{second}");
    fs::write("frames", format!("{first}\n{second}\n")).unwrap();
}
