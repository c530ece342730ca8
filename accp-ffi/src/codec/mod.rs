//! The codec. Nothing here allocates.

pub mod builder;
mod digits;
pub mod document;
pub mod draft;
mod field;
pub mod header;
pub mod items;
pub mod reader;
pub mod registry;
pub mod settings;
pub mod value;
