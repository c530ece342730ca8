use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use accp_core::session::{Key, Store};
use accp_core::{ErrorKind, Intent};
use accp_host::MemoryStore;
use accp_host::session::{
    DenyColdReferences, EncodeOptions, Message, OwnedValue, Session, Stamp, Tier,
};

use crate::{chat, talk};

#[test]
fn a_session_can_move_to_another_thread() {
    let mut session = Session::new();
    let frame = std::thread::spawn(move || session.encode(&chat(1)).unwrap())
        .join()
        .unwrap();
    assert!(
        frame.starts_with("@user>done:chat{") && frame.contains(",seq:1,"),
        "{frame}"
    );
}

#[test]
fn an_owned_message_keeps_every_value() {
    let json =
        r#"{"big":123456789012345678901234567890,"list":[1.0,null,true,"007"],"text":"$warm.x"}"#;
    let mut sent = Message::new("a", Intent::Req, "op");
    sent.payload = OwnedValue::from_json(json.as_bytes()).unwrap();
    let frame = Session::new().encode(&sent).unwrap();
    let received = Session::new().decode(frame.as_bytes()).unwrap().message;
    assert_eq!(received.payload, sent.payload);
    assert_eq!(received.payload.to_json().unwrap(), json);
}

#[test]
fn what_cannot_be_written_is_refused_and_not_recorded() {
    let mut session = Session::new();
    let deep = (0..200).fold(OwnedValue::Null, |inner, _| vec![inner].into());
    for value in [
        f64::NAN.into(),
        f32::INFINITY.into(),
        OwnedValue::Number("1|x:2".into()),
        deep,
    ] {
        assert!(session.encode(&chat(1).with("value", value)).is_err());
    }
    assert_eq!(session.status().unwrap().messages, 0);
}

#[test]
fn a_reply_is_tied_to_its_request() {
    let (mut client, mut server) = (Session::new(), Session::new());
    let request = server
        .decode(client.encode(&chat(1)).unwrap().as_bytes())
        .unwrap()
        .message
        .envelope
        .unwrap();
    let options = EncodeOptions::default().with_stamp(Stamp::reply_to(&request.as_envelope()));
    let reply = client
        .decode(server.encode_with(&chat(2), &options).unwrap().as_bytes())
        .unwrap()
        .message;
    assert_eq!(reply.envelope.unwrap().causation_id, Some(request.msg_id));
}

#[test]
fn buffers_grow_without_recording_a_message_twice() {
    let (mut sender, mut receiver) = (Session::new(), Session::new());
    receiver.add_policy(DenyColdReferences);
    let message =
        Message::new("a", Intent::Done, "op").with("rows", vec![OwnedValue::Null; 200_000]);
    let frame = sender.encode(&message).unwrap();
    let (json, _) = receiver.decode_to_json(frame.as_bytes()).unwrap();
    assert_eq!(json, sender.message_json(1).unwrap());
    assert_eq!(
        (
            sender.status().unwrap().messages,
            receiver.status().unwrap().messages
        ),
        (1, 1)
    );
}

