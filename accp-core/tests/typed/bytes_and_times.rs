//! `Bytes` as base64, and `Timestamp` by RFC 3339.

use accp_core::typed::{Bytes, Decode, Encode, Timestamp};
use accp_core::{AccpSchema, ErrorKind};
use proptest::prelude::*;

use crate::{assert_round_trip, common};

fn text_of(value: &impl Encode) -> String {
    common::written(|out| value.encode_value(out)).unwrap()
}

fn decode<T: for<'a> Decode<'a>>(text: &str) -> Result<T, ErrorKind> {
    T::decode_value(text.as_bytes(), &mut []).map_err(|error| error.kind())
}

#[test]
fn bytes_are_spelled_as_rfc_4648_has_them() {
    let texts = ["\"\"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE="];
    for (len, text) in texts.into_iter().enumerate() {
        let bytes = &b"foobar"[..len];
        assert_eq!(text_of(&Bytes(bytes)), text);
        assert_eq!(decode(text), Ok(Bytes(bytes.to_vec())));
    }
    assert_eq!(decode("~"), Ok(Bytes(vec![])));
    assert_eq!(decode(r#""\/\u002f//""#), Ok(Bytes([0xFF; 3])));
}

#[test]
fn base64_has_one_spelling_and_keeps_its_bound() {
    for text in "Zg Zg= Zh== Zm9= Z=== ==== Zg==Zg== -_-_ Zm9vY Zm9v= é \"Zm\\n9v\"".split(' ') {
        let outcome = decode::<Bytes<Vec<u8>>>(text);
        assert_eq!(outcome, Err(ErrorKind::InvalidValue), "{text}");
    }
    type Two = Bytes<heapless::Vec<u8, 2>>;
    assert_eq!(decode::<Two>("Zm9v"), Err(ErrorKind::OutOfRange));
    assert_eq!(decode::<Two>("1234"), Err(ErrorKind::WrongType));
    assert_eq!(decode::<Bytes<[u8; 2]>>("Zg=="), Err(ErrorKind::WrongType));
    assert_eq!(Two::MAX_LEN, Some(6));
}

#[test]
fn base64_is_quoted_where_any_text_would_be() {
    let letters = ["1", "e", "E", "+", "/"];
    let mut texts = vec![String::new()];
    for _ in 0..4 {
        let longer = |text: &String| letters.map(|letter| format!("{text}{letter}"));
        texts = texts.iter().flat_map(longer).collect();
    }
    let more = [
        "true", "null", "truetrue", "1234e+56", "12345678", "1234AA==",
    ];
    for text in texts.iter().map(String::as_str).chain(more) {
        let bytes: Bytes<Vec<u8>> = decode(&format!("\"{text}\"")).unwrap();
        assert_eq!(text_of(&bytes), text_of(&text));
    }
}

#[test]
fn times_are_read_in_any_zone_and_written_in_utc() {
    for (text, seconds, written) in [
        ("0000-01-01T00:00:00Z", -62167219200, None),
        ("9999-12-31T23:59:59.999999999Z", 253402300799, None),
        ("1969-12-31T23:59:59.000000001Z", -1, None),
        ("2000-02-29T00:00:10Z", 951782410, None),
        (
            "2026-01-02t03:04:05.500z",
            1767323045,
            Some("2026-01-02T03:04:05.5Z"),
        ),
        (
            "1970-01-01T00:00:00.0000000000-00:00",
            0,
            Some("1970-01-01T00:00:00Z"),
        ),
        (
            "1970-01-01T00:00:00+05:30",
            -19800,
            Some("1969-12-31T18:30:00Z"),
        ),
        (
            "1970-01-01T00:00:00-23:59",
            86340,
            Some("1970-01-01T23:59:00Z"),
        ),
    ] {
        let time: Timestamp = decode(text).unwrap();
        assert_eq!(time.seconds(), seconds, "{text}");
        assert_eq!(text_of(&time), written.unwrap_or(text));
    }
}

#[test]
fn what_is_no_time_is_refused() {
    for text in [
        "2026-01-02",
        "2026-01-02 03:04:05Z",
        "2026-01-02T03:04:05",
        "2026-01-02T03:04:05Zx",
        "2026-01-02T03:04:05.Z",
        "2026-01-02T03:04:05.0000000001Z",
        "2026-01-02T03:04:05+0100",
        "2026-01-02T03:04:05+24:00",
        "2026-01-02T24:00:00Z",
        "2016-12-31T23:59:60Z",
        "2026-00-02T03:04:05Z",
        "2026-13-02T03:04:05Z",
        "2026-01-00T03:04:05Z",
        "2026-04-31T03:04:05Z",
        "1900-02-29T03:04:05Z",
    ] {
        assert_eq!(
            decode::<Timestamp>(text),
            Err(ErrorKind::InvalidValue),
            "{text}"
        );
    }
    for text in ["0000-01-01T00:00:00+00:01", "9999-12-31T23:59:59-00:01"] {
        assert_eq!(decode::<Timestamp>(text), Err(ErrorKind::OutOfRange));
    }
    assert!(Timestamp::new(0, 1_000_000_000).is_err());
}

#[test]
fn each_month_starts_and_ends_where_counting_its_days_says() {
    let mut seconds = Timestamp::MIN.seconds();
    for year in 0..10_000 {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let lengths = [
            31,
            28 + i64::from(is_leap),
            31,
            30,
            31,
            30,
            31,
            31,
            30,
            31,
            30,
            31,
        ];
        for (month, days) in (1..).zip(lengths) {
            let first = (seconds, format!("{year:04}-{month:02}-01T00:00:00Z"));
            seconds += days * 86_400;
            let last = (
                seconds - 1,
                format!("{year:04}-{month:02}-{days}T23:59:59Z"),
            );
            for (seconds, text) in [first, last].into_iter().filter(|_| year % 11 == 0) {
                let time = Timestamp::new(seconds, 0).unwrap();
                assert_eq!((time.to_string(), text.parse()), (text, Ok(time)));
            }
        }
    }
}

#[derive(AccpSchema, Debug, PartialEq)]
#[accp(code = "SG")]
struct Signed {
    #[accp(default_accp = "1970-01-01T00:00:00Z")]
    at: Timestamp,
    #[accp(default_accp = "AQI=")]
    key: Bytes<heapless::Vec<u8, 40>>,
}

#[test]
fn both_can_have_defaults() {
    let key = Bytes([1, 2].into());
    let at = Timestamp::UNIX_EPOCH;
    assert_round_trip(&Signed { at, key }, "{schema:SG}");
}

proptest! {
    #![proptest_config(accp_testkit::generate::seeded(300))]

    #[test]
    fn both_come_back_by_every_reader(
        seconds in Timestamp::MIN.seconds()..=Timestamp::MAX.seconds(),
        nanos in 1..1_000_000_000u32,
        key in prop::collection::vec(any::<u8>(), 3..=40),
    ) {
        let at = Timestamp::new(seconds, nanos).unwrap();
        let key = Bytes(key.into_iter().collect());
        let payload = format!("{{at:{at}|key:{}|schema:SG}}", text_of(&key));
        prop_assert!(payload.len() <= Signed::MAX_PAYLOAD_LEN);
        assert_round_trip(&Signed { at, key }, &payload);
    }
}

#[test]
fn times_turn_into_the_system_s_and_back() {
    let system = std::time::UNIX_EPOCH - std::time::Duration::from_millis(1500);
    let time = Timestamp::try_from(system).unwrap();
    assert_eq!(time.to_string(), "1969-12-31T23:59:58.5Z");
    assert_eq!(time.try_into(), Ok(system));
}
