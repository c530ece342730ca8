//! Remembers the `str` of each recent key: [`Keys::get`]. Messages repeat their keys, and a `str` that
//! is used again needs no allocation, no decoding and no hashing.

use pyo3::prelude::*;
use pyo3::types::PyString;

const SLOT_BITS: u32 = 10;
const LONGEST_KEY: usize = 32;
/// 2⁶⁴ over the golden ratio. Multiplying by it spreads every bit over the highest ones.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Each key has one slot, which it takes from whatever was there.
pub(crate) struct Keys(Vec<Option<Known>>);

struct Known {
    mark: Mark,
    object: Py<PyString>,
}

impl Default for Keys {
    fn default() -> Self {
        Self((0..1 << SLOT_BITS).map(|_| None).collect())
    }
}

impl Keys {
    #[inline]
    pub(super) fn get<'py>(&mut self, py: Python<'py>, key: &str) -> Bound<'py, PyString> {
        if key.len() > LONGEST_KEY {
            return PyString::new(py, key);
        }
        let mark = Mark::of(key.as_bytes());
        match &mut self.0[mark.slot()] {
            Some(known) if known.mark == mark => known.object.bind(py).clone(),
            slot => {
                let object = PyString::new(py, key);
                *slot = Some(Known {
                    mark,
                    object: object.clone().unbind(),
                });
                object
            }
        }
    }
}

/// A key of up to 32 bytes, as numbers. Its first and its last bytes are each read at once, and may
/// overlap: `status` is `stat`, `atus` and the length 6. So equal marks mean equal keys.
#[derive(Clone, Copy, PartialEq)]
struct Mark {
    head: u128,
    tail: u128,
    len: usize,
}

impl Mark {
    #[inline]
    fn of(key: &[u8]) -> Self {
        let (head, tail) = match key.len() {
            16.. => ends::<16>(key),
            8.. => ends::<8>(key),
            4.. => ends::<4>(key),
            2.. => ends::<2>(key),
            _ => ends::<1>(key),
        };
        let len = key.len();
        Self { head, tail, len }
    }

    #[inline]
    fn slot(self) -> usize {
        let mixed = (self.head as u64).wrapping_mul(SPREAD) ^ self.tail as u64 ^ self.len as u64;
        (mixed.wrapping_mul(SPREAD) >> (u64::BITS - SLOT_BITS)) as usize
    }
}

#[inline(always)]
fn ends<const LEN: usize>(key: &[u8]) -> (u128, u128) {
    let number = |end: Option<&[u8; LEN]>| {
        let mut bytes = [0; 16];
        bytes[..LEN].copy_from_slice(end.unwrap_or(&[0; LEN]));
        u128::from_le_bytes(bytes)
    };
    (number(key.first_chunk()), number(key.last_chunk()))
}
