//! Whole messages: a header and a payload, read and written with a registry's help.
//!
//! Start at `decode`, `from_json` or `builder`. Each group below uses only those before it.

// What a message is.
pub(crate) mod envelope;
pub(crate) mod frame;
pub(crate) mod header;
pub(crate) mod intent;

// From a filled tape to text.
pub(crate) mod codec;
pub(crate) mod draft;
mod filled;
mod payload;

// The parsers of frames.
mod plain;
#[cfg(simd_blocks)]
pub(crate) mod quick;

// The ways in.
pub(crate) mod builder;
pub(crate) mod decode;
pub(crate) mod dynamic;
mod from_json;

#[cfg(all(test, simd_blocks))]
mod quick_tests;
