//! Frames on a line that can lose or change bytes. Each is followed by `*`, its CRC-32 in hex, and
//! LF.

use accp_core::profile::{Failure, Message};
use accp_core::session::Stamp;
use accp_core::{Error, ErrorCode, StreamReader};
use board::Serial;
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};

use crate::Agent;
use crate::device::Device;

/// The largest frame that the agent takes, in bytes.
pub const MAX_FRAME: usize = 1024;

type Trailer = [u8; 9];

/// A table would take 1 KiB of flash, and a serial line is slower than the loop.
static CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

fn trailer(frame: &[u8]) -> Trailer {
    let crc = CRC.checksum(frame);
    let mut trailer = [b'*'; _];
    // Four bits make a digit, and the lowest go last.
    for (place, digit) in trailer[1..].iter_mut().rev().enumerate() {
        *digit = b"0123456789abcdef"[(crc >> (4 * place)) as usize % 16];
    }
    trailer
}

/// Sends `frame` with its CRC.
pub fn send(serial: &mut Serial, frame: &[u8]) {
    serial.write(frame);
    serial.write(&trailer(frame));
    serial.write(b"\n");
}

/// Passes each frame to the adapter once its CRC has been checked, until the line closes.
pub fn serve(agent: &mut Agent<'_>, device: &mut Device) -> Result<(), Error> {
    let mut reader: StreamReader<[u8; MAX_FRAME + size_of::<Trailer>()]> =
        StreamReader::frames([0; _]);
    let mut fifo = [0u8; 16];
    while let mut piece @ [_, ..] = device.serial.read(&mut fifo) {
        while !piece.is_empty() {
            match reader.advance(&mut piece) {
                Ok(false) => {}
                Ok(true) => deliver(agent, device, reader.text())?,
                Err(too_large) => refuse(agent, device, reader.text(), &too_large)?,
            }
        }
    }
    Ok(())
}

fn deliver(agent: &mut Agent<'_>, device: &mut Device, line: &[u8]) -> Result<(), Error> {
    match line.trim_ascii_end().split_last_chunk() {
        Some((frame, sent)) if trailer(frame) == *sent => agent
            .receive(device, frame)
            .and(agent.receive(device, b"\n")),
        _ => refuse(
            agent,
            device,
            line,
            &Failure::new(ErrorCode::PARSE_ERROR, "the frame's CRC does not match"),
        ),
    }
}

/// To answer what looks like an error frame could start an endless exchange.
fn refuse(
    agent: &mut Agent<'_>,
    device: &mut Device,
    line: &[u8],
    why: &dyn Message,
) -> Result<(), Error> {
    let is_failure = line
        .split(|&byte| byte == b'>')
        .nth(1)
        .is_some_and(|rest| rest.starts_with(b"fail:"));
    if is_failure {
        Ok(())
    } else {
        agent.send(device, why, &Stamp::NONE).map(drop)
    }
}
