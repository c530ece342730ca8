//! Structs whose first member is the size that the caller was compiled with.

use core::slice;

use accp_core::Error;

use crate::memory::required;
use crate::status::invalid_argument;

/// Far more than any struct will gain, so that a size which was never set is caught.
const MOST_EXCESS: usize = 1024;

/// Each pointer is a C caller's argument: NULL, or to as many bytes as its first member says.
///
/// # Safety
/// The type is `repr(C)`, and starts with a `usize`.
pub(crate) unsafe trait Growable: Sized {
    /// The struct, if the caller's is as large as this one and sets no member that this library lacks.
    #[inline]
    fn optional<'a>(pointer: *const Self) -> Result<Option<&'a Self>, Error> {
        if pointer.is_null() {
            return Ok(None);
        }
        // SAFETY: the C caller vouches for these bytes.
        let newer = unsafe {
            slice::from_raw_parts(pointer.wrapping_add(1).cast(), Self::excess(pointer)?)
        };
        if newer.iter().any(|&byte| byte != 0) {
            return Err(invalid_argument(
                "a struct sets a member that this version of libaccp does not know",
            ));
        }
        // SAFETY: the struct is at least as large as `Self`.
        Ok(Some(unsafe { &*pointer }))
    }

    #[inline]
    fn argument<'a>(pointer: *const Self) -> Result<&'a Self, Error> {
        required(Self::optional(pointer)?)
    }

    /// Stores `self`, and zero in the members that this library lacks. The caller's size stays.
    #[inline(always)]
    fn store(self, pointer: *mut Self) -> Result<(), Error> {
        let excess = Self::excess(pointer)?;
        // SAFETY: the C caller vouches for these bytes.
        unsafe {
            pointer.write(self);
            if excess > 0 {
                pointer.add(1).cast::<u8>().write_bytes(0, excess);
                pointer.cast::<usize>().write(size_of::<Self>() + excess);
            }
        }
        Ok(())
    }

    /// How much larger the caller's struct is.
    #[inline]
    fn excess(pointer: *const Self) -> Result<usize, Error> {
        // SAFETY: the first member is a `usize`.
        let excess =
            required(unsafe { pointer.cast::<usize>().as_ref() })?.wrapping_sub(size_of::<Self>());
        if excess > MOST_EXCESS {
            Err(invalid_argument("`struct_size` is not the struct's size"))
        } else {
            Ok(excess)
        }
    }
}

macro_rules! growable {
    ($($name:ident),*) => {$(
        const _: () = assert!(core::mem::offset_of!($name, struct_size) == 0);
        // SAFETY: it starts with its size.
        unsafe impl $crate::growable::Growable for $name {}
    )*};
}

pub(crate) use growable;
