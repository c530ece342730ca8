//! Cutting text into chunks, and joining them again.

use accp_core::profile::{Chunk, Reassembler, split};
use accp_core::{Envelope, ErrorKind};
use accp_testkit::generate::{seeded, text};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{frame_of, with_frame};

fn chunk(index: u32, data: &str) -> Chunk<'_> {
    Chunk::new("x", index, data)
}

fn last(index: u32, data: &str) -> Chunk<'_> {
    Chunk {
        is_final: true,
        ..chunk(index, data)
    }
}

#[test]
fn a_missing_chunk_is_named() {
    let mut streams = Reassembler::new([0; 256]);
    for chunk in [chunk(0, "a"), chunk(1, "b"), last(3, "d")] {
        assert_eq!(streams.accept_chunk("bot", "c", &chunk), Ok(None));
    }
    let stream = streams.unfinished().next().unwrap();
    assert_eq!((stream.sender, stream.stream_id), ("bot", "c"));
    assert_eq!(
        stream.to_string(),
        "the stream lacks chunk 2 and has 3 of 4"
    );
}

#[test]
fn every_kind_of_conflict_is_reported_and_drops_the_stream() {
    let of = |total, index| Chunk {
        total_chunks: Some(total),
        ..chunk(index, "a")
    };
    for (first, second) in [
        (chunk(0, "a"), chunk(0, "b")),
        (last(0, "a"), last(0, "b")),
        (of(3, 0), of(4, 1)),
        (of(3, 0), last(1, "a")),
        (last(1, "a"), chunk(2, "a")),
        (chunk(5, "a"), last(1, "a")),
        (chunk(0, "a"), of(0, 0)),
        (chunk(0, "a"), last(u32::MAX, "a")),
    ] {
        let mut streams = Reassembler::new([0; 256]);
        streams.accept_chunk("bot", "c", &first).unwrap();
        let error = streams.accept_chunk("bot", "c", &second).unwrap_err();
        assert_eq!(
            (error.kind(), error.subject()),
            (ErrorKind::ConflictingChunk, Some("c")),
            "{second:?}"
        );
        assert!(!streams.forget("bot", "c"));
    }
}

#[test]
fn a_full_buffer_refuses_a_chunk_and_keeps_the_rest() {
    let mut streams = Reassembler::new([0; 160]);
    let long = "x".repeat(50);
    streams.accept_chunk("a", "1", &chunk(0, &long)).unwrap();
    assert_eq!(
        streams
            .accept_chunk("a", "2", &last(0, &long))
            .unwrap_err()
            .kind(),
        ErrorKind::StorageFull
    );
    assert_eq!(
        streams.accept_chunk("a", "1", &last(1, "y")),
        Ok(Some(&*format!("{long}y")))
    );
    assert_eq!(
        streams.accept_chunk("a", "2", &last(0, &long)),
        Ok(Some(&*long))
    );
}

#[test]
fn the_bounds_hold_for_a_buffer_that_grows() {
    let mut streams = Reassembler::new(Vec::new());
    streams.set_bounds(2, 1000);
    let mut accept = |id, chunk: Chunk| {
        streams
            .accept_chunk("a", id, &chunk)
            .map(drop)
            .map_err(|error| error.kind())
    };
    assert_eq!(accept("1", chunk(4_000_000_000, "a")), Ok(()));
    assert_eq!(
        accept("2", chunk(0, &"x".repeat(1000))),
        Err(ErrorKind::StorageFull)
    );
    assert_eq!(accept("2", chunk(0, "a")), Ok(()));
    assert_eq!(accept("3", chunk(0, "a")), Err(ErrorKind::StorageFull));
}

#[test]
fn frames_join_by_sender_and_correlation_id() {
    let mut streams = Reassembler::new([0; 256]);
    let mut accept = |text: &str| {
        with_frame(text, |frame| {
            streams.accept(frame).map(|text| text.map(str::to_owned))
        })
    };
    assert_eq!(
        accept(&frame_of(&chunk(0, "1"), Some(Envelope::new("m1", 1, 0))).unwrap()),
        Ok(None)
    );
    assert_eq!(
        accept("@b>stream:x{d:other|idx:1|is_final:true|schema:ST}[mid:m2,seq:2,ts:0,cid:m1]"),
        Ok(None)
    );
    assert_eq!(
        accept("@a>stream:x{d:x|idx:1|schema:ST|tot:2}[mid:m2,seq:2,ts:0,cid:m1]"),
        Ok(Some("1x".into()))
    );
    assert_eq!(
        accept("@a>stream:x{d:x|idx:0|schema:ST}")
            .unwrap_err()
            .kind(),
        ErrorKind::MissingEnvelope
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn streams_join_whatever_the_order(
        texts in vec(vec(text(), 0..5).prop_map(|pieces| pieces.concat()), 1..4),
        max_bytes in 0..12usize,
        knows_total in any::<bool>(),
        order in vec(any::<u16>(), 64),
    ) {
        let (mut arrivals, mut needed) = (Vec::new(), 16);
        for (stream, text) in texts.iter().enumerate() {
            needed += 32 + 2 + text.len();
            for chunk in split("x", text, max_bytes) {
                prop_assert!(chunk.data.len() <= max_bytes || chunk.data.chars().count() == 1);
                let chunk = Chunk { total_chunks: chunk.total_chunks.filter(|_| knows_total), ..chunk };
                needed += 8;
                for _ in 0..=order[arrivals.len() % 64] % 2 {
                    arrivals.push((order[arrivals.len() * 7 % 64], stream, chunk));
                }
            }
        }
        arrivals.sort_by_key(|arrival| arrival.0);

        let mut buffer = vec![0; needed];
        let mut streams = Reassembler::new(&mut buffer[..]);
        let mut joined = vec![Vec::new(); texts.len()];
        for (_, stream, chunk) in arrivals {
            joined[stream].extend(streams.accept_chunk("a", &stream.to_string(), &chunk).unwrap().map(str::to_owned));
        }
        prop_assert_eq!(joined, texts.iter().map(|text| vec![text.clone()]).collect::<Vec<_>>());
        prop_assert_eq!(streams.unfinished().count(), 0);
    }
}

#[test]
fn many_chunks_join_in_any_order() {
    const COUNT: u32 = 3001;
    let data = |index: u32| "é".repeat(index as usize % 3) + &index.to_string();
    let whole: String = (0..COUNT).map(data).collect();
    let orders: [fn(u32) -> u32; 3] = [
        |place| COUNT - 1 - place,
        |place| (place + 1) % COUNT,
        |place| place * 1237 % COUNT,
    ];
    for order in orders {
        let mut streams = Reassembler::new(Vec::leak(vec![0; 64 << 10]));
        let mut has_come = vec![false; COUNT as usize];
        for place in 0..COUNT {
            let (index, text) = (order(place), data(order(place)));
            let piece = Chunk {
                total_chunks: Some(COUNT),
                ..chunk(index, &text)
            };
            let joined = streams.accept_chunk("bot", "c", &piece).unwrap();
            assert_eq!(joined, (place + 1 == COUNT).then_some(&*whole));
            assert_eq!(streams.accept_chunk("bot", "c", &piece), Ok(None));
            has_come[index as usize] = true;
            let missing = streams
                .unfinished()
                .next()
                .map(|stream| stream.first_missing as usize);
            assert_eq!(missing, has_come.iter().position(|has_come| !has_come));
        }
    }
}
