//! Which tool results the proxy converts, and into what.

use accp_host::{PRIMER, count_o200k_tokens};
use serde_json::json;

use crate::client::{Client, decode, of_texts, parse, records, structured, texts, twice};

#[test]
fn by_default_only_text_that_equals_the_structured_content_is_converted() {
    let mut client = Client::new(&[]);
    let result = client.call("query", twice(&records(2)));
    assert_eq!(
        result,
        structured("{rows:[{id,name}\n0,row 0\n1,row 1]}", &records(2))
    );

    let file = format!("{:#}", records(5));
    for unchanged in [
        structured(&file, &json!({"content": file})),
        of_texts(&[&file]),
        twice(&json!({})),
    ] {
        assert_eq!(client.call("read", unchanged.clone()), unchanged);
    }
    let (code, report) = client.finish();
    assert_eq!(code, Some(0));
    assert!(
        report.contains("texts converted: 1,") && report.contains("`--only read` would have saved"),
        "{report}"
    );
}

#[test]
fn options_choose_the_tools() {
    let plain = of_texts(&[&records(5).to_string()]);
    for options in [&["--only", "a"][..], &["--all", "--skip", "b"]] {
        let mut client = Client::new(options);
        let result = client.call("a", plain.clone());
        assert!(result != plain && decode(texts(&result)[0]) == records(5));
        assert_eq!(client.call("b", twice(&records(5))), twice(&records(5)));
        client.exchange("tools/list", json!({}), json!({"tools": []}));
        assert!(client.finish().1.contains("the server lists no tool"));
    }
}

#[test]
fn errors_scalars_and_json_that_the_codec_refuses_stay_as_they_are() {
    let mut client = Client::new(&["--all", "--text-only"]);
    let mut failure = twice(&records(5));
    failure["isError"] = true.into();
    let refused = of_texts(&[
        r#"[{"a": "\ud83d"}, {"a": 1}]"#,
        r#""quoted words""#,
        "[1, 2] and more",
        "null",
    ]);
    for unchanged in [
        failure,
        refused,
        json!({"content": "odd", "structuredContent": {}}),
    ] {
        assert_eq!(client.call("a", unchanged.clone()), unchanged);
    }
}

#[test]
fn the_primer_joins_the_instructions_or_the_first_converted_result() {
    let greeting = json!({"instructions": "Be brief."});
    for method in ["initialize", "server/discover"] {
        let result =
            Client::with_server(&[], &["cat"]).exchange(method, json!({}), greeting.clone());
        let instructions = result["instructions"].as_str().unwrap();
        assert!(instructions.ends_with(&format!("{}\n\nBe brief.", PRIMER.trim_end())));
    }
    let mut client = Client::with_server(&["--primer", "result"], &["cat"]);
    assert_eq!(
        client.exchange("initialize", json!({}), greeting.clone()),
        greeting
    );
    assert_eq!(client.call("a", of_texts(&["words"])), of_texts(&["words"]));
    assert!(texts(&client.call("a", twice(&records(5))))[1].ends_with(PRIMER.trim_end()));
    assert_eq!(texts(&client.call("a", twice(&records(5)))).len(), 1);
}

