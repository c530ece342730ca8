//! The quick parsers against the plain ones.

extern crate std;

use std::prelude::rust_2024::*;
use std::{format, vec};

use accp_testkit::generate::{self, seeded};
use proptest::prelude::*;

use super::filled::Filled;
use super::{decode, from_json, plain, quick};
use crate::wire::node::{raw, tag};
use crate::wire::parse::quick::document;
use crate::wire::scan::wide::Wide;
use crate::wire::tape::Tape;
use crate::{Builder, Codec, Form, Intent, Limits, Node};

const CODEC: Codec = Codec::new();

fn buffers(input: &[u8]) -> (Vec<Node>, Vec<u8>) {
    (
        vec![Node::EMPTY; 3 * input.len() + 40],
        vec![0; input.len() + 70],
    )
}

fn is_supported() -> bool {
    Wide::new(&[0; 32]).is_some()
}

/// All that a reader can learn from a tape.
fn contents(filled: &Filled) -> Vec<(u32, u32, u32, Vec<u8>)> {
    let shown = tag::KIND | tag::KEY | tag::SOURCE;
    let content = |node: &Node| {
        (
            node.tag & shown,
            node.start,
            node.len,
            node.bytes(&raw(&filled.texts)).to_vec(),
        )
    };
    filled.used().iter().map(content).collect()
}

/// Returns whether the quick parser took the frame.
fn frames_agree(codec: &Codec, input: &[u8]) -> bool {
    let (mut nodes, mut scratch) = buffers(input);
    let (mut plain_nodes, mut plain_scratch) = buffers(input);
    let is_taken = quick::frame(codec, input, &mut nodes, &mut scratch).is_some();
    let seen = |filled: Filled| (contents(&filled), filled.nodes[0].link);
    let plain = plain::frame(
        codec,
        input,
        Tape::new(&mut plain_nodes, &mut plain_scratch),
    );
    assert_eq!(
        decode::frame(codec, input, &mut nodes, &mut scratch, seen),
        plain.map(seen),
        "{}",
        input.escape_ascii()
    );
    is_taken
}

fn values_agree(input: &[u8]) {
    let (mut nodes, mut scratch) = buffers(input);
    let (mut plain_nodes, mut plain_scratch) = buffers(input);
    let quick = decode::value(&CODEC, input, Tape::new(&mut nodes, &mut scratch));
    let plain = plain::value(
        &CODEC,
        input,
        Tape::new(&mut plain_nodes, &mut plain_scratch),
    );
    assert_eq!(
        quick.as_ref().map(contents),
        plain.as_ref().map(contents),
        "{}",
        input.escape_ascii()
    );
}

/// With room to spare the quick writers run, and with none they cannot.
fn written(filled: Filled, has_room: bool) -> [Vec<u8>; 2] {
    let mut draft = CODEC.draft_of_value(filled).unwrap();
    [Form::Canonical, Form::Compact].map(|form| {
        let len = draft.write(form, &mut []).unwrap_err().needed().unwrap();
        let mut out = vec![0; len + if has_room { 100 } else { 0 }];
        assert_eq!(draft.write(form, &mut out), Ok(len));
        out[..len].to_vec()
    })
}

/// Returns whether the quick parser took the JSON.
fn json_agrees(input: &[u8]) -> bool {
    let (mut nodes, mut scratch) = buffers(input);
    let (mut plain_nodes, mut plain_scratch) = buffers(input);
    let is_taken = document::read::<true>(
        input,
        &mut Tape::new(&mut nodes, &mut scratch),
        &CODEC.limits,
        4,
    )
    .is_some();
    let quick = from_json::fill(&CODEC, input, Tape::new(&mut nodes, &mut scratch), 4);
    let plain = from_json::plain_fill(
        &CODEC,
        input,
        Tape::new(&mut plain_nodes, &mut plain_scratch),
        4,
    );
    assert_eq!(
        quick.map(|filled| (contents(&filled), written(filled, true))),
        plain.map(|filled| (contents(&filled), written(filled, false))),
        "{}",
        input.escape_ascii()
    );
    is_taken
}

/// Every prefix, and every way to drop, add or change one byte.
fn each_edit(text: &str, mut check: impl FnMut(&[u8])) {
    for at in 0..text.len() {
        let (before, after) = text.as_bytes().split_at(at);
        check(before);
        check(&[before, &after[1..]].concat());
        for byte in b"@>:|,{}[]\"\\\n\r \0~$0-e.\xFF" {
            check(&[before, &[*byte], after].concat());
            check(&[before, &[*byte], &after[1..]].concat());
        }
    }
}

