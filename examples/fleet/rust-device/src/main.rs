//! A valve's firmware. It carries out each order that comes on its serial line, and reports.

#![no_std]
#![no_main]

mod fleet {
    include!(concat!(env!("OUT_DIR"), "/fleet.rs"));
}

use accp_core::adapter::{Adapter, Buffers, Harness, Incoming, Outbox, Reply};
use accp_core::profile::{ToolCall, Typed};
use accp_core::session::{EnvelopeSession, Origin};
use accp_core::typed::{Bytes, Timestamp};
use accp_core::{AccpSchema, Codec, Error, ErrorKind, Intent, Node};
use board::Serial;

use fleet::{Command, Order, Position, Reading, State, Telemetry};

const NAME: &str = "valve-2";

struct Valve {
    serial: Serial,
    state: State,
    interval_s: Option<u16>,
}

impl Valve {
    fn report(&self, now: Timestamp) -> Option<Telemetry> {
        let flow = Reading {
            sensor: "flow".try_into().ok()?,
            value: 0.1,
            quality: None,
        };
        Some(Telemetry {
            device: NAME.try_into().ok()?,
            taken_at: now,
            state: self.state,
            position: Position {
                lat: -33.8688,
                lon: 151.2093,
            },
            readings: [flow].into(),
            signature: Bytes([0xFF, 0x00].into()),
            interval_s: self.interval_s,
        })
    }
}

impl Harness for Valve {
    fn on_message_out(&mut self, frame: &[u8]) {
        self.serial.write(frame);
    }

    fn on_message_in(
        &mut self,
        message: &Incoming<'_>,
        outbox: &mut Outbox<'_>,
    ) -> Result<(), Error> {
        let order = Order::from_frame(&message.frame)?;
        match order.command {
            Command::Start => self.state = State::Running,
            Command::SetInterval(seconds) => self.interval_s = Some(seconds),
            Command::Unknown => {}
        }
        let report = self.report(order.now).ok_or(ErrorKind::OutOfRange)?;
        let reply = Typed::new(Intent::Done, "report", &report);
        outbox.send(&reply, &message.reply_stamp()).map(drop)
    }

    fn on_tool_call(&mut self, _: &ToolCall<'_>, _: &mut Reply<'_>) -> Result<(), Error> {
        Err(ErrorKind::ToolNotFound.into())
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    run().unwrap_or_else(|_| board::halt());
    board::power_off()
}

/// Runs until the line closes.
fn run() -> Result<(), Error> {
    let mut nodes = [Node::EMPTY; 256];
    let mut bytes = [0; 8192];
    let session: EnvelopeSession = EnvelopeSession::new(Origin::BootCount(board::count_boot()));
    let mut adapter = Adapter::new(NAME, session, Buffers::lent(&mut nodes, &mut bytes))
        .with_codec(Codec::new().with_registry(fleet::REGISTRY));
    let mut valve = Valve {
        serial: Serial::open(),
        state: State::Idle,
        interval_s: None,
    };

    adapter.on_session_start(&mut valve)?;
    let mut fifo = [0; 64];
    while let piece @ [_, ..] = valve.serial.read(&mut fifo) {
        adapter.receive(&mut valve, piece)?;
    }
    adapter.on_session_end(&mut valve)
}
