//! Classifies a whole block at once, for the quick parsers. AVX2 and NEON have the instructions for it.
//!
//! Two table look-ups, one for each half of a byte, give every byte a set of traits.
#![allow(unsafe_code)]

#[cfg(scanner = "neon")]
use super::neon::wide as best;
#[cfg(scanner = "x86")]
use super::x86::wide as best;

/// The length of a block, which most fields fit in.
pub(crate) const BLOCK: usize = 32;

/// A set of bytes, as a union of rectangles in the table of high and low halves.
pub(crate) struct Traits {
    pub(super) by_low_half: [u8; 16],
    pub(super) by_high_half: [u8; 16],
}

impl Traits {
    /// Each rectangle is its high halves and its low halves, one bit each.
    const fn new(rectangles: &[(u16, u16)]) -> Self {
        let mut traits: Self = Self {
            by_low_half: [0; 16],
            by_high_half: [0; 16],
        };
        let mut index: usize = 0;
        while index < 16 * rectangles.len() {
            let (rectangle, half): (usize, usize) = (index / 16, index % 16);
            traits.by_high_half[half] |=
                (rectangles[rectangle].0 >> half & 1) as u8 * (1 << rectangle);
            traits.by_low_half[half] |=
                (rectangles[rectangle].1 >> half & 1) as u8 * (1 << rectangle);
            index += 1;
        }
        traits
    }
}

const CONTROL: (u16, u16) = (0b11, u16::MAX);
const QUOTE_AND_COMMA: (u16, u16) = (1 << 2, 1 << 2 | 1 << 0xC);
const BRACKETS: (u16, u16) = (1 << 5 | 1 << 7, 0b111 << 0xB);

/// What ends a bare value.
pub(crate) const SPECIAL: Traits = Traits::new(&[CONTROL, QUOTE_AND_COMMA, BRACKETS]);
/// What ends a bare key.
pub(crate) const KEY_END: Traits =
    Traits::new(&[CONTROL, QUOTE_AND_COMMA, BRACKETS, (1 << 3, 1 << 0xA)]);
/// `"`, `\` and the control bytes.
pub(crate) const QUOTE_STOP: Traits = Traits::new(&[CONTROL, (1 << 2, 1 << 2), (1 << 5, 1 << 0xC)]);
/// What an unquoted name is made of: `-./`, digits, letters and `_`.
pub(crate) const NAME: Traits = Traits::new(&[
    (1 << 2, 0xE000),
    (1 << 3, 0x03FF),
    (0x50, 0xFFFE),
    (0xA0, 0x07FF),
    (1 << 5, 1 << 0xF),
]);

/// An input that can be read a block at a time from any place. Holding one is proof of the instructions.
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
        let tail: &[u8; BLOCK] = bytes.last_chunk().filter(|_| best::is_available())?;
        Some(Self {
            bytes,
            last: bytes.len() - BLOCK,
            tail: [*tail, [0; BLOCK]],
        })
    }

    /// Calls `work` as a function of its own that is compiled for the wide instructions. Whatever uses
    /// them must be inlined into it. The arguments travel in registers, as captures would not.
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
        self.bytes.get(at).copied().unwrap_or(0)
    }

    /// The block that starts at `at`, with zeros past the end.
    #[inline(always)]
    pub(crate) fn block(&self, at: usize) -> Block<'_> {
        let start: *const u8 = if at < self.last {
            self.bytes.as_ptr().wrapping_add(at)
        } else {
            core::hint::cold_path();
            // Hidden from the optimiser, which would otherwise spend registers on this place in every loop.
            self.tail
                .as_ptr()
                .cast::<u8>()
                .wrapping_add((core::hint::black_box(at).wrapping_sub(self.last)).min(BLOCK))
        };
        // SAFETY: a whole block fits at either start, and `new` found the instructions.
        unsafe {
            Block {
                bytes: &*start.cast(),
                lanes: best::Lanes::load(start),
            }
        }
    }

    /// The first place at or after `at` whose byte is in `traits`. The end counts as a control byte.
    #[inline(always)]
    pub(crate) fn find(&self, mut at: usize, traits: &Traits) -> (usize, u8) {
        loop {
            let block: Block<'_> = self.block(at);
            let lane: usize = block.having(traits).trailing_zeros() as usize;
            if let Some(&byte) = block.bytes.get(lane) {
                return (at + lane, byte);
            }
            at += BLOCK;
        }
    }

    /// The bytes of the block at `at` that quoted text cannot hold raw. With `HAS_LINES` it can hold a tab, and a
    /// line break that no `@` follows.
    #[inline(always)]
    pub(crate) fn quote_stops<const HAS_LINES: bool>(&self, at: usize) -> u32 {
        let block: Block<'_> = self.block(at);
        let lines: u32 = if HAS_LINES {
            block.equal_to(b'\t') | block.equal_to(b'\n') & !self.block(at + 1).equal_to(b'@')
        } else {
            0
        };
        block.having(&QUOTE_STOP) & !lines
    }

    /// `bytes` as text, if they are ASCII and at least a block long.
    #[inline(always)]
    pub(crate) fn ascii<'b>(&self, bytes: &'b [u8]) -> Option<&'b str> {
        let last: usize = bytes.len().checked_sub(BLOCK)?;
        // Loads past the end are moved back to it, so that one turn of the loop serves most messages.
        // SAFETY: a whole block fits at any place up to `last`, and `new` found the instructions.
        let load = |at: usize| -> best::Lanes {
            unsafe { best::Lanes::load(bytes.as_ptr().add(at.min(last))) }
        };
        let (mut all, mut at): (best::Lanes, usize) = (load(last), 0);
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
    pub(crate) fn having(self, traits: &Traits) -> u32 {
        self.lanes.having(traits)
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
        u64::from_le_bytes(self.bytes.as_chunks().0[0]) & !u64::MAX.unbounded_shl(8 * len as u32)
    }
}
