//! Arm's semihosting calls, which QEMU serves. The crates for them link panics, which would hide
//! ours.

#![allow(unsafe_code)]

use core::ffi::CStr;

const OPEN: usize = 0x01;
const WRITE: usize = 0x05;
const READ: usize = 0x06;
const EXIT: usize = 0x20;
const APPLICATION_EXIT: usize = 0x2_0026;

/// # Safety
/// The addresses among `arguments` must be valid for the operation.
unsafe fn call(operation: usize, arguments: &[usize; 3]) -> usize {
    let result;
    // SAFETY: the host touches only the arguments and what they point to.
    unsafe {
        core::arch::asm!("bkpt #0xab", inout("r0") operation => result, in("r1") arguments, options(nostack))
    };
    result
}

/// A file on the host. The name `:tt` is its standard input or output.
pub struct File(usize);

pub enum Mode {
    Read = 1,
    Write = 5,
}

impl File {
    pub fn open(name: &CStr, mode: Mode) -> Option<Self> {
        // SAFETY: the name is valid, and ends with NUL.
        let handle = unsafe {
            call(
                OPEN,
                &[name.as_ptr() as usize, mode as usize, name.count_bytes()],
            )
        };
        (handle != usize::MAX).then_some(Self(handle))
    }

    pub fn read<'b>(&self, buffer: &'b mut [u8]) -> &'b [u8] {
        // SAFETY: the host writes at most the buffer's length.
        let unfilled = unsafe { call(READ, &[self.0, buffer.as_mut_ptr() as usize, buffer.len()]) };
        buffer
            .get(..buffer.len().wrapping_sub(unfilled))
            .unwrap_or(&[])
    }

    /// Returns how many bytes were not written.
    pub fn write(&self, bytes: &[u8]) -> usize {
        self.write_memory(bytes.as_ptr() as usize, bytes.len())
    }

    pub fn write_memory(&self, address: usize, len: usize) -> usize {
        // SAFETY: the host only reads, from outside the program.
        unsafe { call(WRITE, &[self.0, address, len]) }
    }
}

pub fn exit(status: usize) -> ! {
    loop {
        // SAFETY: there is no address.
        unsafe { call(EXIT, &[APPLICATION_EXIT, status, 0]) };
    }
}
