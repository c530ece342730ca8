//! Seeded generators of values that are hard on the codec.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::Json;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "id", "Desk lamp", "a_piece_that_is_longer_than_any_vector_register", " ", "@", ":", ",", "|", "{", "}", "[",
    "]", "\"", "\\", "/", ">", "~", "\n", "\n@", "\r", "\r\n", "\t", "\0", "\u{1f}", "\u{7f}", "true", "false", "null",
    "0", "7", "-", "+", ".", "e5", "$", "$warm.x", "schema", "d", "data", "pri", "priority", "stat", "status", "é",
    "©", "—", "，", "日本", "🦀", "\u{85}", "\u{2028}", "\u{2029}", "\u{feff}",
];

#[rustfmt::skip]
const LITERALS: &[&str] = &[
    "null", "true", "false", "0", "-0", "42", "-7", "1.0", "0.10", "1E400", "-1.5e-7", "2e+3", "18446744073709551616",
    "123456789012345678901234567890",
];

/// Settings under which every run tries the same `cases`.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0xACC9),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Text made of pieces that look like syntax.
pub fn text() -> impl Strategy<Value = String> + Clone {
    vec(select(PIECES), 0..4).prop_map(|pieces| pieces.concat())
}

fn scalar() -> impl Strategy<Value = Json> {
    prop_oneof![
        text().prop_map(Json::Text),
        select(LITERALS).prop_map(|literal| Json::Literal(literal.into()))
    ]
}

/// A map whose keys come from a small set, so that several such maps make a table.
fn record(values: impl Strategy<Value = Json>) -> impl Strategy<Value = Json> {
    let keys = select(&["identifier", "name", "@size", "a,b", ""][..]).prop_map(String::from);
    btree_map(keys, values, 1..6).prop_map(Json::Map)
}

/// Any value, tables and keyed tables with groups among them.
pub fn value() -> impl Strategy<Value = Json> {
    scalar().prop_recursive(4, 200, 5, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Json::Array),
            btree_map(text(), inner.clone(), 0..12).prop_map(Json::Map),
            vec(record(inner.clone()), 2..5).prop_map(Json::Array),
            btree_map(text(), record(inner), 2..5).prop_map(Json::Map),
            vec(record(record(scalar())), 2..6).prop_map(Json::Array),
        ]
    })
}

/// A message as JSON, with no schema and no envelope.
pub fn message() -> impl Strategy<Value = Json> {
    let name = text()
        .prop_filter("names are not empty", |name| !name.is_empty())
        .prop_map(Json::Text);
    (name.clone(), name, btree_map(text(), value(), 0..5)).prop_map(
        |(agent, operation, payload)| {
            let members: [(&str, Json); 4] = [
                ("agent_id", agent),
                ("intent", Json::Text("req".into())),
                ("operation", operation),
                ("payload", Json::Map(payload)),
            ];
            Json::Map(BTreeMap::from(
                members.map(|(key, value)| (key.into(), value)),
            ))
        },
    )
}
