//! Envelopes: [`stamp`] writes those of outgoing frames, and [`arrival`] judges incoming ones.
//! [`fixed`] is the session that does nothing else.

pub(crate) mod arrival;
pub(crate) mod fixed;
pub(crate) mod stamp;