#[test]
fn values_expire_by_the_given_clock_and_policies_guard_recall() {
    let now = Arc::new(AtomicU64::new(1000));
    let mut session = Session::new();
    session.set_clock({
        let now = Arc::clone(&now);
        move || now.load(Ordering::Relaxed)
    });
    session
        .set_json("x", br#"{"a":[1,2]}"#, Tier::Warm, Some(10))
        .unwrap();
    assert_eq!(session.get_json("$warm.x").unwrap(), r#"{"a":[1,2]}"#);
    let call = br#"{"reference":"$warm.x","path":"/a"}"#;
    assert_eq!(session.recall_json(call, 1000).unwrap().content, "[1,2]");

    session.demote("$warm.x", Tier::Cold).unwrap();
    session.add_policy(DenyColdReferences);
    assert_eq!(
        session.recall_json(call, 1000).unwrap_err().kind(),
        ErrorKind::PolicyDenied
    );
    now.store(1011, Ordering::Relaxed);
    assert_eq!(
        session.get("$warm.x").unwrap_err().kind(),
        ErrorKind::ReferenceExpired
    );
}

#[test]
fn an_own_summariser_is_asked_once_for_each_block_and_may_fail() {
    let asked = Arc::new(AtomicU64::new(0));
    let mut session = Session::new();
    session.set_summariser({
        let asked = Arc::clone(&asked);
        move |_| {
            (asked.fetch_add(1, Ordering::Relaxed) == 0).then(|| "Parcels were discussed.".into())
        }
    });
    talk(&mut session, 1..=20);
    session
        .encode(&chat(21).with("content", "word ".repeat(50_000)))
        .unwrap();
    talk(&mut session, 22..=23);
    assert_eq!(
        session.status().unwrap().blocks,
        asked.load(Ordering::Relaxed)
    );
    assert_eq!(session.block(1).unwrap().summary, "Parcels were discussed.");
    assert!(session.block(2).unwrap().summary.contains("P-"));
}

#[test]
fn an_own_counter_decides_when_to_checkpoint() {
    let mut session = Session::new();
    session.set_token_counter(|_| 1);
    talk(&mut session, 1..=50);
    let status = session.status().unwrap();
    assert_eq!((status.hot_tokens, status.checkpoints), (50, 0));
}

#[cfg(feature = "tokenizer")]
#[test]
fn the_exact_tokenizer_counts_hot_state() {
    let mut session = Session::new();
    session.set_token_counter(accp_host::count_o200k_tokens);
    talk(&mut session, 1..=1);
    let context = session.context().unwrap();
    assert_eq!(
        session.status().unwrap().hot_tokens as usize,
        accp_host::count_o200k_tokens(context.trim_end())
    );
}

#[test]
fn the_memory_store_takes_back_what_was_not_committed() {
    for table in [1, 9] {
        let (mut store, mut out) = (MemoryStore::new(), [0; 4]);
        let (kept, dropped) = (Key { table, id: 1 }, Key { table, id: 2 });
        store.write(kept, b"ab", b"cd").unwrap();
        store.commit().unwrap();
        store.write(kept, b"x", b"").unwrap();
        store.remove(kept).unwrap();
        store.write(dropped, b"y", b"").unwrap();
        assert_eq!(store.read(kept, 0, &mut out).unwrap(), None);
        store.roll_back();
        assert_eq!(
            (store.read(kept, 1, &mut out).unwrap(), &out[..3]),
            (Some(4), &b"bcd"[..])
        );
        assert_eq!(store.read(dropped, 0, &mut out).unwrap(), None);
    }
}

proptest::proptest! {
    #![proptest_config(accp_testkit::generate::seeded(128))]

    #[test]
    fn the_memory_store_agrees_with_a_map(steps in proptest::collection::vec((0..8_u8, 0..6_u64, 0..4_usize), 0..80)) {
        let mut store = MemoryStore::new();
        let (mut model, mut committed) = (std::collections::BTreeMap::new(), std::collections::BTreeMap::new());
        let key = |id: u64| Key { table: [1, 9][id as usize % 2], id };
        for (turn, (action, id, size)) in steps.into_iter().enumerate() {
            // The largest records soon make the store close its gaps.
            let (head, body) = ([turn as u8], vec![!(turn as u8); [0, 7, 8, 40_000][size]]);
            match action {
                0 => (store.commit().unwrap(), committed.clone_from(&model)).0,
                1 => (store.roll_back(), model.clone_from(&committed)).0,
                2 => (store.remove(key(id)).unwrap(), model.remove(&id)).0,
                _ => (store.write(key(id), &head, &body).unwrap(), model.insert(id, [&head[..], &body].concat())).0,
            }
            for id in 0..6 {
                let mut out = vec![0; 40_001];
                let record = store.read(key(id), 0, &mut out).unwrap().map(|len| &out[..len]);
                assert!(record == model.get(&id).map(Vec::as_slice));
            }
        }
    }
}
