//! A derived type reads straight from the input what it reads from the tape, and writes what the
//! dynamic encoder does.
#![no_main]

use std::collections::BTreeMap;

use accp_core::typed::{Decimal, Reference, decode_header};
use accp_core::{AccpSchema, Codec, Form, Node};
use accp_fuzz::assert_blames;
use accp_fuzz::calls::{buffers, canonical, write, written};

#[derive(AccpSchema, Debug, PartialEq)]
#[accp(code = "FZ")]
struct Everything<'a> {
    #[accp(abbrev = "sev", default = "medium")]
    severity: &'a str,
    #[accp(default = 5)]
    priority: u8,
    d: Option<i128>,
    #[accp(omit_none)]
    ratio: Option<f64>,
    amount: Option<Decimal>,
    link: Option<Reference<'a>>,
    pair: Option<(char, [bool; 2])>,
    rows: Option<Vec<Row<'a>>>,
    keyed: Option<BTreeMap<String, Row<'a>>>,
    states: Option<Vec<State>>,
}

#[derive(AccpSchema, Debug, PartialEq)]
struct Row<'a> {
    a: i64,
    #[accp(alias = "name")]
    b: Option<&'a str>,
    c: Option<Box<Row<'a>>>,
    #[accp(default = [])]
    e: Vec<f32>,
}

#[derive(AccpSchema, Debug, PartialEq)]
enum State {
    Open,
    Held(String),
    Moved { x: i8, y: Option<u64> },
}

/// It has no code, so most frames are its own, and it skips most of what they hold.
#[derive(AccpSchema, Debug, PartialEq)]
struct Sparse<'a> {
    data: Option<Vec<Row<'a>>>,
    message: Option<String>,
}

macro_rules! check {
    ($type:ident, $input:expr) => {{
        let codec = Codec::new().with_registry($type::REGISTRY);
        let input: &[u8] = $input;
        let needs = codec.decode_needs(input);
        let (mut nodes, mut scratch) = buffers(needs);
        let mut own_scratch = vec![0; 2 * needs.scratch + input.len()];
        let frame = codec.decode(input, &mut nodes, &mut scratch);
        let from_tape = frame
            .as_ref()
            .ok()
            .and_then(|frame| Some((frame.header(), $type::from_frame(frame).ok()?)));
        let direct = $type::decode(input, &mut own_scratch);
        assert_eq!(direct.as_ref().ok(), from_tape.as_ref(), "{direct:?}");
        if let Some((header, value)) = from_tape {
            let text = written(|out| value.encode(&header, out)).unwrap();
            assert_eq!(canonical(codec, &text).unwrap(), text);
            let mut nodes = vec![Node::EMPTY; 64 + 16 * text.len()];
            let mut scratch = vec![0; 64 + 8 * text.len()];
            let compact = write(
                value.draft(&codec, &header, &mut nodes, &mut scratch),
                Form::Compact,
            )
            .unwrap();
            assert_eq!(canonical(codec, &compact).unwrap(), text);
            for text in [text, compact] {
                assert_eq!(
                    $type::decode(text.as_bytes(), &mut scratch).unwrap().1,
                    value,
                    "{text}"
                );
            }
        }
    }};
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check!(Everything, input);
    check!(Sparse, input);

    let codec = Codec::new();
    let mut own_scratch = vec![0; input.len()];
    let (mut nodes, mut scratch) = buffers(codec.decode_needs(input));
    let header = decode_header(input, &mut own_scratch);
    if let Ok(frame) = codec.decode(input, &mut nodes, &mut scratch) {
        assert_eq!(header, Ok(frame.header()));
    } else if let Err(error) = header {
        assert_blames(&error, input);
    }
});
