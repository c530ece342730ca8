//! The generator: checked definitions in, Rust out.

mod tables;

pub use tables::builtin_tables;
