//! Sessions on a host: in memory, on disk, and their sidecars.
#![cfg(feature = "durable")]

mod adapter;
mod batches;
mod contract;
mod formats;
mod in_memory;
mod large_records;
mod memory;
mod refusals;
mod reopening;
mod sidecar;

use accp_core::Intent;
use accp_host::session::{EncodeOptions, Message, Session};

/// A chat message of about 60 tokens.
fn chat(number: u64) -> Message {
    let role = if number.is_multiple_of(2) {
        "assistant"
    } else {
        "user"
    };
    let content = format!(
        "Parcel P-{number} goes to dock {}. {}",
        number % 7,
        "Keep it dry and upright. ".repeat(5)
    );
    Message::new(role, Intent::Done, "chat")
        .with_schema("CH")
        .with("role", role)
        .with("content", content)
}

/// Encodes the chat messages with these numbers in one commit, and returns their frames.
fn talk(session: &mut Session, numbers: std::ops::RangeInclusive<u64>) -> Vec<String> {
    let encode = |session: &mut Session| {
        numbers
            .map(|number| session.encode(&chat(number)).unwrap())
            .collect()
    };
    session.batch(encode).unwrap()
}

fn encode_json(session: &mut Session, json: &str) -> String {
    session
        .encode_json(json.as_bytes(), &EncodeOptions::default())
        .unwrap()
}

fn history(session: &mut Session) -> Vec<String> {
    (1..=session.status().unwrap().messages)
        .map(|number| session.message_json(number).unwrap())
        .collect()
}
