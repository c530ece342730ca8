//! Each limit, just within it and just past it.

mod common;

use accp_core::*;
use common::*;

const CODEC: Codec = Codec::new();

fn limited(change: impl FnOnce(Limits) -> Limits) -> Codec<'static> {
    CODEC.with_limits(change(Limits::DEFAULT))
}

#[track_caller]
fn assert_edge(kind: ErrorKind, limit: usize, attempt: impl Fn(usize) -> Result<String, Error>) {
    attempt(limit).unwrap();
    let error = attempt(limit + 1).unwrap_err();
    assert_eq!(
        (error.kind(), error.code()),
        (kind, Some(ErrorCode::LIMIT_EXCEEDED))
    );
}

fn nested(depth: usize, inner: &str) -> String {
    "[".repeat(depth) + inner + &"]".repeat(depth)
}

#[test]
fn depth() {
    let payload = |depth| message(&format!(r#"{{"a":{}}}"#, nested(depth - 1, "")));
    assert_edge(ErrorKind::TooDeep, 128, |depth| {
        decode(CODEC, encode(CODEC, &payload(depth), Form::Compact)?)
    });
    assert_edge(ErrorKind::TooDeep, 128, |depth| {
        decode(CODEC, format!("@a>req:op{{a:{}}}", nested(depth - 1, "")))
    });
    assert_edge(ErrorKind::TooDeep, 128, |depth| {
        encode_value(CODEC, &nested(depth, "1"), Form::Canonical)
    });
    assert_edge(ErrorKind::TooDeep, 5, |depth| {
        decode_value(limited(|limits| limits.with_depth(5)), nested(depth, ""))
    });
}

#[test]
fn depth_counts_rows_and_the_groups_that_are_present() {
    assert_edge(ErrorKind::TooDeep, 128, |depth| {
        decode_value(CODEC, nested(depth - 3, "[{a,g{b}}|1,2]"))
    });
    assert_edge(ErrorKind::TooDeep, 128, |depth| {
        decode_value(CODEC, nested(depth - 2, "[{a,g{b}}|1,]"))
    });
}

#[test]
fn width_includes_the_schema() {
    let fields = |count, field: fn(usize) -> String| (0..count).map(field).collect::<Vec<_>>();
    assert_edge(ErrorKind::TooManyFields, 1024, |count| {
        decode(
            CODEC,
            format!(
                "@a>req:op{{{}|schema:TX}}",
                fields(count - 1, |n| format!("k{n}:1")).join("|")
            ),
        )
    });
    assert_edge(ErrorKind::TooManyFields, 1024, |count| {
        let payload = fields(count - 1, |n| format!("\"k{n}\":1")).join(",");
        encode(
            CODEC,
            &message(&format!(
                r#"{{{payload},"currency":"USD"}},"schema_code":"TX""#
            )),
            Form::Canonical,
        )
    });
}

#[test]
fn size_leaves_out_the_blanks_around() {
    let codec = limited(|limits| limits.with_size(40));
    assert_edge(ErrorKind::TooLarge, 40, |size| {
        decode_value(codec, format!("\u{FEFF} {}\r\n", "x".repeat(size)))
    });
    assert_edge(ErrorKind::TooLarge, 40, |size| {
        encode_value(codec, &"1".repeat(size), Form::Canonical)
    });
    // The frame can outgrow its JSON.
    let hazards = |size: usize| format!("\"{}{}\"", "\u{85}".repeat(5), "x".repeat(size - 32));
    assert_edge(ErrorKind::TooLarge, 40, |size| {
        encode_value(codec, &hazards(size), Form::Canonical)
    });
}

#[test]
fn the_default_size_is_refused_before_anything_is_read() {
    let input = vec![0xFF; (64 << 20) + 1];
    assert_eq!(
        CODEC.decode(&input, &mut [], &mut []).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
    assert_eq!(
        CODEC
            .decode(&input[1..], &mut [], &mut [])
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidUtf8
    );
}

#[test]
fn expansion_is_exact() {
    for text in [
        "[{long_key,g{\"a\tb\"}}|~,|1,\"\n\"|[],{}]",
        "{{k}|x:~|y:$hot.a}",
        "[~,~,{a:false}]",
    ] {
        let len = decode_value(CODEC, text).unwrap().len();
        assert_edge(ErrorKind::ExpandsTooFar, 0, |less| {
            decode_value(
                limited(|limits| limits.with_expanded_size(len - less)),
                text,
            )
        });
    }
}

#[test]
fn expansion_is_refused_before_the_tape_is_full() {
    let text = format!("[{{{}}}{}]", "k".repeat(64), "|1".repeat(100_000));
    let codec = limited(|limits| limits.with_expanded_size(1000));
    let error = codec
        .decode_value(text.as_bytes(), &mut [Node::EMPTY; 100], &mut [])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ExpandsTooFar);
}
