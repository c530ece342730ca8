//! Writers that turn a tape into text.
//!
//! `value` writes ACCP, with `text` for quoting. For the compact form, `plan` chooses a table's
//! columns and `table` writes it. `json` writes minified JSON, and `quick` holds short cuts.

pub(crate) mod json;
mod plan;
#[cfg(simd_blocks)]
mod quick;
mod source_order;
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

/// The order in which a map's keys are written. Readers take any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyOrder {
    /// By their bytes, so that a value has one spelling. Of two equal keys the last wins.
    #[default]
    Sorted,
    /// As they were given, and as decoding then gives them back. Rows whose orders contradict each
    /// other make no table, and a field at its schema's default is written out to hold its place.
    /// A key that stands twice in one map is [`RepeatedKey`](crate::ErrorKind::RepeatedKey).
    Source,
}
