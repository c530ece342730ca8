//! The program in a pipeline: when its output comes, and what a closed pipe does.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::program::{frames, indented, message, numbered, spawn};

/// Only a program that waits for more input meets this.
const PATIENCE: Duration = Duration::from_secs(60);

fn assert_answers_each(arguments: &[&str], turns: &[(String, String)]) {
    let mut child = spawn(arguments);
    let (sender, lines) = mpsc::channel();
    let output = BufReader::new(child.stdout.take().unwrap());
    thread::spawn(move || {
        output
            .lines()
            .try_for_each(|line| sender.send(line.unwrap()))
    });
    for (input, expected) in turns {
        input
            .bytes()
            .for_each(|byte| child.stdin.as_mut().unwrap().write_all(&[byte]).unwrap());
        assert_eq!(
            lines.recv_timeout(PATIENCE).as_deref(),
            Ok(expected.trim_end()),
            "{input}"
        );
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn each_result_comes_out_as_soon_as_its_input_is_complete() {
    let [one, two, three, four] = [1, 2, 3, 4].map(numbered);
    let inputs = [
        format!("\u{feff}{one}"),
        indented(&two),
        format!("\n[{three}"),
        format!(",{four}]"),
    ];
    let turns: Vec<_> = inputs
        .into_iter()
        .zip([1, 2, 3, 4].map(|number| frames(&[number])))
        .collect();
    assert_answers_each(&["encode", "--no-envelope"], &turns);
    assert_answers_each(
        &["encode", "--value"],
        &[("\"a\"".into(), "a".into()), ("12\n".into(), "12".into())],
    );
    assert_answers_each(
        &["decode"],
        &[(
            "@a>req:op{t:[{x}\n1]}\n".into(),
            message(r#"{"t":[{"x":1}]}"#),
        )],
    );
    assert_answers_each(&["decode", "--value"], &[("a\r\n".into(), "\"a\"".into())]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly_but_hides_no_fault() {
    let cases = [
        (&["encode"][..], numbered(1), 0),
        (&["decode", "--pretty"], frames(&[1]), 0),
        (&["stats"], String::new(), 0),
        (
            &["encode", "--keep-going"],
            format!("x\n{}", numbered(1)),
            1,
        ),
    ];
    for (arguments, input, faults) in cases {
        let mut child = spawn(arguments);
        drop(child.stdout.take());
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr.is_empty()),
            (Some(faults), faults == 0),
            "{arguments:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::OpenOptions::new()
        .write(true)
        .open("/dev/full")
        .unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_accp"));
    command.args([
        "encode",
        concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/messages.jsonl"),
    ]);
    let output = command.stdout(full).output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && output
                .stderr
                .starts_with(b"accp: cannot write the output: No space")
    );
}
