//! Structs whose first member is the size that the caller was compiled with.
//!
//! A caller's struct may be that of an earlier release, of this one or of a later one. `optional` and `argument`
//! read it, and `store` writes it, without touching a byte past its size. To add members to a released struct, put
//! them at its end, let zero mean what was done before, and name the first of them in its `growable!`.

use core::mem::MaybeUninit;
use core::{ptr, slice};

use accp_core::Error;

use crate::memory::required;
use crate::status::{BadArgument, invalid_argument};

/// Far more than any struct will gain, so that a size which was never set is caught.
const MOST_EXCESS: usize = 1024;

/// Each pointer is a C caller's argument: NULL, or to as many bytes as its first member says.
///
/// # Safety
/// The type is `repr(C)`, starts with a `usize`, and is valid when zeroed. Each earlier size ends between members.
pub(crate) unsafe trait Growable: Sized {
    /// The struct's sizes in earlier releases.
    const EARLIER_SIZES: &'static [usize];

    /// A copy of the struct, with zero in the members that the caller's lacks. One that sets a member which this
    /// library lacks is refused.
    #[inline]
    fn optional(pointer: *const Self) -> Result<Option<Self>, Error> {
        if pointer.is_null() {
            return Ok(None);
        }
        let size = Self::size_at(pointer)?;
        if Self::EARLIER_SIZES.contains(&size) {
            let mut extended = MaybeUninit::<Self>::zeroed();
            // SAFETY: the C caller vouches for `size` bytes, which are whole members. Zero is valid in the others.
            return Ok(Some(unsafe {
                copy_bytes(pointer, extended.as_mut_ptr(), size);
                extended.assume_init()
            }));
        }
        // SAFETY: the C caller vouches for `size` bytes, which are at least a `Self`.
        let (known, newer) = unsafe {
            let newer =
                slice::from_raw_parts(pointer.add(1).cast::<u8>(), size - size_of::<Self>());
            (pointer.read(), newer)
        };
        if newer.iter().any(|&byte| byte != 0) {
            return Err(invalid_argument(
                "a struct sets a member that this version of libaccp does not know",
            ));
        }
        Ok(Some(known))
    }

    #[inline]
    fn argument(pointer: *const Self) -> Result<Self, Error> {
        required(Self::optional(pointer)?)
    }

    /// The caller's own struct, for a type that has never grown. It takes less flash than a copy.
    #[inline(always)]
    fn borrowed<'a>(pointer: *const Self) -> Result<&'a Self, BadArgument> {
        const { assert!(Self::EARLIER_SIZES.is_empty()) };
        let excess = Self::size_at(pointer)? - size_of::<Self>();
        // SAFETY: the C caller vouches for a `Self`, and for `excess` bytes after it.
        let (known, newer) = unsafe {
            let newer = slice::from_raw_parts(pointer.add(1).cast::<u8>(), excess);
            (&*pointer, newer)
        };
        match newer.iter().all(|&byte| byte == 0) {
            true => Ok(known),
            false => Err(BadArgument::LaterStruct),
        }
    }

    /// Stores the members that the caller's struct has, and zero in those that this library lacks. Its size stays.
    #[inline(always)]
    fn store(self, pointer: *mut Self) -> Result<(), Error> {
        Ok(self.store_small(pointer)?)
    }

    /// As `store`, with an error that takes less flash.
    #[inline(always)]
    fn store_small(self, pointer: *mut Self) -> Result<(), BadArgument> {
        let size = Self::size_at(pointer)?;
        // SAFETY: the C caller vouches for `size` bytes.
        unsafe {
            if Self::EARLIER_SIZES.contains(&size) {
                copy_bytes(&self, pointer, size);
            } else {
                pointer.write(self);
            }
            if size > size_of::<Self>() {
                let newer = pointer.add(1).cast::<u8>();
                newer.write_bytes(0, size - size_of::<Self>());
            }
            pointer.cast::<usize>().write(size);
        }
        Ok(())
    }

