//! What a caller sees of a decoded frame, and of an error.

mod common;

use accp_core::*;
use common::*;

const CODEC: Codec = Codec::new();

fn read<T>(text: &str, read: impl FnOnce(Value) -> Result<T, Error>) -> Result<T, ErrorKind> {
    let (mut nodes, mut scratch) = buffers(CODEC.decode_needs(text.as_bytes()));
    read(
        CODEC
            .decode_value(text.as_bytes(), &mut nodes, &mut scratch)
            .unwrap()
            .root(),
    )
    .map_err(|error| error.kind())
}

#[test]
fn integers_are_checked() {
    assert_eq!(read("255", |value| value.as_integer::<u8>()), Ok(255));
    assert_eq!(read("-0", |value| value.as_integer::<u8>()), Ok(0));
    assert_eq!(
        read("-9223372036854775808", |value| value.as_integer()),
        Ok(i64::MIN)
    );
    assert_eq!(
        read("-9223372036854775809", |value| value.as_integer()),
        Ok(i128::from(i64::MIN) - 1)
    );
    assert_eq!(
        read(&u128::MAX.to_string(), |value| value.as_integer()),
        Ok(u128::MAX)
    );
    for text in ["256", "-1", "18446744073709551616"] {
        assert_eq!(
            read(text, |value| value.as_integer::<u8>()),
            Err(ErrorKind::OutOfRange),
            "{text}"
        );
    }
    assert_eq!(
        read("18446744073709551616", |value| value.as_integer::<u64>()),
        Err(ErrorKind::OutOfRange)
    );
    for text in ["1.5", "1e-2", "\"1\"", "007", "~"] {
        assert_eq!(
            read(text, |value| value.as_integer::<i128>()),
            Err(ErrorKind::WrongType),
            "{text}"
        );
    }
}

#[test]
fn a_number_that_is_exactly_whole_is_an_integer() {
    let zeros = "0".repeat(60);
    for (text, expected) in [
        ("10.0", Ok(10)),
        ("1e2", Ok(100)),
        ("-1.250E+2", Ok(-125)),
        ("1200e-2", Ok(12)),
        ("1.5e1", Ok(15)),
        ("-1.5", Err(ErrorKind::WrongType)),
        ("1.50", Err(ErrorKind::WrongType)),
        ("-0.0", Ok(0)),
        ("0e99999999999999999999999", Ok(0)),
        ("0.0e-99999999999999999999999", Ok(0)),
        (&format!("0.{zeros}7e61"), Ok(7)),
        (&format!("7{zeros}e-60"), Ok(7)),
        // A float would make the first even, and the second whole.
        ("9007199254740993.0", Ok(9_007_199_254_740_993)),
        (&format!("1.{zeros}1"), Err(ErrorKind::WrongType)),
        ("1250e-2", Err(ErrorKind::WrongType)),
        ("1e-99999999999999999999999", Err(ErrorKind::WrongType)),
        ("-9.223372036854775808e18", Ok(i64::MIN)),
        ("1e39", Err(ErrorKind::OutOfRange)),
        ("1e99999999999999999999999", Err(ErrorKind::OutOfRange)),
    ] {
        assert_eq!(read(text, |value| value.as_integer()), expected, "{text}");
        let wide = expected.map(i128::from);
        assert_eq!(read(text, |value| value.as_integer()), wide, "{text}");
    }
    assert_eq!(
        read("2.56e2", |value| value.as_integer::<u8>()),
        Err(ErrorKind::OutOfRange)
    );
    assert_eq!(read("1e38", |value| value.as_integer()), Ok(10u128.pow(38)));
}

#[test]
fn floats_never_turn_silently_into_infinity_or_zero() {
    assert_eq!(read("0.1", |value| value.as_f64()), Ok(0.1));
    assert_eq!(read("0.0e999", |value| value.as_f64()), Ok(0.0));
    assert_eq!(
        read("1E400", |value| value.as_f64()),
        Err(ErrorKind::OutOfRange)
    );
    assert_eq!(
        read("1e-400", |value| value.as_f64()),
        Err(ErrorKind::OutOfRange)
    );
    assert_eq!(
        read("1e39", |value| value.as_f32()),
        Err(ErrorKind::OutOfRange)
    );
}

#[test]
fn references_and_text_are_told_apart() {
    assert_eq!(
        read("$warm.x", |value| value.as_reference().map(String::from)).unwrap(),
        "$warm.x"
    );
    assert_eq!(
        read("$warm.x", |value| value.as_str().map(drop)),
        Err(ErrorKind::WrongType)
    );
    assert_eq!(
        read("\"$warm.x\"", |value| value.as_reference().map(drop)),
        Err(ErrorKind::WrongType)
    );
    let json = r#"{"$hot.k":"$warm.x"}"#;
    assert_eq!(
        encode_value(CODEC, json, Form::Canonical).unwrap(),
        r#"{$hot.k:"$warm.x"}"#
    );
    assert_eq!(
        encode_value(CODEC.with_json_references(true), json, Form::Canonical).unwrap(),
        "{$hot.k:$warm.x}"
    );
}

#[test]
fn a_look_up_finds_the_last_of_two_keys_and_a_walk_finds_both() {
    assert_eq!(
        read("{a:1,b:[2],a:3}", |value| value
            .as_map()?
            .require("a")?
            .as_integer()),
        Ok(3)
    );
    assert_eq!(
        read("{a:1,b:[2],a:3}", |value| Ok(value
            .as_map()?
            .iter()
            .map(|(key, _)| key)
            .collect())),
        Ok(String::from("aba"))
    );
    assert_eq!(
        read("[{a,b}|1,[2]|3,]", |value| Ok(value
            .as_array()?
            .get(1)
            .unwrap()
            .as_map()?
            .len())),
        Ok(1)
    );
}

