//! Nothing is lost, on generated values and on real traffic, and no input causes a panic.

mod common;

use accp_core::{Codec, ErrorKind, Form};
use accp_testkit::generate::{self, seeded};
use accp_testkit::{Json, corpus};
use common::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const CODEC: Codec = Codec::new();

fn assert_survives(message: &Json, json: &str) {
    let [plain, compact] = FORMS.map(|form| encode(CODEC, json, form).unwrap());
    assert!(
        compact.len() <= plain.len() && !compact.contains("\n@") && !plain.contains('\n'),
        "{compact}"
    );
    for frame in [&plain, &compact] {
        let back = decode(CODEC, frame).unwrap_or_else(|error| panic!("{error}: {frame}"));
        assert_eq!(&Json::parse(&back), message, "{frame}");
        assert_eq!(canonical(CODEC, frame).unwrap(), plain);
    }
    assert_eq!(
        canonical(CODEC, compact.replace('\n', "\r\n")).unwrap(),
        plain
    );
}

#[test]
fn every_corpus_message_survives() {
    for line in corpus().into_iter().flatten().flat_map(|(_, lines)| lines) {
        // A recorded envelope holds only a session's id; the program fills in the rest.
        let message = Json::parse(&line).without("envelope");
        let json = if line.contains("\"envelope\"") {
            message.to_string()
        } else {
            line
        };
        assert_survives(&message, &json);
    }
}

fn edits() -> impl Strategy<Value = Vec<(Index, usize, Option<u8>)>> {
    let byte = prop_oneof![4 => select(&b"@>:|,{}[]\"\\\n\r \t~$0-e.u"[..]), 1 => any::<u8>()];
    vec(
        (any::<Index>(), 0..3usize, proptest::option::of(byte)),
        1..4,
    )
}

fn mutate(text: String, edits: &[(Index, usize, Option<u8>)]) -> Vec<u8> {
    let mut bytes = text.into_bytes();
    for (place, removed, inserted) in edits {
        let at = place.index(bytes.len() + 1);
        bytes.splice(at..(at + removed).min(bytes.len()), *inserted);
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn generated_messages_survive(message in generate::message()) {
        assert_survives(&message, &message.to_string());
    }

    #[test]
    fn generated_values_survive(value in generate::value()) {
        for form in FORMS {
            let text = encode_value(CODEC, &value.to_string(), form).unwrap();
            prop_assert_eq!(&Json::parse(&decode_value(CODEC, &text).unwrap()), &value, "{}", text);
        }
    }

    #[test]
    fn a_stream_gives_back_its_frames(messages in vec(generate::message(), 1..3), size in 1..40usize) {
        let frames = |form| messages.iter().map(move |message| encode(CODEC, &message.to_string(), form).unwrap());
        let stream: String = frames(Form::Compact).map(|frame| frame + "\n").collect();
        prop_assert_eq!(read_stream(stream.as_bytes(), size), frames(Form::Canonical).map(Some).collect::<Vec<_>>());
    }

    #[test]
    fn a_mutated_frame_is_refused_or_has_a_fixed_point(message in generate::message(), all in vec(edits(), 12)) {
        let frame = encode(CODEC, &message.to_string(), Form::Compact).unwrap();
        for edits in all {
            let mutated = mutate(frame.clone(), &edits);
            match canonical(CODEC, &mutated) {
                Ok(plain) => {
                    prop_assert_eq!(&canonical(CODEC, &plain).unwrap(), &plain);
                    let json = |frame: &[u8]| Json::parse(&decode(CODEC, frame).unwrap());
                    prop_assert_eq!(json(plain.as_bytes()), json(&mutated));
                }
                Err(error) => prop_assert!(error.code().is_some() && error.offset() <= Some(mutated.len()), "{error}"),
            }
            prop_assert_eq!(read_stream(&mutated, 3), read_stream(&mutated, 4096));
        }
    }

    #[test]
    fn mutated_json_is_judged_as_serde_json_does(value in generate::value(), all in vec(edits(), 12)) {
        for edits in all {
            let Ok(json) = String::from_utf8(mutate(value.to_string(), &edits)) else { continue };
            let ours = encode_value(CODEC, &json, Form::Compact).map(|text| decode_value(CODEC, text).unwrap());
            prop_assert_eq!(ours.ok().map(|back| Json::parse(&back)), Json::try_parse(&json).ok(), "{}", json);
        }
    }
}

#[test]
fn of_several_repeated_keys_the_last_is_blamed_on_every_build() {
    for others in 0..40 {
        let tail: String = (0..others).map(|number| format!("|k{number}:1")).collect();
        let head = "@a>req:op{k0x:1|k2x:1|k53:1|k54:1|k55:1|k56:1|k57:1|k58:1|k59:1|k59:1|k55:1|k56:1|k57:1|k58:1|";
        let error = decode(Codec::new(), format!("{head}k54:1{tail}}}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::RepeatedKey);
        assert_eq!(
            (error.subject(), error.offset()),
            (Some("k54"), Some(head.len())),
            "with {others} more keys"
        );
    }
}
