//! Files as each format was first written. Every later version must read them, so they are never made again.

use std::fs;
use std::path::PathBuf;

use accp_core::ErrorKind;
use accp_host::contract::{self, Sidecar};
use accp_host::session::{Action, Session};

const SIDECAR: &[u8] = include_bytes!("../fixtures/format-1.acp.json");

fn opened_copy(folder: &tempfile::TempDir) -> (Session, PathBuf) {
    let path = folder.path().join("s");
    fs::write(&path, include_bytes!("../fixtures/format-1.accp")).unwrap();
    (Session::open(&path).unwrap(), path)
}

#[test]
fn a_store_of_format_1_gives_everything_back() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, _) = opened_copy(&folder);
    assert_eq!(
        crate::history(&mut session),
        include_str!("../fixtures/format-1.jsonl")
            .lines()
            .collect::<Vec<_>>()
    );
    assert_eq!(
        session.message(1).unwrap().payload["severity"].as_str(),
        Some("low"),
        "a default of a lost schema"
    );
    assert_eq!(session.get_json("$hot.region").unwrap(), r#""Frankfurt""#);
    assert_eq!(
        session.get_json("$cold.limits").unwrap(),
        r#"{"pods":[1,2.50]}"#
    );
    session.set_clock(|| u64::MAX);
    assert_eq!(
        session.get("$warm.token").unwrap_err().kind(),
        ErrorKind::ReferenceExpired
    );
    assert_eq!(session.expand("ckpt_r1").unwrap().len(), 20);
    assert_eq!(
        session.read_audit_entry(40, |entry| entry.action).unwrap(),
        Some(Action::Refusal)
    );
}

#[test]
fn a_store_of_format_1_goes_on_with_its_calls_streams_and_senders() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, _) = opened_copy(&folder);
    assert_eq!(
        session
            .decode(b"@peer>req:x{}[mid:m1,seq:1,ts:0]")
            .unwrap_err()
            .kind(),
        ErrorKind::Duplicate
    );
    let last_chunk = b"@peer>stream:log{chunk_index:1|data:way|total_chunks:2}[mid:m5,seq:5,ts:0]";
    assert_eq!(
        session.decode(last_chunk).unwrap().gap.map(|gap| gap.first),
        Some(4)
    );
    let result = r#"{"agent_id":"bot","intent":"done","operation":"tool","payload":{"tool_name":"restart","result":1}}"#;
    assert!(crate::encode_json(&mut session, result).contains(",seq:29,"));
    let context = session.context_messages().unwrap();
    let [first, .., stream, _call, result] = &context[..] else {
        panic!("{context:?}")
    };
    assert_eq!(first.content, "You are an on-call assistant.");
    assert_eq!(
        (&*stream.text, result.call_id.as_deref()),
        ("@peer>stream:log{d:halfway}", Some("call_a"))
    );
}

#[test]
fn a_store_of_format_2_gives_its_large_text_back_and_keeps_its_block_ids() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    fs::write(&path, include_bytes!("../fixtures/format-2.accp")).unwrap();
    let text = Session::open(&path).unwrap().get("$warm.t").unwrap();
    assert!(text.as_str() == Some(&crate::large_records::numbered_text(270_000)));
    let sidecar = Sidecar::read(contract::path_beside(&path)).unwrap();
    assert_eq!(sidecar.blocks[0].block_id, "b2");
}

#[test]
fn a_sidecar_of_version_1_loads_and_is_what_its_store_publishes() {
    let folder = tempfile::tempdir().unwrap();
    let (_session, path) = opened_copy(&folder);
    let sidecar = Sidecar::parse(SIDECAR).unwrap();
    assert_eq!(
        (
            sidecar.schema_version,
            sidecar.blocks.len(),
            sidecar.warnings.len()
        ),
        (1, 9, 0)
    );
    assert_eq!(
        sidecar.blocks[7].direct_block_ids,
        ["b1", "b2", "b3", "b4", "b5", "b6", "b7"]
    );
    assert_eq!(
        Sidecar::read(contract::path_beside(&path)).unwrap().blocks,
        sidecar.blocks
    );
}
