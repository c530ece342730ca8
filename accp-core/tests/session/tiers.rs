use accp_core::session::*;
use accp_core::{Error, ErrorKind, Frame, Limits};
use serde_json::json;

use crate::harness::*;

#[test]
fn references_resolve_at_any_depth_and_text_stays_text() {
    let mut harness = Harness::new();
    harness.set("inner", r#""a|b\n@c \"$cold.x\"""#, Tier::Cold, None);
    harness.set("posing", r#""$cold.inner""#, Tier::Warm, None);
    harness.set(
        "outer",
        "{list:[1.50,$cold.inner],empty:{}}",
        Tier::Hot,
        None,
    );
    let payload = harness
        .hear("@a>req:x{t:[{a,b}\n$hot.outer,1\n$warm.posing,2]|s:\"$hot.outer\"}")
        .unwrap();
    let outer = json!({"list": [1.50, "a|b\n@c \"$cold.x\""], "empty": {}});
    let outer: serde_json::Value =
        serde_json::from_str(&outer.to_string().replace("1.5", "1.50")).unwrap();
    assert_eq!(
        payload,
        json!({"t": [{"a": outer, "b": 1}, {"a": "$cold.inner", "b": 2}], "s": "$hot.outer"})
    );
    assert_eq!(harness.get("$hot.outer").unwrap(), outer);
    assert_eq!(harness.message(1)["payload"], payload);
}

#[test]
fn a_reference_stays_good_as_its_value_moves_down() {
    let mut harness = Harness::new();
    harness.set("x", "7", Tier::Hot, None);
    assert_eq!(code(harness.get("$warm.x")), "E2001");
    assert_eq!(harness.checkpoint().unwrap(), "set: $warm.x=7");
    assert_eq!(harness.get("$warm.x").unwrap(), 7);
    harness
        .call(|session, loan| session.demote(loan, "$hot.x", Tier::Cold))
        .unwrap();
    for reference in ["$hot.x", "$warm.x", "$cold.x"] {
        assert_eq!(harness.get(reference).unwrap(), 7);
    }
    let listed = |harness: &mut Harness| {
        harness
            .call(|session, loan| {
                Ok(session
                    .stored_value(loan, 1)?
                    .map(|value| value.reference.to_string()))
            })
            .unwrap()
    };
    assert_eq!(listed(&mut harness).unwrap(), "$cold.x");
    assert!(
        harness
            .call(|session, loan| session.remove(loan, "x"))
            .unwrap()
    );
    assert_eq!(
        (code(harness.get("$hot.x")), listed(&mut harness)),
        ("E2001".into(), None)
    );
}

#[test]
fn an_expired_value_is_refused_and_leaves_the_context() {
    let mut harness = Harness::new();
    harness.set("pin", "outdated", Tier::Hot, None);
    harness.set("pin", "secret99", Tier::Hot, Some(10));
    harness.now += 10;
    assert_eq!(harness.context(), "$hot.pin=outdated\n$hot.pin=secret99\n");
    harness.now += 1;
    assert_eq!(code(harness.hear("@a>req:x{v:$hot.pin}")), "E2002");
    assert_eq!(harness.context(), "");
    harness.set("next", "secret77", Tier::Hot, Some(10));
    assert_eq!(
        harness.checkpoint().unwrap(),
        "… | set: reference=$warm.next"
    );
    harness.now += 11;
    assert!(
        !harness
            .get("$warm.ckpt_1")
            .unwrap()
            .to_string()
            .contains("secret")
    );
}

#[test]
fn bad_names_and_a_time_to_live_without_a_clock_are_refused() {
    let mut harness = Harness::new();
    harness.now = 0;
    for (name, ttl) in [
        ("", None),
        ("a b", None),
        ("ckpt_1", None),
        ("fine", Some(1)),
    ] {
        let error = harness
            .call(|session, loan| session.set(loan, name, b"1", Tier::Warm, ttl))
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidValue, "{name}");
    }
}

#[test]
fn cycles_and_runaway_expansion_are_refused() {
    let mut harness = Harness::new();
    harness.codec = harness
        .codec
        .with_limits(Limits::DEFAULT.with_size(100_000));
    harness.set("a", "[$warm.b]", Tier::Warm, None);
    harness.set("b", "$warm.a", Tier::Warm, None);
    assert_eq!(code(harness.hear("@a>req:x{v:$warm.a}")), "E1901");
    assert_eq!(code(harness.get("$warm.a")), "E1901");
    harness.set("n0", "lol", Tier::Warm, None);
    for level in 1..10 {
        harness.set(
            &format!("n{level}"),
            &format!("[{}]", vec![format!("$warm.n{}", level - 1); 10].join(",")),
            Tier::Warm,
            None,
        );
    }
    assert_eq!(code(harness.hear("@a>req:x{v:$warm.n9}")), "E1901");
    assert_eq!(code(harness.get("$warm.n9")), "E1901");
    assert_eq!(
        harness.hear("@a>req:x{v:$warm.n2}").unwrap()["v"][9][9],
        "lol"
    );
}

/// Changes `from` to `to` in the operation's name, and denies a payload that names `$warm.secret`.
struct Rename(&'static str, &'static str);

impl Policy for Rename {
    fn check(&mut self, frame: &Frame, out: &mut [u8]) -> Result<Verdict, Error> {
        if to_json(frame).to_string().contains("$warm.secret") {
            return Ok(Verdict::Deny("no secrets"));
        }
        if frame.operation() != self.0 {
            return Ok(Verdict::Pass);
        }
        let changed = format!("@a>req:{}{{v:$warm.open}}", self.1);
        let room = out
            .get_mut(..changed.len())
            .ok_or(Error::new(ErrorKind::OutputTooSmall).needing(changed.len()))?;
        room.copy_from_slice(changed.as_bytes());
        Ok(Verdict::Change(changed.len()))
    }
}

#[test]
fn policies_run_in_order_and_a_change_keeps_the_envelope() {
    let mut harness = Harness::new();
    harness.set("open", "1", Tier::Warm, None);
    harness.plugs.policies = vec![
        Box::new(Rename("two", "never")),
        Box::new(Rename("one", "two")),
        Box::new(Rename("two", "three")),
    ];
    let (message, _) = harness.decode("@a>req:one{}[mid:m,seq:1,ts:0]").unwrap();
    assert_eq!(
        (&message["operation"], &message["payload"]["v"]),
        (&json!("three"), &json!(1))
    );
    assert_eq!(message["envelope"]["msg_id"], "m");
    assert_eq!(harness.message(1), message);
}

#[test]
fn a_stored_value_cannot_smuggle_a_reference_past_a_policy() {
    let mut harness = Harness::new();
    harness.plugs.policies = vec![Box::new(DenyColdReferences), Box::new(Rename("-", "-"))];
    harness.set("archived", "1", Tier::Cold, None);
    harness.set("secret", "2", Tier::Warm, None);
    harness.set("to_cold", "{a:[$cold.archived]}", Tier::Warm, None);
    harness.set("to_secret", "[$warm.secret]", Tier::Warm, None);
    harness.set("further", "$warm.to_secret", Tier::Warm, None);
    for value in [
        "[{a:$cold.missing}]",
        "$warm.to_cold",
        "$hot.archived",
        "$warm.further",
    ] {
        assert_eq!(
            code(harness.hear(&format!("@a>req:x{{v:{value}}}"))),
            "E5001",
            "{value}"
        );
    }
    let recalled = harness.call(|session, loan| {
        session
            .recall(loan, &Recall::new("$warm.archived"), &mut [0; 256])
            .map(drop)
    });
    assert_eq!(code(recalled), "E5001");
    assert_eq!(harness.get("$warm.to_cold").unwrap(), json!({"a": [1]}));
}

#[test]
fn the_context_says_when_a_hot_value_is_replaced_in_a_lower_tier() {
    let mut harness = Harness::new();
    for (value, tier) in [("1", Tier::Hot), ("2", Tier::Cold), ("3", Tier::Cold)] {
        harness.set("x", value, tier, None);
    }
    assert_eq!(harness.context(), "$hot.x=1\n$hot.x=$cold.x\n");
    assert_eq!(harness.get("$hot.x").unwrap(), 3);
    assert_eq!(harness.checkpoint().unwrap(), "… | set: reference=$warm.x");
}

#[test]
fn expired_values_are_freed() {
    let mut harness = Harness::new();
    harness.set("lasting", "1", Tier::Warm, Some(100_000));
    for number in 0..200 {
        let tier = [Tier::Hot, Tier::Cold][number % 2];
        harness.set(&format!("v{number}"), "hush", tier, Some(3));
        harness.now += 1;
    }
    let records = harness.records();
    let held = records.values().filter(|record| record.ends_with(b"hush"));
    assert!(held.count() < 20);
    assert_eq!(code(harness.get("$hot.v0")), "E2002");
    assert_eq!(harness.get("$warm.lasting").unwrap(), 1);
}
