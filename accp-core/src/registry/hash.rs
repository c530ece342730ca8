//! The hash by which peers compare their registries. `accp_schemas::hash` works it out.

use core::fmt;

/// Six hex digits that change with anything that changes a frame's meaning.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegistryHash(pub(super) [u8; 6]);

impl RegistryHash {
    /// The digits, in lower case.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or("")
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
