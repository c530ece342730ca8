//! Races on files of messages. Every run goes through a whole file, so that no one message can be
//! learnt.

use std::path::{Path, PathBuf};
use std::{fs, io};

use accp_core::{Codec, Form, Needs, Node};
use accp_testkit::Json;

use crate::Role::{Ours, Rival, Yardstick};
use crate::{Race, walk};

const CODEC: Codec<'static> = Codec::new();

/// Lives as long as the races do.
type Messages = &'static [String];

/// Buffers that are used again for every message.
#[derive(Clone)]
pub(crate) struct Buffers {
    nodes: Vec<Node>,
    scratch: Vec<u8>,
    out: Vec<u8>,
}

impl Buffers {
    /// Room for any of the JSON `messages`, and for their frames.
    pub(crate) fn new(messages: &[String]) -> Self {
        let needs = messages
            .iter()
            .map(|json| CODEC.json_needs(json.as_bytes()));
        let nodes = needs.map(|needs: Needs| needs.nodes).max().unwrap_or(0) + 1024;
        let bytes = 2 * messages.iter().map(String::len).max().unwrap_or(0) + 1024;
        Self {
            nodes: vec![Node::EMPTY; nodes],
            scratch: vec![0; bytes],
            out: vec![0; bytes],
        }
    }

    pub(crate) fn encode(&mut self, json: &str, form: Form) -> &[u8] {
        let mut draft = CODEC
            .draft_json(json.as_bytes(), &mut self.nodes, &mut self.scratch)
            .expect("a message");
        let len = draft
            .write(form, &mut self.out)
            .expect("room for the frame");
        &self.out[..len]
    }

    pub(crate) fn decode(&mut self, frame: &str) -> &[u8] {
        let frame = CODEC
            .decode(frame.as_bytes(), &mut self.nodes, &mut self.scratch)
            .expect("a frame");
        let len = frame.write_json(&mut self.out).expect("room for the JSON");
        &self.out[..len]
    }

    fn read(&mut self, frame: &str) -> u64 {
        walk::frame(
            &CODEC
                .decode(frame.as_bytes(), &mut self.nodes, &mut self.scratch)
                .expect("a frame"),
        )
    }

    /// The frames of `messages`, each checked to hold its message.
    pub(crate) fn frames(&mut self, messages: &[String], form: Form) -> Messages {
        let checked = |json: &String| -> String {
            let frame = String::from_utf8_lossy(self.encode(json, form)).into_owned();
            assert!(
                Json::parse(&String::from_utf8_lossy(self.decode(&frame))) == Json::parse(json),
                "a value changed"
            );
            frame
        };
        messages.iter().map(checked).collect::<Vec<String>>().leak()
    }
}

fn total(messages: &[String], work: impl FnMut(&str) -> u64) -> u64 {
    messages.iter().map(String::as_str).map(work).sum()
}

pub(crate) fn bytes(messages: &[String]) -> u64 {
    total(messages, |text| text.len() as u64)
}

fn parsed(json: &str) -> serde_json::Value {
    serde_json::from_str(json).expect("JSON")
}

pub(crate) fn races(folder: &Path) -> io::Result<Vec<Race>> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<_>>()?;
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "jsonl")
    });
    paths.sort();
    if paths.is_empty() {
        return Err(io::Error::other("no .jsonl file is there"));
    }
    let mut races: Vec<Race> = Vec::new();
    for path in paths {
        let text = fs::read_to_string(&path)?;
        let lines = text
            .trim_start_matches('\u{FEFF}')
            .lines()
            .filter(|line| !line.trim().is_empty());
        let messages = lines
            .map(prepared)
            .collect::<io::Result<Vec<String>>>()?
            .leak();
        let case = path.file_stem().unwrap_or_default().to_string_lossy();
        races.extend(file_races(&case, messages));
        races.extend(crate::session::races(&case, messages));
    }
    Ok(races)
}

/// The message minified in its own key order, without its envelope, and with its schema's defaults.
fn prepared(line: &str) -> io::Result<String> {
    let mut buffers = Buffers::new(&[line.into()]);
    let mut draft = CODEC
        .draft_json(line.as_bytes(), &mut buffers.nodes, &mut buffers.scratch)
        .map_err(io::Error::other)?;
    let is_plain = draft.envelope().is_none()
        && draft
            .route()
            .is_some_and(|route| route.schema_code.is_none());
    if !is_plain {
        draft.set_envelope(None);
        let len = draft
            .write(Form::Canonical, &mut buffers.out)
            .map_err(io::Error::other)?;
        let frame = String::from_utf8_lossy(&buffers.out[..len]).into_owned();
        return Ok(String::from_utf8_lossy(buffers.decode(&frame)).into_owned());
    }
    let message = CODEC
        .decode_json(line.as_bytes(), &mut buffers.nodes, &mut buffers.scratch)
        .map_err(io::Error::other)?;
    let len = message
        .root()
        .write_json(&mut buffers.out)
        .map_err(io::Error::other)?;
    Ok(String::from_utf8_lossy(&buffers.out[..len]).into_owned())
}

