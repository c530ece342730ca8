//! The limits on size take too long in a debug build, so `.ci/checks/62-sizes.sh` tries those.

use crate::program::{accp, message};

#[track_caller]
fn assert_limit(arguments: &[&str], most: usize, input: impl Fn(usize) -> String) {
    assert_ne!(accp(arguments, input(most)).ok(), "");
    let refused = accp(arguments, input(most + 1));
    assert!(
        refused.faults()[0].ends_with("E1901") && refused.out.is_empty(),
        "{refused:?}"
    );
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

fn joined(count: usize, gap: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(gap)
}

#[test]
fn containers_nest_128_deep() {
    let json = |depth| message(&format!(r#"{{"a":{}}}"#, nested(depth - 1)));
    for command in ["encode", "stats"] {
        assert_limit(&[command], 128, json);
        assert_limit(&[command], 128, |depth| format!("[{}]", json(depth)));
        assert_limit(&[command, "--value"], 128, nested);
    }
    assert_limit(&["decode", "--pretty"], 128, |depth| {
        format!("@a>req:op{{a:{}}}", nested(depth - 1))
    });
    assert_limit(&["decode", "--value"], 128, nested);
}

#[test]
fn a_payload_has_1024_fields() {
    assert_limit(&["encode"], 1024, |count| {
        message(&format!(
            "{{{}}}",
            joined(count, ",", |n| format!("\"k{n}\":1"))
        ))
    });
    assert_limit(&["decode"], 1024, |count| {
        format!("@a>req:op{{{}}}", joined(count, "|", |n| format!("k{n}:1")))
    });
}

#[test]
fn a_header_has_256_columns_4_deep_with_keys_of_64_bytes() {
    let decode = &["decode", "--value"];
    assert_limit(decode, 256, |count| {
        format!(
            "[{{{}}}|{}]",
            joined(count, ",", |n| format!("k{n}")),
            joined(count, ",", |n| n.to_string())
        )
    });
    assert_limit(decode, 4, |depth| {
        format!("[{}{}|1]", "{a".repeat(depth), "}".repeat(depth))
    });
    assert_limit(decode, 64, |len| format!("[{{{}}}|1]", "k".repeat(len)));
}

#[test]
fn envelope_numbers_fit_64_bits() {
    let json = |number: u128| message(&format!(r#"{{}},"envelope":{{"sequence":{number}}}"#));
    let frame = accp(&["encode"], json(u64::MAX.into())).ok();
    assert!(
        accp(&["decode"], &frame)
            .ok()
            .contains(&u64::MAX.to_string())
    );
    assert!(accp(&["encode"], json(1 << 64)).faults()[0].ends_with("E1903"));
    assert!(accp(&["decode"], frame.replace("551615", "551616")).faults()[0].ends_with("E1001"));
}
