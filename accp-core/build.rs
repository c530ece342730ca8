//! Generates the protocol's tables, and picks the scanner that the target can run.
//!
//! | cfg | when it is set | what it turns on |
//! |---|---|---|
//! | `scanner = "…"` | always | `x86`, `neon` or `portable` |
//! | `for_speed` | on a host, unless optimised for size | inlining and short cuts that cost flash |
//! | `simd_blocks` | `for_speed`, with a vector scanner | the parsers that read 32 bytes at once |

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use accp_schemas::builtin::{FILES, Tables};
use accp_schemas::codegen::builtin_tables;

fn main() -> ExitCode {
    choose_scanner();
    let tables = match Tables::load(FILES) {
        Ok(tables) => tables,
        Err(mistake) => {
            eprintln!("{mistake}");
            return ExitCode::FAILURE;
        }
    };
    let folder: PathBuf = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR").into();
    for (name, code) in builtin_tables(&tables) {
        fs::write(folder.join(name), code.to_string()).expect("OUT_DIR is writable");
    }
    ExitCode::SUCCESS
}

fn choose_scanner() {
    let setting = |name: &str| -> String { env::var(name).unwrap_or_default() };
    let has = |feature: &str| -> bool {
        setting("CARGO_CFG_TARGET_FEATURE")
            .split(',')
            .any(|name| name == feature)
    };
    let is_little_endian = setting("CARGO_CFG_TARGET_ENDIAN") == "little";
    // Lets a host test the code that a microcontroller runs.
    let is_forced_portable = setting("ACCP_SCANNER") == "portable";
    let scanner = match setting("CARGO_CFG_TARGET_ARCH").as_str() {
        _ if is_forced_portable => "portable",
        "x86_64" if has("sse2") => "x86",
        "aarch64" if has("neon") && is_little_endian => "neon",
        _ => "portable",
    };
    println!("cargo::rerun-if-env-changed=ACCP_SCANNER");
    println!(r#"cargo::rustc-check-cfg=cfg(scanner, values("portable", "x86", "neon"))"#);
    println!("cargo::rustc-check-cfg=cfg(for_speed, simd_blocks)");
    println!(r#"cargo::rustc-cfg=scanner="{scanner}""#);
    // Forced inlining and wide copies buy speed with flash, which a microcontroller lacks.
    let is_small = setting("CARGO_CFG_TARGET_OS") == "none"
        || matches!(setting("OPT_LEVEL").as_str(), "s" | "z");
    if !is_small && !is_forced_portable {
        println!("cargo::rustc-cfg=for_speed");
        if scanner != "portable" {
            println!("cargo::rustc-cfg=simd_blocks");
        }
    }
}
