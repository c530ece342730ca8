//! The hash by which peers compare their registries: CRC-24/OPENPGP over length-prefixed pieces.

use core::fmt;

use accp_schemas::{REGISTRY_VERSION, packed};

/// Six hex digits that change with anything that changes a frame's meaning.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegistryHash([u8; 6]);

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

pub(super) struct Hasher(u32);

impl Hasher {
    const INITIAL: u32 = 0xB7_04CE;
    const POLYNOMIAL: u32 = 0x186_4CFB;

    /// A hasher that has taken in the registry's version.
    pub(super) fn new() -> Self {
        let mut hasher = Self(Self::INITIAL);
        hasher.piece(itoa::Buffer::new().format(REGISTRY_VERSION));
        hasher
    }

    pub(super) fn piece(&mut self, text: &str) {
        self.bytes(&packed::length_prefix(text.len()));
        self.bytes(text.as_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 ^= u32::from(byte) << 16;
            for _ in 0..8 {
                // The polynomial has bit 24 too, and so clears the bit that is shifted out of the
                // CRC.
                self.0 <<= 1;
                if self.0 >> 24 != 0 {
                    self.0 ^= Self::POLYNOMIAL;
                }
            }
        }
    }

    pub(super) fn finish(self) -> RegistryHash {
        let hex_digit = |shift: u32| b"0123456789abcdef"[(self.0 >> shift) as usize % 16];
        RegistryHash([20, 16, 12, 8, 4, 0].map(hex_digit))
    }
}

#[cfg(test)]
mod tests {
    use super::Hasher;

    #[test]
    fn the_crc_gives_its_published_check_value() {
        let mut hasher = Hasher(Hasher::INITIAL);
        hasher.bytes(b"123456789");
        assert_eq!(hasher.finish().as_str(), "21cf02");
    }
}
