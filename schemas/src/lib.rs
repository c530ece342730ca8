//! The rules that the ACCP codec and its code generator share, so that neither restates them.
//!
//! Without features this crate is `no_std` and never allocates. `toml` adds the loader for
//! definition files, and `codegen` the generator that turns definitions into source code.

#![no_std]

#[cfg(feature = "toml")]
extern crate std;

#[cfg(feature = "codegen")]
pub mod build;
mod canonical;
#[cfg(feature = "toml")]
pub mod definition;
mod schema;

// Hidden modules serve the other ACCP crates, which ask for this exact version.
#[doc(hidden)]
#[cfg(feature = "toml")]
pub mod builtin;
#[doc(hidden)]
#[cfg(feature = "codegen")]
pub mod codegen;
#[doc(hidden)]
pub mod escape;
#[doc(hidden)]
#[cfg(feature = "codegen")]
pub mod generate;
#[doc(hidden)]
pub mod hash;
#[doc(hidden)]
#[cfg(feature = "toml")]
pub mod model;
#[doc(hidden)]
pub mod packed;
#[doc(hidden)]
pub mod spelling;
#[doc(hidden)]
pub mod word_index;

pub use schema::{Field, Mistake, Problem, Schema, is_schema_code};

/// The version of the built-in tables, which peers exchange in their handshake.
pub const REGISTRY_VERSION: u32 = 2;

/// The bare payload key that carries a frame's schema code.
pub const SCHEMA_KEY: &str = "schema";

/// The most fields that a payload may hold, `schema` included.
pub const MAX_PAYLOAD_FIELDS: usize = 1024;
