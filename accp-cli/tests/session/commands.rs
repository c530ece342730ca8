use std::fs;

use accp_host::Session;
use accp_testkit::Json;
use serde_json::Value;

use crate::{Folder, chat};

fn without_envelopes(lines: &str) -> Vec<Json> {
    lines
        .lines()
        .map(|line| Json::parse(line).without("envelope"))
        .collect()
}

fn parsed(lines: &str) -> Vec<Value> {
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn checkpoints_expand_to_the_messages_that_went_in() {
    let folder = Folder::new();
    let frames = folder.ok("encode --session s", &chat(1..=20))
        + &folder.ok("encode --session s --compact", &chat(21..=40));
    assert!(frames.lines().last().unwrap().contains(",seq:40,"));
    assert_eq!(
        folder.ok("decode --session peer", &frames),
        folder.ok("session expand s", "")
    );
    assert!(
        folder
            .ok("session checkpoint s", "")
            .starts_with("$warm.ckpt_")
    );

    let status = &parsed(&folder.ok("session show s --json", ""))[0];
    assert_eq!(
        (&status["messages"], &status["hot_tokens"]),
        (&40.into(), &0.into())
    );
    let numbers = 1..=status["checkpoints"].as_u64().unwrap();
    let expanded: String = numbers
        .map(|number| folder.ok(&format!("session expand s ckpt_{number}"), ""))
        .collect();
    assert_eq!(
        without_envelopes(&expanded),
        without_envelopes(&chat(1..=40))
    );
    assert!(
        folder
            .refused("session expand s ckpt_99", "")
            .contains("E2001")
    );

    let blocks = parsed(&folder.ok("blocks s.acp.json --json", ""));
    assert!(
        folder
            .ok("session context s", "")
            .contains(blocks.last().unwrap()["summary"].as_str().unwrap())
    );
    assert_eq!(
        folder.ok("blocks s.acp.json", "").lines().count(),
        blocks.len() + 2
    );
}

#[test]
fn values_are_set_fetched_and_resolved() {
    let folder = Folder::new();
    assert_eq!(
        folder.ok(r#"session set s plan {"cost":1.50,"note":"$warm.n"}"#, ""),
        "$warm.plan\n"
    );
    assert_eq!(
        folder.ok("session set s n -5 --tier cold --ttl 600", ""),
        "$cold.n\n"
    );
    folder.ok(
        "session set s both - --refs --tier hot",
        "\u{FEFF}[\"$warm.n\"]\r\n",
    );
    assert_eq!(
        folder.ok("session get s $warm.plan", ""),
        "{\"cost\":1.50,\"note\":\"$warm.n\"}\n"
    );
    assert_eq!(folder.ok("session get s both", ""), "[-5]\n");
    assert!(
        folder
            .ok("session show s", "")
            .contains("$cold.n (2 bytes, expires in ")
    );
    assert!(
        folder
            .refused("session get s .plan", "")
            .contains("single quotes")
    );

    let frame = "@a>req:op{n:$cold.n}[mid:1,seq:1,ts:0]\n";
    assert!(
        folder
            .refused("decode --session s --deny-cold", frame)
            .contains("E5001")
    );
    assert_eq!(
        parsed(&folder.ok("decode --session s", frame))[0]["payload"]["n"],
        -5
    );
}

#[test]
fn a_mistake_creates_no_store() {
    let folder = Folder::new();
    assert!(
        folder
            .refused("session set s key plain", "")
            .contains("double quotes")
    );
    for command in ["show", "context", "checkpoint", "audit", "expand"] {
        assert!(
            folder
                .refused(&format!("session {command} s"), "")
                .starts_with("accp: s: ")
        );
    }
    folder.refused("encode --session s --value", "1");
    folder.refused("encode --no-audit", &chat(1..=1));
    assert!(!folder.path("s").exists());
}

#[test]
fn refusals_and_gaps_are_reported_and_audited() {
    let folder = Folder::new();
    let frames = [
        "@a>req:op{}[mid:1,seq:1,ts:0]",
        "@a>req:op{}[mid:1,seq:1,ts:0]",
        "@a>req:op{}[mid:2,seq:2,ts:5,ttl:1]",
        "@a>req:op{cut:[",
        "@a>req:op{}[mid:5,seq:5,ts:0]",
    ];
    let outcome = folder.run("decode --session s --keep-going", &frames.join("\n"));
    assert_eq!(
        (outcome.is_success, outcome.out.lines().count()),
        (false, 2)
    );
    for words in [
        ":2:1: E3002",
        ":3:1: E3001",
        "E1001",
        "skipped sequence numbers 2 to 4",
    ] {
        assert!(outcome.errors.contains(words), "{}", outcome.errors);
    }
    let actions: Vec<_> = parsed(&folder.ok("session audit s --json", ""))
        .iter()
        .map(|entry| entry["action"].clone())
        .collect();
    assert_eq!(
        actions,
        ["decode", "refusal", "refusal", "refusal", "decode"]
    );
    assert!(folder.ok("session audit s", "").contains("E3002"));
}

#[test]
fn the_messages_before_a_bad_one_are_stored_and_printed() {
    let folder = Folder::new();
    let outcome = folder.run(
        "encode --session s",
        &format!("{}{{\"agent_id\":1}}\n{}", chat(1..=2), chat(3..=3)),
    );
    assert_eq!(
        (outcome.is_success, outcome.out.lines().count()),
        (false, 2)
    );
    assert_eq!(
        folder.ok("session expand s", ""),
        folder.ok("decode", &outcome.out)
    );
}

#[test]
fn history_outlives_its_schema_file() {
    let folder = Folder::new();
    let schema = "[[schema]]\ncode = 'IR'\nname = 'incident'\nfields = [{ name = 'severity', default = 'low' }]";
    fs::write(folder.path("ir.toml"), schema).unwrap();
    let message = r#"{"agent_id":"a","intent":"esc","operation":"page","schema_code":"IR","payload":{"severity":"low"}}"#;
    let frame = folder.ok("encode --session s --schemas ir.toml", message);
    assert!(frame.starts_with("@a>esc:page{schema:IR}"), "{frame}");
    assert_eq!(
        without_envelopes(&folder.ok("decode --schemas ir.toml", &frame)),
        without_envelopes(message)
    );
    assert_eq!(
        without_envelopes(&folder.ok("session expand s", "")),
        without_envelopes(message)
    );
}

#[test]
fn options_reach_the_session() {
    let folder = Folder::new();
    folder.ok(
        "encode --session s --pin --no-audit --no-sidecar",
        &chat(1..=1),
    );
    folder.ok(
        "encode --session s --checkpoint-tokens 9000 --tokenizer gpt --no-audit --no-sidecar",
        &chat(2..=30),
    );
    let status = &parsed(&folder.ok("session show s --json --sidecar x.jsonl.acp.json", ""))[0];
    assert_eq!(
        [
            &status["pins"],
            &status["checkpoints"],
            &status["audit_entries"]
        ],
        [1, 0, 0]
    );
    assert!(folder.path("x.jsonl.acp.json").exists() && !folder.path("s.acp.json").exists());
    let context = &parsed(&folder.ok("session context s --json", ""))[0];
    assert_eq!(
        (context.as_array().unwrap().len(), &context[0]["role"]),
        (30, &"user".into())
    );
}

#[test]
fn a_store_that_another_process_holds_is_refused() {
    let folder = Folder::new();
    let _holder = Session::open(folder.path("s")).unwrap();
    assert!(
        folder
            .refused("encode --session s", &chat(1..=1))
            .contains("s: the store is in use")
    );
}

#[test]
fn the_sidecar_of_another_program_costs_only_a_warning() {
    let folder = Folder::new();
    let foreign = r#"{"schemaVersion":2,"producer":"pi@2\u001b[2J","blocks":[]}"#;
    fs::write(folder.path("s.acp.json"), foreign).unwrap();
    let outcome = folder.run("encode --session s", &chat(1..=20));
    assert_eq!(
        (
            outcome.is_success,
            outcome.out.lines().count(),
            outcome.errors.lines().count()
        ),
        (true, 20, 1)
    );
    assert_eq!(
        fs::read_to_string(folder.path("s.acp.json")).unwrap(),
        foreign
    );
    let listed = folder.run("blocks s.acp.json", "");
    assert!(
        listed.is_success && listed.errors.contains("newer") && listed.out.ends_with("pi@2 [2J\n")
    );
    assert!(folder.refused("blocks s", "").contains("s: not a sidecar"));
}

#[test]
fn a_checkpoint_is_also_known_by_its_number() {
    let folder = Folder::new();
    folder.ok("encode --session s", &chat(1..=20));
    assert_eq!(
        folder.ok("session expand s 2", ""),
        folder.ok("session expand s ckpt_2", "")
    );
}

#[test]
fn replay_makes_the_checkpoints_that_a_session_would() {
    for tokenizer in ["generic", "o200k"] {
        let (folder, options) = (
            Folder::new(),
            format!("--checkpoint-tokens 150 --tokenizer {tokenizer}"),
        );
        folder.ok(&format!("encode --session s {options}"), &chat(1..=30));
        let made = parsed(&folder.ok("session show s --json", ""))[0]["checkpoints"].clone();
        let report = parsed(&folder.ok(&format!("session replay --json {options}"), &chat(1..=30)))
            .remove(0);
        assert_eq!(
            [&report["messages"], &report["runs"][2]["checkpoints"]],
            [&30.into(), &made]
        );
        assert!(made.as_u64().unwrap() > 5);
    }
}

#[test]
fn replay_prints_a_table_and_names_a_bad_line() {
    let folder = Folder::new();
    assert!(
        folder
            .ok("session replay", &chat(1..=3))
            .starts_with("messages 3, conversations 1,")
    );
    assert!(
        folder
            .refused("session replay", &(chat(1..=1) + "{]\n"))
            .contains(":2:")
    );
}
