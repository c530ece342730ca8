//! Memory that a C caller lends without having written to it: nodes, scratch and output.
//!
//! The core takes slices, and a slice must be initialised even where it is only written. Zeroing would cost time in
//! proportion to the buffer, not to the message, and a caller sizes its buffers for the largest message.

use core::mem::MaybeUninit;

/// Gives the items arbitrary values, so what they held is lost.
///
/// # Safety
/// Any bits are a `T`.
#[inline(always)]
pub(crate) unsafe fn initialise<T>(items: &mut [MaybeUninit<T>]) -> &mut [T] {
    cfg_select! {
        all(
            not(debug_assertions),
            any(
                target_arch = "x86",
                target_arch = "x86_64",
                target_arch = "arm",
                target_arch = "aarch64",
                target_arch = "riscv32",
                target_arch = "riscv64",
            ),
        ) => {
            // The compiler must assume that this block stores bytes of its own choice in all of the items.
            // Leaving those that the memory holds is one such choice, and takes no instruction. A page that was
            // never written may still change under the program, but the core uses only what it has stored
            // itself, which the tests check under valgrind.
            // SAFETY: the block touches nothing but the items. It must never be `nomem`, `readonly` or `pure`.
            unsafe {
                core::arch::asm!(
                    "/* initialises {count} items at {first} */",
                    first = in(reg) items.as_mut_ptr(),
                    count = in(reg) items.len(),
                    options(nostack, preserves_flags),
                );
            }
        }
        _ => {
            // Not zero, so that the tests of a debug build fail if anything counts on what a buffer holds.
            const JUNK: u8 = 0xA5;
            // SAFETY: these are the slice's own items.
            unsafe { items.as_mut_ptr().write_bytes(JUNK, items.len()) };
        }
    }
    // SAFETY: each byte now has a value, and the caller vouches that any will do.
    unsafe { items.assume_init_mut() }
}
