//! The recall tool's answers.

use accp_mock::Api;
use serde_json::{Value, json};

use crate::harness::{Sent, references, send};
use crate::script::{Call, Part, Script, records};

/// A conversation whose first call has left, and that call's reference.
fn after(api: Api, call: Call) -> (Sent, String) {
    let sent = send(&Script::new(api).calls(vec![call]).work(40));
    let reference = references(&sent.trails()).next().unwrap();
    (sent, reference)
}

fn sales() -> (Sent, String) {
    after(
        Api::Chat,
        Call::new("sales", json!({"year": 2030}), &records(7, 5)),
    )
}

#[test]
fn a_reference_gives_the_call_and_its_result_exactly() {
    let (sent, reference) = sales();
    let answer = sent.recall(json!({"reference": reference}));
    let (_, page) = answer.text.split_once('\n').unwrap();
    assert_eq!(
        page,
        format!(
            "call of sales: {{\"year\":2030}}\nresult:\n{}",
            records(7, 5)
        )
    );
    assert_eq!(
        serde_json::from_str::<Value>(&answer.content).unwrap(),
        answer.text
    );
}

#[test]
fn a_path_reaches_into_the_arguments_and_the_result() {
    let (sent, reference) = sales();
    let part = |path: &str| {
        sent.recall(json!({"reference": reference, "path": path}))
            .text
    };
    assert!(part("/arguments/year").ends_with("\n2030"));
    assert!(part("/result/3/jan").ends_with("\n3.50"));
    assert_eq!(part("/3/jan"), part("/result/3/jan"));
}

#[test]
fn a_whole_number_is_taken_in_any_spelling() {
    let (sent, reference) = sales();
    let page = |two: &str| {
        let arguments = format!(
            r#"{{"reference":"{reference}","path":"/result","start":{two},"count":{two}}}"#
        );
        sent.history().recall(&arguments)
    };
    assert!(page("2").text.starts_with("bytes 2 to 4 of "));
    assert_eq!(page("2.0"), page("2"));
    assert_eq!(page("\"2\""), page("2"));
    assert!(page("2.5").is_error);
}

#[test]
fn a_query_gives_matching_lines_with_references_that_work() {
    let (sent, _) = sales();
    let found = sent.recall(json!({"query": "shop 7-3"}));
    assert!(
        !found.is_error && found.text.contains("shop 7-3"),
        "{}",
        found.text
    );
    let reference = references(&found.text).next().unwrap();
    assert!(
        sent.recall(json!({"reference": reference}))
            .text
            .ends_with(&records(7, 5))
    );
    assert!(
        sent.recall(json!({"query": "zeppelin"}))
            .text
            .starts_with("no line has every word")
    );
}

#[test]
fn a_bad_call_gets_words_to_act_on() {
    let (sent, reference) = sales();
    let no_such_part = json!({"reference": reference, "path": "/result/9"}).to_string();
    for arguments in [
        "",
        "{",
        "[]",
        "{}",
        r#"{"reference":7}"#,
        r#"{"reference":"$cold.1"}"#,
        &no_such_part,
    ] {
        let answer = sent.history().recall(arguments);
        assert!(answer.is_error, "{arguments}");
        let advises = ["reference", "query", "path"]
            .iter()
            .any(|word| answer.text.contains(word));
        assert!(advises, "{arguments}: {}", answer.text);
    }
}

#[test]
fn nothing_outside_the_request_can_be_fetched() {
    let (sent, _) = sales();
    for reference in [
        "/etc/passwd",
        "file:///etc/passwd",
        "http://localhost/",
        "$warm.ckpt_1",
        "$cold.0",
        "$cold.5-0",
        "$cold.5-18446744073709551615",
    ] {
        assert!(
            sent.recall(json!({"reference": reference})).is_error,
            "{reference}"
        );
    }
}

#[test]
fn pictures_come_back_where_the_format_has_them_in_results() {
    for (api, kind) in [(Api::Anthropic, "image"), (Api::Responses, "input_image")] {
        let result = vec![
            Part::Text("the page".into()),
            Part::Picture("iVBORw0K".into()),
        ];
        let (sent, reference) = after(
            api,
            Call {
                result,
                ..Call::new("screenshot", json!({}), "")
            },
        );
        assert!(!sent.text.contains("iVBORw0K"));
        let answer = sent.recall(json!({"reference": reference}));
        let content: Value = serde_json::from_str(&answer.content).unwrap();
        assert_eq!(content[0]["text"], answer.text);
        assert_eq!(content[1]["type"], kind);
        assert!(content[1].to_string().contains("iVBORw0K"));
    }
}

#[test]
fn an_earlier_answer_does_not_see_later_messages() {
    let sent = send(
        &Script::new(Api::Chat)
            .work(2)
            .call("sales", json!({}), "sold 12 lamps"),
    );
    let arguments = r#"{"query":"lamps"}"#;
    assert!(
        sent.history()
            .recall_before(arguments, 8)
            .text
            .contains("12 lamps")
    );
    assert!(
        !sent
            .history()
            .recall_before(arguments, 6)
            .text
            .contains("12 lamps")
    );
}
