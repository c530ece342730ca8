//! `accp schema list`, `check` and `export`.

use std::fs;
use std::process::Command;

use accp_host::schemas::Schemas;
use serde_json::{Value, json};

const FIXTURE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../schemas/tests/fixtures/format-1.toml"
);

fn schema(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_accp"))
        .arg("schema")
        .args(arguments)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() {
        Ok(text(output.stdout))
    } else {
        Err(text(output.stderr))
    }
}

#[test]
fn list_shows_built_in_and_added_schemas_with_their_hashes() {
    let (listed, schemas) = (
        schema(&["list", "--schemas", FIXTURE]).unwrap(),
        Schemas::from_paths([FIXTURE]).unwrap(),
    );
    for code in ["CH", "IR", "N0TE"] {
        assert!(listed.contains(&format!(
            "\n{code:8}  {}",
            schemas.registry().schema(code).unwrap().hash()
        )));
    }
    assert!(listed.ends_with(&format!(
        "registry version 2, hash {}\n",
        schemas.registry().hash()
    )));
}

#[test]
fn check_reports_each_bad_path() {
    let folder = tempfile::tempdir().unwrap();
    let bad = folder.path().join("bad.toml");
    fs::write(&bad, "[[schema]]\ncode = 'ir'\nname = 'n'\nfields = []").unwrap();
    let errors = schema(&["check", bad.to_str().unwrap(), FIXTURE, "absent.toml"]).unwrap_err();
    assert!(
        errors.contains("bad.toml: schema `ir`: ") && errors.contains("absent.toml: "),
        "{errors}"
    );
    assert!(
        schema(&["check", FIXTURE])
            .unwrap()
            .starts_with("ok: 2 schemas")
    );
}

#[test]
fn exported_toml_loads_as_the_same_definitions() {
    let mut again = Schemas::new();
    again
        .load_toml(
            "export",
            &schema(&["export", "--schemas", FIXTURE]).unwrap(),
        )
        .unwrap();
    assert!(
        again
            .definitions()
            .eq(Schemas::from_paths([FIXTURE]).unwrap().definitions())
    );
    assert!(
        schema(&["export", "IR"])
            .unwrap_err()
            .contains("no schema has the code `IR`")
    );
}

#[test]
fn exported_json_schema_has_types_and_exact_defaults() {
    let text = schema(&[
        "export",
        "IR",
        "--format",
        "json-schema",
        "--schemas",
        FIXTURE,
    ])
    .unwrap();
    assert!(text.contains(r#""default": 0.00"#), "{text}");
    let properties = &serde_json::from_str::<Value>(&text).unwrap()["properties"];
    assert_eq!(
        properties["count"],
        json!({"type": "integer", "minimum": 0, "maximum": 65535, "default": 1})
    );
    assert_eq!(properties["owner"], json!({"type": ["string", "null"]}));
    assert_eq!(
        properties["tags"],
        json!({"type": "array", "items": {"type": "string"}, "default": ["a,b", "007", "c"]})
    );
    let all: Value =
        serde_json::from_str(&schema(&["export", "--format", "json-schema"]).unwrap()).unwrap();
    assert_eq!(
        all["$defs"]["CH"]["properties"]["lang"],
        json!({"default": "en"})
    );
}
