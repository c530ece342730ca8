//! `accp encode`, on every shape of input.

use std::collections::BTreeSet;
use std::time::SystemTime;

use accp_testkit::Json;
use serde_json::{Value, json};

use crate::program::{SCHEMAS, accp, frames, indented, message, numbered};

fn with_envelope(envelope: &str) -> String {
    message(&format!(r#"{{}},"envelope":{envelope}"#))
}

#[test]
fn every_shape_of_input_gives_the_same_frames_however_it_was_saved() {
    let [one, two] = [1, 2].map(numbered);
    let array = format!("[{one},{two}]");
    let shapes = [
        format!("{one}\n{two}"),
        format!("{one}{two}"),
        format!("{}\n{}", indented(&one), indented(&two)),
        format!("[\n{one},\n{two}\n]"),
        format!("[{one}]\n[]\n[{two}]"),
        format!("{one}\n\u{feff}{two}"),
        indented(&array),
        array,
    ];
    for shape in shapes {
        let windows = format!("\u{feff}{}\r\n", shape.replace('\n', "\r\n"));
        let airy = format!("\n \n{}\n\n", shape.replace('\n', " \n\t\n"));
        for saved in [shape, windows, airy] {
            assert_eq!(
                accp(&["encode", "--no-envelope"], &saved).ok(),
                frames(&[1, 2]),
                "{saved}"
            );
        }
    }
}

#[test]
fn input_without_messages_gives_nothing() {
    for empty in ["", "\u{feff}", " \r\n\n", "[ ]"] {
        assert_eq!(accp(&["encode"], empty).ok(), "");
    }
}

#[test]
fn a_file_is_read_across_any_chunk_boundary() {
    let numbers: Vec<usize> = (0..2500).collect();
    let array = format!(
        "[{}]",
        numbers
            .iter()
            .copied()
            .map(numbered)
            .collect::<Vec<_>>()
            .join(",")
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &array).unwrap();
    assert!(
        accp(
            &["encode", "--no-envelope", file.path().to_str().unwrap()],
            "unread"
        )
        .ok()
            == frames(&numbers)
    );
    assert_eq!(
        accp(&["encode", "--no-envelope", "-"], numbered(1)).ok(),
        frames(&[1])
    );
}

#[test]
fn a_message_keeps_its_envelope_and_gets_the_members_that_it_lacks() {
    let own = json!({"msg_id": "007", "sequence": 40, "timestamp": 0, "correlation_id": "c", "causation_id": "a",
                     "session_id": "s,1", "time_to_live": 9});
    let input = [
        "null",
        &own.to_string(),
        r#"{"session_id":"s"}"#,
        r#"{"sequence":3}"#,
        "{}",
    ]
    .map(with_envelope);
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let envelopes = || -> Vec<Value> {
        let decoded = accp(&["decode"], accp(&["encode"], input.join("\n")).ok()).ok();
        decoded
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["envelope"].take())
            .collect()
    };
    let (before, first, second, after) = (now(), envelopes(), envelopes(), now());

    assert_eq!((&first[1], &first[2]["session_id"]), (&own, &json!("s")));
    assert_eq!(
        first
            .iter()
            .map(|it| it["sequence"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [1, 40, 41, 3, 42]
    );
    assert!(
        [0, 2, 3, 4]
            .iter()
            .all(|&index| (before..=after).contains(&first[index]["timestamp"].as_u64().unwrap()))
    );
    let ids: BTreeSet<&str> = first
        .iter()
        .chain(&second)
        .map(|it| it["msg_id"].as_str().unwrap())
        .collect();
    assert_eq!(ids.len(), 9);
    assert_eq!(
        accp(&["encode", "--no-envelope"], input.join("\n")).ok(),
        "@a>req:op{}\n".repeat(5)
    );
}

#[test]
fn many_lone_values_come_back_in_both_forms() {
    #[rustfmt::skip]
    let values = [
        r#""\ufeffmark""#, "1.50", "-0", "1E400", "null", "true", r#""""#, r#"" ""#, r#""@a>req:op{}""#, r#""null""#,
        r#""a\n@b\r\nc\n\n""#, r#""$warm.x""#, "[]", "{}", r#"[{"id":"@1","name":"x\ny"},{"id":"@2"},{"id":3,"name":4}]"#,
        r#"{"data":1,"d":2,"schema":"ZZ"}"#, r#""two words""#, "7",
    ];
    for (arguments, gap) in [
        (&["encode", "--value"][..], "\n"),
        (&["encode", "--value", "--compact"], " "),
    ] {
        let encoded = accp(arguments, values.join(gap)).ok();
        for saved in [
            format!("\u{feff}\n{}", encoded.replace('\n', "\r\n")),
            encoded,
        ] {
            let decoded = accp(&["decode", "--value"], saved).ok();
            assert_eq!(
                decoded.lines().map(Json::parse).collect::<Vec<_>>(),
                values.map(Json::parse)
            );
        }
    }
}

#[test]
fn text_becomes_a_reference_only_with_refs() {
    let input = message(r#"{"a":"$warm.x","b":"$5"}"#);
    assert_eq!(
        accp(&["encode", "--no-envelope"], &input).ok(),
        "@a>req:op{a:\"$warm.x\"|b:$5}\n"
    );
    assert_eq!(
        accp(&["encode", "--no-envelope", "--refs"], &input).ok(),
        "@a>req:op{a:$warm.x|b:$5}\n"
    );
    assert_eq!(
        accp(&["encode", "--value", "--refs"], r#"["$hot.y"]"#).ok(),
        "[$hot.y]\n"
    );
}

#[test]
fn every_command_takes_added_schemas() {
    let input = message(r#"{"count":1},"schema_code":"IR""#);
    let frame = accp(&["encode", "--no-envelope", "--schemas", SCHEMAS], &input).ok();
    assert_eq!(frame, "@a>req:op{schema:IR}\n");
    assert!(
        accp(&["decode", "--schemas", SCHEMAS], &frame)
            .ok()
            .contains(r#""count":1"#)
    );
    assert!(
        accp(&["stats", "--json", "--schemas", SCHEMAS], &input)
            .ok()
            .contains(r#""compact":{"bytes":20,"#)
    );
    for (command, input) in [("encode", &input), ("decode", &frame), ("stats", &input)] {
        let refused = accp(&[command], input);
        assert!(
            refused.faults()[0].ends_with("E1902") && refused.errors.contains("--schemas"),
            "{refused:?}"
        );
    }
}

#[test]
fn keep_order_keeps_the_columns_and_loses_no_value() {
    let flags = ["encode", "--value", "--compact", "--keep-order"];
    let rows = r#"[{"shop":"A","jan":1,"feb":2},{"shop":"B","feb":5}]"#;
    assert_eq!(accp(&flags, rows).ok(), "[{shop,jan,feb}\nA,1,2\nB,,5]\n");

    let refused = accp(&flags, r#"{"id":1,"name":"Kettle","id":50}"#);
    assert_eq!(refused.out, "");
    assert!(
        refused.errors.contains("a key stands twice: `id`"),
        "{}",
        refused.errors
    );
}
