//! Two adapters on a link that cuts, repeats and reorders frames.

use std::mem::take;

use accp_core::adapter::Settings;
use accp_core::profile::{Chat, ToolCall};
use accp_core::session::Stamp;
use accp_core::{Dynamic, Registry};
use accp_testkit::generate::{seeded, text};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::agent::{agent_with, converse};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_message_arrives_once_and_every_tool_runs_once(
        words in vec(text(), 1..5),
        faults in vec((any::<u16>(), 0..3u8), 64),
        piece_len in 1..200usize,
    ) {
        let [mut left, mut right] = ["a", "b"].map(|name| agent_with(name, 0, Registry::BUILTIN, Settings::DEFAULT));
        left.start();
        right.start();
        for word in &words {
            left.send(&Chat::new(word));
            left.send(&ToolCall::new("echo", Dynamic::Text(word)));
        }
        let story = words.concat();
        left.adapter.send_stream(&mut left.notes, "story", &story, 12, &Stamp::NONE).unwrap();

        // Each frame gets through whole at least once, and may also come cut short or a second time.
        let mut arrivals: Vec<(u16, &[u8])> = Vec::new();
        let frames = take(&mut left.notes.sent);
        for (frame, &(place, fault)) in frames.iter().zip(faults.iter().cycle()) {
            arrivals.push((place, frame.as_bytes()));
            match fault {
                0 => arrivals.push((place.swap_bytes(), frame.as_bytes())),
                1 => arrivals.push((place.swap_bytes(), &frame.as_bytes()[..usize::from(place) % frame.len()])),
                _ => {}
            }
        }
        arrivals.sort_by_key(|arrival| arrival.0);
        let bytes: Vec<u8> = arrivals.iter().flat_map(|(_, frame)| frame.iter().chain(b"\n")).copied().collect();
        bytes.chunks(piece_len).for_each(|piece| right.adapter.receive(&mut right.notes, piece).unwrap());
        converse(&mut left, &mut right);

        let heard = |notes: &[String], route: &str| -> Vec<String> {
            let mut heard: Vec<String> = notes.iter().filter(|heard| heard.starts_with(route)).cloned().collect();
            heard.sort();
            heard
        };
        let expected = |shape: &str| -> Vec<String> {
            let filled = words.iter().map(|word| shape.replace('#', &serde_json::to_string(word).unwrap()));
            heard(&filled.collect::<Vec<String>>(), "")
        };
        let chats = expected(r#"done:chat {"content":#,"lang":"en","role":"assistant"}"#);
        prop_assert_eq!(heard(&right.notes.heard, "done:chat"), chats);
        let results = expected(r#"done:tool {"result":#,"tool_name":"echo","status":"ok"}"#);
        prop_assert_eq!(heard(&left.notes.heard, "done:tool"), results);
        prop_assert_eq!(right.notes.heard.iter().filter(|heard| **heard == story).count(), 1);
        prop_assert_eq!(right.notes.runs, words.len());
    }
}
