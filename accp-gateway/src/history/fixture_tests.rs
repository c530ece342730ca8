//! What one release stored in Valkey is found and understood by every later one.

use accp_fold::Options;
use serde_json::json;

use super::*;

#[test]
fn a_record_of_format_1_is_found_under_its_key_and_put_back_whole() {
    let fixture = include_str!("../../tests/fixtures/round-1.json");
    let fixture: Value = serde_json::from_str(fixture).unwrap();
    let request = fixture["request"].to_string();
    let mut chain = Chain::new();
    chain.add(fixture["credential"].as_str().unwrap().as_bytes());
    let mut conversation = Conversation::read(Format::Anthropic, &request, chain).unwrap();
    let key = conversation.keys()[1].map(|byte| format!("{byte:02x}"));
    assert_eq!(key.concat(), fixture["key"]);

    let record: Record = serde_json::from_value(fixture["record"].clone()).unwrap();
    assert_eq!(serde_json::to_value(&record).unwrap(), fixture["record"]);

    conversation.set_records(vec![None, Some(record)]);
    let restored = conversation.restore(&request, &Record::default(), &Options::default());
    let restored: Value = serde_json::from_str(&restored.unwrap()).unwrap();
    let messages = restored["messages"].as_array().unwrap();
    let ids = |message: usize, name: &str| -> Value {
        let blocks = messages[message]["content"].as_array().unwrap();
        blocks.iter().map(|block| block[name].clone()).collect()
    };
    assert_eq!(ids(3, "id"), json!(["toolu_2"]));
    assert!(messages[4].to_string().contains("parcel in Oslo"));
    assert_eq!(ids(5, "id"), json!(["toolu_3", "toolu_4"]));
    assert_eq!(ids(6, "tool_use_id"), json!(["toolu_3", "toolu_4"]));
}
