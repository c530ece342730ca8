//! Rust values kept in storage that the caller allocates, with a mark that says whether one is there.

use accp_core::Error;

use crate::memory::required;
use crate::status::out_of_order;

/// Any bits that zeroed or stale memory is unlikely to hold.
const HELD: u64 = 0x4ACC_9E1D;

/// # Safety
/// `storage` and `storage_mut` give room for a `Held`, aligned for it.
pub(crate) unsafe trait Opaque: Sized {
    type Held;
    /// Says what must be done before the object is used.
    const NOT_READY: &'static str;

    fn storage(&self) -> (u64, *const Self::Held);

    fn storage_mut(&mut self) -> (&mut u64, *mut Self::Held);

    #[inline(always)]
    fn hold(&mut self, value: Self::Held) {
        let (mark, storage) = self.storage_mut();
        *mark = HELD;
        // SAFETY: there is room for the value.
        unsafe { storage.write(value) };
    }

    /// Empties the object first, so that it stays unusable if the call that fills it fails.
    #[inline(always)]
    fn emptied(this: Option<&mut Self>) -> Result<&mut Self, Error> {
        let this = required(this)?;
        *this.storage_mut().0 = 0;
        Ok(this)
    }

    #[inline(always)]
    fn get(&self) -> Option<&Self::Held> {
        let (mark, storage) = self.storage();
        // SAFETY: only `hold` sets the mark.
        (mark == HELD).then(|| unsafe { &*storage })
    }

    #[inline(always)]
    fn get_mut(&mut self) -> Option<&mut Self::Held> {
        let (mark, storage) = self.storage_mut();
        // SAFETY: only `hold` sets the mark.
        (*mark == HELD).then(|| unsafe { &mut *storage })
    }

    #[inline(always)]
    fn held(this: Option<&Self>) -> Result<&Self::Held, Error> {
        required(this)?
            .get()
            .ok_or_else(|| out_of_order(Self::NOT_READY))
    }

    #[inline(always)]
    fn held_mut(this: Option<&mut Self>) -> Result<&mut Self::Held, Error> {
        required(this)?
            .get_mut()
            .ok_or_else(|| out_of_order(Self::NOT_READY))
    }

    #[inline(always)]
    fn take(this: Option<&mut Self>) -> Result<Self::Held, Error> {
        let (mark, storage) = required(this)?.storage_mut();
        if core::mem::take(mark) != HELD {
            return Err(out_of_order(Self::NOT_READY));
        }
        // SAFETY: the value was there, and with the mark gone it is not read again.
        Ok(unsafe { storage.read() })
    }
}

/// Lets a struct that ends in `private_mark: u64` and `private_words` hold a value.
macro_rules! opaque {
    ($name:ident holds $held:ty, $not_ready:literal) => {
        const _: () = {
            let start = core::mem::offset_of!($name, private_words);
            assert!(start + size_of::<$held>() <= size_of::<$name>());
            assert!(start % align_of::<$held>() == 0 && align_of::<$held>() <= align_of::<$name>());
        };

        // SAFETY: the assertions above show that there is room.
        unsafe impl $crate::opaque::Opaque for $name {
            type Held = $held;
            const NOT_READY: &'static str = $not_ready;

            #[inline(always)]
            fn storage(&self) -> (u64, *const Self::Held) {
                (self.private_mark, self.private_words.as_ptr().cast())
            }

            #[inline(always)]
            fn storage_mut(&mut self) -> (&mut u64, *mut Self::Held) {
                (
                    &mut self.private_mark,
                    self.private_words.as_mut_ptr().cast(),
                )
            }
        }
    };
}

pub(crate) use opaque;
