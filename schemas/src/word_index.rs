//! A perfect hash over a fixed set of words, which the generator builds and the codec reads.

/// The number of slots in an index.
pub const SLOTS: usize = 64;

/// The slot of `word`, from its length and three of its bytes.
#[inline]
pub fn slot(word: &[u8], multiplier: u32) -> usize {
    let byte = |at: usize| word.get(at).copied().unwrap_or(0);
    let len = word.len();
    let sample = u32::from_le_bytes([byte(0), byte(1), byte(len.wrapping_sub(1)), len as u8]);
    // Every bit of the sample has a part in the top bits of the product, so those name the slot.
    (sample.wrapping_mul(multiplier) >> (u32::BITS - SLOTS.ilog2())) as usize
}

/// Maps a word to the one entry of a table that it can be.
#[derive(Debug)]
pub struct WordIndex {
    /// The multiplier under which no two of the words share a slot.
    pub multiplier: u32,
    /// The entry in each slot, or a number past the table's end.
    pub slots: [u8; SLOTS],
}

impl WordIndex {
    /// The entry that the caller must compare with `word`. It may be past the table's end.
    #[inline]
    pub fn candidate(&self, word: &[u8]) -> usize {
        usize::from(self.slots[slot(word, self.multiplier)])
    }
}
