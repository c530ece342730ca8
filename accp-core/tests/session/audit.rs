use accp_core::session::*;
use serde_json::{Value, json};

use crate::harness::*;

fn entry(harness: &mut Harness, number: u64) -> Option<(Value, String)> {
    let both = |entry: AuditEntry| {
        (
            serde_json::from_str(&entry.json().to_string()).unwrap(),
            entry.to_string(),
        )
    };
    harness
        .call(|session, loan| Ok(session.audit_entry(loan, number)?.map(both)))
        .unwrap()
}

#[test]
fn every_action_is_logged() {
    let mut harness = Harness::new();
    harness.set("x", "[1]", Tier::Warm, None);
    let frame = "@a>req:go{d:$warm.x}[mid:m,seq:1,ts:0]";
    harness.decode(frame).unwrap();
    harness.decode(frame).unwrap_err();
    let sent = harness
        .encode(
            r#"{"agent_id":"b","intent":"ack","operation":"go","payload":{}}"#,
            Stamp::NONE,
        )
        .unwrap();
    harness.checkpoint();
    harness
        .call(|session, loan| {
            session
                .decode(loan, b"\xff\x1b[2J\n#9 0 in decode")
                .map(drop)
        })
        .unwrap_err();

    let (decoded, text) = entry(&mut harness, 1).unwrap();
    let expected = json!({"number": 1, "time": 1000, "action": "decode", "direction": "in", "id": "m",
        "route": "a>req:go", "frame": frame, "payload": {"data": [1]}});
    assert_eq!(decoded, expected);
    assert_eq!(
        text,
        format!(
            "#1 1970-01-01T00:16:40Z in decode m a>req:go\n  frame   {frame}\n  payload {{\"data\":[1]}}"
        )
    );
    let refused = entry(&mut harness, 2).unwrap().0;
    assert_eq!(
        [&refused["action"], &refused["id"], &refused["frame"]],
        ["refusal", "m", frame]
    );
    assert!(refused["error"].as_str().unwrap().starts_with("E3002"));
    assert_eq!(entry(&mut harness, 3).unwrap().0["frame"], sent);
    assert_eq!(entry(&mut harness, 4).unwrap().0["id"], "ckpt_1");
    assert!(
        entry(&mut harness, 5)
            .unwrap()
            .1
            .ends_with("\n  frame   \u{FFFD}\\u{1b}[2J\n          #9 0 in decode")
    );
}

#[test]
fn the_log_is_bounded_or_off() {
    let mut harness = Harness::with(|settings| settings.audit = Audit::Last(2));
    (0..50).for_each(|_| _ = harness.decode("junk").unwrap_err());
    assert_eq!(
        [48, 49, 50, 51].map(|number| entry(&mut harness, number).is_some()),
        [false, true, true, false]
    );
    assert_eq!(harness.records().len(), 3);
    harness.session.settings_mut().audit = Audit::Off;
    harness.say("user", "Hello");
    assert_eq!(harness.session.status().audit_entries, 50);
}

#[test]
fn a_store_in_memory_keeps_1024_entries_by_default() {
    let mut harness = Harness::new();
    (0..1030).for_each(|_| _ = harness.decode("junk").unwrap_err());
    assert_eq!(harness.session.status().audit_dropped, 6);
}

#[test]
fn times_read_as_dates() {
    let mut harness = Harness::new();
    for (number, (now, shown)) in (1..).zip([
        (0, "-"),
        (951_868_799, "2000-02-29T23:59:59Z"),
        (1_798_761_599, "2026-12-31T23:59:59Z"),
        (4_107_542_400, "2100-03-01T00:00:00Z"),
        (253_402_300_799, "9999-12-31T23:59:59Z"),
    ]) {
        harness.now = now;
        harness.decode("junk").unwrap_err();
        assert_eq!(
            entry(&mut harness, number).unwrap().1.split(' ').nth(1),
            Some(shown)
        );
    }
}
