//! An excerpt keeps both ends and the failures, marks each cut, and shows no base64.

use accp_core::excerpt::{Excerpt, Piece, failure_at};
use proptest::prelude::*;

const BASE64: &str = "iVBORw0KGgoAAAANSUhEUgAAAMgAAADICAYAAACtWK6eAAAgAElEQVR4Xu2dB5hU1fnGv9ll2aU3";

fn test_log(failing: &[usize]) -> String {
    let verdict = |number| {
        if failing.contains(&number) {
            "FAILED"
        } else {
            "PASSED"
        }
    };
    let lines = (0..100).map(|number| format!("test_case_{number} {}\n", verdict(number)));
    lines.collect::<String>() + "done in 4.1s"
}

#[test]
fn a_text_that_fits_is_whole() {
    let excerpt = Excerpt::new("one\ntwo", 7);
    assert!(excerpt.is_whole());
    assert_eq!(excerpt.to_string(), "one\ntwo");
}

#[test]
fn both_ends_and_the_failure_stay() {
    assert_eq!(
        Excerpt::new(&test_log(&[50]), 120).to_string(),
        "test_case_0 PASSED\ntest_case_1 PASSED\n[… 953 bytes cut …]\ntest_case_50 FAILED\n\
         [… 961 bytes cut …]\ntest_case_99 PASSED\ndone in 4.1s"
    );
}

#[test]
fn failures_that_do_not_fit_are_counted() {
    let shown = Excerpt::new(&test_log(&[20, 30, 40, 50, 60]), 100).to_string();
    assert!(shown.contains("test_case_20 FAILED"), "{shown}");
    assert!(shown.contains("test_case_60 FAILED"), "{shown}");
    assert!(shown.contains("3 lines of them report failures"), "{shown}");
}

#[test]
fn base64_is_cut_and_takes_none_of_the_budget() {
    let text = format!(
        "see data:image/png;base64,{} the button overlaps",
        BASE64.repeat(9)
    );
    assert_eq!(
        Excerpt::new(&text, 50).to_string(),
        "see data:image/png;base64,[… 684 bytes of base64 cut …] the button overlaps"
    );
    let wrapped = format!("key:\n{BASE64}\n{BASE64}\nQUJDRA==\nend");
    assert_eq!(
        Excerpt::new(&wrapped, 1000).to_string(),
        "key:\n[… 162 bytes of base64 cut …]\nend"
    );
}

#[test]
fn paths_and_hashes_are_not_base64() {
    let path = "src/main/java/org/example/Billing/InvoiceTotalsCalculator/Version2/Impl";
    for text in [path, &"9F86D081884C7D65".repeat(4), &"-".repeat(80)] {
        assert!(Excerpt::new(text, 1000).is_whole(), "{text}");
    }
}

#[test]
fn failures_are_told_from_their_absence() {
    let failures = [
        "error: no space left",
        "KeyError: 'id'",
        "1 failed, 0 errors",
        "sh: cargo: command not found",
        r#"{"error":"timeout"}"#,
    ];
    for line in failures {
        assert!(failure_at(line).is_some(), "{line}");
    }
    let others = [
        "test_error_page PASSED",
        "12 passed; 0 failed",
        "No errors.",
        r#"{"error": null, "errors": [], "failures": 0}"#,
    ];
    for line in others {
        assert_eq!(failure_at(line), None, "{line}");
    }
}

proptest! {
    #![proptest_config(accp_testkit::generate::seeded(300))]

    #[test]
    fn pieces_make_up_the_text_within_the_budget(
        words in prop::collection::vec(
            prop::sample::select(vec!["é", "word", " ", "\n", "\r\n", " error ", BASE64, "😀", ","]),
            0..80,
        ),
        budget in 0..300usize,
    ) {
        let text = words.concat();
        let mut whole = String::new();
        let mut shown_bytes = 0;
        for piece in Excerpt::new(&text, budget).pieces() {
            match piece {
                Piece::Shown(shown) => {
                    prop_assert!(!shown.contains(&BASE64[8..20]), "{shown}");
                    shown_bytes += shown.replace('\n', "").len();
                    whole += shown;
                }
                Piece::Cut(cut) => {
                    prop_assert_eq!(cut.start, whole.len());
                    whole += cut.text;
                }
            }
        }
        prop_assert_eq!(whole, text);
        prop_assert!(shown_bytes <= budget);
    }
}
