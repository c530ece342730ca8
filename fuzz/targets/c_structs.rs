//! Generated C takes the frames that the generated Rust of the same schema takes, and writes the same
//! bytes for them. The C side is `libaccp/structs.c`.
#![no_main]

use accp_core::AccpSchema;
use accp_core::typed::Decode;
use accp_library as _;

#[allow(dead_code)]
mod every {
    include!(concat!(env!("OUT_DIR"), "/every.rs"));
}

type Echo = unsafe extern "C" fn(*const u8, usize, *mut u8, &mut usize) -> i32;

unsafe extern "C" {
    fn every_numbers_echo(input: *const u8, size: usize, out: *mut u8, len: &mut usize) -> i32;
    fn every_bounded_echo(input: *const u8, size: usize, out: *mut u8, len: &mut usize) -> i32;
    fn every_open_echo(input: *const u8, size: usize, out: *mut u8, len: &mut usize) -> i32;
}

/// More than tables, escapes and defaults make of a frame.
fn room_for(input: &[u8]) -> Vec<u8> {
    vec![0; 1024 + 128 * input.len()]
}

fn compare<'a, T: AccpSchema + Decode<'a>>(input: &'a [u8], scratch: &'a mut [u8], echo: Echo) {
    let mut from_c = room_for(input);
    let mut len = from_c.len();
    // SAFETY: it reads the input, writes at most `len` bytes, and keeps no pointer.
    let status = unsafe { echo(input.as_ptr(), input.len(), from_c.as_mut_ptr(), &mut len) };
    let (header, message) = match T::decode(input, scratch) {
        Ok(decoded) => decoded,
        Err(error) => return assert_ne!(status, 0, "only Rust refused it: {error}"),
    };
    // A C string cannot hold NUL, and so C alone refuses it.
    if status != 0 && memchr::memmem::find(input, br"\u0000").is_some() {
        return;
    }
    assert_eq!(status, 0, "only C refused it");
    let mut from_rust = room_for(input);
    let rust_len = message.encode(&header, &mut from_rust).unwrap();
    assert_eq!(
        str::from_utf8(&from_c[..len]),
        str::from_utf8(&from_rust[..rust_len])
    );
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let scratch = &mut room_for(input);
    compare::<every::Numbers>(input, scratch, every_numbers_echo);
    compare::<every::Bounded>(input, scratch, every_bounded_echo);
    compare::<every::Open>(input, scratch, every_open_echo);
});
