//! The job that is measured: decode one telemetry message, and encode it again.

#![no_std]

use board::Serial;

/// Reads one message, and sends what `answer` writes for it.
pub fn run(answer: fn(&[u8], &mut [u8]) -> Option<usize>) -> ! {
    let mut serial = Serial::open();
    let mut input = [0; 512];
    let mut out = [0; 512];
    let len = answer(serial.read(&mut input), &mut out);
    let reply = len.and_then(|len| out.get(..len));
    serial.write(reply.unwrap_or_else(|| board::halt()));
    board::power_off()
}
