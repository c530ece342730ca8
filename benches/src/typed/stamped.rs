//! Races on what the four plain structs lack: an envelope, a `Decimal`, borrowed text that has
//! escapes, and a number that is left to its default. The peers carry the amount as an `f64`.

use std::borrow::Cow;
use std::hint::black_box;

use accp_core::typed::Decimal;
use accp_core::{AccpSchema, Envelope, Header, Intent};
use serde::{Deserialize, Serialize};

use super::{BUFFER_LEN, refill};
use crate::{Race, Role};

const BATCH: u64 = 1024;
const NOTES: [&str; 3] = [
    "Paid in full",
    "Ship to:\n12 Harbour Road\nBergen",
    "Marked \"fragile\", so leave it with the porter",
];

#[derive(AccpSchema)]
#[accp(code = "IV")]
struct Invoice<'a> {
    total: Decimal,
    note: &'a str,
    #[accp(default = 1)]
    copies: u8,
}

/// The same frame, as JSON holds it.
#[derive(Serialize, Deserialize)]
struct Json<'a> {
    agent_id: &'a str,
    intent: &'a str,
    operation: &'a str,
    total: f64,
    #[serde(borrow)]
    note: Cow<'a, str>,
    copies: u8,
    msg_id: &'a str,
    sequence: u64,
    timestamp: u64,
    correlation_id: Option<&'a str>,
}

type Frame = (Header<'static>, Invoice<'static>);

fn message(number: u64) -> (Frame, Json<'static>) {
    let cents = number * 7919 % 1_000_000;
    let note = NOTES[cents as usize % NOTES.len()];
    let msg_id = format!("{:016x}", (1 << 32) + number).leak();
    let mut envelope = Envelope::new(msg_id, number, 1_714_000_000 + number);
    envelope.correlation_id = Some("order-7");
    let header = Header::new("till", Intent::Req, "invoice").with_envelope(envelope);
    let invoice = Invoice {
        total: Decimal::new(cents.into(), 2),
        note,
        copies: 1,
    };
    let json = Json {
        agent_id: header.agent_id,
        intent: header.intent.as_str(),
        operation: header.operation,
        total: cents as f64 / 100.0,
        note: note.into(),
        copies: invoice.copies,
        msg_id: envelope.msg_id,
        sequence: envelope.sequence,
        timestamp: envelope.timestamp,
        correlation_id: envelope.correlation_id,
    };
    ((header, invoice), json)
}

/// A sum of every part that is raced, so that a reader which skips one gives a wrong answer.
fn digest(cents: u64, note: &str, copies: u8, timestamp: u64) -> u64 {
    cents + note.len() as u64 + u64::from(copies) + timestamp
}

fn json_digest(json: &Json<'_>) -> u64 {
    let cents = (json.total * 100.0).round() as u64;
    digest(cents, &json.note, json.copies, json.timestamp)
}

fn read_frame(frame: &[u8], scratch: &mut [u8]) -> u64 {
    let (header, invoice) = Invoice::decode(frame, scratch).expect("a frame");
    let timestamp = header.envelope.expect("an envelope").timestamp;
    digest(
        invoice.total.units() as u64,
        invoice.note,
        invoice.copies,
        timestamp,
    )
}

/// Adds a library to the encoding race and the decoding race.
fn enter<T>(
    [encoding, decoding]: [Race; 2],
    (role, name): (Role, &'static str),
    (messages, answer): (&'static [T], u64),
    encode: impl Fn(&T, &mut Vec<u8>) -> usize + 'static,
    mut decode: impl FnMut(&[u8]) -> u64 + 'static,
) -> [Race; 2] {
    let mut buffer = vec![0; BUFFER_LEN];
    let mut encoded = Vec::new();
    for message in messages {
        let len = encode(message, &mut buffer);
        encoded.push(buffer[..len].to_vec());
    }
    let total_len = encoded.iter().map(|bytes| bytes.len() as u64).sum();
    let encode_all = move || {
        let encode = |message| encode(black_box(message), black_box(&mut buffer)) as u64;
        messages.iter().map(encode).sum()
    };
    let decode_all = move || encoded.iter().map(|bytes| decode(black_box(bytes))).sum();
    [
        encoding.with(role, name, total_len, encode_all),
        decoding.with(role, name, answer, decode_all),
    ]
}

pub(super) fn races() -> [Race; 2] {
    let (frames, jsons): (Vec<Frame>, Vec<Json<'_>>) = (0..BATCH).map(message).unzip();
    let answer = jsons.iter().map(json_digest).sum();
    let jsons: &[Json<'_>] = jsons.leak();
    let mut scratch = [0; 256];
    let names = ["derived-encode-stamped", "derived-decode-stamped"];
    let races = enter(
        names.map(|name| Race::new(name, "invoice", frames.len())),
        (Role::Ours, "accp"),
        (frames.leak(), answer),
        |(header, invoice), out| invoice.encode(header, out).expect("room"),
        move |frame| read_frame(frame, &mut scratch),
    );
    let races = enter(
        races,
        (Role::Rival, "sonic-rs"),
        (jsons, answer),
        |json, out| refill(out, |out| sonic_rs::to_writer(out, json).expect("JSON")),
        |bytes| json_digest(&sonic_rs::from_slice(bytes).expect("JSON")),
    );
    enter(
        races,
        (Role::Rival, "serde_json"),
        (jsons, answer),
        |json, out| refill(out, |out| serde_json::to_writer(out, json).expect("JSON")),
        |bytes| json_digest(&serde_json::from_slice(bytes).expect("JSON")),
    )
}
