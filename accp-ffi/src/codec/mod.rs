//! The codec. Nothing here allocates.

#[cfg(not(accp_structs_only))]
pub mod builder;
#[cfg(not(accp_structs_only))]
mod digits;
#[cfg(not(accp_structs_only))]
pub mod document;
#[cfg(not(accp_structs_only))]
pub mod draft;
#[cfg(not(accp_structs_only))]
mod field;
pub mod header;
#[cfg(not(accp_structs_only))]
pub mod items;
#[cfg(not(accp_structs_only))]
pub mod reader;
#[cfg(not(accp_structs_only))]
pub mod registry;
#[cfg(not(accp_structs_only))]
pub mod settings;
#[cfg(not(accp_structs_only))]
pub mod value;
#[cfg(not(accp_structs_only))]
pub mod walk;