#[test]
fn text_only_moves_into_the_text_what_it_lacks() {
    let mut client = Client::new(&["--text-only"]);
    let tools = json!({"tools": [{"name": "a", "outputSchema": {}, "inputSchema": {}}]});
    assert_eq!(
        client.exchange("tools/list", json!({}), tools),
        json!({"tools": [{"name": "a", "inputSchema": {}}]})
    );

    let (long, file) = ("word ".repeat(30), "{ \"z\": 1,\r\n \"a\": 2 }");
    let image = json!({"type": "image", "data": "AA==", "mimeType": "image/png"});
    let cases = [
        (twice(&json!({"a": [1, 2]})), of_texts(&["{a:[1,2]}"])),
        (
            structured(file, &json!({"content": file})),
            of_texts(&[file]),
        ),
        (
            structured("Done", &json!({"a": [1, 2], "b": "x"})),
            of_texts(&["Done", "{a:[1,2],b:x}"]),
        ),
        (
            structured("x", &json!({"lost": "y", "won": "x"})),
            of_texts(&["x", "{lost:y,won:x}"]),
        ),
        (
            structured(&long, &json!({"out": long, "by": "me", "to": "you"})),
            of_texts(&[&long, "{by:me,to:you}"]),
        ),
        (
            json!({"structuredContent": {"a": "x", "b": "y"}}),
            of_texts(&["{a:x,b:y}"]),
        ),
        (
            json!({"content": [image], "structuredContent": {"content": [image]}}),
            json!({"content": [image]}),
        ),
    ];
    for (sent, expected) in cases {
        assert_eq!(client.call("a", sent), expected);
    }
    client.send(json!({"id": 2, "method": "tools/call", "params": {"name": "a"}}));
    assert_eq!(
        client.send(r#"{"id":2,"result":{"content":[],"structuredContent":{"a":"\ud83d"}}}"#),
        r#"{"id":2,"result":{"content":[{"type":"text","text":"{\"a\":\"\\ud83d\"}"}]}}"#
    );
}

#[test]
fn json_with_a_repeated_key_is_left_alone() {
    let repeated = r#"{ "id": 1, "name": "Kettle", "id": 50, "name": "Kitchen" }"#;
    let last_values = json!({"id": 50, "name": "Kitchen"});
    for options in [&[][..], &["--all"]] {
        let mut client = Client::new(options);
        for text in [repeated.to_owned(), format!("[ [ {repeated} ] ]")] {
            let sent = structured(&text, &last_values);
            assert_eq!(client.call("a", sent.clone()), sent);
        }
    }
    // The text lacks the first two values, so they must not go with `structuredContent`.
    let content = &of_texts(&[&last_values.to_string()])["content"];
    let sent = format!(r#"{{"content":{content},"structuredContent":{repeated}}}"#);
    let result = Client::new(&["--text-only"]).call_raw(&sent);
    assert!(texts(&result)[1].contains("Kettle"), "{result}");
}

const SALES: [&str; 3] = [
    r#"{ "shop": "Oslo", "jan": 1, "feb": 2, "mar": 3 }"#,
    r#"{ "shop": "Rome", "jan": 4, "feb": 5, "mar": 6 }"#,
    r#"{ "shop": "Lima", "jan": 7, "feb": 8, "mar": 9 }"#,
];
const SALES_TABLE: &str = "[{shop,jan,feb,mar}\nOslo,1,2,3\nRome,4,5,6\nLima,7,8,9]";

#[test]
fn columns_keep_the_order_of_the_text() {
    let list = format!("[{}]", SALES.join(","));
    // The same value, with its keys in another order.
    let reordered = accp_testkit::Json::parse(&list);
    let content = &of_texts(&[&list])["content"];
    let sent = format!(r#"{{"content":{content},"structuredContent":{reordered}}}"#);
    let result = Client::new(&[]).call_raw(&sent);
    assert_eq!(texts(&result), [SALES_TABLE]);
}

#[test]
fn a_list_with_a_block_for_each_item_becomes_one_table() {
    let mut wrapped = of_texts(&SALES);
    wrapped["structuredContent"] = json!({"result": SALES.map(parse)});
    for options in [&[][..], &["--text-only"]] {
        assert_eq!(
            texts(&Client::new(options).call("a", wrapped.clone())),
            [SALES_TABLE]
        );
    }
    let unstructured = of_texts(&SALES);
    assert_eq!(
        Client::new(&[]).call("a", unstructured.clone()),
        unstructured
    );
    let mut client = Client::new(&["--all"]);
    assert_eq!(texts(&client.call("a", unstructured)), [SALES_TABLE]);
    assert_eq!(
        texts(&client.call("a", of_texts(&[SALES[0], "and", SALES[1]]))).len(),
        3
    );

    // These are the contents of three files.
    wrapped["structuredContent"] = json!({"result": SALES});
    assert_eq!(Client::new(&[]).call("a", wrapped.clone()), wrapped);
}

#[test]
fn the_gain_on_a_long_text_is_estimated_closely() {
    let long = format!("{:#}", records(3000));
    let mut client = Client::new(&["--all"]);
    let converted = client.call("a", of_texts(&[&long]));
    let gain = count_o200k_tokens(&long) - count_o200k_tokens(texts(&converted)[0]);

    let mut client = Client::new(&[]);
    client.call("a", of_texts(&[&long]));
    let report = client.finish().1;
    let (_, rest) = report.split_once("would have saved about ").unwrap();
    let estimate: usize = rest.split(' ').next().unwrap().parse().unwrap();
    assert!(estimate.abs_diff(gain) < gain / 20, "{estimate} for {gain}");
}
