//! An edge agent: it answers tool calls on a serial line, with no heap and no clock.

#![no_std]
#![no_main]

mod device;
mod link;

use accp_core::adapter::{Adapter, Buffers, Lent};
use accp_core::session::{EnvelopeSession, Origin};
use accp_core::{Error, Node};
use board::Serial;

use device::Device;
use link::MAX_FRAME;

type Agent<'b> = Adapter<'static, EnvelopeSession, Lent<'b>>;

#[cortex_m_rt::entry]
fn main() -> ! {
    run().unwrap_or_else(|_| board::halt());
    board::save_ram();
    board::power_off()
}

/// Runs until the line closes. An error is the device's own: a peer's bad frame is answered.
#[inline(never)]
fn run() -> Result<(), Error> {
    let mut nodes = [Node::EMPTY; 256];
    let mut bytes = [0u8; 8 * MAX_FRAME];
    // With no clock and no entropy, the boot count keeps message ids from repeating.
    let session = EnvelopeSession::new(Origin::BootCount(board::count_boot()));
    let mut agent = Adapter::new("edge", session, Buffers::lent(&mut nodes, &mut bytes));
    let mut device = Device {
        serial: Serial::open(),
        position: 0,
    };

    agent.on_session_start(&mut device)?;
    link::serve(&mut agent, &mut device)?;
    agent.on_session_end(&mut device)
}
