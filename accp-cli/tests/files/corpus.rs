//! The corpus through the program: nothing is lost, and the compact form saves what is promised.

use accp_testkit::{Json, corpus};
use serde_json::Value;

use crate::program::accp;

#[test]
fn every_message_survives_both_forms() {
    let Some(files) = corpus() else { return };
    let lines: Vec<String> = files.into_iter().flat_map(|(_, lines)| lines).collect();
    let session_of = |line: &str| {
        line.rsplit_once("\"envelope\":")
            .map(|(_, rest)| rest.trim_matches(['{', '}']).to_owned())
    };
    let messages: Vec<Json> = lines
        .iter()
        .map(|line| Json::parse(line).without("envelope"))
        .collect();
    for arguments in [&["encode"][..], &["encode", "--compact"]] {
        let decoded = accp(&["decode"], accp(arguments, lines.join("\n")).ok()).ok();
        assert_eq!(decoded.lines().count(), lines.len());
        for ((back, line), message) in decoded.lines().zip(&lines).zip(&messages) {
            assert_eq!(&Json::parse(back).without("envelope"), message);
            assert!(
                session_of(line).is_none_or(|own| session_of(back).unwrap().contains(&own)),
                "{back}"
            );
        }
    }
}

#[test]
fn the_compact_form_saves_what_is_promised() {
    let Some(files) = corpus() else { return };
    let tokens = |are_records: bool| {
        let chosen = files
            .iter()
            .filter(|(name, _)| (name == "records") == are_records);
        let input: String = chosen.map(|(_, lines)| lines.join("\n") + "\n").collect();
        let stats: Value = serde_json::from_str(&accp(&["stats", "--json"], input).ok()).unwrap();
        ["compact", "json"].map(|form| stats[form]["tokens"].as_f64().unwrap())
    };
    let (records, others) = (tokens(true), tokens(false));
    assert!(records[0] / records[1] <= 0.72, "{records:?}");
    assert!(
        (records[0] + others[0]) / (records[1] + others[1]) <= 0.80,
        "{records:?} {others:?}"
    );
}
