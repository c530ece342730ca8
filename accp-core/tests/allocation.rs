//! The core never touches the heap.

use accp_core::*;
use accp_testkit::{CountingAllocator, allocations_in, vectors};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn decoding_and_encoding_allocate_nothing() {
    let text = |file, field| {
        vectors(file)
            .iter()
            .map(|case| case[field].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let sample = include_str!("../../examples/messages.jsonl")
        .lines()
        .map(String::from)
        .collect();
    let (messages, refused) = (
        [text("messages", "json"), sample].concat(),
        text("refused", "frame"),
    );
    let (mut nodes, mut more_nodes) = (vec![Node::EMPTY; 4096], vec![Node::EMPTY; 4096]);
    let [mut scratch, mut more_scratch, mut frame, mut out] = [(); 4].map(|()| vec![0; 4096]);

    let allocations = allocations_in(|| {
        let mut schemas = RegistryBuffer::<64>::new();
        schemas
            .register(&Schema::new(
                "IR",
                &[Field::new("severity").with_abbrev("sev")],
            ))
            .unwrap();
        let codec = Codec::new().with_registry(schemas.registry());
        for (json, form) in messages
            .iter()
            .flat_map(|json| [(json, Form::Canonical), (json, Form::Compact)])
        {
            let len = codec
                .draft_json(json.as_bytes(), &mut nodes, &mut scratch)
                .unwrap()
                .write(form, &mut frame)
                .unwrap();
            let mut reader = StreamReader::frames([0; 1024]);
            assert!(!reader.advance(&mut &frame[..len]).unwrap() && reader.finish());
            let decoded = codec
                .decode(reader.text(), &mut nodes, &mut scratch)
                .unwrap();
            decoded.write_json(&mut out).unwrap();

            let mut builder = Builder::new(&mut more_nodes, &mut more_scratch);
            builder.dynamic(&decoded.payload().as_value().into());
            let again = builder
                .finish_frame(&codec, &decoded.header())
                .unwrap()
                .write(form, &mut out)
                .unwrap();
            assert_eq!(out[..again], frame[..len]);
        }
        assert!(refused.iter().all(|frame| {
            codec
                .decode(frame.as_bytes(), &mut nodes, &mut scratch)
                .is_err()
        }));
    });
    assert_eq!(allocations, 0);
}
