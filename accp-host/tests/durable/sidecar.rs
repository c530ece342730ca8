use std::fs;

use accp_host::contract::{self, Sidecar};
use accp_host::session::{Error, OpenOptions, Session, SidecarPath};

use crate::{chat, talk};

#[test]
fn the_sidecar_tells_what_the_store_holds() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::open(folder.path().join("s")).unwrap();
    session.settings_mut().rollup_tokens = 60;
    talk(&mut session, 1..=300);
    session.publish().unwrap();
    let Sidecar {
        blocks,
        warnings,
        producer,
        ..
    } = Sidecar::read(folder.path().join("s.acp.json")).unwrap();
    assert_eq!(
        (warnings.len(), producer),
        (0, Some(contract::Producer::ours()))
    );
    assert_eq!(blocks.len() as u64, session.status().unwrap().blocks);
    assert!(blocks.iter().filter(|block| block.tier == 3).count() > 1);
    for (number, block) in (1..).zip(&blocks) {
        let stored = session.block(number).unwrap();
        assert_eq!(
            (&block.block_id, &block.summary),
            (&format!("b{number}"), &stored.summary)
        );
        assert_eq!(block.created_at, stored.created_at * 1000);
        let under = session.expand(block.reference.as_deref().unwrap()).unwrap();
        let ids: Vec<_> = under
            .into_iter()
            .map(|message| message.envelope.unwrap().msg_id)
            .collect();
        assert_eq!(block.effective_message_ids, ids);
        assert_eq!(block.direct_message_ids.is_empty(), block.tier > 1);
        assert_eq!(
            block.active,
            !blocks
                .iter()
                .any(|other| other.direct_block_ids.contains(&block.block_id))
        );
    }
    assert_eq!(blocks[0].start_ref.as_deref(), Some("m00001"));
}

#[test]
fn message_ids_are_right_whatever_the_frame_holds() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::open(folder.path().join("s")).unwrap();
    let long = "x".repeat(300_000);
    for frame in [
        format!("@a>req:x{{t:{long}}}[mid:one,seq:1,ts:0]"),
        r#"@a>req:x{}[mid:"t,wo",seq:2,ts:0,cid:"}[mid:no,seq:1,ts:0]"]"#.into(),
        format!("@a>req:x{{}}[mid:three,seq:3,ts:0,cid:{}]", &long[..600]),
    ] {
        session.decode(frame.as_bytes()).unwrap();
    }
    session.checkpoint().unwrap();
    session.close().unwrap();
    let blocks = Sidecar::read(folder.path().join("s.acp.json"))
        .unwrap()
        .blocks;
    let ids: Vec<_> = blocks
        .iter()
        .flat_map(|block| &block.direct_message_ids)
        .collect();
    assert_eq!(ids, ["one", "t,wo", "three"]);
}

#[test]
fn it_is_published_when_a_tenth_is_new_and_on_close() {
    let folder = tempfile::tempdir().unwrap();
    let published = || {
        Sidecar::read(folder.path().join("s.acp.json"))
            .unwrap()
            .blocks
            .len() as u64
    };
    let mut session = Session::open(folder.path().join("s")).unwrap();
    let (mut last, mut rewritten, mut blocks) = (published(), 0, 0);
    while blocks < 100 || blocks == last {
        session
            .batch(|session| {
                (
                    session.encode(&chat(1)).unwrap(),
                    session.checkpoint().unwrap(),
                )
            })
            .unwrap();
        blocks = session.status().unwrap().blocks;
        let now = published();
        assert_eq!(
            now,
            if (blocks - last) * 10 >= blocks {
                blocks
            } else {
                last
            }
        );
        (rewritten, last) = (rewritten + if now == last { 0 } else { now }, now);
    }
    assert!(
        rewritten <= 10 * blocks,
        "{rewritten} blocks were written for {blocks}"
    );
    session.close().unwrap();
    assert_eq!(published(), blocks);
}

