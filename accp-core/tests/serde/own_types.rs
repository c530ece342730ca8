//! The crate's own types through serde.

use accp_core::profile::{Chat, Failure, Message, ToolCall, Transaction};
use accp_core::serde::{Framed, from_payload};
use accp_core::typed::Decimal;
use accp_core::{Codec, Envelope, ErrorCode, Form, Header, Intent, Node, Number};
use accp_testkit::{Json, generate};
use proptest::prelude::*;

use crate::common::{buffers, decode, encode_value};
use crate::to_text;

#[test]
fn a_frame_has_the_shape_of_a_message_as_json_and_comes_back() {
    let text =
        "@a>req:task{pri:high|schema:TA|task:[1,2.5,~]}[mid:m,seq:2,ts:3,cid:c,aid:a,sid:s,ttl:9]";
    let (codec, mut nodes, mut scratch, mut out) =
        (Codec::new(), [Node::EMPTY; 32], [0; 64], [0; 128]);
    let json = serde_json::to_string(&codec.decode(text.as_bytes(), &mut nodes, &mut []).unwrap())
        .unwrap();
    assert_eq!(
        Json::parse(&json),
        Json::parse(&decode(codec, text).unwrap())
    );

    let message: Framed<serde_json::Value> = serde_json::from_str(&json).unwrap();
    let len = message
        .draft(&codec, "a", &mut nodes, &mut scratch)
        .unwrap()
        .write(Form::Canonical, &mut out)
        .unwrap();
    assert_eq!(&out[..len], text.as_bytes());
}

#[test]
fn headers_and_profiles_come_back_from_json() {
    macro_rules! comes_back {
        ($value:expr, $json:literal) => {
            assert_eq!(serde_json::to_string(&$value).unwrap(), $json);
            assert_eq!([$value], [serde_json::from_str($json).unwrap()] as [_; 1]);
        };
    }
    let header = Header::new("a", Intent::Ack, "x").with_envelope(Envelope::new("m", 1, 2));
    comes_back!(
        header,
        r#"{"agent_id":"a","intent":"ack","operation":"x","envelope":{"msg_id":"m","sequence":1,"timestamp":2}}"#
    );
    comes_back!(
        Chat::new("hi"),
        r#"{"role":"assistant","content":"hi","lang":"en"}"#
    );
    comes_back!(
        ToolCall::new("add", [1u8, 2]),
        r#"{"tool_name":"add","arguments":[1,2]}"#
    );
    comes_back!(
        Failure::new(ErrorCode::TIMEOUT, "late"),
        r#"{"error_code":"E3001","message":"late","retryable":true}"#
    );
}

#[test]
fn an_amount_keeps_its_spelling_in_a_frame() {
    let mut nodes = [Node::EMPTY; 16];
    let frame = Codec::new()
        .decode(
            b"@a>req:transaction{amt:142.50|schema:TX|txn:t}",
            &mut nodes,
            &mut [],
        )
        .unwrap();
    let expected = "{amount:142.50,currency:USD,status:pending,transaction_id:t}";
    assert_eq!(
        to_text(
            &from_payload::<Transaction>(&frame).unwrap(),
            Form::Canonical
        )
        .unwrap(),
        expected
    );
    assert_eq!(
        to_text(
            &from_payload::<Transaction<Decimal>>(&frame).unwrap(),
            Form::Canonical
        )
        .unwrap(),
        expected
    );
}

#[test]
fn another_format_gets_a_number_only_with_all_its_digits() {
    let to_json = |spelling| serde_json::to_string(&Number::new(spelling).unwrap()).ok();
    for (spelling, json) in [
        ("142.50", "142.5"),
        ("0.10000000000000001", "0.1"),
        ("-0", "-0.0"),
        ("2E3", "2000.0"),
    ] {
        assert_eq!(to_json(spelling).as_deref(), Some(json));
    }
    assert_eq!(
        to_json("-123456789012345678901234567890").as_deref(),
        Some("-123456789012345678901234567890")
    );
    for spelling in ["9007199254740993.0", "0.123456789012345678901", "1E400"] {
        assert_eq!(to_json(spelling), None);
    }
}

#[test]
fn a_reference_stays_one_and_text_stays_text() {
    let (text, mut nodes) = (r#"[$warm.x,"$warm.x"]"#, [Node::EMPTY; 4]);
    let document = Codec::new()
        .decode_value(text.as_bytes(), &mut nodes, &mut [])
        .unwrap();
    assert_eq!(to_text(&document, Form::Canonical).unwrap(), text);
    assert_eq!(
        serde_json::to_string(&document).unwrap(),
        r#"["$warm.x","$warm.x"]"#
    );
}

proptest! {
    #![proptest_config(generate::seeded(200))]

    #[test]
    fn a_decoded_value_serializes_to_the_same_text(value in generate::value()) {
        let text = encode_value(Codec::new(), &value.to_string(), Form::Canonical).unwrap();
        let (mut nodes, mut scratch) = buffers(Codec::new().decode_needs(text.as_bytes()));
        let document = Codec::new().decode_value(text.as_bytes(), &mut nodes, &mut scratch).unwrap();
        prop_assert_eq!(&to_text(&document, Form::Canonical).unwrap(), &text);
    }
}
