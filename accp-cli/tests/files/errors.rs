//! How the program reports bad input, and what `--keep-going` saves of the rest.

use crate::program::{accp, frames, indented, message, numbered};

const ENCODE: &[&str] = &["encode", "--no-envelope"];
const ENCODE_ALL: &[&str] = &["encode", "--no-envelope", "--keep-going"];

#[test]
fn a_report_names_the_file_the_place_the_code_and_the_cause() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let input = format!(
        "\u{feff}{}\r\n\r\n{{\"é\":\t\u{1b}[0m}}\r\n{}",
        numbered(1),
        numbered(2)
    );
    std::fs::write(&file, input).unwrap();
    let path = file.path().to_str().unwrap();
    let outcome = accp(&["encode", "--no-envelope", path], "");
    assert_eq!((outcome.code, outcome.out), (Some(1), frames(&[1])));
    let hint = "  hint: the character here is U+001B\n";
    assert_eq!(
        outcome.errors,
        format!("{path}:3:7: E1001: expected a value\n  {{\"é\":  [0m}}\n        ^\n{hint}")
    );

    let absent = accp(&["decode", "absent.accp"], "");
    assert!(
        absent.code == Some(1) && absent.errors.starts_with("accp: cannot open absent.accp: "),
        "{absent:?}"
    );
}

