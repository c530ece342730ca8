//! The job that is measured: decode a tool call, add up its readings, and write the reply.
//!
//! Each program does it in a function named `answer`, which the rig watches. What is here is in
//! every program, the empty one too, and so is not counted.

#![no_std]

pub mod derived;
pub mod json;
pub mod tape;

use core::hint::black_box;

use accp_core::Node;
use board::Serial;

/// The id that a session gives its first message after the first boot.
pub const REPLY_ID: &str = "0000000100000000";

/// The buffers that a job is lent.
pub struct Buffers {
    /// For the call's keys and values.
    pub nodes: [Node; 96],
    /// For the call's text that has escapes.
    pub scratch: [u8; 64],
    /// For the reply's keys and values.
    pub reply_nodes: [Node; 16],
    /// For the reply's text.
    pub reply_scratch: [u8; 128],
    /// For the reply.
    pub out: [u8; 384],
}

/// Reads one call and prints its reply, whose length `answer` returns.
pub fn run(mut answer: impl FnMut(&[u8], &mut Buffers) -> Option<usize>) -> ! {
    let mut serial = Serial::open();
    let mut input = [0u8; 512];
    let nodes = [Node::EMPTY; _];
    let reply_nodes = [Node::EMPTY; _];
    let mut buffers = Buffers {
        nodes,
        scratch: [0; _],
        reply_nodes,
        reply_scratch: [0; _],
        out: [0; _],
    };
    let len = answer(serial.read(&mut input), black_box(&mut buffers));
    serial.write(
        len.and_then(|len| buffers.out.get(..len))
            .unwrap_or_else(|| board::halt()),
    );
    board::power_off()
}
