//! The one search that every vector width shares: a processor's module implements [`Vector`], and
//! calls [`find`].
#![allow(unsafe_code)]

use super::{Class, Lanes, mark, portable};

/// A register of bytes. Holding one is proof that the processor has its instructions.
pub(super) trait Vector: Lanes {
    const WIDTH: usize;
    /// How many bits of [`Vector::bits`] stand for one lane.
    const BITS_PER_LANE: usize;

    /// # Safety
    /// `WIDTH` bytes at `bytes` are readable, and the processor has this vector's instructions.
    unsafe fn load(bytes: *const u8) -> Self;

    /// The marks, the first lane's lowest.
    fn bits(self) -> u64;
}

/// # Safety
/// `at + V::WIDTH` is within `bytes`, and the processor has the instructions of `V`.
#[inline(always)]
pub(super) unsafe fn marks_at<const CLASS: Class, V: Vector>(bytes: &[u8], at: usize) -> u64 {
    debug_assert!(at + V::WIDTH <= bytes.len());
    // SAFETY: the caller promises both conditions of `load`.
    mark::<CLASS, V>(unsafe { V::load(bytes.as_ptr().add(at)) }).bits()
}

#[inline(always)]
pub(super) fn first_lane<V: Vector>(marks: u64) -> usize {
    marks.trailing_zeros() as usize / V::BITS_PER_LANE
}

/// # Safety
/// The processor has the instructions of `V`.
#[inline(always)]
pub(super) unsafe fn find<const CLASS: Class, V: Vector>(bytes: &[u8], mut from: usize) -> usize {
    let Some(last) = bytes.len().checked_sub(V::WIDTH) else {
        return portable::find::<CLASS>(bytes, from);
    };
    while from <= last {
        // SAFETY: a whole vector fits at any place up to `last`.
        let marks = unsafe { marks_at::<CLASS, V>(bytes, from) };
        if marks != 0 {
            return from + first_lane::<V>(marks);
        }
        from += V::WIDTH;
    }
    if from >= bytes.len() {
        return bytes.len();
    }
    // The last load overlaps bytes already seen, so that nothing is read past the end.
    // SAFETY: a whole vector fits at `last`.
    let marks = unsafe { marks_at::<CLASS, V>(bytes, last) } >> ((from - last) * V::BITS_PER_LANE);
    if marks == 0 {
        bytes.len()
    } else {
        from + first_lane::<V>(marks)
    }
}
