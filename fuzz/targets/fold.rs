//! A request is JSON where serde_json says so. Folded, it is still JSON, folds no further, and each
//! of its new references can be recalled.
#![no_main]

use accp_fold::{ErrorKind, History, Options, fold};
use accp_fuzz::seed_of;
use serde_json::value::RawValue;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(request) = str::from_utf8(input) else {
        return;
    };
    let seed = seed_of(input) as usize;
    let mut options = Options::default();
    options.keep_turns = 1;
    options.user_results = seed.is_multiple_of(2);
    // Only a budget folds a request as short as these.
    options.budget = Some(1 + seed / 2 % 600);

    let folded = fold(request, &options);
    let is_not_json = folded
        .as_ref()
        .is_err_and(|error| error.kind() == ErrorKind::NotJson);
    assert_eq!(is_not_json, !is_json(request));
    let Ok(folded) = folded else { return };
    assert!(is_json(&folded.request));
    if !request.contains("cold") {
        check_references(request, &folded.request, &options);
    }
    options.format = Some(folded.format);
    let again = fold(&folded.request, &options).unwrap();
    assert!(!folded.request.contains("\"accp_ckpt_") || again.request == folded.request);
});

fn is_json(text: &str) -> bool {
    serde_json::from_str::<&RawValue>(text.trim_start_matches('\u{FEFF}')).is_ok()
}

fn check_references(request: &str, folded: &str, options: &Options) {
    let history = History::read(request, options).unwrap();
    for rest in folded.split("$cold.").skip(1) {
        let is_inside = |letter: &char| letter.is_ascii_digit() || *letter == '-';
        let reference: String = rest.chars().take_while(is_inside).collect();
        let answer = history.recall(&format!(r#"{{"reference":"{reference}"}}"#));
        assert!(!answer.is_error && is_json(&answer.content), "{reference}");
    }
    assert!(is_json(&history.recall(r#"{"query":"a"}"#).content));
}
