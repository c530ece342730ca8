//! Races between an input and ten times that input. A ratio near 10 means linear time.

use accp_core::{Form, StreamReader};

use crate::Race;
use crate::Role::{Ours, Rival};
use crate::traffic::{Buffers, bytes};

type Shape = fn(usize) -> String;

fn joined(count: usize, item: fn(usize) -> String) -> String {
    (0..count)
        .rev()
        .map(item)
        .collect::<Vec<String>>()
        .join(",")
}

const SHAPES: [(&str, usize, Shape); 4] = [
    ("10 MB string", 10_000_000, |len| {
        format!("\"{}\"", "a line, with \\\"é\\\"\\n".repeat(len / 21))
    }),
    ("1M items", 1_000_000, |count| {
        format!("[{}]", joined(count, |index| (index % 1000).to_string()))
    }),
    ("100k keys, reversed", 100_000, |count| {
        format!(
            "{{{}}}",
            joined(count, |index| format!("\"k{index:06}\":1"))
        )
    }),
    ("100k rows", 100_000, |count| {
        format!(
            "[{}]",
            joined(count, |index| format!(
                r#"{{"id":{},"up":true}}"#,
                index % 10
            ))
        )
    }),
];

/// Each shape of input in both forms and both directions, and through the stream reader a byte at a
/// time.
pub fn races() -> Vec<Race> {
    let mut races: Vec<Race> = Vec::new();
    for (shape, size, build) in SHAPES {
        for form in [Form::Canonical, Form::Compact] {
            let case = format!("{shape}, {form:?}");
            let [mut encode, mut decode, mut stream] =
                ["encode", "decode", "stream"].map(|name| Race::new(name, &case, 1));
            for (role, name, size) in [(Ours, "a tenth", size / 10), (Rival, "all", size)] {
                let payload = build(size);
                let route = r#""agent_id":"a","intent":"req","operation":"op""#;
                let json: &[String] =
                    vec![format!(r#"{{{route},"payload":{{"x":{payload}}}}}"#)].leak();
                let mut encoder = Buffers::new(json);
                let frames = encoder.frames(json, form);
                let mut decoder = encoder.clone();
                let mut reader = StreamReader::frames(Vec::new());
                encode = encode.with(role, name, bytes(frames), move || {
                    encoder.encode(&json[0], form).len() as u64
                });
                decode = decode.with(role, name, bytes(json), move || {
                    decoder.decode(&frames[0]).len() as u64
                });
                stream = stream.with(role, name, bytes(frames), move || {
                    frames[0]
                        .as_bytes()
                        .chunks(1)
                        .for_each(|mut byte| assert_eq!(reader.advance(&mut byte), Ok(false)));
                    if reader.finish() {
                        reader.text().len() as u64
                    } else {
                        0
                    }
                });
            }
            races.extend([encode, decode, stream]);
        }
    }
    races
}
