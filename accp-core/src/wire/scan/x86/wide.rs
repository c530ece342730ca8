//! A block in one AVX2 register.

use core::arch::x86_64::*;

use crate::wire::scan::wide::ClassTables;

cpufeatures::new!(features, "avx2", "bmi1", "bmi2");

#[inline(always)]
pub(crate) fn is_available() -> bool {
    features::get()
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2")]
pub(crate) fn call<I, A, B, C, R>(
    input: I,
    a: A,
    b: B,
    c: C,
    work: impl FnOnce(I, A, B, C) -> R,
) -> R {
    work(input, a, b, c)
}

/// Holding one is proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Lanes(__m256i);

impl Lanes {
    /// # Safety
    /// A block at `bytes` is readable, and the processor has AVX2.
    #[inline(always)]
    pub(crate) unsafe fn load(bytes: *const u8) -> Self {
        // SAFETY: the caller promises the bytes and the instructions, and the load may be
        // unaligned.
        Self(unsafe { _mm256_loadu_si256(bytes.cast()) })
    }

    #[inline(always)]
    pub(crate) fn having(self, tables: &ClassTables) -> u32 {
        // SAFETY: holding `self` proves that the instructions exist, and each table is one half
        // register.
        unsafe {
            let by_low =
                _mm256_broadcastsi128_si256(_mm_loadu_si128(tables.by_low_half.as_ptr().cast()));
            let by_high =
                _mm256_broadcastsi128_si256(_mm_loadu_si128(tables.by_high_half.as_ptr().cast()));
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), _mm256_set1_epi8(0x0F));
            // The shuffle gives 0 for a byte past ASCII, which no table marks.
            let shared = _mm256_and_si256(
                _mm256_shuffle_epi8(by_low, self.0),
                _mm256_shuffle_epi8(by_high, high),
            );
            _mm256_movemask_epi8(_mm256_cmpgt_epi8(shared, _mm256_setzero_si256())) as u32
        }
    }

    #[inline(always)]
    pub(crate) fn equal_to(self, byte: u8) -> u32 {
        // SAFETY: holding `self` proves that the instructions exist.
        unsafe {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, _mm256_set1_epi8(byte as i8))) as u32
        }
    }

    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        // SAFETY: as in `equal_to`.
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    pub(crate) fn is_ascii(self) -> bool {
        // SAFETY: as in `equal_to`.
        unsafe { _mm256_movemask_epi8(self.0) == 0 }
    }

    /// Both bounds are ASCII. The range is moved to end at 127, so that one signed comparison tests
    /// both ends: `0` to `9` become 118 to 127, and greater bytes wrap round or stay below.
    #[inline(always)]
    pub(crate) fn within(self, least: u8, most: u8) -> u32 {
        // SAFETY: as in `equal_to`.
        unsafe {
            let at_top = _mm256_add_epi8(self.0, _mm256_set1_epi8((0x7F - most) as i8));
            _mm256_movemask_epi8(_mm256_cmpgt_epi8(
                at_top,
                _mm256_set1_epi8((0x7E - (most - least)) as i8),
            )) as u32
        }
    }
}
