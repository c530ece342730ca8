//! The core's estimates of tokens, against the exact tokenizer.
#![cfg(feature = "tokenizer")]

use accp_core::Codec;
use accp_core::session::Tokenizer;
use accp_host::count_o200k_tokens;

/// With `--nocapture`, prints the errors that the manual states.
#[test]
fn estimates_are_near_o200k_base() {
    let mut workspace = accp_host::Workspace::new();
    for (name, lines) in accp_testkit::corpus().unwrap_or_default() {
        let compact = |line: &String| {
            let line = accp_testkit::Json::parse(line)
                .without("envelope")
                .to_string();
            workspace
                .json_to_frame(&Codec::new(), line.as_bytes(), accp_core::Form::Compact)
                .unwrap()
                .to_owned()
        };
        let frames: Vec<_> = lines
            .iter()
            .map(compact)
            .map(|frame| (count_o200k_tokens(&frame) as f64, frame))
            .collect();
        for (profile, bound) in [(Tokenizer::Gpt, 0.12), (Tokenizer::Generic, 0.5)] {
            let errors = frames
                .iter()
                .map(|(exact, frame)| (profile.estimate(frame) as f64 / exact - 1.0).abs());
            let mean = errors.sum::<f64>() / frames.len() as f64;
            println!("{name} {}: mean error {mean:.3}", profile.name());
            assert!(mean < bound);
        }
    }
}
