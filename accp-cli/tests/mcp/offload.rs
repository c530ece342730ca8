//! `--offload`: what is stored, what the model is shown, and what recall gives back.

use accp_host::count_o200k_tokens;
use serde_json::{Value, json};

use crate::client::{Client, decode, of_texts, parse, records, texts, twice};

fn reference(preview: &str) -> String {
    preview
        .split(' ')
        .find(|word| word.starts_with("$warm."))
        .unwrap_or_else(|| panic!("{preview}"))
        .into()
}

fn recall(client: &mut Client, arguments: Value) -> Value {
    let params = json!({"name": "accp_recall", "arguments": arguments});
    parse(&client.send(json!({"id": "r", "method": "tools/call", "params": params})))["result"]
        .take()
}

fn pages(client: &mut Client, reference: &str, path: &str) -> Vec<String> {
    let (mut pages, mut start) = (Vec::new(), Some(0usize));
    while start.is_some() {
        let result = recall(
            client,
            json!({"reference": reference, "path": path, "start": start}),
        );
        let (heading, content) = texts(&result)[0]
            .split_once('\n')
            .unwrap_or_else(|| panic!("{result}"));
        start = heading
            .split_once("next start: ")
            .map(|(_, next)| next.parse().unwrap());
        pages.push(content.into());
    }
    pages
}

#[test]
fn a_text_comes_back_exactly_after_a_restart_in_pages_within_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("session");
    let options = ["--offload", "1000", "--session", path.to_str().unwrap()];
    let file = format!(
        "{{ \"z\": \"{}\",\r\n \"a\": 1 }}",
        "é1🦀 $warm.x 7".repeat(700)
    );
    let mut client = Client::new(&options);
    let result = client.call("read", of_texts(&[&file]));
    assert!(texts(&result)[0].len() < 650);
    let (code, refusal) = Client::with_server(&options, &["cat"]).finish();
    assert!(code == Some(1) && refusal.contains("in use"), "{refusal}");
    assert!(client.finish().1.contains("results offloaded: 1"));

    let pages = pages(
        &mut Client::new(&options),
        &reference(texts(&result)[0]),
        "",
    );
    assert_eq!(pages.concat(), file);
    assert!(pages.iter().all(|page| count_o200k_tokens(page) <= 1000));
}

#[test]
fn data_is_recalled_by_path_and_small_results_stay() {
    let mut client = Client::new(&["--offload", "300"]);
    assert_eq!(
        decode(texts(&client.call("a", twice(&records(5))))[0]),
        records(5)
    );
    let result = client.call("a", twice(&records(400)));
    assert_eq!(result.get("structuredContent"), None);
    let pages = pages(&mut client, &reference(texts(&result)[0]), "/rows");
    let rows: Value = pages
        .iter()
        .flat_map(|page| decode(page).as_array().unwrap().clone())
        .collect();
    assert_eq!(rows, records(400)["rows"]);
}

#[test]
fn many_small_texts_are_stored_together_and_other_blocks_keep_their_places() {
    let mut client = Client::new(&["--offload", "300"]);
    let mut sent = of_texts(&["one of many small parts"; 100]);
    let others = [
        json!({"type": "image", "data": "AA=="}),
        json!({"type": "text", "text": "end"}),
    ];
    sent["content"]
        .as_array_mut()
        .unwrap()
        .extend(others.clone());
    let result = client.call("a", sent);
    assert_eq!(result["content"].as_array().unwrap()[1..], others);
    assert_eq!(
        pages(&mut client, &reference(texts(&result)[0]), "/99"),
        ["one of many small parts"]
    );
}

