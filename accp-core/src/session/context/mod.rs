//! What a model is given. [`lines`] places each message, [`checkpoint`] moves old ones into a
//! [`block`], and [`view`] shows the result.

pub(crate) mod block;
pub(crate) mod calls;
pub(crate) mod checkpoint;
pub(crate) mod lines;
pub(crate) mod streams;
pub(crate) mod view;
