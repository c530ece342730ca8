//! Prints a crate's public items, one a line, from rustdoc's JSON.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path: String = env::args().nth(1).ok_or("usage: list_api CRATE.json")?;
    let builder = public_api::Builder::from_rustdoc_json(path)
        .omit_blanket_impls(true)
        .omit_auto_trait_impls(true);
    // The methods of derived traits say nothing that their `impl` line does not.
    let is_derived = |line: &str| -> bool {
        ["clone", "eq", "fmt", "cmp", "partial_cmp"]
            .iter()
            .any(|name| line.contains(&format!("::{name}(&self")))
    };
    builder
        .build()?
        .items()
        .map(ToString::to_string)
        .filter(|line| !is_derived(line))
        .for_each(|line| println!("{line}"));
    Ok(())
}
