//! What a model is given. [`lines`] places each message, [`checkpoint`] moves old ones into a
//! [`block`], and [`view`] shows the result.

pub(crate) mod block;
pub(crate) mod calls;
pub(crate) mod checkpoint;
pub(crate) mod entry;
pub(crate) mod holding;
pub(crate) mod inert;
pub(crate) mod line_text;
pub(crate) mod lines;
pub(crate) mod pins;
pub(crate) mod quotes;
pub(crate) mod streams;
pub(crate) mod view;
