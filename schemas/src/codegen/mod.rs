//! The generator: checked definitions in, Rust out.

mod tables;
pub mod typed;

pub use tables::builtin_tables;
