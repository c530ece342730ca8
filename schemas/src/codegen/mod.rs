//! The generator: checked definitions in, Rust out. `accp-core`'s build script calls
//! [`builtin_tables`], and the derive calls [`typed::impls`].

mod tables;
pub mod typed;

pub use tables::builtin_tables;