#[test]
fn text_without_escapes_is_borrowed_from_the_input() {
    let input =
        b"@a>req:op{msg:\"x,\ny\"|schema:TX}[ts:2,new:x,seq:18446744073709551615,mid:007,ttl:0]";
    let mut nodes = [Node::EMPTY; 20];
    let frame = CODEC.decode(input, &mut nodes, &mut []).unwrap();
    assert_eq!(
        frame
            .payload()
            .require("message")
            .unwrap()
            .as_str()
            .unwrap()
            .as_ptr(),
        input[15..].as_ptr()
    );
    assert_eq!(
        frame.payload().require("currency").unwrap().as_str(),
        Ok("USD")
    );
    let mut envelope = Envelope::new("007", u64::MAX, 2);
    envelope.time_to_live = Some(0);
    assert_eq!(
        frame.header(),
        Header::new("a", Intent::Req, "op")
            .with_schema("TX")
            .with_envelope(envelope)
    );
}

#[test]
fn a_short_buffer_is_a_status_that_says_what_is_enough() {
    let input = br#"@a>req:op{r:[{a,g{b,c}}|"\n",1,|2,,3]|schema:TA}"#;
    let (mut nodes, mut scratch) = buffers(CODEC.decode_needs(input));
    let mut refusals = 0;
    for len in 0..nodes.len() {
        if let Err(error) = CODEC.decode(input, &mut nodes[..len], &mut scratch) {
            assert_eq!(
                (error.kind(), error.code(), error.needed()),
                (ErrorKind::NodesTooFew, None, Some(nodes.len()))
            );
            refusals += 1;
        }
    }
    assert!((20..nodes.len()).contains(&refusals), "{refusals}");
    let error = CODEC.decode(input, &mut nodes, &mut []).unwrap_err();
    assert_eq!(
        (error.kind(), error.needed()),
        (ErrorKind::ScratchTooSmall, Some(scratch.len()))
    );
}

#[test]
fn errors_name_the_cause_and_the_place() {
    let of_frame = |frame: &[u8]| decode(CODEC, frame).unwrap_err().to_string();
    assert_eq!(
        of_frame(b"@a>shout:op{}"),
        "E1002: unknown intent: `shout` at byte 3"
    );
    assert_eq!(
        of_frame(b"@a>req:op{pri:1|priority:2}"),
        "E1001: a key stands twice: `priority` at byte 16"
    );
    assert_eq!(
        of_frame(b"@a>req:op{schema:ZZ}"),
        "E1902: unknown schema: `ZZ` at byte 17"
    );
    assert_eq!(
        of_frame(b"@a>req:op{a:caf\xE9}"),
        "E1001: the text is not valid UTF-8 at byte 15"
    );
    assert_eq!(
        of_frame(b"@a>req:op{a:[1,"),
        "E1001: the message is cut short at byte 15"
    );

    let of_json = |from, to| {
        encode(CODEC, &message("{}").replace(from, to), Form::Canonical)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        of_json("{}", "[]"),
        "E1903: the value has the wrong type: `payload` (expected a map) at byte 49"
    );
    assert_eq!(
        of_json("operation", "action"),
        "E1903: unknown field: `action` at byte 32"
    );
    assert_eq!(
        of_json(r#""intent":"req","#, ""),
        "E1903: a required field is missing: `intent`"
    );
    assert!(
        of_json("\"a\"", "\"\"").starts_with("E1903: the value is not allowed here: `agent_id`")
    );
    assert!(of_json("{}", r#"{},"schema_code":"ZZ""#).starts_with("E1902: unknown schema: `ZZ`"));
    assert!(
        of_json("{}", r#"{},"envelope":{"sequence":-1}"#)
            .starts_with("E1903: the value does not fit its type: `sequence`")
    );
    assert_eq!(
        of_json("{}", r#"{},"envelope":{"msg_id":"x"}"#),
        "E1903: a required field is missing: `sequence`"
    );
    assert!(
        of_json("{}", r#"{"a":"\ud83e"}"#)
            .starts_with("E1001: the escape is half a surrogate pair")
    );
}

#[test]
fn a_code_that_is_not_known_is_carried() {
    let code = ErrorCode::parse("E7042").unwrap();
    assert_eq!(
        (code.to_string().as_str(), &code.to_bytes(), code.name()),
        ("E7042", b"E7042", None)
    );
    assert_eq!(
        ErrorCode::parse("E4002").map(ErrorCode::is_retryable),
        Some(true)
    );
    assert_eq!(["E404", "E+404", "e4002"].map(ErrorCode::parse), [None; 3]);
}

#[test]
fn a_bad_row_is_blamed_on_its_cause() {
    // Each fault is at the `^`, which is taken out.
    for (row, kind) in [
        (r#"5^" nail,x"#, ErrorKind::MisquotedCell),
        (r#"x,5^" nail"#, ErrorKind::MisquotedCell),
        (r#""say "^hi"",x"#, ErrorKind::MisquotedCell),
        (r#"x,"say "^"hi""""#, ErrorKind::MisquotedCell),
        (r"C:^\temp,x", ErrorKind::MisquotedCell),
        ("list^[0],x", ErrorKind::MisquotedCell),
        ("x^", ErrorKind::WrongCellCount),
        ("x,y^,z", ErrorKind::WrongCellCount),
    ] {
        let marked = format!("[{{a,b}}\nx,y\n{row}\nx,y]");
        let table = marked.replace('^', "");
        let error = decode_value(Codec::new(), &table).unwrap_err();
        assert_eq!(
            (error.kind(), error.offset()),
            (kind, marked.find('^')),
            "{row}"
        );
    }
}
