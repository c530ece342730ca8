//! The manual's examples, the manual pages and the completions.

use std::path::Path;
use std::process::Command;

use crate::program::accp;

#[test]
fn the_examples_print_what_the_manual_shows() {
    let manual = include_str!("../../../docs/cli.md");
    let blocks = manual
        .split("```console")
        .skip(1)
        .map(|rest| rest.split_once("\n```").unwrap().0);
    let examples: Vec<&str> = blocks
        .flat_map(|block| block.split("\n$ ").skip(1))
        .collect();
    assert!(examples.len() >= 5);
    let folder = Path::new(env!("CARGO_BIN_EXE_accp")).parent().unwrap();
    for (command, shown) in examples
        .iter()
        .map(|example| example.split_once('\n').unwrap())
    {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("PATH=\"$0:$PATH\"; exec 2>&1; {command}")])
            .arg(folder);
        let output = shell
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8(output.stdout).unwrap().trim_end(),
            shown.trim_end(),
            "{command}"
        );
    }
}

#[test]
fn completions_and_manual_pages_know_the_options() {
    assert!(
        accp(&["completions", "bash"], "")
            .ok()
            .contains("--keep-going")
    );
    let folder = tempfile::tempdir().unwrap();
    accp(&["man", folder.path().join("man1").to_str().unwrap()], "").ok();
    assert!(
        std::fs::read_to_string(folder.path().join("man1/accp-mcp.1"))
            .unwrap()
            .contains("offload")
    );
}
