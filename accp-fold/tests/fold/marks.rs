//! Marks for caches that are read only at breakpoints.

use accp_fold::Options;
use accp_mock::Api;
use serde_json::{Value, json};

use crate::harness::{Sent, is_checkpoint, send, send_text};
use crate::script::Script;

fn marked_checkpoints(sent: &Sent) -> usize {
    let blocks = sent.prompt.blocks.iter();
    blocks
        .filter(|block| block.is_marked && is_checkpoint(block))
        .count()
}

fn with_marks(turns: usize) -> Script {
    let mut script = Script::new(Api::Anthropic).work(turns);
    script.has_marks = true;
    script
}

#[test]
fn the_last_two_checkpoints_are_marked_beside_the_clients_marks() {
    let sent = send(&with_marks(60));
    assert!(sent.report.checkpoints >= 2);
    assert_eq!(marked_checkpoints(&sent), 2);
    assert!(sent.prompt.request["system"][0]["cache_control"].is_object());
    assert!(sent.prompt.blocks.last().unwrap().is_marked);
}

#[test]
fn none_is_added_where_the_client_uses_no_cache_or_the_cache_needs_none() {
    for api in Api::ALL {
        let sent = send(&Script::new(api).work(60));
        assert!(sent.report.checkpoints > 0);
        assert!(!sent.prompt.blocks.iter().any(|block| block.is_marked));
    }
}

#[test]
fn ours_live_as_long_as_the_clients_next() {
    let hourly = with_marks(60)
        .request()
        .replace(r#""type":"ephemeral""#, r#""type":"ephemeral","ttl":"1h""#);
    let sent = send_text(Api::Anthropic, hourly, &Options::default());
    assert_eq!(sent.text.matches(r#""ttl":"1h""#).count(), 4);
}

#[test]
fn of_four_marks_the_client_keeps_its_system_prompts_and_its_last() {
    let mut body = with_marks(60).body();
    let mark = json!({"type": "ephemeral"});
    body["tools"][0]["cache_control"] = mark.clone();
    body["messages"][118]["content"][0]["cache_control"] = mark;
    let sent = send_text(Api::Anthropic, body.to_string(), &Options::default());
    assert_eq!(marked_checkpoints(&sent), 2);
    assert!(sent.prompt.request["system"][0]["cache_control"].is_object());
    assert!(sent.prompt.blocks.last().unwrap().is_marked);
}

#[test]
fn automatic_breakpoints_count_as_caching() {
    let automatic = Script::new(Api::Anthropic).set("cache_control", json!({"type": "ephemeral"}));
    assert_eq!(marked_checkpoints(&send(&automatic.work(60))), 2);
    for api in [Api::Chat, Api::Responses] {
        let script = Script::new(api).set("model", json!("gpt-5.6")).work(60);
        assert_eq!(marked_checkpoints(&send(&script)), 2);
        let off = script.set("prompt_cache_options", json!({"mode": "explicit"}));
        assert_eq!(marked_checkpoints(&send(&off)), 0);
    }
}

#[test]
fn marks_play_no_part_in_a_decision() {
    let marked = with_marks(60);
    let plain = Script::new(Api::Anthropic)
        .set("cache_control", Value::Null)
        .work(60);
    assert_eq!(send(&marked).visible(), send(&plain).visible());
}
