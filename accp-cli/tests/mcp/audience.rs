//! What a server keeps from the model stays away from it.

use serde_json::json;

use crate::client::{Client, records, structured, texts, twice};

const OPTIONS: [&str; 3] = ["--all", "--offload", "300"];

#[test]
fn the_tools_of_an_app_are_left_alone() {
    for meta in [
        json!({"ui": {"resourceUri": "ui://chart"}}),
        json!({"ui": {"visibility": ["app"]}}),
        json!({"ui/resourceUri": "ui://chart"}),
        json!({"openai/outputTemplate": "ui://chart"}),
    ] {
        let mut client = Client::new(&OPTIONS);
        let chart = json!({"name": "chart", "outputSchema": {}, "_meta": meta});
        let tools = json!({"tools": [chart, {"name": "other", "outputSchema": {}}]});
        let listed = client.exchange("tools/list", json!({}), tools);
        assert_eq!(listed["tools"][0], chart);
        assert_eq!(listed["tools"][1], json!({"name": "other"}));

        for sent in [structured("A chart", &records(400)), twice(&records(400))] {
            assert_eq!(client.call("chart", sent.clone()), sent);
            assert_ne!(client.call("other", sent.clone()), sent);
        }
    }
}

#[test]
fn a_block_for_the_user_is_never_converted_stored_or_repeated() {
    let secret = json!({"password": "hunter2", "rows": records(400)});
    let text = format!("{secret:#}");
    for block in [
        json!({"type": "text", "text": text, "annotations": {"audience": ["user"]}}),
        json!({"type": "resource", "resource": {"uri": "ui://login", "text": text}}),
    ] {
        let mut client = Client::new(&OPTIONS);
        let content = json!([{"type": "text", "text": "Signed in"}, block]);
        let sent = json!({"content": content, "structuredContent": {"password": "hunter2"}});
        assert_eq!(client.call("a", sent.clone()), sent);

        let params = json!({"name": "accp_recall", "arguments": {"query": "password"}});
        let answer = client.send(json!({"id": 2, "method": "tools/call", "params": params}));
        assert!(answer.contains("no line has"), "{answer}");
    }
}

#[test]
fn a_block_for_both_is_offloaded_and_keeps_its_annotations() {
    let annotations = json!({"audience": ["user", "assistant"]});
    let block = json!({"type": "text", "text": "word ".repeat(999), "annotations": annotations});
    let result = Client::new(&OPTIONS).call("a", json!({"content": [block]}));
    assert!(texts(&result)[0].starts_with("Stored as"));
    assert_eq!(result["content"][0]["annotations"], annotations);
}
