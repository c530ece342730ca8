//! Whole messages: a header and a payload, read and written with a registry's help.

pub(crate) mod builder;
pub(crate) mod codec;
mod decode;
pub(crate) mod draft;
pub(crate) mod dynamic;
pub(crate) mod envelope;
pub(crate) mod frame;
mod from_json;
pub(crate) mod header;
pub(crate) mod intent;
mod payload;
#[cfg(simd_blocks)]
pub(crate) mod quick;
