//! The syntax of values: scanning, the tape, parsers, writers and streams. It knows nothing of schemas.

pub(crate) mod collections;
pub(crate) mod grammar;
pub(crate) mod needs;
pub(crate) mod node;
pub(crate) mod number;
pub(crate) mod order;
pub(crate) mod output;
pub(crate) mod parse;
pub(crate) mod position;
pub(crate) mod quoted;
pub(crate) mod scan;
pub(crate) mod skip;
pub(crate) mod stream;
pub(crate) mod tape;
pub(crate) mod value;
pub(crate) mod write;
