//! The job with postcard, which is binary: it has no keys, route or envelope, and spells no number or time.

#![no_std]
#![no_main]

use core::hint::black_box;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
enum State {
    Idle,
    Running,
    Fault,
}

#[derive(Serialize, Deserialize)]
struct Position {
    lat: f64,
    lon: f64,
}

#[derive(Serialize, Deserialize)]
struct Reading {
    sensor: heapless::String<8>,
    value: f32,
    quality: Option<u8>,
}

#[derive(Serialize, Deserialize)]
struct Telemetry {
    device: heapless::String<16>,
    /// Seconds and nanoseconds.
    taken_at: (i64, u32),
    state: State,
    position: Position,
    readings: heapless::Vec<Reading, 8>,
    signature: heapless::Vec<u8, 32>,
    interval_s: Option<u16>,
}

#[inline(never)]
fn answer(input: &[u8], out: &mut [u8]) -> Option<usize> {
    let decoded = postcard::from_bytes::<Telemetry>(input);
    let message = black_box(&decoded).as_ref().ok()?;
    let written = black_box(postcard::to_slice(message, out)).ok()?;
    Some(written.len())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    telemetry::run(answer)
}
