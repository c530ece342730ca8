//! Classifies a whole block at once, for the quick parsers. AVX2 and NEON have the instructions.
//!
//! [`Wide::new`] checks the processor, and `call_wide!` enters code that is compiled for it. There
//! [`Wide::block`] loads a [`Block`], whose tests give one bit for each byte.
#![allow(unsafe_code)]

use accp_schemas::spelling::is_name_byte;

#[cfg(scanner = "neon")]
use super::neon::wide as best;
#[cfg(scanner = "x86")]
use super::x86::wide as best;
use crate::wire::grammar::{self, Class, NAME_END, QUOTE_STOP};

/// The length of a block, which most fields fit in.
pub(crate) const BLOCK: usize = 32;

/// A class as two tables, one for each half of a byte. A byte belongs if its entries share a bit.
///
/// Each row of ASCII has a bit. `,` is 0x2C, so row 2's bit is in `by_high_half[2]` and also in
/// `by_low_half[0xC]`. The two rows of control bytes share theirs, which keeps the sign bit free.
pub(crate) struct ClassTables {
    pub(super) by_low_half: [u8; 16],
    pub(super) by_high_half: [u8; 16],
}

impl ClassTables {
    /// The tables can mark only ASCII, so for [`NAME_END`] they mark what does not end a name.
    const fn of(class: Class) -> Self {
        let mut tables = Self {
            by_low_half: [0; 16],
            by_high_half: [0; 16],
        };
        let mut byte: u8 = 0;
        while byte.is_ascii() {
            let row = (byte / 16) as usize;
            let row_bit = 1 << row.saturating_sub(1);
            tables.by_high_half[row] = row_bit;
            if grammar::is_in(class, byte) || (class == NAME_END && is_name_byte(byte)) {
                tables.by_low_half[(byte % 16) as usize] |= row_bit;
            }
            byte += 1;
        }
        tables
    }
}

/// Calls `$function(input, …)`, with one to three more arguments, through [`Wide::call`].
macro_rules! call_wide {
    ($function:expr, $input:expr, $a:expr) => {
        $input.call(
            $a,
            (),
            (),
            #[inline(always)]
            |input, a, _, _| $function(input, a),
        )
    };
    ($function:expr, $input:expr, $a:expr, $b:expr) => {
        $input.call(
            $a,
            $b,
            (),
            #[inline(always)]
            |input, a, b, _| $function(input, a, b),
        )
    };
    ($function:expr, $input:expr, $a:expr, $b:expr, $c:expr) => {
        $input.call(
            $a,
            $b,
            $c,
            #[inline(always)]
            |input, a, b, c| $function(input, a, b, c),
        )
    };
}
pub(crate) use call_wide;

/// An input that can be read a block at a time from any place. Holding one is proof of the
/// instructions.
pub(crate) struct Wide<'a> {
    bytes: &'a [u8],
    /// Where the last whole block starts.
    last: usize,
    /// That block and then zeros, which end every token and which no rule accepts.
    tail: [[u8; BLOCK]; 2],
}

impl<'a> Wide<'a> {
    /// `None` if the input is too short or the processor too old.
    #[inline(always)]
    pub(crate) fn new(bytes: &'a [u8]) -> Option<Self> {
        let tail = bytes.last_chunk().filter(|_| best::is_available())?;
        Some(Self {
            bytes,
            last: bytes.len() - BLOCK,
            tail: [*tail, [0; BLOCK]],
        })
    }

    /// Calls `work` as a function of its own that is compiled for the wide instructions. Whatever
    /// uses them must be inlined into it. The arguments travel in registers, as captures would not.
    #[inline(always)]
    pub(crate) fn call<A, B, C, R>(
        &self,
        a: A,
        b: B,
        c: C,
        work: impl FnOnce(&Self, A, B, C) -> R,
    ) -> R {
        // SAFETY: `new` found the instructions.
        unsafe { best::call(self, a, b, c, work) }
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The byte at `at`, or 0 past the end.
    #[inline(always)]
    pub(crate) fn byte(&self, at: usize) -> u8 {
        grammar::byte_at(self.bytes, at)
    }

    /// The block that starts at `at`, with zeros past the end.
    #[inline(always)]
    pub(crate) fn block(&self, at: usize) -> Block<'_> {
        let start = if at < self.last {
            self.bytes.as_ptr().wrapping_add(at)
        } else {
            core::hint::cold_path();
            // Hidden from the optimiser, which would otherwise spend registers on this place in
            // every loop.
            let offset = core::hint::black_box(at).wrapping_sub(self.last).min(BLOCK);
            self.tail.as_ptr().cast::<u8>().wrapping_add(offset)
        };
        // SAFETY: a whole block fits at either start, and `new` found the instructions.
        unsafe {
            Block {
                bytes: &*start.cast(),
                lanes: best::Lanes::load(start),
            }
        }
    }

