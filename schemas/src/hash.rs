//! The hash by which peers compare schemas: CRC-24/OPENPGP over length-prefixed pieces, in a [`Hasher`].

use crate::{REGISTRY_VERSION, packed};

const INITIAL: u32 = 0xB7_04CE;
const POLYNOMIAL: u32 = 0x186_4CFB;
const VERSION_DIGIT: u8 = b"0123456789"[REGISTRY_VERSION as usize];

/// A hash that is being worked out.
pub struct Hasher(u32);

/// A hasher that has taken in the registry's version.
impl Default for Hasher {
    #[inline]
    fn default() -> Self {
        let mut hasher = Self(INITIAL);
        hasher.piece(&[VERSION_DIGIT]);
        hasher
    }
}

impl Hasher {
    /// Takes in the length of `piece`, and then its bytes.
    pub fn piece(&mut self, piece: &[u8]) {
        self.bytes(&packed::length_prefix(piece.len()));
        self.bytes(piece);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 ^= u32::from(byte) << 16;
            for _ in 0..8 {
                // The polynomial has bit 24 too, and so clears the bit that is shifted out of the
                // CRC.
                self.0 <<= 1;
                if self.0 >> 24 != 0 {
                    self.0 ^= POLYNOMIAL;
                }
            }
        }
    }

    /// Six hex digits, in lower case.
    pub fn finish(self) -> [u8; 6] {
        let hex_digit = |shift: u32| b"0123456789abcdef"[(self.0 >> shift) as usize % 16];
        [20, 16, 12, 8, 4, 0].map(hex_digit)
    }
}

/// The hash of one schema, from its packed code and fields.
#[inline]
pub fn of_schema(body: &str) -> [u8; 6] {
    let mut hasher = Hasher::default();
    hasher.piece(body.as_bytes());
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::{Hasher, INITIAL};

    #[test]
    fn the_crc_gives_its_published_check_value() {
        let mut hasher = Hasher(INITIAL);
        hasher.bytes(b"123456789");
        assert_eq!(&hasher.finish(), b"21cf02");
    }
}
