//! The job with serde-json-core, on the same messages as JSON.

use heapless::{String, Vec};
use serde::{Deserialize, Serialize};

use crate::Buffers;

#[derive(Deserialize, Serialize)]
struct Message<'a, P> {
    agent_id: &'a str,
    intent: &'a str,
    operation: &'a str,
    schema_code: Option<&'a str>,
    payload: P,
    envelope: Envelope<'a>,
}

#[derive(Deserialize, Serialize)]
struct Envelope<'a> {
    msg_id: &'a str,
    sequence: u64,
    timestamp: u64,
    correlation_id: Option<&'a str>,
    causation_id: Option<&'a str>,
}

#[derive(Deserialize)]
struct Call<'a, T> {
    tool_name: &'a str,
    status: Option<&'a str>,
    arguments: Arguments<T>,
}

#[derive(Deserialize)]
struct Arguments<T> {
    /// Owned, since serde-json-core cannot lend text that has escapes.
    label: String<32>,
    readings: Vec<Reading<T>, 8>,
}

#[derive(Deserialize)]
struct Reading<T> {
    value: T,
}

#[derive(Serialize)]
struct Reply<'a, T> {
    tool_name: &'a str,
    status: &'a str,
    result: Outcome<'a, T>,
}

#[derive(Serialize)]
struct Outcome<'a, T> {
    label: &'a str,
    total: T,
}

/// The whole job, where `plus` adds two readings.
#[inline(never)]
pub fn answer<T>(input: &[u8], buffers: &mut Buffers, plus: impl Fn(T, T) -> T) -> Option<usize>
where
    T: for<'a> Deserialize<'a> + Serialize + Copy + Default,
{
    let (call, _): (Message<'_, Call<'_, T>>, _) =
        serde_json_core::from_slice_escaped(input, &mut buffers.scratch).ok()?;
    let Call {
        tool_name,
        status,
        arguments,
    } = &call.payload;
    let total = arguments
        .readings
        .iter()
        .map(|reading| reading.value)
        .fold(T::default(), plus);
    let causation_id = Some(call.envelope.msg_id);
    let correlation_id = call.envelope.correlation_id.or(causation_id);
    let result = Outcome {
        label: &arguments.label,
        total,
    };
    let reply = Message {
        agent_id: "edge",
        intent: "done",
        operation: "tool",
        schema_code: Some("TC"),
        payload: Reply {
            tool_name,
            status: status.unwrap_or("ok"),
            result,
        },
        envelope: Envelope {
            msg_id: crate::REPLY_ID,
            sequence: 1,
            timestamp: 0,
            correlation_id,
            causation_id,
        },
    };
    serde_json_core::to_slice(&reply, &mut buffers.out).ok()
}
