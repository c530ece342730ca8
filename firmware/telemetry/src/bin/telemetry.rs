//! The job with the types that are generated from the schema file.

#![no_std]
#![no_main]

use core::hint::black_box;

use accp_core::AccpSchema;

#[allow(dead_code)]
mod fleet {
    include!(concat!(env!("OUT_DIR"), "/fleet.rs"));
}

#[inline(never)]
fn answer(input: &[u8], out: &mut [u8]) -> Option<usize> {
    let mut scratch = [0; 64];
    let decoded = fleet::Telemetry::decode(input, &mut scratch);
    let (header, message) = black_box(&decoded).as_ref().ok()?;
    black_box(message.encode(header, out)).ok()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    telemetry::run(answer)
}
