//! A stream gives the same reports at any split, with either line end, and in a buffer of any kind.
#![no_main]

use accp_core::{Error, ErrorKind, Limits, Position, StreamBuffer, StreamReader};
use accp_fuzz::calls::{decode, decode_value};
use accp_fuzz::{CODEC, pieces, seed_of};

/// Where an item starts, and its JSON.
type Report = (Position, Result<String, ErrorKind>);

const NEXT_FRAME: &[u8] = b"@next>ping:x{}";

libfuzzer_sys::fuzz_target!(|stream: &[u8]| {
    let seed = seed_of(stream);
    let split = pieces(stream, seed);
    for holds_frames in [true, false] {
        let growing = |pieces: &[&[u8]]| -> Vec<Report> {
            read(holds_frames, Vec::new(), Limits::DEFAULT, pieces)
        };
        let whole = growing(&[stream]);
        assert_eq!(growing(&split), whole);

        let size = usize::from(seed / 2);
        let limited = read(
            holds_frames,
            Vec::new(),
            Limits::DEFAULT.with_size(size),
            &[stream],
        );
        assert_eq!(
            read(
                holds_frames,
                &mut vec![0; size][..],
                Limits::DEFAULT,
                &split
            ),
            limited
        );

        if !stream.contains(&b'\r') {
            let windows = stream
                .split(|&byte| byte == b'\n')
                .collect::<Vec<&[u8]>>()
                .join(&b"\r\n"[..]);
            assert_eq!(accepted(growing(&[&windows])), accepted(whole.clone()));
        }
        if holds_frames {
            let mut longer = growing(&[stream, b"\n", NEXT_FRAME]);
            assert_eq!(
                longer.pop().unwrap().1.ok(),
                decode(CODEC, NEXT_FRAME).ok(),
                "the reader did not recover"
            );
            assert_eq!(accepted(longer), accepted(whole.clone()));
        }
        // What decodes as a whole is one item.
        if let Ok(json) = to_json(holds_frames, stream) {
            assert_eq!(accepted(whole), [Some(json)]);
        }
    }
});

fn to_json(holds_frames: bool, text: &[u8]) -> Result<String, Error> {
    if holds_frames {
        decode(CODEC, text)
    } else {
        decode_value(CODEC, text)
    }
}

fn accepted(reports: Vec<Report>) -> Vec<Option<String>> {
    reports.into_iter().map(|(_, json)| json.ok()).collect()
}

fn read<B: StreamBuffer>(
    holds_frames: bool,
    buffer: B,
    limits: Limits,
    pieces: &[&[u8]],
) -> Vec<Report> {
    let reader = if holds_frames {
        StreamReader::frames(buffer)
    } else {
        StreamReader::values(buffer)
    };
    let mut reader = reader.with_limits(limits);
    let mut reports: Vec<Report> = Vec::new();
    for (mut piece, is_last) in pieces
        .iter()
        .map(|&piece| (piece, false))
        .chain([(&[][..], true)])
    {
        loop {
            let json = match reader.advance(&mut piece) {
                Ok(false) if !(is_last && reader.finish()) => break,
                Ok(_) => {
                    to_json(holds_frames, reader.text()).inspect_err(|error| reader.reject(error))
                }
                Err(error) => Err(error),
            };
            reports.push((reader.position(), json.map_err(|error| error.kind())));
        }
    }
    reports
}
