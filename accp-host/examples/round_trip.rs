//! Turns JSON messages into frames and back, and counts the tokens saved.
//!
//! `cargo run -p accp-host --example round_trip [FILE.jsonl]`

use std::error::Error;
use std::{env, fs};

use accp_core::{Codec, Form};
use accp_host::{Savings, Workspace};
use accp_testkit::Json;

fn main() -> Result<(), Box<dyn Error>> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/messages.jsonl");
    let messages = fs::read_to_string(env::args().nth(1).as_deref().unwrap_or(sample))?;
    let codec = Codec::new();
    let mut workspace = Workspace::new();
    let mut savings = Savings::default();

    for json in messages
        .trim_start_matches('\u{FEFF}')
        .lines()
        .filter(|line| !line.trim().is_empty())
    {
        let frame = workspace
            .json_to_frame(&codec, json.as_bytes(), Form::Compact)?
            .to_owned();
        let is_unchanged =
            Json::parse(workspace.frame_to_json(&codec, frame.as_bytes())?) == Json::parse(json);
        let outcome = if is_unchanged {
            "comes back unchanged"
        } else {
            "comes back DIFFERENT"
        };

        let before = savings;
        savings.add_message(&mut workspace, &codec, json.as_bytes())?;
        let from = savings.json.tokens - before.json.tokens;
        let to = savings.compact.tokens - before.compact.tokens;
        println!("{json}\n\n{frame}\n\n=> {from} tokens become {to}, and the message {outcome}\n");
    }
    let from = savings.json.tokens;
    let to = savings.compact.tokens;
    println!(
        "In all, {from} tokens of minified JSON become {to}: {:.0}% saved.",
        100.0 - 100.0 * to as f64 / from as f64
    );
    Ok(())
}
