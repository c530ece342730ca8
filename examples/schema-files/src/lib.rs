//! The types that `build.rs` generates from the files in `schemas`.

include!(concat!(env!("OUT_DIR"), "/schemas.rs"));

#[cfg(doctest)]
#[doc = include_str!("../../../docs/schemas.md")]
struct Manual;
