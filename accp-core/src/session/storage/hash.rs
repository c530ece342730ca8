//! The hash that turns names and ids into keys. It is part of the stored format.

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// Folds `word` into `seed`.
#[inline]
pub(crate) fn mix(seed: u64, word: u64) -> u64 {
    let once = (seed.rotate_left(23) ^ word)
        .wrapping_add(MULTIPLIER)
        .wrapping_mul(MULTIPLIER);
    let twice = (once ^ once >> 32).wrapping_mul(MULTIPLIER);
    twice ^ twice >> 29
}

/// Folds `text` into `seed`.
#[inline]
pub(crate) fn hash(seed: u64, text: &str) -> u64 {
    let (words, tail) = text.as_bytes().as_chunks();
    let start = mix(seed, text.len() as u64);
    let body = words
        .iter()
        .fold(start, |sum, word| mix(sum, u64::from_le_bytes(*word)));
    mix(
        body,
        tail.iter()
            .fold(0, |word: u64, &byte| word << 8 | u64::from(byte)),
    )
}
