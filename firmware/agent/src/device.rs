//! The device and its tools.

use accp_core::adapter::{Answer, Harness, Incoming, Outbox, Reply};
use accp_core::profile::ToolCall;
use accp_core::typed::Decode;
use accp_core::{AccpSchema, Dynamic, Error, ErrorKind};
use board::Serial;

use crate::link;

/// The arguments of `move`, which turns a motor, and so must not run twice for one call.
#[derive(AccpSchema)]
struct Move {
    steps: i32,
}

/// The arguments of `sum`.
#[derive(AccpSchema)]
struct Sum<'a> {
    label: &'a str,
    readings: heapless::Vec<Reading, 16>,
}

#[derive(AccpSchema)]
struct Reading {
    value: i32,
}

pub struct Device {
    pub serial: Serial,
    pub position: i32,
}

impl Harness for Device {
    fn on_message_out(&mut self, frame: &[u8]) {
        link::send(&mut self.serial, frame.trim_ascii_end());
    }

    fn on_message_in(&mut self, _: &Incoming<'_>, _: &mut Outbox<'_>) -> Result<(), Error> {
        Ok(())
    }

    fn on_tool_call(&mut self, call: &ToolCall<'_>, reply: &mut Reply<'_>) -> Result<(), Error> {
        match call.tool_name {
            "move" => {
                let Move { steps } = Move::from_value(call.arguments()?)?;
                self.position = self
                    .position
                    .checked_add(steps)
                    .ok_or(ErrorKind::OutOfRange)?;
                reply.answer(Answer::Result(self.position.into()))
            }
            "sum" => {
                let Sum { label, readings } = Sum::from_value(call.arguments()?)?;
                let total: i64 = readings
                    .iter()
                    .map(|reading| i64::from(reading.value))
                    .sum();
                reply.answer(Answer::Result(Dynamic::Map(&[
                    ("label", label.into()),
                    ("total", total.into()),
                ])))
            }
            _ => Err(ErrorKind::ToolNotFound.into()),
        }
    }
}
