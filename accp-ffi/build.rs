//! Gives the shared library the name that programs record when they link it.

use std::env;

/// Equal to `ACCP_ABI_MAJOR`.
const ABI_MAJOR: u32 = 1;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=ACCP_SONAME_VERSION={ABI_MAJOR}");
    println!("cargo::rustc-check-cfg=cfg(accp_structs_only)");
    let is =
        |name: &str, value: &str| -> bool { env::var(name).is_ok_and(|setting| setting == value) };
    if is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libaccp.{ABI_MAJOR}.dylib");
    } else if is("CARGO_CFG_TARGET_FAMILY", "unix") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libaccp.so.{ABI_MAJOR}");
    }
}
