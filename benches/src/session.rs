//! What a session adds to decoding. Each run takes a whole file through a new session in memory,
//! and frees it.

use accp_core::{Codec, Frame};
use accp_host::Workspace;
use accp_host::session::{Audit, DecodeOptions, EncodeOptions, Session};

use crate::Role::{Ours, Rival, Yardstick};
use crate::traffic::bytes;
use crate::{FLOOR, Race};

fn fields(frame: &Frame<'_, '_>) -> u64 {
    frame.payload().len() as u64
}

/// Decodes `frames`, and returns the session and how many fields they had.
fn through_session(frames: &[String]) -> (Session, u64) {
    let mut session = Session::new();
    session.settings_mut().audit = Audit::Off;
    let decode = |frame: &String| -> u64 {
        session
            .decode_with(frame.as_bytes(), &DecodeOptions::default(), |frame, _| {
                fields(frame)
            })
            .expect("a new frame")
    };
    let sum: u64 = frames.iter().map(decode).sum();
    (session, sum)
}

/// Both sides decode the same frames, which have envelopes, and read no value. A session makes its
/// checkpoints when they are first needed, so only the second race pays for them.
pub(crate) fn races(case: &str, json: &[String]) -> [Race; 2] {
    let mut sender = Session::new();
    let stamp = |json: &String| {
        sender
            .encode_json(json.as_bytes(), &EncodeOptions::default())
            .expect("a message")
    };
    let frames: &[String] = json.iter().map(stamp).collect::<Vec<String>>().leak();
    let fields_in = |json: &String| -> u64 {
        let message: serde_json::Value = serde_json::from_str(json).expect("JSON");
        message["payload"]
            .as_object()
            .map_or(0, |payload| payload.len() as u64)
    };
    let answer: u64 = json.iter().map(fields_in).sum();
    let bare = || {
        let codec = Codec::new();
        let mut workspace = Workspace::new();
        move || -> u64 {
            let decode = |frame: &String| -> u64 {
                workspace
                    .decode(&codec, frame.as_bytes(), fields)
                    .expect("a frame")
            };
            frames.iter().map(decode).sum()
        }
    };
    let settled = move || -> u64 {
        through_session(frames)
            .0
            .status()
            .expect("checkpoints")
            .messages
    };
    let validate = |frame: &String| {
        simdutf8::basic::from_utf8(frame.as_bytes())
            .expect("UTF-8")
            .len() as u64
    };
    [
        Race::new("session-decode", case, frames.len())
            .with(Ours, "session", answer, move || through_session(frames).1)
            .with(Rival, "bare decode", answer, bare())
            .with(Yardstick, FLOOR, bytes(frames), move || {
                frames.iter().map(validate).sum()
            }),
        Race::new("session-checkpoints", case, frames.len())
            .with(Ours, "session", frames.len() as u64, settled)
            .with(Rival, "bare decode", answer, bare()),
    ]
}
