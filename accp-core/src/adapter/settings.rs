//! An adapter's bounds and choices.

use crate::Limits;

/// An adapter's bounds and choices. Fixed buffers may bound it sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How many of the last answered tool calls get their answer again when they are repeated: 64.
    pub remembered_calls: usize,
    /// How many tool calls may wait for their answer: 256. One more is refused with E1901, and does not run.
    pub max_open_calls: usize,
    /// How many streams may be unfinished: 256. One more makes the adapter give up the oldest.
    pub max_streams: usize,
    /// How many bytes unfinished streams may take, and remembered answers likewise: 64 MiB.
    pub max_held_bytes: usize,
    /// For how many seconds a stream may be silent before it is given up: 300. 0 means for ever.
    pub stream_timeout: u32,
    /// Whether chunks are joined, as by default, or each delivered as it comes.
    pub reassembles_streams: bool,
    /// Whether a peer that has sent no handshake is taken to have the schemas that you added. By default it is not.
    pub assumes_same_registry: bool,
}

impl Settings {
    /// The defaults.
    pub const DEFAULT: Self = Self {
        remembered_calls: 64,
        max_open_calls: 256,
        max_streams: 256,
        max_held_bytes: Limits::DEFAULT.size,
        stream_timeout: 300,
        reassembles_streams: true,
        assumes_same_registry: false,
    };
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}
