//! Runs the program for the other tests.

use std::io::Write;
use std::process::{Child, Command, Stdio};

pub(crate) const SCHEMAS: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../schemas/tests/fixtures/format-1.toml"
);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) errors: String,
}

impl Outcome {
    /// The output of a run that had nothing to report.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!((self.code, self.errors.as_str()), (Some(0), ""));
        self.out
    }

    /// The place and the code of each report of a run that failed, as in `2:7: E1001`.
    #[track_caller]
    pub(crate) fn faults(&self) -> Vec<String> {
        assert_eq!(self.code, Some(1), "{self:?}");
        let reports = self
            .errors
            .lines()
            .filter_map(|line| line.strip_prefix("<stdin>:"));
        reports
            .map(|report| report.split(": ").take(2).collect::<Vec<_>>().join(": "))
            .collect()
    }
}

pub(crate) fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_accp"));
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub(crate) fn accp(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let mut child = spawn(arguments);
    let (mut pipe, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // The program may stop before it has read everything.
        scope.spawn(move || pipe.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code(),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}

pub(crate) fn message(payload: &str) -> String {
    format!(r#"{{"agent_id":"a","intent":"req","operation":"op","payload":{payload}}}"#)
}

/// A message that encodes to [`frames`] of the same number.
pub(crate) fn numbered(number: usize) -> String {
    message(&format!(r#"{{"n":{number},"t":["}}\"",{{}}]}}"#))
}

pub(crate) fn frames(numbers: &[usize]) -> String {
    numbers
        .iter()
        .map(|number| format!("@a>req:op{{n:{number}|t:[\"}}\\\"\",{{}}]}}\n"))
        .collect()
}

pub(crate) fn indented(json: &str) -> String {
    format!(
        "{:#}",
        serde_json::from_str::<serde_json::Value>(json).unwrap()
    )
}
