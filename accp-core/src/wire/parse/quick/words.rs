//! Looks a word of up to eight bytes up in a fixed set of [`Words`], with one multiplication and
//! one comparison.

/// The first eight bytes of `text` as a number, the first lowest.
pub(crate) const fn word(text: &[u8]) -> u64 {
    let mut bytes = [0u8; 8];
    let mut at = 0;
    while at < text.len() && at < bytes.len() {
        bytes[at] = text[at];
        at += 1;
    }
    u64::from_le_bytes(bytes)
}

const SLOTS: usize = 512;
const EMPTY: u8 = u8::MAX;

/// A perfect hash, found at compile time.
pub(crate) struct Words<const N: usize> {
    multiplier: u64,
    slots: [u8; SLOTS],
    words: [u64; N],
}

impl<const N: usize> Words<N> {
    /// A word of eight bytes also matches any longer text that starts with it.
    pub(crate) const fn new(words: [u64; N]) -> Self {
        let mut set = Self {
            multiplier: 1,
            slots: [EMPTY; SLOTS],
            words,
        };
        let mut index = 0;
        while index < N {
            let slot = set.slot(words[index]);
            if set.slots[slot] == EMPTY {
                set.slots[slot] = index as u8;
                index += 1;
            } else {
                // Two words collide, so it starts again with the next power of 2^64 over the golden
                // ratio. Any odd number with well-mixed bits would do.
                set.multiplier = set.multiplier.wrapping_mul(0x9E37_79B9_7F4A_7C15);
                set.slots = [EMPTY; SLOTS];
                index = 0;
            }
        }
        set
    }

    /// The product's top nine bits, which depend on every byte of the word.
    #[inline(always)]
    const fn slot(&self, word: u64) -> usize {
        (word.wrapping_mul(self.multiplier) >> (u64::BITS - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    pub(crate) fn position(&self, word: u64) -> Option<usize> {
        let index: usize = self.slots[self.slot(word)].into();
        (*self.words.get(index)? == word).then_some(index)
    }
}
