//! The format of schema files: a stored one, as editors save it, and as it is written back.
#![cfg(feature = "toml")]

use accp_schemas::definition::{FieldDefinition, File, SchemaDefinition, load_schemas};

const FIXTURE: &str = include_str!("fixtures/format-1.toml");

fn load(text: &str) -> Vec<SchemaDefinition> {
    load_schemas(
        File {
            name: "test.toml",
            text,
        },
        |_| false,
    )
    .unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_stored_file_of_format_1_means_what_it_did() {
    let [incident, note] = load(FIXTURE).try_into().unwrap();
    assert_eq!((incident.version, &*incident.profile), (3, "workflow"));
    assert_eq!(incident.doc.as_deref(), Some("Something broke."));
    assert_eq!(incident.fields[0].abbrev.as_deref(), Some("sev"));
    assert!(incident.fields[1].omit_none);
    let fields = incident.fields.iter().chain(&note.fields);
    let fields: Vec<_> = fields
        .map(|f| format!("{} {}", f.field_type, f.default.as_deref().unwrap_or("-")))
        .collect();
    let expected = [
        "text medium",
        "text? -",
        "bool false",
        "u16 1",
        "i128 -170141183460469231731687303715884105728",
        "f32 0.1",
        "f64 2.0",
        "decimal 0.00",
        r#"[text] ["a,b","007",c]"#,
        "{u8?} {cpu:4,disk:~}",
        "any {a:[true],z:1}",
        r#"any "two\nlines""#,
    ];
    assert_eq!(fields, expected);
    assert_eq!((note.version, &*note.profile), (1, "generic"));
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    let windows = FIXTURE.replace('\n', "\r\n");
    for text in [
        format!("\u{feff}{FIXTURE}"),
        format!("\u{feff}\r\n{windows}\r\n\r\n"),
        FIXTURE.trim_end().into(),
    ] {
        assert_eq!(load(&text), load(FIXTURE));
    }
}

#[test]
fn written_definitions_load_as_they_were() {
    let mut awkward = SchemaDefinition::new("AWK", "\"]]\n[[schema]]\\ \u{7f}\u{2028}\r\n");
    let defaults = [
        "~",
        "-0",
        "-0.0",
        "1.50",
        "1e21",
        "1E2",
        "18446744073709551615",
        r#""true""#,
        r#""a\r\n""#,
        "{}",
    ];
    for default in defaults {
        let mut field = FieldDefinition::new(format!("'{default}"));
        (field.default, field.doc) = (Some(default.into()), Some(awkward.name.clone()));
        awkward.fields.push(field);
    }
    let mut definitions = load(FIXTURE);
    definitions.extend([awkward, SchemaDefinition::new("E", "empty")]);
    assert_eq!(
        load(
            &definitions
                .iter()
                .map(SchemaDefinition::to_toml)
                .collect::<String>()
        ),
        definitions
    );
}
