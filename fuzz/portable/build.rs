//! Stands in for the core's build script, and always picks the portable scanner.

use std::path::PathBuf;
use std::{env, fs};

use accp_schemas::builtin::{FILES, Tables};
use accp_schemas::codegen::builtin_tables;

fn main() {
    println!(r#"cargo::rustc-cfg=scanner="portable""#);
    let folder: PathBuf = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR").into();
    let tables = Tables::load(FILES).expect("accp-core builds from the same definitions");
    for (name, code) in builtin_tables(&tables) {
        fs::write(folder.join(name), code.to_string()).expect("OUT_DIR is writable");
    }
}
