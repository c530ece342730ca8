//! Each profile's route, defaults and reader.

use accp_core::profile::{
    Chat, Chunk, Failure, Message, Plain, Report, Task, ToolCall, ToolResult, Transaction,
};
use accp_core::{
    AccpSchema, Codec, Dynamic, Envelope, Error, ErrorCode, ErrorKind, Intent, Node, Number,
};
use accp_testkit::generate::{seeded, text};
use proptest::option;
use proptest::prelude::*;

use crate::common::written;
use crate::{frame_of, with_frame};

#[test]
fn each_profile_has_its_route_and_leaves_its_defaults_out() {
    let amount = Number::new("0.10").unwrap();
    let cases: [(&dyn Message, &str); 9] = [
        (&Chat::new("hi"), "@a>done:chat{content:hi|schema:CH}"),
        (
            &ToolCall::from_json("t", "{}"),
            "@a>req:tool{args:{}|schema:TC|tool:t}",
        ),
        (
            &ToolResult::new("t", Dynamic::Null),
            "@a>done:tool{res:~|schema:TC|tool:t}",
        ),
        (
            &ToolResult::failed("t", ErrorCode::TIMEOUT),
            "@a>fail:tool{code:E3001|schema:TC|stat:error|tool:t}",
        ),
        (
            &Transaction::new("7", amount),
            r#"@a>req:transaction{amt:0.10|schema:TX|txn:"7"}"#,
        ),
        (
            &Task::new("me", "rest"),
            "@a>req:task{assignee:me|schema:TA|task:rest}",
        ),
        (
            &Report::new(amount),
            "@a>done:report{revenue:0.10|schema:SR}",
        ),
        (
            &Chunk::new("answer", 0, "x"),
            "@a>stream:answer{d:x|idx:0|schema:ST}",
        ),
        (
            &Plain::new(Intent::Qry, "x", Dynamic::Json(r#"{"lang":"en"}"#)).with_schema("CH"),
            "@a>qry:x{schema:CH}",
        ),
    ];
    for (message, expected) in cases {
        assert_eq!(frame_of(message, None).unwrap(), expected);
    }
}

#[test]
fn readers_restore_defaults_on_any_route() {
    with_frame("@a>esc:x{amt:5|extra:1|schema:TX|txn:t}", |frame| {
        let expected = Transaction::new("t", Number::new("5").unwrap());
        assert_eq!((expected.currency, expected.status), ("USD", "pending"));
        assert_eq!(Transaction::read(frame), Ok(expected));
    });
    with_frame("@a>esc:x{assignee:me|schema:TA|task:rest}", |frame| {
        let Dynamic::Decoded(deps) = Task::read(frame).unwrap().deps else {
            panic!("deps are decoded")
        };
        assert!(deps.as_array().unwrap().is_empty());
    });
    with_frame("@a>done:tool{res:~|schema:TC|tool:t}", |frame| {
        let result = ToolResult::read(frame).unwrap();
        assert_eq!(
            (result.status, result.result().unwrap().is_null()),
            ("ok", true)
        );
    });
}

#[test]
fn a_reader_names_what_is_wrong() {
    let refusal = |text| with_frame(text, |frame| Chat::read(frame).unwrap_err());
    let missing = refusal("@a>done:chat{schema:CH}");
    assert_eq!(
        (missing.kind(), missing.subject()),
        (ErrorKind::MissingField, Some("content"))
    );
    assert_eq!(
        refusal("@a>done:chat{content:x|schema:CH|turn:two}").subject(),
        Some("turn")
    );
    assert_eq!(
        refusal("@a>done:chat{content:x|schema:TX}").code(),
        Some(ErrorCode::TYPE_MISMATCH)
    );
}

#[test]
fn text_that_is_not_json_can_be_kept_but_not_embedded() {
    let cut = r#"{"query": "la"#;
    assert_eq!(
        frame_of(&ToolCall::from_json("t", cut), None)
            .unwrap_err()
            .code(),
        Some(ErrorCode::PARSE_ERROR)
    );
    with_frame(
        &frame_of(&ToolCall::verbatim("t", cut), None).unwrap(),
        |frame| {
            assert_eq!(
                ToolCall::read(frame).unwrap().arguments().unwrap().as_str(),
                Ok(cut)
            );
        },
    );
}

#[test]
fn retry_follows_the_code_and_an_unknown_code_is_carried() {
    for code in ErrorCode::ALL
        .iter()
        .copied()
        .chain(ErrorCode::parse("E7001"))
    {
        let text = frame_of(&Failure::new(code, "a b"), None).unwrap();
        let retry = if [3001, 4002, 9999].contains(&code.number()) {
            "retry:true|"
        } else {
            ""
        };
        assert_eq!(
            text,
            format!("@a>fail:error{{code:{code}|msg:a b|{retry}schema:ER}}")
        );
        with_frame(&text, |frame| {
            assert_eq!(Failure::read(frame), Ok(Failure::new(code, "a b")))
        });
    }
}

#[test]
fn an_error_frame_names_its_cause_and_keeps_the_request_s_correlation() {
    let failure = Failure {
        backoff_ms: Some(50),
        ..Failure::new(ErrorCode::DUPLICATE, "")
    }
    .caused_by("m1");
    let mut envelope = Envelope::new("m2", 1, 0);
    let payload = r#"@a>fail:error{backoff_ms:50|code:E3002|msg:""|schema:ER}"#;
    assert_eq!(
        frame_of(&failure, Some(envelope)).unwrap(),
        format!("{payload}[mid:m2,seq:1,ts:0,cid:m1,aid:m1]")
    );
    envelope.correlation_id = Some("c");
    assert_eq!(
        frame_of(&failure, Some(envelope)).unwrap(),
        format!("{payload}[mid:m2,seq:1,ts:0,cid:c,aid:m1]")
    );
    assert_eq!(
        frame_of(&failure, None).unwrap_err().kind(),
        ErrorKind::MissingEnvelope
    );
}

#[test]
fn a_failed_tool_never_reads_as_a_success() {
    for (text, status) in [
        ("@a>fail:tool{res:boom|schema:TC|tool:t}", "error"),
        ("@a>fail:tool{schema:TC|stat:late|tool:t}", "late"),
        ("@a>done:tool{schema:TC|tool:t}", "ok"),
    ] {
        with_frame(text, |frame| {
            assert_eq!(ToolResult::read(frame).unwrap().status, status)
        });
    }
}

#[test]
fn any_codec_error_is_an_error_frame() {
    let error = Codec::new()
        .decode(b"@a>shout:x{}", &mut [Node::EMPTY; 8], &mut [])
        .unwrap_err();
    let expected = "@a>fail:error{code:E1002|msg:unknown intent: `shout` at byte 3|schema:ER}";
    assert_eq!(frame_of(&error, None).unwrap(), expected);
    assert!(
        frame_of(&Error::new(ErrorKind::NodesTooFew), None)
            .unwrap()
            .contains("code:E1901")
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_text_survives_by_both_paths(
        (role, content, lang) in (text(), text(), text()),
        turn in option::of(any::<u64>()),
        reply_to in option::of(text()),
    ) {
        let chat = Chat { role: &role, content: &content, turn, lang: &lang, reply_to: reply_to.as_deref() };
        let text = frame_of(&chat, None).unwrap();
        prop_assert_eq!(&written(|out| chat.encode(&chat.header("a"), out)).unwrap(), &text);
        with_frame(&text, |frame| assert_eq!(Chat::read(frame), Ok(chat)));

        let failure = Failure::new(ErrorCode::TIMEOUT, &content);
        with_frame(&frame_of(&failure, None).unwrap(), |frame| assert_eq!(Failure::read(frame), Ok(failure)));
    }
}
