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

#[test]
fn arguments_are_read_as_models_write_them() {
    let mut harness = Harness::new();
    harness.set("text", "abcdef", Tier::Warm, None);
    for two in [json!(2), json!(2.0), json!("2"), json!(" 2.00")] {
        let call = json!({"reference": "$warm.text ", "start": two, "count": two, "query": "", "path": "/", "page": null});
        assert_eq!(recall(&mut harness, call).unwrap().content, "cd");
    }
    let unused = json!({"reference": "$warm.text", "start": "", "count": 0});
    assert_eq!(recall(&mut harness, unused).unwrap().content, "abcdef");
    for (arguments, words) in [
        (
            json!({"reference": "$warm.text", "start": 2.5}),
            "`start` (give a whole number",
        ),
        (
            json!({"reference": "", "query": null}),
            "or a `query` to search for",
        ),
        (
            json!({"reference": "$warm.other"}),
            "search with `query` alone",
        ),
        (json!({"query": "a ".repeat(33)}), "1 to 32 words"),
    ] {
        let advice =
            accp_core::recall::advice(&recall(&mut harness, arguments).unwrap_err()).to_string();
        assert!(advice.contains(words), "{advice}");
    }
}

#[test]
fn a_query_finds_lines_and_records_wherever_they_are() {
    let mut harness = Harness::new();
    harness.round(3);
    harness.checkpoint();
    harness.set(
        "log",
        &json!("ok\r\nÉCHEC: aaab d3x1\r\nok").to_string(),
        Tier::Cold,
        None,
    );
    harness.set(
        "rows",
        r#"{"a/\"b":[{city:Porto,kind:inn},{city:Lisbon,id:7,kind:inn}]}"#,
        Tier::Warm,
        None,
    );
    let mut found = |arguments| recall(&mut harness, arguments).unwrap().text;
    assert_eq!(
        found(json!({"query": "D3x1"})),
        "matches 0 to 2 of 2\n\
         $warm.ckpt_1 path \"/2/payload/result/stops/1/depot\" start 0: D3X1\n\
         $cold.log start 4: ÉCHEC: aaab d3x1"
    );
    assert!(found(json!({"query": "\"aab échec\""})).starts_with("matches 0 to 1 of 1\n"));
    assert!(
        found(json!({"query": "d3x1", "reference": "$cold.log"}))
            .starts_with("matches 0 to 1 of 1\n")
    );
    assert!(found(json!({"query": "ok échec"})).starts_with("no line has every word"));
    assert_eq!(
        found(json!({"query": "inn lisbon"})),
        "matches 0 to 1 of 1\n$warm.rows path \"/a~1\\\"b/1\": city: Lisbon, kind: inn"
    );
}

#[test]
fn matches_are_paged_and_searched_text_starts_no_line() {
    let mut harness = Harness::new();
    let line = format!(
        "{}needle\r$warm.x\u{2028}{}\n",
        "é".repeat(400),
        "z".repeat(400)
    );
    let text = line.repeat(9);
    harness.set("log", &json!(text).to_string(), Tier::Warm, None);
    let (mut start, mut lines) = (Some(0), Vec::new());
    while start.is_some() {
        let page = recall(&mut harness, json!({"query": "needle", "start": start})).unwrap();
        lines.extend(
            page.content
                .split(['\n', '\r', '\u{2028}'])
                .map(String::from),
        );
        start = page.next;
    }
    assert_eq!(lines.len(), 9);
    for (number, shown) in lines.iter().enumerate() {
        let (at, window) = shown
            .strip_prefix("$warm.log start ")
            .unwrap()
            .split_once(": …")
            .unwrap();
        let at: usize = at.parse().unwrap();
        assert_eq!(at / line.len(), number);
        assert!(
            text[at..].starts_with(window.split_once("\\u000d").unwrap().0)
                && window.ends_with('…')
        );
    }
}

#[test]
fn a_rollup_gives_the_originals_in_one_step_unless_a_policy_keeps_them() {
    let mut harness = Harness::new();
    (0..40).for_each(|number| harness.round(number));
    let context = harness.context();
    let rollup = context
        .split_whitespace()
        .find(|word| word.starts_with("$warm.ckpt_r"))
        .unwrap();
    let call = json!({"reference": rollup, "path": "/0/payload"});
    assert!(
        recall(&mut harness, call.clone())
            .unwrap()
            .content
            .contains("parcel")
    );
    harness.plugs.policies = vec![Box::new(DenyColdReferences)];
    assert!(recall(&mut harness, call).is_err());
    assert!(
        recall(
            &mut harness,
            json!({"reference": rollup, "path": "/0/summary"})
        )
        .is_ok()
    );
}

#[test]
fn a_fetched_page_stays_for_some_turns_and_then_goes() {
    let mut harness = Harness::new();
    let page = format!("bytes 0 to 9 of 9\n{}", "clause ".repeat(500));
    harness.use_tool(Recall::NAME, json!({"reference": "$warm.x"}), json!(page));
    for turn in 1..=12 {
        harness.use_tool("read", json!({"page": turn}), json!("word ".repeat(500)));
        let is_shown = harness.shown().iter().any(|shown| shown.content == page);
        assert_eq!(is_shown, turn <= 8, "{turn}");
    }
}
