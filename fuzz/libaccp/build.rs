use std::path::{Path, PathBuf};
use std::{env, fs};

use accp_schemas::generate::{Language, generate};
use accp_schemas::model::Model;

const SCHEMA: &str = "../../accp-ffi/tests/structs/every.toml";

fn main() {
    println!("cargo::rustc-check-cfg=cfg(accp_structs_only)");
    println!("cargo::rerun-if-changed=.");
    println!("cargo::rerun-if-changed=../../include/accp.h");
    println!("cargo::rerun-if-changed={SCHEMA}");
    let folder: PathBuf = env::var_os("OUT_DIR").expect("cargo sets it").into();
    let model = Model::load(Path::new(SCHEMA)).expect("the schema is sound");
    for file in generate(&model, Language::C).expect("C takes every type") {
        fs::write(folder.join(file.name), file.text).expect("OUT_DIR is writable");
    }
    let sources = ["run.c", "codec.c", "host.c", "structs.c"];
    cc::Build::new()
        .files(sources)
        .file(folder.join("every.accp.c"))
        .include("../../include")
        .include(&folder)
        .warnings_into_errors(true)
        .compile("calls");
}
