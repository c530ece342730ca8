use accp_core::session::*;
use accp_core::{Codec, Error, Node};
use serde_json::{Value, json};

use crate::harness::*;

#[derive(Debug)]
struct Page {
    text: String,
    content: String,
    next: Option<usize>,
}

/// Calls the tool as a model would, with 400 bytes for the answer.
fn recall(harness: &mut Harness, arguments: Value) -> Result<Page, Error> {
    let call = written(|out| {
        let (text, mut nodes, mut scratch) = (arguments.to_string(), [Node::EMPTY; 64], [0; 256]);
        Codec::new()
            .draft_json_value(text.as_bytes(), &mut nodes, &mut scratch)?
            .write(Default::default(), out)
    })?;
    let (mut nodes, mut scratch) = ([Node::EMPTY; 32], [0; 256]);
    let document = Codec::new().decode_value(call.as_bytes(), &mut nodes, &mut scratch)?;
    let call = Recall::from_arguments(document.root().as_map()?)?;
    harness.call(|session, loan| {
        let page = |page: Recalled| Page {
            text: page.text.into(),
            content: page.content.into(),
            next: page.next,
        };
        session.recall(loan, &call, &mut [0; 400]).map(page)
    })
}

fn pages(harness: &mut Harness, reference: &str, path: &str) -> Vec<String> {
    let (mut start, mut pages) = (Some(0), Vec::new());
    while start.is_some() {
        let page = recall(
            harness,
            json!({"reference": reference, "path": path, "start": start}),
        )
        .unwrap();
        start = page.next;
        pages.push(page.content);
    }
    pages
}

#[test]
fn pages_of_text_join_to_the_whole() {
    let mut harness = Harness::new();
    let text = "aé\n\"日本😀\"".repeat(500);
    harness.set("text", &json!(text).to_string(), Tier::Warm, None);
    harness.set(
        "nested",
        &format!(r#"{{"a/b~":[0,{}]}}"#, json!(text)),
        Tier::Warm,
        None,
    );
    assert_eq!(pages(&mut harness, "$warm.text", "").concat(), text);
    assert_eq!(
        pages(&mut harness, "$warm.nested", "/a~1b~0/1").concat(),
        text
    );
    let inside_a_character = recall(
        &mut harness,
        json!({"reference": "$warm.text", "start": 2, "count": 2}),
    )
    .unwrap();
    assert_eq!(
        inside_a_character.text,
        "bytes 3 to 5 of 8000; next start: 5\n\n\""
    );
}

#[test]
fn pages_of_items_are_values_and_a_large_item_gives_its_path() {
    let mut harness = Harness::new();
    let rows: Vec<String> = (0..200)
        .map(|row| format!("{{id:{row},name:n{row}}}"))
        .collect();
    harness.set(
        "all",
        &format!("{{a/b:[{}],z:1}}", rows.join(",")),
        Tier::Cold,
        None,
    );
    let first = recall(&mut harness, json!({"reference": "$cold.all"})).unwrap();
    assert_eq!(
        first.text,
        "item 0 of 2 is too large: add / and this key to the path; next start: 1\na~1b"
    );
    let mut joined = Vec::new();
    for page in pages(&mut harness, "$cold.all", "/a~1b") {
        harness.set("page", &page, Tier::Cold, None);
        joined.extend(
            harness
                .get("$cold.page")
                .unwrap()
                .as_array()
                .unwrap()
                .clone(),
        );
    }
    assert_eq!(
        Value::from(joined),
        harness.get("$cold.all").unwrap()["a/b"]
    );
    let range = recall(
        &mut harness,
        json!({"reference": "$cold.all", "path": "a~1b", "start": 7, "count": 2}),
    )
    .unwrap();
    assert_eq!(
        range.text,
        "items 7 to 9 of 200; next start: 9\n[{id,name}\n7,n7\n8,n8]"
    );
}

#[test]
fn a_checkpoint_is_recalled_by_path_and_mistakes_are_named() {
    let mut harness = Harness::new();
    harness.round(3);
    harness.checkpoint();
    assert_eq!(
        pages(
            &mut harness,
            "$warm.ckpt_1",
            "/2/payload/result/stops/1/depot"
        ),
        ["D3X1"]
    );
    for (arguments, subject) in [
        (json!({"reference": "$warm.ckpt_2"}), "$warm.ckpt_2"),
        (json!({"reference": "ckpt_1"}), "ckpt_1"),
        (
            json!({"reference": "$warm.ckpt_1", "path": "/0/nope"}),
            "nope",
        ),
        (json!({"reference": "$warm.ckpt_1", "start": 5}), "start"),
        (json!({"reference": "$warm.ckpt_1", "count": -1}), "count"),
        (json!({"reference": "$warm.ckpt_1", "page": 1}), "page"),
        (json!({}), "reference"),
    ] {
        assert_eq!(
            recall(&mut harness, arguments).unwrap_err().subject(),
            Some(subject)
        );
    }
}

#[test]
fn the_definition_is_made_of_its_parts() {
    let schema: Value = serde_json::from_str(Recall::INPUT_SCHEMA).unwrap();
    let expected =
        json!({"name": Recall::NAME, "description": Recall::DESCRIPTION, "inputSchema": schema});
    assert_eq!(
        serde_json::from_str::<Value>(Recall::DEFINITION).unwrap(),
        expected
    );
}
