//! The hash by which peers compare their registries. `accp_schemas::hash` works it out.

use core::fmt;

use crate::wire::scan::stored_text;

/// Six hex digits that change with anything that changes a frame's meaning.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegistryHash(pub(super) [u8; 6]);

impl RegistryHash {
    /// The digits, in lower case.
    pub fn as_str(&self) -> &str {
        stored_text(&self.0)
    }
}

impl fmt::Display for RegistryHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Debug for RegistryHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