#[test]
fn the_recall_tool_is_listed_once_and_explains_a_bad_call() {
    let mut client = Client::new(&["--offload", "300"]);
    let first = client.exchange(
        "tools/list",
        json!({}),
        json!({"tools": [], "nextCursor": "2"}),
    );
    assert_eq!(first["tools"][0]["name"], "accp_recall");
    assert_eq!(
        client.exchange("tools/list", json!({"cursor": "2"}), json!({"tools": []})),
        json!({"tools": []})
    );
    for (arguments, cause) in [
        (json!({"reference": "$warm.gone"}), "E2001"),
        (json!({}), "reference"),
    ] {
        let result = recall(&mut client, arguments);
        assert!(
            result["isError"] == true && texts(&result)[0].contains(cause),
            "{result}"
        );
    }
    let stateless = json!({"name": "accp_recall", "_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}});
    let answer = parse(&client.send(json!({"id": 5, "method": "tools/call", "params": stateless})));
    assert_eq!(
        (&answer["id"], &answer["result"]["resultType"]),
        (&json!(5), &json!("complete"))
    );
}

fn log() -> String {
    let line = |number| match number {
        250 => "error: disk sda is full\n".into(),
        _ => format!("step {number} is done\n"),
    };
    (0..500).map(line).collect()
}

#[test]
fn a_preview_shows_both_ends_and_the_failure_and_a_query_finds_a_line() {
    let mut client = Client::new(&["--offload", "300"]);
    let result = client.call("a", of_texts(&[&log()]));
    for shown in ["step 0 is", "disk sda is full", "step 499 is", "bytes cut"] {
        assert!(texts(&result)[0].contains(shown), "{result}");
    }
    let reference = reference(texts(&result)[0]);
    let start = log().find("step 333").unwrap();
    let found = recall(&mut client, json!({"query": "STEP 333"}));
    assert!(texts(&found)[0].ends_with(&format!("{reference} start {start}: step 333 is done")));
    let lenient = json!({"reference": reference, "start": start.to_string(), "count": 8.0});
    assert!(texts(&recall(&mut client, lenient))[0].ends_with("\nstep 333"));
}

#[test]
fn errors_resources_tasks_and_broken_text_are_offloaded() {
    let mut client = Client::new(&["--offload", "300"]);
    let assert_stored = |client: &mut Client, result: &Value, text: &str| {
        let [preview] = texts(result)[..] else {
            panic!("{result}");
        };
        assert!(result.to_string().len() < 900, "{result}");
        assert_eq!(pages(client, &reference(preview), "").concat(), text);
    };

    let mut failure = of_texts(&[&log()]);
    failure["isError"] = true.into();
    let result = client.call("a", failure);
    assert_eq!(result["isError"], true);
    assert_stored(&mut client, &result, &log());
    let short = json!({"isError": true, "content": [], "structuredContent": {"code": 5}});
    assert_eq!(client.call("a", short.clone()), short);

    let file = format!("{:#}", records(200));
    let resource = json!({"type": "resource", "resource": {"uri": "file:///a.json", "text": file}});
    let result = client.call("a", json!({"content": [resource]}));
    assert!(texts(&result)[0].contains("file:///a.json"));
    assert_stored(&mut client, &result, &file);

    let broken = of_texts(&[&format!("{}🦀HALF", log())]).to_string();
    let result = client.call_raw(&broken.replace("HALF", r"\ud83d"));
    assert!(texts(&result)[0].contains("U+FFFD"));
    assert_stored(&mut client, &result, &format!("{}🦀\u{FFFD}", log()));

    let state = json!({"taskId": "t", "status": "completed", "result": of_texts(&[&log()])});
    let polled = client.exchange("tasks/get", json!({"taskId": "t"}), state);
    assert_stored(&mut client, &polled["result"], &log());
}

#[test]
fn the_recall_tool_can_be_renamed() {
    let mut client = Client::new(&["--offload", "300", "--recall-name", "logs_recall"]);
    let listed = client.exchange("tools/list", json!({}), json!({"tools": []}));
    assert_eq!(listed["tools"][0]["name"], "logs_recall");
    let result = client.call("a", of_texts(&[&log()]));
    assert!(texts(&result)[0].contains("with logs_recall."));
    let call = |name: &str| {
        let params = json!({"name": name, "arguments": {"query": "sda"}});
        json!({"id": 9, "method": "tools/call", "params": params})
    };
    assert!(
        client
            .send(call("logs_recall"))
            .contains("disk sda is full")
    );
    assert_eq!(
        parse(&client.send(call("accp_recall"))),
        call("accp_recall")
    );

    let options = ["--offload", "300", "--recall-name", "my recall"];
    let (code, refusal) = Client::with_server(&options, &["cat"]).finish();
    assert!(
        code == Some(2) && refusal.contains("ASCII letters"),
        "{refusal}"
    );
}
