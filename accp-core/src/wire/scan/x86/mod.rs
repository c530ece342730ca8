//! SSE2, which every x86-64 has, and AVX2 where the processor offers it.
#![allow(unsafe_code)]

#[cfg(simd_blocks)]
pub(crate) mod avx512;
#[cfg(simd_blocks)]
pub(super) mod wide;

use core::arch::x86_64::*;

use super::vector::{self, Vector, first_lane, marks_at};
use super::{Class, Lanes};
use crate::wire::grammar::CASE_BIT;

cpufeatures::new!(avx2, "avx2");

macro_rules! x86_vector {
    ($name:ident($register:ty): $load:ident, $splat:ident, $equal:ident, $greater:ident, $min:ident, $sub:ident,
        $or:ident, $and:ident, $bits:ident) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name($register);

        impl Lanes for $name {
            #[inline(always)]
            fn equals(self, byte: u8) -> Self {
                // SAFETY: holding `self` proves that the instructions exist.
                Self(unsafe { $equal(self.0, $splat(byte as i8)) })
            }

            #[inline(always)]
            fn below(self, bound: u8) -> Self {
                // There is no unsigned comparison, but a lane is at most x if it is its minimum
                // with x.
                // SAFETY: as in `equals`.
                Self(unsafe { $equal($min(self.0, $splat((bound - 1) as i8)), self.0) })
            }

            #[inline(always)]
            fn brackets(self) -> Self {
                // SAFETY: as in `equals`.
                Self(unsafe { $sub($or(self.0, $splat(CASE_BIT as i8)), $splat(b'{' as i8)) })
                    .below(3)
            }

            #[inline(always)]
            fn or(self, other: Self) -> Self {
                // SAFETY: as in `equals`.
                Self(unsafe { $or(self.0, other.0) })
            }

            #[inline(always)]
            fn and(self, other: Self) -> Self {
                // SAFETY: as in `equals`.
                Self(unsafe { $and(self.0, other.0) })
            }

            #[inline(always)]
            fn outside(self, least: u8, most: u8) -> Self {
                // The comparison is signed, so the range is moved to start at -128: `0` to `9`
                // become -128 to -119, and every other byte is greater.
                let offset = (least | 0x80) as i8;
                let bound = ((most - least) | 0x80) as i8;
                // SAFETY: as in `equals`.
                Self(unsafe { $greater($sub(self.0, $splat(offset)), $splat(bound)) })
            }
        }

        impl Vector for $name {
            const WIDTH: usize = size_of::<$register>();
            const BITS_PER_LANE: usize = 1;

            #[inline(always)]
            unsafe fn load(bytes: *const u8) -> Self {
                // SAFETY: the caller promises the bytes and the instructions, and the load may be
                // unaligned.
                Self(unsafe { $load(bytes.cast()) })
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                // SAFETY: as in `equals`.
                u64::from(unsafe { $bits(self.0) } as u32)
            }
        }
    };
}

x86_vector!(Sse2(__m128i): _mm_loadu_si128, _mm_set1_epi8, _mm_cmpeq_epi8, _mm_cmpgt_epi8, _mm_min_epu8, _mm_sub_epi8,
    _mm_or_si128, _mm_and_si128, _mm_movemask_epi8);
x86_vector!(Avx2(__m256i): _mm256_loadu_si256, _mm256_set1_epi8, _mm256_cmpeq_epi8, _mm256_cmpgt_epi8, _mm256_min_epu8,
    _mm256_sub_epi8, _mm256_or_si256, _mm256_and_si256, _mm256_movemask_epi8);

#[cfg(target_feature = "avx2")]
type Baseline = Avx2;
#[cfg(not(target_feature = "avx2"))]
type Baseline = Sse2;

#[inline(always)]
pub(super) fn find<const CLASS: Class>(bytes: &[u8], from: usize) -> usize {
    if from >= bytes.len().saturating_sub(Baseline::WIDTH - 1) {
        return find_sse2::<CLASS>(bytes, from);
    }
    // SAFETY: the vector fits, and the build requires its instructions.
    match unsafe { marks_at::<CLASS, Baseline>(bytes, from) } {
        0 => find_long::<CLASS>(bytes, from + Baseline::WIDTH),
        marks => from + first_lane::<Baseline>(marks),
    }
}

#[inline(always)]
pub(super) fn find_near<const CLASS: Class>(bytes: &[u8], from: usize) -> usize {
    let Some(last) = bytes.len().checked_sub(Sse2::WIDTH) else {
        return find_sse2::<CLASS>(bytes, from);
    };
    for at in [from, from + Sse2::WIDTH] {
        let start = at.min(last);
        // SAFETY: a whole vector fits at any place up to `last`, and the target has SSE2.
        match unsafe { marks_at::<CLASS, Sse2>(bytes, start) } >> (at - start) {
            0 if start == last => return bytes.len(),
            0 => {}
            marks => return at + first_lane::<Sse2>(marks),
        }
    }
    find_long::<CLASS>(bytes, from + 2 * Sse2::WIDTH)
}

#[inline(never)]
fn find_long<const CLASS: Class>(bytes: &[u8], from: usize) -> usize {
    if bytes.len() >= Avx2::WIDTH && avx2::get() {
        // SAFETY: the processor has AVX2.
        return unsafe { find_avx2::<CLASS>(bytes, from) };
    }
    find_sse2::<CLASS>(bytes, from)
}

#[inline(never)]
pub(super) fn find_sse2<const CLASS: Class>(bytes: &[u8], from: usize) -> usize {
    // SAFETY: this module is built only for targets with SSE2.
    unsafe { vector::find::<CLASS, Sse2>(bytes, from) }
}

#[target_feature(enable = "avx2")]
fn find_avx2<const CLASS: Class>(bytes: &[u8], from: usize) -> usize {
    // SAFETY: this function runs only with AVX2.
    unsafe { vector::find::<CLASS, Avx2>(bytes, from) }
}

/// `None` leaves the answer to the plain check.
#[inline]
pub(super) fn utf8(bytes: &[u8]) -> Option<&str> {
    // SAFETY: the AVX2 validator is called only when the processor has AVX2.
    let is_valid = is_ascii(bytes)
        || (avx2::get()
            && unsafe { simdutf8::basic::imp::x86::avx2::validate_utf8(bytes) }.is_ok());
    // SAFETY: the bytes were just found to be UTF-8.
    is_valid.then(|| unsafe { str::from_utf8_unchecked(bytes) })
}

/// Unlike the library's check, this has no byte loop for the tail, which short messages would feel.
#[inline]
fn is_ascii(bytes: &[u8]) -> bool {
    let Some(last) = bytes.last_chunk::<32>() else {
        return bytes.is_ascii();
    };
    // SAFETY: the chunk holds two vectors, and the target has SSE2.
    let both = |chunk: &[u8; 32]| unsafe {
        Sse2::load(chunk.as_ptr()).or(Sse2::load(chunk.as_ptr().add(Sse2::WIDTH)))
    };
    let (chunks, _) = bytes.as_chunks::<32>();
    let all = chunks.iter().map(both).fold(both(last), Sse2::or);
    all.bits() == 0
}

pub(super) fn name() -> &'static str {
    if avx2::get() { "avx2" } else { "sse2" }
}
