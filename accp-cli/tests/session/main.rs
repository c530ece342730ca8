//! `accp session`, `accp blocks`, and `--session`.

mod commands;
#[cfg(unix)]
mod failures;
mod faults;
mod sharing;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const ACCP: &str = env!("CARGO_BIN_EXE_accp");

/// A working directory for the program.
struct Folder(TempDir);

struct Outcome {
    is_success: bool,
    out: String,
    errors: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run_command(&self, command: &mut Command, input: &str) -> Outcome {
        fs::write(self.path("input"), input).unwrap();
        let output = command
            .current_dir(&self.0)
            .stdin(File::open(self.path("input")).unwrap())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            is_success: output.status.success(),
            out: text(output.stdout),
            errors: text(output.stderr),
        }
    }

    fn run(&self, arguments: &str, input: &str) -> Outcome {
        self.run_command(Command::new(ACCP).args(arguments.split(' ')), input)
    }

    fn ok(&self, arguments: &str, input: &str) -> String {
        let outcome = self.run(arguments, input);
        assert!(
            outcome.is_success && outcome.errors.is_empty(),
            "{arguments}: {}",
            outcome.errors
        );
        outcome.out
    }

    fn refused(&self, arguments: &str, input: &str) -> String {
        let outcome = self.run(arguments, input);
        assert!(
            !outcome.is_success && outcome.out.is_empty(),
            "{arguments}: {}",
            outcome.out
        );
        outcome.errors
    }
}

/// Chat messages of about 60 tokens each, as JSON Lines.
fn chat(numbers: std::ops::RangeInclusive<u64>) -> String {
    let line = |number: u64| {
        let content = format!(
            "Parcel P-{number} goes to dock {}. {}",
            number % 7,
            "Keep it dry and upright. ".repeat(5)
        );
        let payload = serde_json::json!({"role": "user", "content": content, "lang": "en"});
        format!(
            r#"{{"agent_id":"a","intent":"done","operation":"chat","schema_code":"CH","payload":{payload}}}"#
        ) + "\n"
    };
    numbers.map(line).collect()
}
