//! What the built-in summariser keeps, on talk of several kinds.

use serde_json::{Value, json};

use crate::harness::*;

/// The model answers, so that the checkpoint can take the last result.
fn summary(mut harness: Harness) -> String {
    harness.say("assistant", "Done.");
    harness
        .checkpoint()
        .unwrap()
        .replace(r#" | assistant: "Done.""#, "")
}

fn patient() -> Harness {
    Harness::with(|settings| settings.checkpoint_tokens = 10_000)
}

#[test]
fn a_small_call_and_its_result_are_kept_whole() {
    let mut harness = patient();
    harness.use_tool(
        "preis",
        json!({"rezept": "Rote Suppe"}),
        json!({"summe": 18.4, "händler": "Hof Brück"}),
    );
    harness.use_tool(
        "kaufen",
        json!({"händler": "Hof Brück"}),
        json!("Fehler: heute geschlossen"),
    );
    assert_eq!(
        summary(harness),
        r#"preis(rezept="Rote Suppe") -> händler="Hof Brück"; summe=18.4 | kaufen(händler="Hof Brück") -> result="Fehler: heute geschlossen""#
    );
}

#[test]
fn a_long_list_keeps_its_ids_and_names() {
    let mut harness = patient();
    let rows = [(48, "Priya Raman"), (47, "Tomasz Wójcik"), (31, "Ana Sá")];
    let tickets: Vec<_> = rows
        .map(|(id, owner)| json!({"id": id, "owner": owner, "votes": id * 3}))
        .into();
    harness.use_tool("tickets", json!({}), tickets.into());
    assert_eq!(
        summary(harness),
        r#"tickets -> result=[{id=48,owner="Priya Raman",…},{id=47,owner="Tomasz Wójcik",…},{id=31,owner="Ana Sá",…}]"#
    );
}

#[test]
fn a_request_stays_in_words_in_any_script_however_many_codes_follow() {
    for request in [
        "Guten Tag. Ich plane z. B. für den 3. März ein Essen für zwölf Personen. Keine Nüsse.",
        "她对青霉素过敏，请预约下周三上午的门诊。",
        "मेरे खेत में पत्तियाँ पीली पड़ रही हैं।",
        "نريد أرخص متجر قريب من المزرعة؟",
    ] {
        let mut harness = patient();
        harness.say("assistant", "Hello.");
        harness.checkpoint();
        harness.say("user", request);
        let codes: Value = (0..90)
            .map(|number| (format!("k{number}"), format!("AB-{number}77")))
            .collect();
        harness.use_tool("search", json!({}), codes);
        let summary = summary(harness);
        assert!(
            summary.contains(&format!("user: \"{request}\" | ")) && summary.contains("k0=AB-077"),
            "{summary}"
        );
    }
}

#[test]
fn the_latest_answer_to_a_question_is_the_last_that_is_shown() {
    let states = [
        json!("green"),
        json!("v1.2.4-rc1 failed"),
        json!({"state": "amber", "build": "B-1001"}),
    ];
    for order in [[0, 1, 0], [1, 0, 1], [1, 2, 0], [2, 1, 2]] {
        for padding in [0, 3, 12] {
            let mut harness = Harness::new();
            for state in order {
                harness.use_tool("status", json!({"job": "main"}), states[state].clone());
                (0..padding).for_each(|number| harness.round(number));
            }
            harness.say("assistant", "Done.");
            harness.checkpoint();
            let context = harness.context();
            let places = ["green", "rc1 failed", "amber"].map(|words| context.rfind(words));
            // A roll-up of dozens of repeated calls may have room only to say that it was asked again.
            let cut = context
                .rfind("status(job=main) -> …")
                .filter(|_| padding == 12);
            assert_eq!(
                places.into_iter().flatten().max().max(cut),
                places[order[2]].max(cut),
                "{order:?}\n{context}"
            );
        }
    }
}

#[test]
fn a_failure_in_the_middle_of_many_records_is_shown_with_its_record() {
    let mut harness = patient();
    let row = |number| json!({"name": format!("check {number}"), "outcome": if number == 150 { "FAILED" } else { "passed" }});
    harness.use_tool("test", json!({}), (0..300).map(row).collect());
    let summary = summary(harness);
    assert!(
        summary.contains(r#"…,{name="check 150",outcome=FAILED},…"#),
        "{summary}"
    );
}

#[test]
fn a_summary_shows_no_base64_and_no_key_passes_for_a_value() {
    let mut harness = patient();
    let picture =
        "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAYAAACqaXHeAAAE+UlEQVR42u2bW2wUVRjH/2dmd7u9bLctbYFCC7QF"
            .repeat(9);
    harness.use_tool("shot", json!({}), json!({"$warm.x": 7, "png": picture}));
    let summary = summary(harness);
    assert!(
        summary.starts_with(r#"shot -> "$warm.x"=7; png="[… 792 bytes of base64 cut …]""#),
        "{summary}"
    );
}

#[test]
fn a_failed_test_is_shown_however_its_runner_marks_it() {
    for (good, bad) in [("ok", "not ok"), ("  ✓", "  ✕"), ("PASS", "FAIL")] {
        let mut harness = patient();
        let line = |number| {
            format!(
                "{} widget {number}\n",
                if number == 50 { bad } else { good }
            )
        };
        harness.use_tool(
            "test",
            json!({}),
            (0..99).map(line).collect::<String>().into(),
        );
        let summary = summary(harness);
        assert!(summary.contains(&format!("{bad} widget 50")), "{summary}");
    }
}
