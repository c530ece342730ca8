//! Races on typed messages: the derive against serde's formats, on the same structs.
//!
//! A frame always carries its route, so in `derived-encode` and `derived-decode` the peers carry it
//! too. In the `-bare` races they carry the struct alone, which is less work than ACCP does.

mod messages;
mod stamped;

use std::fmt::Debug;
use std::hint::black_box;

use accp_core::typed::Decode;
use accp_core::{AccpSchema, Header, Intent};
use serde::{Deserialize, Serialize};

use crate::{FLOOR, Race, Role};

/// Larger than any message, and than the room that sonic-rs reserves for one.
const BUFFER_LEN: usize = 4096;

/// A message as JSON holds it.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Routed<'a, T> {
    agent_id: &'a str,
    intent: &'a str,
    operation: &'a str,
    payload: T,
}

trait Message: Serialize + Deserialize<'static> + Debug + PartialEq + 'static {}
impl<T: Serialize + Deserialize<'static> + Debug + PartialEq + 'static> Message for T {}

/// The encoding race and the decoding race of one case.
struct Pair {
    encode: Race,
    decode: Race,
}

impl Pair {
    /// Adds a library to both races, once it has read back every message that it wrote.
    fn with<T: Debug + PartialEq + 'static>(
        self,
        (role, name): (Role, &'static str),
        messages: &'static [T],
        encode: impl Fn(&T, &mut Vec<u8>) -> usize + 'static,
        mut decode: impl FnMut(&'static [u8]) -> T + 'static,
    ) -> Self {
        let mut buffer = vec![0; BUFFER_LEN];
        let mut encoded: Vec<&'static [u8]> = Vec::new();
        for message in messages {
            let len = encode(message, &mut buffer);
            let bytes: &[u8] = buffer[..len].to_vec().leak();
            assert_eq!(decode(bytes), *message, "{name} changed a message");
            encoded.push(bytes);
        }
        let encoded: &[_] = encoded.leak();
        let total_len: u64 = encoded.iter().map(|bytes| bytes.len() as u64).sum();
        let encode_all = move || -> u64 {
            messages
                .iter()
                .map(|message| encode(black_box(message), black_box(&mut buffer)) as u64)
                .sum()
        };
        let decode_all = move || -> u64 {
            let mut count = 0;
            for &bytes in encoded {
                black_box(&decode(black_box(bytes)));
                count += 1;
            }
            count
        };
        let mut decode = self
            .decode
            .with(role, name, messages.len() as u64, decode_all);
        if role == Role::Ours {
            let valid_len = |bytes: &&[u8]| {
                simdutf8::basic::from_utf8(black_box(bytes)).map_or(0, str::len) as u64
            };
            decode = decode.with(Role::Yardstick, FLOOR, total_len, move || {
                encoded.iter().map(valid_len).sum()
            });
        }
        Self {
            encode: self.encode.with(role, name, total_len, encode_all),
            decode,
        }
    }

    fn with_peers<T: Message>(self, messages: &'static [T]) -> [Race; 2] {
        let mut unescaped = [0u8; 256];
        let pair = self
            .with(
                (Role::Rival, "sonic-rs"),
                messages,
                |message, out| refill(out, |out| sonic_rs::to_writer(out, message).expect("JSON")),
                |bytes| sonic_rs::from_slice(bytes).expect("JSON"),
            )
            .with(
                (Role::Rival, "serde_json"),
                messages,
                |message, out| {
                    refill(out, |out| {
                        serde_json::to_writer(out, message).expect("JSON")
                    })
                },
                |bytes| serde_json::from_slice(bytes).expect("JSON"),
            )
            .with(
                (Role::Rival, "serde-json-core"),
                messages,
                |message, out| serde_json_core::to_slice(message, out).expect("JSON"),
                move |bytes| {
                    serde_json_core::from_slice_escaped(bytes, &mut unescaped)
                        .expect("JSON")
                        .0
                },
            )
            .with(
                (Role::Yardstick, "postcard"),
                messages,
                |message, out| postcard::to_slice(message, out).expect("room").len(),
                |bytes| postcard::from_bytes(bytes).expect("postcard"),
            );
        [pair.encode, pair.decode]
    }
}

#[inline(always)]
fn refill(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> usize {
    out.clear();
    write(out);
    out.len()
}

fn races_of<T>(
    case: &str,
    intent: Intent,
    operation: &'static str,
    batch: fn() -> &'static [T],
) -> Vec<Race>
where
    T: Message + AccpSchema + Decode<'static>,
{
    let header = Header::new("planner", intent, operation);
    let messages = batch();
    let ours = |encode: &'static str, decode: &'static str| -> Pair {
        let race = |name: &'static str| -> Race { Race::new(name, case, messages.len()) };
        Pair {
            encode: race(encode),
            decode: race(decode),
        }
        .with(
            (Role::Ours, "accp"),
            messages,
            move |message, out| message.encode(black_box(&header), out).expect("room"),
            |bytes| {
                let (header, message) = T::decode(bytes, &mut []).expect("a frame");
                black_box((header.agent_id, header.intent, header.operation));
                message
            },
        )
    };
    let route = |message: &T| -> Routed<'static, T> {
        let copy: &'static [u8] =
            postcard::to_slice(message, vec![0; BUFFER_LEN].leak()).expect("room");
        let payload = postcard::from_bytes(copy).expect("postcard");
        Routed {
            agent_id: header.agent_id,
            intent: intent.as_str(),
            operation,
            payload,
        }
    };
    let routed = messages.iter().map(route).collect::<Vec<_>>().leak();
    let bare = ours("derived-encode-bare", "derived-decode-bare").with_peers(messages);
    ours("derived-encode", "derived-decode")
        .with_peers(routed)
        .into_iter()
        .chain(bare)
        .collect()
}

pub(crate) fn races() -> Vec<Race> {
    let cases = [
        races_of("chat", Intent::Done, "chat", messages::chat_turns),
        races_of("tool-call", Intent::Req, "tool", messages::tool_calls),
        races_of(
            "transaction",
            Intent::Req,
            "transaction",
            messages::transactions,
        ),
        races_of("telemetry", Intent::Sync, "telemetry", messages::telemetry),
    ];
    let mut races: Vec<Race> = cases.into_iter().flatten().collect();
    races.extend(stamped::races());
    races.sort_by_key(|race| race.name);
    races
}
