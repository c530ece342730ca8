//! JSON-RPC through the proxy: what passes unchanged, and how a result finds its call.

use serde_json::{Value, json};

use crate::client::{Client, parse, records, twice};

fn call(id: Value, tool: &str) -> Value {
    json!({"id": id, "method": "tools/call", "params": {"name": tool}})
}

fn response(id: Value) -> Value {
    json!({"id": id, "result": twice(&records(3))})
}

fn is_converted(client: &mut Client, id: Value) -> bool {
    parse(&client.send(response(id.clone()))) != response(id)
}

#[test]
fn other_lines_pass_byte_for_byte() {
    let mut client = Client::new(&["--all", "--offload", "1000"]);
    let deep = "[".repeat(20_000) + &"]".repeat(20_000);
    let lines: [&[u8]; 8] = [
        b"",
        b"Server ready \xff\r",
        b"[]",
        deep.as_bytes(),
        br#"{ "method" : "notifications/progress", "params": {"progress": 1.0E0} }"#,
        br#"{"id":7,"method":"tools/call","params":{"name":"a"}}"#,
        br#"{"id":7, "error":{"code":-1,"message":"[ {\"a\": 1} ]"}}"#,
        br#"{"id":7, "result":{"content":[{"type":"text","text":"[ {\"a\": 1}, {\"a\": 2} ]"}]}}"#,
    ];
    for line in lines {
        assert_eq!(client.send_bytes(line), line);
    }
}

#[test]
fn a_converted_result_keeps_every_other_member_as_it_was_spelled() {
    let mut client = Client::new(&["--all"]);
    let around = |text: &str| {
        let blocks = format!(
            r#"{{"type":"text","text":"\ud83d"}},{{"text":"{text}","annotations":{{"priority":1.0}},"type":"text"}}"#
        );
        format!(
            r#"{{"z":1E400,"result":{{"_meta":{{ "b":1, "a":2 }},"content":[{blocks}]}},"id":123456789012345678901234}}"#
        )
    };
    client.send(r#"{"id":123456789012345678901234,"method":"tools/call","params":{"name":"a"}}"#);
    assert_eq!(
        client.send(around(r#"{ \"price\": 1.50, \"name\": \"lamp\" }"#)),
        around("{price:1.50,name:lamp}")
    );
}

#[test]
fn responses_find_their_calls_by_id_in_any_order() {
    let mut client = Client::new(&["--skip", "b"]);
    for (id, tool) in [(json!(1), "a"), (json!("1"), "b"), (json!(2), "a")] {
        client.send(call(id, tool));
    }
    client.send(r#"{"id":"\u0078","method":"tools/call","params":{"name":"a"}}"#);
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 2}}));
    assert_eq!(
        [json!("1"), json!("x"), json!(2), json!(1)].map(|id| is_converted(&mut client, id)),
        [false, true, false, true]
    );
}

#[test]
fn batches_and_tasks_are_followed() {
    let mut client = Client::new(&["--skip", "b"]);
    let converted = client.call("a", twice(&records(3)));
    client.send(json!([call(1.into(), "a"), call(2.into(), "b")]));
    let answers = parse(&client.send(json!([response(2.into()), response(1.into())])));
    assert_eq!(
        answers,
        json!([response(2.into()), {"id": 1, "result": converted}])
    );

    let created = json!({"task": {"taskId": "t", "status": "working"}});
    assert_eq!(client.call("a", created.clone()), created);
    assert_eq!(
        client.exchange("tasks/result", json!({"taskId": "t"}), twice(&records(3))),
        converted
    );
}

#[test]
fn a_result_inside_a_tasks_state_is_treated_like_any_other() {
    let mut client = Client::new(&["--skip", "b"]);
    let converted = client.call("a", twice(&records(3)));
    let state = |task: &str, result: &Value| json!({"taskId": task, "status": "completed", "result": result});
    for (tool, expected) in [("a", converted), ("b", twice(&records(3)))] {
        let created = json!({"resultType": "task", "taskId": tool, "status": "working"});
        assert_eq!(client.call(tool, created.clone()), created);

        let (sent, expected) = (state(tool, &twice(&records(3))), state(tool, &expected));
        let polled = client.exchange("tasks/get", json!({"taskId": tool}), sent.clone());
        assert_eq!(polled, expected);
        let pushed = client.send(json!({"method": "notifications/tasks", "params": sent}));
        assert_eq!(parse(&pushed)["params"], expected);
    }
    // It may be a task of the skipped tool.
    let unknown = state("earlier", &twice(&records(3)));
    assert_eq!(
        client.exchange("tasks/get", json!({}), unknown.clone()),
        unknown
    );
}

#[test]
fn a_line_past_the_limit_passes_before_it_ends() {
    use std::io::Read;

    const SENT: u64 = 130 << 20;
    let script = format!("head -c {SENT} /dev/zero; read line; echo; echo \"$line\"");
    let mut client = Client::with_server(&[], &["sh", "-c", &script]);
    let passed = std::io::copy(&mut client.output.by_ref().take(SENT), &mut std::io::sink());
    assert_eq!(passed.unwrap(), SENT);
    assert_eq!(client.send("next"), "");
    assert_eq!(client.read(), b"next\n");
    assert!(client.finish().1.contains("over 128 MiB passes unchanged"));
}
