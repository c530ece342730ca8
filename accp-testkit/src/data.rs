//! The vectors in this repository, and the third-party data beside it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Says that a check cannot run here. In CI, where everything must run, it fails instead.
pub fn skip(reason: &str) {
    assert!(
        env::var_os("CI").is_none(),
        "CI skips nothing, but {reason}"
    );
    // The test harness would swallow `eprintln!`.
    let _ = writeln!(io::stderr(), "SKIPPED: {reason}");
}

/// A path in the third-party data, which is in `ACCP_SHARED` or else in `../shared`. Calls [`skip`] if it is absent.
pub fn shared(relative: &str) -> Option<PathBuf> {
    let path = env::var_os("ACCP_SHARED")
        .map_or(repository().join("../shared"), PathBuf::from)
        .join(relative);
    if !path.exists() {
        skip(&format!("`{relative}` is not in ../shared or ACCP_SHARED"));
        return None;
    }
    Some(path)
}

/// The name and the lines of each corpus file, by name. Calls [`skip`] if there is no corpus.
pub fn corpus() -> Option<Vec<(String, Vec<String>)>> {
    let paths = fs::read_dir(shared("corpus")?)
        .expect("a folder")
        .map(|entry| entry.expect("an entry").path());
    let mut files: Vec<(String, Vec<String>)> = paths
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "jsonl")
        })
        .map(|path| {
            (
                path.file_stem()
                    .expect("a name")
                    .to_string_lossy()
                    .into_owned(),
                lines(&path),
            )
        })
        .collect();
    assert!(!files.is_empty(), "the corpus holds no JSON Lines");
    files.sort();
    Some(files)
}

/// The cases in `vectors/NAME.jsonl`.
pub fn vectors(name: &str) -> Vec<serde_json::Value> {
    let cases = lines(&repository().join(format!("vectors/{name}.jsonl")));
    assert!(!cases.is_empty(), "{name} holds no case");
    cases
        .iter()
        .map(|line| serde_json::from_str(line).expect("JSON"))
        .collect()
}

fn lines(path: &Path) -> Vec<String> {
    fs::read_to_string(path)
        .expect("a text file")
        .lines()
        .map(String::from)
        .collect()
}