#[test]
fn frames_agree_after_any_one_edit() {
    for frame in [
        r#"@a.b>req:op{d:[1,0.5,-2,1e5,true,~,$hot.x,a b]|k:{n:10,o:{},"q":"a\nb",f:false}|z:[]}"#,
        "@planner>done:t{pri:low|schema:TA|task:x}[mid:7,seq:10,ts:0,cid:a b,ttl:5]\r\n",
        "@a>req:op{t:[{a,b{c,d{e}},f}\n1,2,3,\"x\"\n,,,[{g}|4|5]\nw,,6,]|u:{{a,b}|k:1,|\"l\":,{m:2}}}",
        "@a>ping:an_operation_whose_name_is_longer_than_a_block{}",
    ] {
        assert_eq!(
            frames_agree(&CODEC, frame.as_bytes()),
            is_supported(),
            "{frame}"
        );
        each_edit(frame, |edited| _ = frames_agree(&CODEC, edited));
    }
}

#[test]
fn json_agrees_after_any_one_edit() {
    let json = r#"{"k":[10,0.5,-1e3,true,null,"1.5","nul","a b","$x"], "a:":{"e":"a\nb","":{}},"é":false}"#;
    assert_eq!(json_agrees(json.as_bytes()), is_supported());
    each_edit(json, |edited| _ = json_agrees(edited));
}

