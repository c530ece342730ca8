//! The gateway rewrites a provider's events alike at any split, writes only JSON, and leaves alone a
//! stream that has no recall. An input is the rounds of one reply, with a form feed between them.
#![no_main]
#![allow(
    dead_code,
    unused_imports,
    reason = "the rest of the gateway is not here"
)]

// These modules do no I/O. Taken by themselves, they spare us building its HTTP and TLS.
#[path = "../../accp-gateway/src/history/record.rs"]
mod history;
#[path = "../../accp-gateway/src/json.rs"]
mod json;
#[path = "../../accp-gateway/src/parts.rs"]
mod parts;
#[path = "../../accp-gateway/src/reply/mod.rs"]
mod reply;

use accp_fold::Format;
use accp_fuzz::seed_of;
use memchr::memmem;
use serde_json::value::RawValue;

const RECALL: &str = "accp_recall";
const FORM_FEED: u8 = 0x0c;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rounds: Vec<&[u8]> = input.split(|&byte| byte == FORM_FEED).collect();
    let has = |part: &[u8]| memmem::find(input, part).is_some();
    for &format in Format::ALL {
        let rewrite = |chunk_bytes| reply::rewrite_offline(format, RECALL, &rounds, chunk_bytes);
        let whole = rewrite(usize::MAX);
        let split = rewrite(1 + usize::from(seed_of(input)));
        if has(b"\r\n") {
            // Where a chunk ends between the two, the LF may pass as one more blank line.
            assert!(lines(&whole).eq(lines(&split)));
        } else {
            assert_eq!(whole, split);
        }

        for data in lines(&whole).filter_map(|line| line.strip_prefix(b"data: ")) {
            assert!(has(data) || serde_json::from_slice::<&RawValue>(data).is_ok());
        }

        // Chat's calls are held back until their names are known, and an escape can spell ours.
        let may_hide = match format {
            Format::Chat => has(b"tool_calls"),
            _ => has(RECALL.as_bytes()),
        };
        if !may_hide && !has(b"\\u") {
            assert_eq!(whole, rounds[0]);
        }
    }
});

fn lines(stream: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = stream.split(|byte| b"\r\n".contains(byte));
    lines.filter(|line| !line.is_empty())
}
