//! Writers: ACCP text in both forms, and JSON.

pub(crate) mod json;
mod plan;
#[cfg(simd_blocks)]
mod quick;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod value;

/// Which of the two forms to write. One reader reads both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    /// For the wire: one line, and exactly one spelling for each message.
    #[default]
    Canonical,
    /// For a model's prompt: adds tables and real line breaks, and is never longer.
    Compact,
}
