//! The syntax of values. It knows nothing of frames or schemas.
//!
//! `parse` reads text onto a `tape` of `node`s, by the rules in `grammar` and with `scan` to find
//! each token's end. Callers read a tape through `value`, `collections` and `number`. To write one,
//! `order` sorts its keys and `write` fills an `output`. `stream` and `needs` look at text before
//! it is parsed, with `skip`.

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
pub(crate) mod short;
pub(crate) mod skip;
pub(crate) mod stream;
pub(crate) mod tape;
pub(crate) mod value;
pub(crate) mod write;
