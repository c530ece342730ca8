//! Exact arithmetic for floats: a [`Ratio`] of two [`Natural`]s gives its digits one at a time.

use core::cmp::Ordering;

/// A power of ten is split into fives and twos, and the twos mostly cancel. The largest number is
/// then ten times 5^343, for 19 digits at the bottom of `f64`'s range, which has 800 bits.
const WORDS: usize = 26;

/// A whole number, with its lowest word first.
pub(super) struct Natural {
    /// Words from here on are zero. It never shrinks.
    len: usize,
    words: [u32; WORDS],
}

impl Natural {
    pub(super) const ZERO: Self = Self {
        len: 0,
        words: [0; WORDS],
    };

    /// Becomes `value` × 2^`twos` × 5^`fives`, where a negative power counts as zero.
    #[inline(never)]
    pub(super) fn set(&mut self, value: u64, twos: i32, fives: i32) {
        self.len = 2;
        self.words[0] = value as u32;
        self.words[1] = (value >> u32::BITS) as u32;
        self.multiply_by_power(2, twos);
        self.multiply_by_power(5, fives);
    }

    #[inline(never)]
    fn multiply_by_power(&mut self, base: u32, mut power: i32) {
        while power > 0 {
            // As many factors at once as a word holds.
            let mut factor = 1;
            while power > 0 && factor <= u32::MAX / 8 {
                factor *= base;
                power -= 1;
            }
            self.multiply(factor);
        }
    }

    #[inline(never)]
    pub(super) fn multiply(&mut self, factor: u32) {
        let mut carry = 0;
        for word in self.words.iter_mut().take(self.len) {
            let product = u64::from(*word) * u64::from(factor) + u64::from(carry);
            *word = product as u32;
            carry = (product >> u32::BITS) as u32;
        }
        if carry != 0 {
            debug_assert!(self.len < WORDS);
            if let Some(word) = self.words.get_mut(self.len) {
                *word = carry;
                self.len += 1;
            }
        }
    }

    /// `other` is at most as large.
    fn subtract(&mut self, other: &Self) {
        let mut borrow = 0;
        for at in 0..self.len.min(WORDS) {
            let difference = i64::from(self.words[at]) - other.word(at) + borrow;
            self.words[at] = difference as u32;
            borrow = difference >> u32::BITS;
        }
    }

    #[inline(never)]
    fn word(&self, at: usize) -> i64 {
        let word = self.words.get(at).filter(|_| at < self.len);
        word.map_or(0, |&word| word.into())
    }

    /// Compares the sum of this and `addend` with `other`, without storing it.
    #[inline(never)]
    pub(super) fn compare_sum(&self, addend: Option<&Self>, other: &Self) -> Ordering {
        let addend_len = addend.map_or(0, |addend| addend.len);
        // The sum less `other`, from the highest word down. Once it is past one unit of a word either
        // way, the lower words cannot change its sign.
        let mut excess = 0i64;
        for at in (0..self.len.max(addend_len).max(other.len)).rev() {
            let added = addend.map_or(0, |addend| addend.word(at));
            excess = (excess << u32::BITS) + self.word(at) + added - other.word(at);
            if !(-1..=0).contains(&excess) {
                break;
            }
        }
        excess.cmp(&0)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.words.iter().take(self.len).all(|&word| word == 0)
    }
}

/// A fraction, which is below one or not much above.
pub(super) struct Ratio {
    pub(super) numerator: Natural,
    pub(super) denominator: Natural,
}

impl Ratio {
    /// To be [`set`](Self::set) where it stands, since a copy would take as much stack again.
    pub(super) const UNSET: Self = Self {
        numerator: Natural::ZERO,
        denominator: Natural::ZERO,
    };

    /// Becomes `value` × 2^`twos` × 10^`tens`.
    #[inline(never)]
    pub(super) fn set(&mut self, value: u64, twos: i32, tens: i32) {
        self.numerator.set(value, twos + tens, tens);
        self.denominator.set(1, -(twos + tens), -tens);
    }

    /// Takes off the first digit after the point: in base 10, 3/8 gives 3 and leaves 6/8.
    #[inline(never)]
    pub(super) fn take_digit(&mut self, base: u32) -> u8 {
        self.numerator.multiply(base);
        let mut digit = 0;
        while self.numerator.compare_sum(None, &self.denominator).is_ge() {
            self.numerator.subtract(&self.denominator);
            digit += 1;
        }
        digit
    }
}
