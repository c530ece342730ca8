//! What references stand for: [`named`] values and blocks, and their pages for the [`recall`] tool.

pub(crate) mod expansion;
pub(crate) mod expiry;
pub(crate) mod named;
pub(crate) mod recall;