#[test]
fn each_fault_has_its_place_its_code_and_a_word_of_help() {
    let far = message(&format!(r#"{{"a":"{}","b":01}}"#, "é".repeat(5000)));
    let cases: [(&[&str], &[u8], &str, &str); 28] = [
        (ENCODE, br#"{"id":1}"#, "1:3: E1903", "--value"),
        (ENCODE, b"[1,2]", "1:2: E1903", "--value"),
        (ENCODE, b"{}", "1:1: E1903", "`agent_id`"),
        (
            ENCODE,
            b"{\n \"agent_id\":\"a\",\n \"intent\":\"REQ\"}",
            "3:12: E1002",
            "`REQ`",
        ),
        (ENCODE, b"{\"a\":1,}", "1:8: E1001", "double quotes"),
        (ENCODE, b"{\"a\":\"\\ud83d\"}", "1:7: E1001", "surrogate"),
        (ENCODE, b"{\"a\":\"caf\xe9\"}", "1:10: E1001", "UTF-8"),
        (ENCODE, b"\xff\xfe{\0}\0", "1:1: E1001", "UTF-8"),
        (ENCODE, b"{\"a\":\"one\ntwo\"}", "1:10: E1001", "not closed"),
        (ENCODE, b"{\"a\":\n[1,\n2", "3:2: E1001", "starts on line 1"),
        (ENCODE, b"[", "1:2: E1001", "array"),
        (ENCODE, b"[\n// note\n]", "2:1: E1001", "comments"),
        (ENCODE, b"```json", "1:1: E1001", "fence"),
        (ENCODE, b"{\"a\":-Infinity}", "1:6: E1001", "no NaN"),
        (ENCODE, b"{'a': None}", "1:2: E1001", "null, true"),
        (ENCODE, b"{\"a\":[1, ]}", "1:10: E1001", "no comma"),
        (ENCODE, "{\"a\":\u{a0}1}".as_bytes(), "1:6: E1001", "U+00A0"),
        (
            &["decode"],
            b"@a>req:op{}\r@a>req:op{}\r",
            "1:12: E1001",
            "CR alone",
        ),
        (
            &["decode"],
            b"@a>req:op{t:[{x}  \n1]}",
            "1:17: E1001",
            "end with spaces",
        ),
        (&["decode"], b"\x1b[32m@a>req:op{}", "1:1: E1001", "U+001B"),
        (ENCODE, b"@a>req:op{}", "1:1: E1001", "accp decode"),
        (ENCODE, far.as_bytes(), "1:5071: E1001", "…"),
        (&["encode", "--value"], b"1,\n2", "1:2: E1001", "one array"),
        (&["stats"], b"\n\"text\"", "2:2: E1903", "--value"),
        (&["decode"], b"{a:1}", "1:1: E1001", "--value"),
        (&["decode"], b"@a>ask:op{}", "1:4: E1002", "`ask`"),
        (
            &["decode"],
            b"\n@a>req:op{t:[{x,y}\n1,2\n3]}",
            "4:2: E1001",
            "cell",
        ),
        (
            &["decode", "--value"],
            b"@a>req:op{}",
            "1:1: E1001",
            "leave out --value",
        ),
    ];
    for (arguments, input, fault, words) in cases {
        let outcome = accp(arguments, input);
        assert_eq!(outcome.faults(), [fault], "{}", outcome.errors);
        assert!(
            outcome.errors.contains(words) && outcome.errors.len() < 500,
            "{}",
            outcome.errors
        );
    }
}

#[test]
fn a_line_that_is_cut_anywhere_costs_only_itself() {
    let line = numbered(0);
    let numbers: Vec<usize> = (1..line.len()).collect();
    let input: String = numbers
        .iter()
        .map(|&len| format!("{}\n{}\n", &line[..len], numbered(len)))
        .collect();
    let outcome = accp(ENCODE_ALL, input);
    assert_eq!(outcome.out, frames(&numbers));
    let lines = outcome
        .faults()
        .into_iter()
        .map(|fault| fault.split(':').next().unwrap().parse::<usize>().unwrap());
    assert_eq!(
        lines.collect::<Vec<_>>(),
        numbers
            .iter()
            .map(|number| 2 * number - 1)
            .collect::<Vec<_>>()
    );
}

#[test]
fn keep_going_reports_a_bad_message_once_in_every_shape() {
    let deep = "[".repeat(200) + &"]".repeat(200);
    // The last three leave brackets or quotes open, so that only the layout shows where the next message starts.
    let flaws = [
        ("2", "2x"),
        ("req", "ask"),
        ("payload", "load"),
        ("2", &deep),
        ("2", "[2"),
        ("2", "\"2"),
        ("2", "{"),
    ];
    let [one, two, three] = [1, 2, 3].map(numbered);
    let array = format!("[{one},{two},{three}]");
    let shapes = [
        (format!("{one}\n{two}\n{three}"), 7),
        (format!("[\n  {one},\n  {two},\n  {three}\n]"), 7),
        (format!("[{one},\n{two},\n{three}]"), 7),
        (
            [&one, &two, &three].map(|json| indented(json)).join("\n"),
            7,
        ),
        (indented(&array), 7),
        (array, 4),
    ];
    for (shape, count) in shapes {
        for (good, bad) in &flaws[..count] {
            let at = shape
                .match_indices(good)
                .nth(usize::from(*good != "2"))
                .unwrap()
                .0;
            let input = [&shape[..at], bad, &shape[at + good.len()..]].concat();
            let outcome = accp(ENCODE_ALL, &input);
            assert_eq!(
                (outcome.faults().len(), &outcome.out),
                (1, &frames(&[1, 3])),
                "{input}\n{}",
                outcome.errors
            );
            assert_eq!(accp(ENCODE, &input).out, frames(&[1]));
        }
    }
}

#[test]
fn noise_and_stray_punctuation_cost_no_message() {
    let [one, two] = [1, 2].map(numbered);
    let inputs = [
        format!("{one}\nWARN: not JSON {{ at all\n{two}"),
        format!("{one}}}\n{two}"),
        format!("{one},\n{two}"),
        format!("[{one},,{two}]"),
        format!("[{one} {two}]"),
        format!("[{one},{two},]"),
        format!("[{one},{two}"),
    ];
    for input in inputs {
        let outcome = accp(ENCODE_ALL, &input);
        assert_eq!(
            (outcome.faults().len(), &outcome.out),
            (1, &frames(&[1, 2])),
            "{input}\n{}",
            outcome.errors
        );
    }
    assert_eq!(
        accp(
            ENCODE_ALL,
            format!("[12:00 INFO] started\n{one}\n[open\n{two}")
        )
        .out,
        frames(&[1, 2])
    );
}

#[test]
fn decode_goes_on_at_the_next_frame_but_lone_values_have_none() {
    let stream = "@a>req:op{n:1}\n@a>req:op{t:\"cut\n@a>req:op{n:2}\nnoise\nmore\n@a>req:op{schema:ZZ}\n@a>req:op{n:3}";
    let outcome = accp(&["decode", "--keep-going"], stream);
    assert_eq!(
        outcome.faults(),
        ["2:17: E1001", "4:1: E1001", "6:18: E1902"]
    );
    assert_eq!(
        outcome.out,
        [1, 2, 3]
            .map(|n| message(&format!("{{\"n\":{n}}}")) + "\n")
            .concat()
    );
    assert_eq!(accp(&["decode"], stream).out.lines().count(), 1);

    let values = accp(&["decode", "--value", "--keep-going"], "1\n[a,]\n2");
    assert_eq!(
        (values.faults(), values.out.as_str()),
        (vec!["2:4: E1001".into()], "1\n")
    );
    assert!(values.errors.contains("stopped"));
}