    /// Zeroes all but the size.
    #[cfg(feature = "host")]
    fn clear(pointer: *mut Self) -> Result<(), Error> {
        // SAFETY: the type is valid when zeroed.
        unsafe { MaybeUninit::<Self>::zeroed().assume_init() }.store(pointer)
    }

    /// The size of the caller's struct: an earlier one, or at least that of `Self`.
    #[inline]
    fn size_at(pointer: *const Self) -> Result<usize, BadArgument> {
        // SAFETY: the first member is a `usize`, which the C caller has set.
        let size = *unsafe { pointer.cast::<usize>().as_ref() }.ok_or(BadArgument::Null)?;
        let this_or_later = size_of::<Self>()..=size_of::<Self>() + MOST_EXCESS;
        if this_or_later.contains(&size) || Self::EARLIER_SIZES.contains(&size) {
            Ok(size)
        } else {
            Err(BadArgument::StructSize)
        }
    }
}

/// # Safety
/// As for `ptr::copy_nonoverlapping`, with `count` in bytes.
unsafe fn copy_bytes<T>(from: *const T, to: *mut T, count: usize) {
    // SAFETY: the caller vouches for it.
    unsafe { ptr::copy_nonoverlapping(from.cast::<u8>(), to.cast::<u8>(), count) };
}

/// `growable!(accp_x)`, or `growable!(accp_x, grown at a, b)` where one release added members from `a` on, and a
/// later one from `b` on.
macro_rules! growable {
    ($name:ident $(, grown at $($member:ident),+)?) => {
        const _: () = {
            assert!(core::mem::offset_of!($name, struct_size) == 0);
            // A member in the earlier struct's padding would leave the size as it was, and be read from stray bytes.
            $($(assert!(core::mem::offset_of!($name, $member) % align_of::<$name>() == 0);)+)?
        };

        // SAFETY: it starts with its size, each earlier size is a member's offset, and C callers may zero it.
        unsafe impl $crate::growable::Growable for $name {
            const EARLIER_SIZES: &'static [usize] = &[$($(core::mem::offset_of!($name, $member)),+)?];
        }
    };
}

pub(crate) use growable;

#[cfg(test)]
mod tests {
    use super::Growable;

    /// Its releases ended after `first`, `second` and `third`.
    #[repr(C)]
    #[derive(Debug, PartialEq)]
    struct Grown {
        struct_size: usize,
        first: usize,
        second: usize,
        third: usize,
    }

    growable!(Grown, grown at second, third);

    const WORD: usize = size_of::<usize>();

    fn read(words: [usize; 5]) -> Option<[usize; 3]> {
        let found = Grown::argument(words.as_ptr().cast()).ok()?;
        Some([found.first, found.second, found.third])
    }

    #[test]
    fn each_released_size_is_read_and_what_it_lacks_is_zero() {
        assert_eq!(read([2 * WORD, 1, 2, 3, 4]), Some([1, 0, 0]));
        assert_eq!(read([3 * WORD, 1, 2, 3, 4]), Some([1, 2, 0]));
        assert_eq!(read([4 * WORD, 1, 2, 3, 4]), Some([1, 2, 3]));
        assert_eq!(read([5 * WORD, 1, 2, 3, 0]), Some([1, 2, 3]));
    }

    #[test]
    fn other_sizes_and_unknown_members_are_refused() {
        for size in [0, WORD, 2 * WORD + 1, 5 * WORD, usize::MAX] {
            assert_eq!(read([size, 1, 2, 3, 4]), None, "{size}");
        }
    }

    #[test]
    fn nothing_is_stored_past_the_callers_size() {
        for (count, expected) in [
            (2, [1, 9, 9, 9]),
            (3, [1, 2, 9, 9]),
            (4, [1, 2, 3, 9]),
            (5, [1, 2, 3, 0]),
        ] {
            let mut words = [count * WORD, 9, 9, 9, 9];
            let grown = Grown {
                struct_size: size_of::<Grown>(),
                first: 1,
                second: 2,
                third: 3,
            };
            grown.store(words.as_mut_ptr().cast()).unwrap();
            assert_eq!((words[0], &words[1..]), (count * WORD, &expected[..]));
        }
    }
}
