//! NEON, on 64-bit Arm.
#![allow(unsafe_code)]

#[cfg(simd_blocks)]
pub(super) mod wide;

use core::arch::aarch64::*;

use super::vector::{self, Vector};
use super::{Class, Lanes};
use crate::wire::grammar::CASE_BIT;

#[derive(Clone, Copy)]
struct Neon(uint8x16_t);

impl Lanes for Neon {
    #[inline(always)]
    fn equals(self, byte: u8) -> Self {
        // SAFETY: this module is built only for targets with NEON.
        Self(unsafe { vceqq_u8(self.0, vdupq_n_u8(byte)) })
    }

    #[inline(always)]
    fn below(self, bound: u8) -> Self {
        // SAFETY: as in `equals`.
        Self(unsafe { vcltq_u8(self.0, vdupq_n_u8(bound)) })
    }

    #[inline(always)]
    fn brackets(self) -> Self {
        // SAFETY: as in `equals`.
        Self(unsafe { vsubq_u8(vorrq_u8(self.0, vdupq_n_u8(CASE_BIT)), vdupq_n_u8(b'{')) }).below(3)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: as in `equals`.
        Self(unsafe { vorrq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: as in `equals`.
        Self(unsafe { vandq_u8(self.0, other.0) })
    }

    /// Subtracting `least` wraps a smaller byte round, so one comparison tests both ends.
    #[inline(always)]
    fn outside(self, least: u8, most: u8) -> Self {
        // SAFETY: as in `equals`.
        Self(unsafe {
            vcgtq_u8(
                vsubq_u8(self.0, vdupq_n_u8(least)),
                vdupq_n_u8(most - least),
            )
        })
    }
}

impl Vector for Neon {
    const WIDTH: usize = 16;
    const BITS_PER_LANE: usize = 4;

    #[inline(always)]
    unsafe fn load(bytes: *const u8) -> Self {
        // SAFETY: the caller promises the bytes, and the load may be unaligned.
        Self(unsafe { vld1q_u8(bytes) })
    }

    /// NEON cannot gather one bit a lane, but a narrowing shift keeps four.
    #[inline(always)]
    fn bits(self) -> u64 {
        // SAFETY: as in `equals`.
        unsafe {
            vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(vreinterpretq_u16_u8(
                self.0,
            ))))
        }
    }
}

#[inline(always)]
pub(super) fn find<const CLASS: Class>(bytes: &[u8], from: usize) -> usize {
    // SAFETY: this module is built only for targets with NEON.
    unsafe { vector::find::<CLASS, Neon>(bytes, from) }
}

#[inline]
pub(super) fn utf8(bytes: &[u8]) -> Option<&str> {
    simdutf8::basic::from_utf8(bytes).ok()
}

pub(super) fn name() -> &'static str {
    "neon"
}
