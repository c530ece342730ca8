//! `accp stats`, and the primer.

use accp_host::count_o200k_tokens;
use serde_json::{Value, json};

use crate::program::{accp, indented, message};

#[test]
fn the_figures_are_those_of_the_texts_without_envelopes() {
    let payload = r#"{"rows":[{"id":1,"name":"é"},{"id":2,"name":"b"},{"id":3,"name":"c"}]}"#;
    let input = indented(&message(&format!(
        r#"{payload},"envelope":{{"msg_id":"m"}}"#
    )))
    .replace('é', "\\u00e9");
    let cost =
        |text: &str| json!({"bytes": 2 * text.len(), "tokens": 2 * count_o200k_tokens(text)});
    let expected = json!({
        "messages": 2,
        "tokenizer": "o200k_base",
        "json": cost(&message(payload)),
        "canonical": cost("@a>req:op{rows:[{id:1,name:é},{id:2,name:b},{id:3,name:c}]}"),
        "compact": cost("@a>req:op{rows:[{id,name}\n1,é\n2,b\n3,c]}"),
    });
    assert_eq!(
        serde_json::from_str::<Value>(&accp(&["stats", "--json"], input.repeat(2)).ok()).unwrap(),
        expected
    );
}

#[test]
fn stats_says_when_accp_is_the_larger() {
    let table = accp(&["stats", "--value"], "\"a\u{2028}b\"").ok();
    assert!(
        table.contains("The compact form is larger than minified JSON"),
        "{table}"
    );
    assert!(accp(&["stats"], "").ok().starts_with("0 messages"));
}

#[test]
fn the_primer_is_short_and_its_examples_are_true() {
    let primer = accp(&["primer"], "").ok();
    assert!(
        (50..=200).contains(&count_o200k_tokens(&primer)),
        "{}",
        count_o200k_tokens(&primer)
    );
    let examples = [
        (
            "[{id,size{h,w}}\n1,40,12\n2,,]",
            "[{id:1,size:{h:40,w:12}},{id:2}]",
        ),
        ("{{a,b}|x:1,2}", "{x:{a:1,b:2}}"),
    ];
    for (table, plain) in examples {
        assert!(primer.contains(table) && primer.contains(plain));
        assert_eq!(
            accp(&["decode", "--value"], table).ok(),
            accp(&["decode", "--value"], plain).ok()
        );
    }
}
