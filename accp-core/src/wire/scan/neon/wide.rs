//! A block in two NEON registers.

use core::arch::aarch64::*;

use crate::wire::scan::wide::ClassTables;

#[inline(always)]
pub(crate) fn is_available() -> bool {
    true
}

/// # Safety
/// None is needed here. It has the form of its twin for x86.
#[inline(never)]
pub(crate) unsafe fn call<I, A, B, C, R>(
    input: I,
    a: A,
    b: B,
    c: C,
    work: impl FnOnce(I, A, B, C) -> R,
) -> R {
    work(input, a, b, c)
}

#[derive(Clone, Copy)]
pub(crate) struct Lanes(uint8x16x2_t);

impl Lanes {
    /// # Safety
    /// A block at `bytes` is readable.
    #[inline(always)]
    pub(crate) unsafe fn load(bytes: *const u8) -> Self {
        // SAFETY: the caller promises the bytes, and the load may be unaligned.
        Self(unsafe { vld1q_u8_x2(bytes) })
    }

    /// NEON cannot gather one bit a lane, so each lane keeps its own bit and neighbours are added
    /// up: marks in lanes 0 and 2 keep 1 and 4, which three rounds of adding bring together as
    /// 0b101.
    #[inline(always)]
    fn bits(self, mark: impl Fn(uint8x16_t) -> uint8x16_t) -> u32 {
        // SAFETY: this module is built only for targets with NEON.
        unsafe {
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let pairs = vpaddq_u8(
                vandq_u8(mark(self.0.0), weights),
                vandq_u8(mark(self.0.1), weights),
            );
            let fours = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours)))
        }
    }

    #[inline(always)]
    pub(crate) fn having(self, tables: &ClassTables) -> u32 {
        // SAFETY: as in `bits`, and each table is one register.
        self.bits(|lanes| unsafe {
            let low = vqtbl1q_u8(
                vld1q_u8(tables.by_low_half.as_ptr()),
                vandq_u8(lanes, vdupq_n_u8(0x0F)),
            );
            vtstq_u8(
                low,
                vqtbl1q_u8(
                    vld1q_u8(tables.by_high_half.as_ptr()),
                    vshrq_n_u8::<4>(lanes),
                ),
            )
        })
    }

    #[inline(always)]
    pub(crate) fn equal_to(self, byte: u8) -> u32 {
        // SAFETY: as in `bits`.
        self.bits(|lanes| unsafe { vceqq_u8(lanes, vdupq_n_u8(byte)) })
    }

    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        // SAFETY: as in `bits`.
        Self(unsafe { uint8x16x2_t(vorrq_u8(self.0.0, other.0.0), vorrq_u8(self.0.1, other.0.1)) })
    }

    #[inline(always)]
    pub(crate) fn is_ascii(self) -> bool {
        // SAFETY: as in `bits`.
        unsafe { vmaxvq_u8(vorrq_u8(self.0.0, self.0.1)) < 0x80 }
    }

    #[inline(always)]
    pub(crate) fn within(self, least: u8, most: u8) -> u32 {
        // SAFETY: as in `bits`.
        self.bits(|lanes| unsafe {
            vcleq_u8(vsubq_u8(lanes, vdupq_n_u8(least)), vdupq_n_u8(most - least))
        })
    }
}