fn file_races(case: &str, json: Messages) -> [Race; 5] {
    let mut buffers = Buffers::new(json);
    let canonical = buffers.frames(json, Form::Canonical);
    let compact = buffers.frames(json, Form::Compact);
    let race = |name: &'static str| -> Race { Race::new(name, case, json.len()) };
    let encode = |form: Form, mut buffers: Buffers| {
        move || total(json, |json| buffers.encode(json, form).len() as u64)
    };
    let mut decoder = buffers.clone();
    let decode = move || total(canonical, |frame| decoder.decode(frame).len() as u64);
    let toon = |json: &str| {
        toon_format::encode_default(&parsed(json))
            .expect("TOON")
            .len() as u64
    };
    [
        tape_decode(race("tape-decode"), json, canonical, buffers.clone()),
        tape_decode(race("compact-decode"), json, compact, buffers.clone()),
        with_rewriters(
            race("json-to-canonical").with(
                Ours,
                "accp",
                bytes(canonical),
                encode(Form::Canonical, buffers.clone()),
            ),
            json,
        ),
        with_rewriters(
            race("canonical-to-json").with(Ours, "accp", bytes(json), decode),
            json,
        ),
        (race("json-to-compact").with(
            Ours,
            "accp",
            bytes(compact),
            encode(Form::Compact, buffers),
        ))
        .with(Rival, "toon-format", total(json, toon), move || {
            total(json, toon)
        }),
    ]
}

fn tape_decode(race: Race, json: Messages, frames: Messages, mut buffers: Buffers) -> Race {
    let answer = total(json, |json| walk::serde(&parsed(json)));
    let our_answer = answer - total(json, |json| walk::member_names(&parsed(json)));
    let ours = move || total(frames, |frame| buffers.read(frame));
    let mut copy = Vec::new();
    let mut simd_buffers = simd_json::Buffers::default();
    let mut spare: Option<simd_json::Tape<'static>> = None;
    let mut simd = move |json: &str| -> u64 {
        // simd-json unescapes in place, so it needs the input to itself.
        json.as_bytes().clone_into(&mut copy);
        let mut tape = spare.take().unwrap_or_else(simd_json::Tape::null);
        simd_json::fill_tape(&mut copy, &mut simd_buffers, &mut tape).expect("JSON");
        let sum = walk::simd(&tape.0);
        spare = Some(tape.reset());
        sum
    };
    let sonic = |json: &str| walk::sonic(&sonic_rs::from_slice(json.as_bytes()).expect("JSON"));
    let validate = |frame: &str| {
        simdutf8::basic::from_utf8(frame.as_bytes())
            .expect("UTF-8")
            .len() as u64
    };
    race.with(Ours, "accp", our_answer, ours)
        .with(Rival, "sonic-rs", answer, move || total(json, sonic))
        .with(Rival, "simd-json", answer, move || total(json, &mut simd))
        .with(Yardstick, "serde_json", answer, move || {
            total(json, |json| walk::serde(&parsed(json)))
        })
        .with(Yardstick, crate::FLOOR, bytes(frames), move || {
            total(frames, validate)
        })
}

/// Adds the peers that parse the JSON and write it again. They respell numbers, so each is checked
/// by value once.
fn with_rewriters(race: Race, json: Messages) -> Race {
    type Rewrite = fn(&[u8], &mut Vec<u8>);
    let sonic: Rewrite = |json, out| {
        sonic_rs::to_writer(
            out,
            &sonic_rs::from_slice::<sonic_rs::Value>(json).expect("JSON"),
        )
        .expect("room")
    };
    let serde: Rewrite = |json, out| {
        serde_json::to_writer(
            out,
            &serde_json::from_slice::<serde_json::Value>(json).expect("JSON"),
        )
        .expect("room");
    };
    [(Rival, "sonic-rs", sonic), (Yardstick, "serde_json", serde)]
        .into_iter()
        .fold(race, |race, (role, name, rewrite)| {
            let mut out: Vec<u8> = Vec::new();
            let answer = total(json, |json| {
                out.clear();
                rewrite(json.as_bytes(), &mut out);
                assert_eq!(
                    walk::serde(&parsed(&String::from_utf8_lossy(&out))),
                    walk::serde(&parsed(json))
                );
                out.len() as u64
            });
            race.with(role, name, answer, move || {
                total(json, |json| {
                    out.clear();
                    rewrite(json.as_bytes(), &mut out);
                    out.len() as u64
                })
            })
        })
}
