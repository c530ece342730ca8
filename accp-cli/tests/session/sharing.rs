//! Several commands on one store at once.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use accp_host::session::Session;

use crate::{ACCP, Folder, chat};

#[test]
fn readers_share_the_store_and_change_no_file() {
    let folder = Folder::new();
    folder.ok("encode --session s --no-sidecar", &chat(1..=20));
    folder.ok("session set s n 5 --no-sidecar", "");
    let before = fs::read(folder.path("s")).unwrap();
    let _other_reader = Session::open_as_reader(&folder.path("s"), Duration::ZERO).unwrap();
    assert_eq!(folder.ok("session get s n", ""), "5\n");
    for command in ["show", "context", "audit", "expand"] {
        assert_ne!(folder.ok(&format!("session {command} s"), ""), "");
    }
    assert!(fs::read(folder.path("s")).unwrap() == before);
    assert!(!folder.path("s.acp.json").exists());
}

#[test]
fn a_command_waits_for_a_writer_to_leave() {
    let folder = Folder::new();
    for (command, printed) in [
        ("session set s n 5", "$warm.n\n"),
        ("session get s n", "5\n"),
    ] {
        let writer = Session::open(folder.path("s")).unwrap();
        let leaving = thread::spawn(move || {
            thread::sleep(Duration::from_millis(300));
            drop(writer);
        });
        assert_eq!(folder.ok(command, ""), printed);
        leaving.join().unwrap();
    }
}

#[test]
fn a_reader_whose_output_is_blocked_holds_no_lock() {
    let folder = Folder::new();
    let long = chat(1..=1).replace("Parcel", &"Parcel ".repeat(100_000));
    folder.ok("encode --session s", &long);
    let mut reader = Command::new(ACCP)
        .args(["session", "expand"])
        .arg(folder.path("s"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut output = reader.stdout.take().unwrap();
    output.read_exact(&mut [0]).unwrap();

    folder.ok("session set s n 5", "");
    assert!(output.read_to_end(&mut Vec::new()).unwrap() > 700_000);
    assert!(reader.wait().unwrap().success());
}
