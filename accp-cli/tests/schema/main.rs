//! `accp schema` and `--check-types`.

mod diff;
mod export;
mod generate;
mod types;

/// What `accp schema generate` wrote. As modules, they are held to rustfmt and clippy too.
mod generated {
    pub(crate) mod awkward;
    pub(crate) mod format_2;
}

use std::io::Write;
use std::process::{Command, Stdio};

const FORMAT_2: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../schemas/tests/fixtures/format-2.toml"
);

/// The status, the output and the errors.
fn accp(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_accp"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}