#[test]
fn one_that_is_missing_behind_broken_or_of_an_earlier_store_is_rebuilt_on_open() {
    let folder = tempfile::tempdir().unwrap();
    let (path, sidecar) = (folder.path().join("s"), folder.path().join("s.acp.json"));
    let after = |numbers| {
        talk(&mut Session::open(&path).unwrap(), numbers);
        fs::read(&sidecar).unwrap()
    };
    let earlier = after(1..=40);
    fs::remove_file(&path).unwrap();
    let (behind, right) = (after(1..=20), after(21..=40));
    let leftover = folder.path().join(".s.acp.json.accp-Ab12Cd.tmp");
    for wrong in [
        None,
        Some(&behind[..]),
        Some(&right[..right.len() / 2]),
        Some(&earlier),
        Some(b""),
    ] {
        wrong
            .map_or_else(
                || fs::remove_file(&sidecar),
                |bytes| fs::write(&sidecar, bytes),
            )
            .unwrap();
        fs::write(&leftover, "{").unwrap();
        let _session = Session::open(&path).unwrap();
        assert!(fs::read(&sidecar).unwrap() == right && !leftover.exists());
    }
    let modified = || fs::metadata(&sidecar).unwrap().modified().unwrap();
    let before = modified();
    Session::open(&path).unwrap().close().unwrap();
    assert_eq!(modified(), before, "one that is right is left as it is");
}

#[test]
fn no_block_id_is_used_for_two_summaries() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s");
    let mut seen = std::collections::BTreeMap::new();
    let mut talk_and_check = |numbers| {
        let mut session = Session::open(&path).unwrap();
        session.settings_mut().rollup_tokens = 60;
        talk(&mut session, numbers);
        let stored = session.status().unwrap().blocks;
        session.close().unwrap();
        let blocks = Sidecar::read(contract::path_beside(&path)).unwrap().blocks;
        assert_eq!(blocks.len() as u64, stored);
        for block in &blocks {
            let content = (block.summary.clone(), block.effective_message_ids.clone());
            let first = seen
                .entry(block.block_id.clone())
                .or_insert(content.clone());
            assert_eq!(*first, content, "{}", block.block_id);
            for child in &block.direct_block_ids {
                assert!(blocks.iter().any(|other| other.block_id == *child));
            }
        }
        blocks.first().map(|block| block.block_id.clone())
    };
    assert_eq!(talk_and_check(1..=40).unwrap(), "b1");

    // The ids stay used through a store that makes no block.
    fs::remove_file(&path).unwrap();
    assert_eq!(talk_and_check(101..=101), None);
    fs::remove_file(&path).unwrap();
    let first_id = talk_and_check(201..=260);

    // The store remembers where its ids start.
    let backup = fs::read(&path).unwrap();
    fs::remove_file(contract::path_beside(&path)).unwrap();
    assert_eq!(talk_and_check(261..=300), first_id);

    fs::write(&path, backup).unwrap();
    assert_ne!(talk_and_check(401..=440), first_id);
}

#[test]
fn a_file_that_is_not_ours_is_never_replaced() {
    for (name, text) in [
        (
            "s.acp.json",
            r#"{"producer":"billion-context-pi@1.0","blocks":[]}"#,
        ),
        ("s.acp.json", r#"{"blocks":[{"summary":"cut \ud83d"}]}"#),
        (
            "s.acp.json",
            r#"{"schemaVersion":2,"producer":{"name":"accp","version":"9"},"blocks":[]}"#,
        ),
        ("notes.txt", "Buy milk."),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let sidecar = folder.path().join(name);
        fs::write(&sidecar, text).unwrap();
        let options = OpenOptions::default().with_sidecar(SidecarPath::At(sidecar.clone()));
        let mut session = Session::open_with(folder.path().join("s"), &options).unwrap();
        assert_eq!(talk(&mut session, 1..=20).len(), 20);
        assert!(
            matches!(session.close(), Err(Error::Sidecar { .. })),
            "{text}"
        );
        assert_eq!(fs::read_to_string(&sidecar).unwrap(), text);
    }
}

#[test]
fn its_path_is_a_setting() {
    let folder = tempfile::tempdir().unwrap();
    let elsewhere = folder.path().join("chat.jsonl.acp.json");
    for sidecar in [SidecarPath::Off, SidecarPath::At(elsewhere.clone())] {
        let options = OpenOptions::default().with_sidecar(sidecar);
        talk(
            &mut Session::open_with(folder.path().join("s"), &options).unwrap(),
            1..=20,
        );
    }
    assert!(!Sidecar::read(elsewhere).unwrap().blocks.is_empty());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_store_with_a_sidecars_name_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let other = folder.path().join("s.acp.json");
    talk(&mut Session::open(&other).unwrap(), 1..=3);
    assert!(matches!(
        Session::open(folder.path().join("s")).unwrap().close(),
        Err(Error::Sidecar { .. })
    ));
    assert_eq!(Session::open(&other).unwrap().status().unwrap().messages, 3);
}
