//! Derived types, against the dynamic codec and serde_json.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod allocation;
mod attributes;
mod bytes_and_times;
mod decimal;
mod definition;
mod errors;
mod evolution;
mod json_schema;
mod peers;
mod quick;
mod real_types;
mod static_text;
mod strict_serde;
mod validation;

use accp_core::{AccpSchema, Codec, Error, Form, Header, Intent, Node};

const HEADER: Header = Header::new("a", Intent::Req, "op");

fn encoded(value: &impl AccpSchema) -> String {
    common::written(|out| value.encode(&HEADER, out)).unwrap()
}

fn drafted(value: &impl AccpSchema, form: Form) -> Result<String, Error> {
    let (mut nodes, mut scratch) = (vec![Node::EMPTY; 1 << 13], vec![0; 1 << 16]);
    common::write(
        value.draft(&Codec::new(), &HEADER, &mut nodes, &mut scratch),
        form,
    )
}

fn frame(payload: &str) -> String {
    format!("@a>req:op{payload}")
}

/// Reads a frame straight from the input, with exactly the scratch that is asked for, and again through the tape.
/// The two must agree.
fn read<T>(text: &str) -> Result<T, Error>
where
    T: AccpSchema + accp_core::typed::Decode<'static> + PartialEq + std::fmt::Debug,
{
    let input: &'static [u8] = text.to_owned().leak().as_bytes();
    let needed = T::decode(input, &mut [])
        .err()
        .and_then(|error| error.needed())
        .unwrap_or(0);
    let direct = T::decode(input, vec![0; needed].leak());

    let codec = Codec::new().with_registry(T::REGISTRY);
    let (nodes, scratch) = common::buffers(codec.decode_needs(input));
    let taped = codec
        .decode(input, nodes.leak(), scratch.leak())
        .and_then(|frame| {
            let frame = Box::leak(Box::new(frame));
            Ok((frame.header(), T::from_frame(frame)?))
        });
    assert_eq!(
        direct.as_ref().ok(),
        taped.as_ref().ok(),
        "{text:?}: {direct:?} and {taped:?}"
    );
    assert!(
        direct
            .as_ref()
            .err()
            .is_none_or(|error| error.code().is_some()),
        "{text:?}: {direct:?}"
    );
    direct.map(|(_, value)| value)
}

/// Checks the payload's text by both writers, and that it reads back.
fn assert_round_trip<T>(value: &T, payload: &str)
where
    T: AccpSchema + accp_core::typed::Decode<'static> + PartialEq + std::fmt::Debug,
{
    assert_eq!(encoded(value), frame(payload));
    assert_eq!(drafted(value, Form::Canonical).unwrap(), frame(payload));
    assert_eq!(&read::<T>(&frame(payload)).unwrap(), value);
}
