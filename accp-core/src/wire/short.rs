//! Compares and copies the short texts of keys and names, for which a call would cost more than the work.
//!
//! Each is taken as two blocks that overlap: `hello` as `hell` and `ello`.

/// Whether two texts are equal.
#[inline(always)]
pub(crate) fn is_same(left: &[u8], right: &[u8]) -> bool {
    #[inline(always)]
    fn has_same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk()
            && left.last_chunk::<N>() == right.last_chunk()
    }
    match right.len() {
        _ if !cfg!(for_speed) => left == right,
        len if len != left.len() => false,
        8..=16 => has_same_ends::<8>(left, right),
        4..8 => has_same_ends::<4>(left, right),
        2..4 => has_same_ends::<2>(left, right),
        _ => left == right,
    }
}

/// Copies `from` into `to`, which has the same length.
#[inline(always)]
pub(crate) fn copy(from: &[u8], to: &mut [u8]) {
    #[inline(always)]
    fn copy_ends<const N: usize>(from: &[u8], to: &mut [u8]) {
        let last = from.len() - N;
        to[..N].copy_from_slice(&from[..N]);
        to[last..].copy_from_slice(&from[last..]);
    }
    match from.len() {
        16..=32 => copy_ends::<16>(from, to),
        8..16 => copy_ends::<8>(from, to),
        4..8 => copy_ends::<4>(from, to),
        2..4 => copy_ends::<2>(from, to),
        _ => to.copy_from_slice(from),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_of_every_length_counts() {
        let text: [u8; 40] = core::array::from_fn(|at| at as u8 + 1);
        for len in 0..text.len() {
            let mut copied = [0; 40];
            super::copy(&text[..len], &mut copied[..len]);
            assert_eq!(copied[..len], text[..len]);
            assert!(super::is_same(&copied[..len], &text[..len]));
            assert!(!super::is_same(&text[..len + 1], &text[..len]));
            for at in 0..len {
                let mut changed = copied;
                changed[at] = 0;
                assert!(!super::is_same(&changed[..len], &text[..len]));
            }
        }
    }
}
