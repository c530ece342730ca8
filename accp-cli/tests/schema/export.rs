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

#[test]
fn exported_json_schema_has_the_whole_structure() {
    let text = schema(&[
        "export",
        "--format",
        "json-schema",
        "--schemas",
        crate::FORMAT_2,
    ])
    .unwrap();
    let all = &serde_json::from_str::<Value>(&text).unwrap()["$defs"];
    assert_eq!(all["JOB_v1"]["required"], json!(["robot"]));
    assert_eq!(all["JOB"]["required"], json!(["robot", "route"]));
    assert_eq!(all["position"]["required"], json!(["lon", "lat"]));
    let job = &all["JOB"]["properties"];
    assert_eq!(
        job["first"],
        json!({"$ref": "#/$defs/command", "default": {"wait": 30}})
    );
    assert_eq!(job["not_before"]["format"], "date-time");
    assert_eq!(
        job["key"],
        json!({"type": "string", "contentEncoding": "base64", "maxLength": 8, "default": "1234"})
    );
    assert_eq!(job["limits"]["propertyNames"]["maxLength"], 4);
    assert_eq!(job["limits"]["maxProperties"], 2);
    assert_eq!(
        all["route"]["properties"]["stops"],
        json!({"type": "array", "maxItems": 4, "items": {"$ref": "#/$defs/position"}})
    );
    let commands = &all["command"]["oneOf"];
    assert_eq!(commands[0], json!({"const": "stop"}));
    assert_eq!(commands[1]["required"], json!(["move_to"]));
    assert_eq!(commands[1]["additionalProperties"], false);
}

#[test]
fn list_and_export_keep_every_version() {
    let listed = schema(&["list", "--schemas", crate::FORMAT_2]).unwrap();
    let mut again = Schemas::new();
    again
        .load_toml(
            "export",
            &schema(&["export", "--schemas", crate::FORMAT_2]).unwrap(),
        )
        .unwrap();
    let versions = again
        .registry()
        .versions()
        .filter(|schema| schema.code() == "JOB");
    let hashes: Vec<_> = versions.map(|schema| schema.hash()).collect();
    assert_eq!(hashes.len(), 2);
    assert!(
        hashes
            .iter()
            .all(|hash| listed.contains(&format!("JOB       {hash}"))),
        "{listed}"
    );
}
