//! What the built-in summariser keeps, on talk of several kinds.

use serde_json::{Value, json};

use crate::harness::*;

fn use_tool(harness: &mut Harness, tool: &str, arguments: Value, result: Value) {
    for (intent, key, value) in [("req", "arguments", arguments), ("done", "result", result)] {
        let payload = json!({"tool_name": tool, key: value});
        let message =
            json!({"agent_id": "bot", "intent": intent, "operation": "tool", "payload": payload});
        harness
            .encode(&message.to_string(), accp_core::session::Stamp::NONE)
            .unwrap();
    }
}

/// The model answers, so that the checkpoint can take the last result.
fn summary(mut harness: Harness) -> String {
    harness.say("assistant", "Done.");
    harness.checkpoint().unwrap()
}

fn patient() -> Harness {
    Harness::with(|settings| settings.checkpoint_tokens = 10_000)
}

#[test]
fn a_small_call_and_its_result_are_kept_whole() {
    let mut harness = patient();
    use_tool(
        &mut harness,
        "preis",
        json!({"rezept": "Rote Suppe"}),
        json!({"summe": 18.4, "händler": "Hof Brück"}),
    );
    use_tool(
        &mut harness,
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
    use_tool(&mut harness, "tickets", json!({}), tickets.into());
    assert_eq!(
        summary(harness),
        r#"tickets(…) -> id=48,47,31; owner="Priya Raman","Tomasz Wójcik","Ana Sá""#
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
        use_tool(&mut harness, "search", json!({}), codes);
        let summary = summary(harness);
        assert!(
            summary.starts_with(&format!("user: \"{request}\" | "))
                && summary.contains("k0=AB-077"),
            "{summary}"
        );
    }
}