    /// As [`Block::having`], for the two blocks from `at` on.
    #[inline(always)]
    pub(crate) fn having_in_two<const CLASS: Class>(&self, at: usize) -> u64 {
        let first = self.block(at).having::<CLASS>();
        let second = self.block(at + BLOCK).having::<CLASS>();
        u64::from(first) | u64::from(second) << BLOCK
    }

    /// The first place at or after `at` whose byte is in `CLASS`. The end counts as a control byte.
    #[inline(always)]
    pub(crate) fn find<const CLASS: Class>(&self, mut at: usize) -> (usize, u8) {
        loop {
            let block = self.block(at);
            let lane = block.having::<CLASS>().trailing_zeros() as usize;
            if let Some(&byte) = block.bytes.get(lane) {
                return (at + lane, byte);
            }
            at += BLOCK;
        }
    }

    /// The bytes of the block at `at` that quoted text cannot hold raw. With `HAS_LINES` it can
    /// hold a tab, and a line break that no `@` follows.
    #[inline(always)]
    pub(crate) fn quote_stops<const HAS_LINES: bool>(&self, at: usize) -> u32 {
        let block = self.block(at);
        let lines = if HAS_LINES {
            block.equal_to(b'\t') | block.equal_to(b'\n') & !self.block(at + 1).equal_to(b'@')
        } else {
            0
        };
        block.having::<QUOTE_STOP>() & !lines
    }

    /// `bytes` as text, if they are ASCII and at least a block long.
    #[inline(always)]
    pub(crate) fn ascii<'b>(&self, bytes: &'b [u8]) -> Option<&'b str> {
        let last = bytes.len().checked_sub(BLOCK)?;
        // Loads past the end are moved back to it, so that one turn of the loop serves most
        // messages.
        // SAFETY: a whole block fits at any place up to `last`, and `new` found the instructions.
        let load = |at: usize| unsafe { best::Lanes::load(bytes.as_ptr().add(at.min(last))) };
        let mut all = load(last);
        let mut at = 0;
        while at < last {
            all = all
                .or(load(at))
                .or(load(at + BLOCK))
                .or(load(at + 2 * BLOCK))
                .or(load(at + 3 * BLOCK));
            at += 4 * BLOCK;
        }
        // SAFETY: ASCII is UTF-8.
        all.is_ascii()
            .then(|| unsafe { str::from_utf8_unchecked(bytes) })
    }
}

/// Each test gives one bit a byte, the first byte's lowest.
#[derive(Clone, Copy)]
pub(crate) struct Block<'b> {
    pub(crate) bytes: &'b [u8; BLOCK],
    lanes: best::Lanes,
}

impl Block<'_> {
    #[inline(always)]
    pub(crate) fn having<const CLASS: Class>(self) -> u32 {
        let marks = self.lanes.having(&const { ClassTables::of(CLASS) });
        if CLASS == NAME_END { !marks } else { marks }
    }

    #[inline(always)]
    pub(crate) fn equal_to(self, byte: u8) -> u32 {
        self.lanes.equal_to(byte)
    }

    #[inline(always)]
    pub(crate) fn digits(self) -> u32 {
        self.lanes.within(b'0', b'9')
    }

    #[inline(always)]
    pub(crate) fn is_ascii(self) -> bool {
        self.lanes.is_ascii()
    }

    /// The first `len` bytes as a number, or the first eight if there are more.
    #[inline(always)]
    pub(crate) fn word(self, len: usize) -> u64 {
        let past_len = u64::MAX.unbounded_shl(8 * len as u32);
        u64::from_le_bytes(self.bytes.as_chunks().0[0]) & !past_len
    }
}

/// A block's marks without the first. Subtracting 1 flips the bits up to the lowest that is set, so
/// 0b10100 & 0b10011 leaves 0b10000.
#[inline(always)]
pub(crate) const fn without_lowest(marks: u32) -> u32 {
    marks & marks.wrapping_sub(1)
}
