//! The stream reader, beyond the vectors.

mod common;

use accp_core::*;
use common::*;

/// Each item's place and JSON, or its error's kind; the same for pieces of every size.
fn read(
    new: fn() -> StreamReader<[u8; 16]>,
    stream: &str,
    decode: fn(&[u8]) -> Result<String, Error>,
) -> Vec<String> {
    let in_pieces = |size| {
        let (mut reader, mut reports) = (new(), Vec::new());
        let mut report = |reader: &mut StreamReader<[u8; 16]>, item: Result<bool, Error>| {
            let result =
                item.and_then(|_| decode(reader.text()).inspect_err(|error| reader.reject(error)));
            let Position { line, column, .. } = reader.position();
            reports.push(format!(
                "{line}:{column} {}",
                result.unwrap_or_else(|error| format!("{:?}", error.kind()))
            ));
        };
        for mut piece in stream.as_bytes().chunks(size) {
            while let item @ (Ok(true) | Err(_)) = reader.advance(&mut piece) {
                report(&mut reader, item);
            }
        }
        if reader.finish() {
            report(&mut reader, Ok(true));
        }
        reports
    };
    (2..=stream.len())
        .for_each(|size| assert_eq!(in_pieces(size), in_pieces(1), "pieces of {size}"));
    in_pieces(1)
}

fn frames(stream: &str) -> Vec<String> {
    read(
        || StreamReader::frames([0; 16]),
        stream,
        |text| canonical(Codec::new(), text),
    )
}

fn values(stream: &str) -> Vec<String> {
    read(
        || StreamReader::values([0; 16]),
        stream,
        |text| decode_value(Codec::new(), text),
    )
}

#[test]
fn a_frame_too_large_for_the_buffer_is_reported_once_and_skipped() {
    let stream = "@a>req:op{n:123} \r\n@a>req:op{n:1234}\n@a>req:op{t:\"long,\n @x>req:op{}\n\"}\n@b>req:op{}\n";
    assert_eq!(
        frames(stream),
        [
            "1:1 @a>req:op{n:123}",
            "2:1 TooLarge",
            "3:1 TooLarge",
            "6:1 @b>req:op{}"
        ]
    );
}

#[test]
fn blanks_inside_a_frame_are_never_dropped_to_make_it_fit() {
    assert_eq!(frames("@a>req:op{t:\"xxx    \"}\n"), ["1:1 TooLarge"]);
}

#[test]
fn the_size_limit_is_met_at_once() {
    let mut reader = StreamReader::frames([0; 64]).with_limits(Limits::DEFAULT.with_size(10));
    assert_eq!(reader.advance(&mut &b"@a>req:op{"[..]), Ok(false));
    assert_eq!(
        reader.advance(&mut &b"x"[..]).unwrap_err().code(),
        Some(ErrorCode::LIMIT_EXCEEDED)
    );
}

#[test]
fn files_joined_with_their_byte_order_marks_read_whole() {
    assert_eq!(
        frames("\u{FEFF}@a>req:op{}\n\u{FEFF}  @b>req:op{}"),
        ["1:1 @a>req:op{}", "2:3 @b>req:op{}"]
    );
}

#[test]
fn a_stream_and_a_single_call_skip_the_same_marks_and_blanks() {
    for lead in ["\r\u{FEFF}", "\u{FEFF}\u{FEFF}", "\u{FEFF}\r\n\u{FEFF} "] {
        assert_eq!(values(lead), [""; 0]);
        assert_eq!(
            decode_value(Codec::new(), lead).unwrap_err().kind(),
            ErrorKind::UnexpectedEnd
        );
        assert!(values(&format!("{lead}1"))[0].ends_with(" 1"));
        assert_eq!(decode_value(Codec::new(), format!("{lead}1")).unwrap(), "1");
        assert!(frames(&format!("{lead}@a>req:op{{}}"))[0].ends_with(" @a>req:op{}"));
        assert_eq!(
            canonical(Codec::new(), format!("{lead}@a>req:op{{}}")).unwrap(),
            "@a>req:op{}"
        );
        assert_eq!(
            encode_value(Codec::new(), &format!("{lead}1"), Form::Canonical).unwrap(),
            "1"
        );
    }
}

#[test]
fn lone_values_follow_each_other_until_a_syntax_error() {
    let reports = values("，x\n[{a}\n1]\n\n\"@\n\"\n~\n[1,]\n2\n");
    assert_eq!(
        reports,
        [
            "1:1 \"，x\"",
            "2:1 [{\"a\":1}]",
            "5:1 \"@\\n\"",
            "7:1 null",
            "8:1 ExpectedValue"
        ]
    );
    assert_eq!(values("1\n@a\n2\n"), ["1:1 1", "2:1 FrameStartInside"]);
}
