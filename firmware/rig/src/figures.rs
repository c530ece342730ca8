//! Keeps the manual's figures true.

/// Compilers differ by this much, in percent.
const TOLERANCE: usize = 5;

/// Checks the numbers in the manual's table row that names `program`.
pub fn assert_stated(program: &str, measured: &[usize]) {
    println!("{program}: {measured:?}");
    let manual = include_str!("../../../docs/firmware.md");
    let row = manual
        .lines()
        .find(|line| line.starts_with(&format!("| `{program}` |")))
        .unwrap_or_default();
    let stated: Vec<usize> = row
        .split('|')
        .filter_map(|cell| cell.trim().replace(',', "").parse().ok())
        .collect();
    let is_near = |(stated, measured): (&usize, &usize)| {
        stated.abs_diff(*measured) * 100 <= measured * TOLERANCE
    };
    assert!(
        stated.len() == measured.len() && stated.iter().zip(measured).all(is_near),
        "docs/firmware.md states {stated:?} for `{program}`, which measures {measured:?}"
    );
}
