//! Rust values kept in storage that the caller allocates, with a mark that says whether one is there.
//!
//! `opaque!` makes a struct such a holder. Its members are all `MaybeUninit`, so a reference to it is sound even
//! before the call that fills it.

use core::mem::MaybeUninit;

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

    fn storage(&self) -> (&MaybeUninit<u64>, *const Self::Held);

    fn storage_mut(&mut self) -> (&mut MaybeUninit<u64>, *mut Self::Held);

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn hold(&mut self, value: Self::Held) {
        let (mark, storage) = self.storage_mut();
        mark.write(HELD);
        // SAFETY: there is room for the value.
        unsafe { storage.write(value) };
    }

    /// Empties the object first, so that it stays unusable if the call that fills it fails.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn emptied(this: Option<&mut Self>) -> Result<&mut Self, Error> {
        let this = required(this)?;
        this.storage_mut().0.write(0);
        Ok(this)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn is_held(&self) -> bool {
        // SAFETY: an object that a C caller gives to be read was zeroed, or has been through a call that fills it.
        unsafe { self.storage().0.assume_init() == HELD }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn get(&self) -> Option<&Self::Held> {
        // SAFETY: only `hold` sets the mark.
        self.is_held().then(|| unsafe { &*self.storage().1 })
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn get_mut(&mut self) -> Option<&mut Self::Held> {
        // SAFETY: only `hold` sets the mark.
        self.is_held()
            .then(|| unsafe { &mut *self.storage_mut().1 })
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn held(this: Option<&Self>) -> Result<&Self::Held, Error> {
        required(this)?
            .get()
            .ok_or_else(|| out_of_order(Self::NOT_READY))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn held_mut(this: Option<&mut Self>) -> Result<&mut Self::Held, Error> {
        required(this)?
            .get_mut()
            .ok_or_else(|| out_of_order(Self::NOT_READY))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn take(this: Option<&mut Self>) -> Result<Self::Held, Error> {
        let this = required(this)?;
        if !this.is_held() {
            return Err(out_of_order(Self::NOT_READY));
        }
        let (mark, storage) = this.storage_mut();
        mark.write(0);
        // SAFETY: the value was there, and with the mark gone it is not read again.
        Ok(unsafe { storage.read() })
    }
}

/// Lets a struct that ends in `private_mark` and `private_words` hold a value.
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

            #[cfg_attr(not(target_os = "none"), inline(always))]
            fn storage(&self) -> (&MaybeUninit<u64>, *const Self::Held) {
                (&self.private_mark, self.private_words.as_ptr().cast())
            }

            #[cfg_attr(not(target_os = "none"), inline(always))]
            fn storage_mut(&mut self) -> (&mut MaybeUninit<u64>, *mut Self::Held) {
                let storage = self.private_words.as_mut_ptr().cast();
                (&mut self.private_mark, storage)
            }
        }
    };
}

pub(crate) use opaque;
