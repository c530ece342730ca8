//! Bodies that are no request, and options that cannot be used.

use accp_fold::{ErrorKind, Format, MAX_REQUEST_BYTES, Options, fold, recall};
use accp_mock::Api;

use crate::harness::options;
use crate::script::Script;

#[test]
fn a_bad_body_is_named_with_its_place() {
    let cases = [
        ("", "not JSON: the text ends too soon (line 1, column 1)"),
        (
            "{\"messages\":[\n{\"role\":}]}",
            "not JSON: expected a value (line 2, column 9)",
        ),
        (
            "{\"messages\":[],}",
            "not JSON: expected a key in double quotes (line 1, column 16)",
        ),
        (
            "{\"messages\":[]} x",
            "not JSON: more text follows the request (line 1, column 17)",
        ),
        ("[]", "a request is a JSON object (line 1, column 1)"),
        (
            "{}",
            "not a request to a model: it has neither `messages` nor `input` (line 1, column 1)",
        ),
        (
            r#"{"contents":[]}"#,
            "Gemini's own format is not read: use its Chat Completions endpoint (line 1, column 1)",
        ),
        (
            r#"{"messages":{}}"#,
            "`messages` must be an array (line 1, column 13)",
        ),
        (
            r#"{"messages":[{"content":"x"}]}"#,
            "messages[0]: `role` is missing (line 1, column 14)",
        ),
        (
            r#"{"messages":[{"role":"tool"}]}"#,
            "messages[0]: `tool_call_id` is missing (line 1, column 14)",
        ),
        (
            r#"{"input":[7]}"#,
            "input[0]: expected an object (line 1, column 11)",
        ),
        (
            r#"{"messages":[],"tools":1}"#,
            "`tools` must be an array (line 1, column 24)",
        ),
    ];
    for (body, words) in cases {
        let error = fold(body, &Options::default()).unwrap_err();
        assert_eq!(error.to_string(), words);
        assert_eq!(recall(body, "{}", &Options::default()).unwrap_err(), error);
    }
}

#[test]
fn a_request_that_is_cut_anywhere_is_not_json() {
    let request = Script::new(Api::Anthropic)
        .say("Voilà \u{1}")
        .user("Go on.")
        .request();
    for (end, _) in request.char_indices() {
        let error = fold(&request[..end], &Options::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotJson);
    }
}

#[test]
fn a_body_over_the_limit_is_refused_unread() {
    let error = fold(&"x".repeat(MAX_REQUEST_BYTES + 1), &Options::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert_eq!(
        error.cause(),
        "the request has 67108865 bytes, and the limit is 64 MiB"
    );
}

#[test]
fn a_named_format_is_not_guessed_again() {
    let responses = options(|options| options.format = Some(Format::Responses));
    let error = fold(&Script::new(Api::Chat).request(), &responses).unwrap_err();
    assert_eq!(
        error.cause(),
        "a request of the responses format has `input`"
    );
}

#[test]
fn options_that_cannot_be_used_are_refused() {
    let request = Script::new(Api::Chat).request();
    for bad in [
        options(|options| options.keep_turns = 0),
        options(|options| options.budget = Some(0)),
        options(|options| options.read_price = Some(f64::NAN)),
        options(|options| options.write_price = Some(-1.0)),
        options(|options| options.recall_name = "two words".into()),
    ] {
        assert_eq!(
            fold(&request, &bad).unwrap_err().kind(),
            ErrorKind::InvalidOption
        );
    }
}

#[test]
fn any_depth_is_read() {
    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    let request = format!(r#"{{"metadata":{deep},"messages":[{{"role":"user","content":"Hi"}}]}}"#);
    assert_eq!(
        fold(&request, &Options::default()).unwrap().request,
        request
    );
}
