//! Bounds on what a message may hold.

use accp_schemas::MAX_PAYLOAD_FIELDS;

const MAX_DEPTH: usize = 128;
/// Offsets on the tape are 32 bits wide, and sums of two of them must fit a 32-bit `usize`.
const MAX_SIZE: usize = i32::MAX as usize;

/// Bounds on a message, for reading and writing alike. Past any of them is E1901.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) depth: usize,
    pub(crate) fields: usize,
    pub(crate) size: usize,
    pub(crate) expanded_size: usize,
}

impl Limits {
    /// 128 containers deep, 1,024 payload fields, 64 MiB of text, expanding to 256 MiB of JSON.
    pub const DEFAULT: Self = Self {
        depth: MAX_DEPTH,
        fields: MAX_PAYLOAD_FIELDS,
        size: 64 << 20,
        expanded_size: 256 << 20,
    };

    /// Lowers how many containers may nest, the payload being the first.
    #[must_use]
    pub const fn with_depth(mut self, containers: usize) -> Self {
        self.depth = at_most(containers, MAX_DEPTH);
        self
    }

    /// Lowers how many fields the payload itself may hold, `schema` included.
    #[must_use]
    pub const fn with_fields(mut self, fields: usize) -> Self {
        self.fields = at_most(fields, MAX_PAYLOAD_FIELDS);
        self
    }

    /// Sets the size of one frame or JSON message, to less than 2 GiB.
    #[must_use]
    pub const fn with_size(mut self, bytes: usize) -> Self {
        self.size = at_most(bytes, MAX_SIZE);
        self
    }

    /// Sets how many bytes of minified JSON one payload or lone value may expand to.
    #[must_use]
    pub const fn with_expanded_size(mut self, bytes: usize) -> Self {
        self.expanded_size = bytes;
        self
    }

    /// How many containers may nest.
    pub const fn depth(&self) -> usize {
        self.depth
    }

    /// How many fields the payload may hold.
    pub const fn fields(&self) -> usize {
        self.fields
    }

    /// The size of one frame or JSON message, in bytes.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// How many bytes of minified JSON one payload or lone value may expand to.
    pub const fn expanded_size(&self) -> usize {
        self.expanded_size
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

const fn at_most(value: usize, most: usize) -> usize {
    if value < most { value } else { most }
}