#[test]
fn tokens_agree_across_the_edges_of_blocks() {
    for len in [0..3, 26..35, 60..66].into_iter().flatten() {
        let letters = "k".repeat(len);
        let digits = "7".repeat(len);
        for tail in [
            "",
            " ",
            ".5",
            ".",
            "e1",
            "-1",
            "\\n",
            "\\\\\\\"",
            "\\u00e9\\/",
            "\n",
            "\n@",
            "é\u{2028}",
            ":",
            ",",
        ] {
            for (key, text) in [
                (&letters, &digits),
                (&digits, &letters),
                (&"k".into(), &digits),
            ] {
                let map =
                    format!(r#"{{{key}:{text}{tail},q:"\t{text}{tail}{text}",z:[{text}{tail}]}}"#);
                values_agree(map.as_bytes());
                frames_agree(
                    &CODEC,
                    format!("@a{key}>req:o{{{key}:{text}{tail}|m:{map}}}").as_bytes(),
                );
                json_agrees(
                    format!(
                        r#"{{"{key}{tail}":"{text}{tail}","q":"\t{text}{tail}{text}","{key}":1}}"#
                    )
                    .as_bytes(),
                );
                json_agrees(
                    format!(r#"["a text that fills most of a block",{text}{tail}]"#).as_bytes(),
                );
            }
        }
    }
}

#[test]
fn limits_and_short_buffers_are_judged_alike() {
    let input =
        br#"@agent>req:operation{a:[{k,g{h}}|1,[2]|3,]|b:"x\ny"|schema:TA}[mid:1,seq:1,ts:1]"#;
    let (mut nodes, mut scratch) = buffers(input);
    let whole =
        contents(&plain::frame(&CODEC, input, Tape::new(&mut nodes, &mut scratch)).unwrap());
    for bound in 0..7 * input.len() {
        let limits = [
            Limits::with_depth,
            Limits::with_fields,
            Limits::with_size,
            Limits::with_expanded_size,
        ];
        limits.iter().for_each(|with| {
            _ = frames_agree(&CODEC.with_limits(with(Limits::DEFAULT, bound)), input)
        });
        for (nodes, scratch) in [(bound, 99), (99, bound)] {
            let mut nodes = vec![Node::EMPTY; nodes];
            let mut scratch = vec![0; scratch];
            match decode::frame(&CODEC, input, &mut nodes, &mut scratch, |tape| tape) {
                Ok(tape) => assert_eq!(contents(&tape), whole),
                Err(error) => assert!(error.needed() > Some(bound), "{error}"),
            }
        }
    }
}

#[test]
fn runs_of_backslashes_agree_wherever_they_start() {
    for before in 55..70 {
        for (first, last) in [("\n", "\n@"), ("\t", "\r\n"), ("\n", "\\n"), ("\n", "\n")] {
            values_agree(format!("\"{first}{}{last}\"", "a".repeat(before)).as_bytes());
        }
        for run in [1, 2, 3, 4, 5, 63, 64, 65, 130] {
            for after in ["n", "\"", "é", "\n", "\n@", "\t", "u0041"] {
                values_agree(
                    format!(
                        "[\"{}{}{after}\",\"\"]",
                        "a".repeat(before),
                        "\\".repeat(run)
                    )
                    .as_bytes(),
                );
            }
        }
    }
}

#[test]
fn the_bounds_of_a_header_are_judged_alike() {
    for extra in [0, 1] {
        let wide: Vec<String> = (0..256 + extra)
            .map(|column| format!("c{column}"))
            .collect();
        let deep = "{g".repeat(3 + extra) + "{a" + &"}".repeat(4 + extra);
        for table in [
            format!("[{{{}}}|{}]", wide.join(","), wide.join(",")),
            format!("[{deep}|1]"),
            format!("[{{{}}}|1]", "k".repeat(64 + extra)),
        ] {
            let is_taken = frames_agree(
                &CODEC,
                format!("@an_agent>req:an_operation{{t:{table}}}").as_bytes(),
            );
            assert_eq!(is_taken, is_supported() && extra == 0);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn generated_values_agree(value in generate::value()) {
        let json = value.to_string();
        json_agrees(json.as_bytes());
        let (mut nodes, mut scratch) = buffers(json.as_bytes());
        let filled = from_json::plain_fill(&CODEC, json.as_bytes(), Tape::new(&mut nodes, &mut scratch), 99).unwrap();
        let [canonical, compact] = written(filled, false);
        values_agree(&compact);
        let frame = [b"@an_agent>req:an_operation{data:", &canonical[..], b"}"].concat();
        prop_assert_eq!(frames_agree(&CODEC, &frame), is_supported());
    }
}

/// Text with escapes may be copied from the input, which must never show in what is written.
#[test]
fn escaped_text_has_one_spelling_however_it_came() {
    let rewritten = |frame: &str| {
        let (mut nodes, mut scratch) = (vec![Node::EMPTY; 32], vec![0; 512]);
        let mut out = [0; 512];
        let decoded = CODEC.decode(frame.as_bytes(), &mut nodes, &mut scratch);
        let len = decoded.unwrap().write_json(&mut out).unwrap();
        let json = out[..len].to_vec();
        let draft = CODEC.draft_frame(frame.as_bytes(), &mut nodes, &mut scratch);
        let len = draft.unwrap().write(Form::Canonical, &mut out).unwrap();
        let canonical = out[..len].to_vec();
        let draft = CODEC.draft_json(&json, &mut nodes, &mut scratch);
        let len = draft.unwrap().write(Form::Canonical, &mut out).unwrap();
        assert_eq!(canonical, out[..len]);
        (json, canonical)
    };
    // Numeric escapes are never copied, so they give the answer.
    let pieces = [
        (r"\/", r"\u002f"),
        (r"\\/", r"\u005c/"),
        (r"\n", r"\u000a"),
        ("\n", r"\u000a"),
        ("\t", r"\u0009"),
        ("\u{2028}", r"\u2028"),
        ("é", r"\u00e9"),
    ];
    for (piece, numeric) in pieces {
        for before in 0..70 {
            let frame = |piece: &str| {
                let text = format!(
                    r#""{}{piece}{}\"""#,
                    "x".repeat(before),
                    "y".repeat(70 - before)
                );
                format!("@a>req:op{{k:{{{text}:{text}}}}}")
            };
            assert_eq!(rewritten(&frame(piece)), rewritten(&frame(numeric)));
        }
    }
}

#[test]
fn escaped_names_and_copied_text_are_not_taken_from_the_input() {
    let text = r#""a text that is longer than a block, with \"escapes\"""#;
    for intent in Intent::ALL {
        let (mut nodes, mut scratch) = (vec![Node::EMPTY; 32], vec![0; 512]);
        let mut out = [0; 512];
        let named = format!("@{text}>{intent}:{text}{{}}");
        let frame = CODEC.decode(named.as_bytes(), &mut nodes, &mut scratch);
        let len = frame.unwrap().write_json(&mut out).unwrap();
        let route = format!(r#""agent_id":{text},"intent":"{intent}","operation":{text}"#);
        let expected = format!(r#"{{{route},"payload":{{}}}}"#);
        assert_eq!(str::from_utf8(&out[..len]), Ok(expected.as_str()));

        let plain = format!("@a>{intent}:op{{k:{text}}}");
        let frame = CODEC.decode(plain.as_bytes(), &mut nodes, &mut scratch);
        let (mut copy_nodes, mut copy_scratch) = (vec![Node::EMPTY; 32], vec![0; 512]);
        let mut builder = Builder::new(&mut copy_nodes, &mut copy_scratch);
        builder.value(frame.unwrap().payload().as_value());
        let mut copy = builder.finish_value(&CODEC).unwrap();
        let len = copy.write(Form::Canonical, &mut out).unwrap();
        assert_eq!(out[..len], *format!("{{k:{text}}}").as_bytes());
    }
}
