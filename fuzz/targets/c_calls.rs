//! Sequences of calls to libaccp, made from C. The steps and what they expect are in `libaccp/`.
#![no_main]

use accp_library as _;

unsafe extern "C" {
    fn run_calls(input: *const u8, len: usize);
}

// SAFETY: the function reads `len` bytes, and keeps no pointer.
libfuzzer_sys::fuzz_target!(|input: &[u8]| unsafe { run_calls(input.as_ptr(), input.len()) });
