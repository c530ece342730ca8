//! What the generator makes of awkward files. The example package compiles and runs its output.
#![cfg(feature = "codegen")]

use accp_schemas::build::rust_source;

fn source(files: &[&str]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    for (index, text) in files.iter().enumerate() {
        std::fs::write(
            folder.path().join(format!("{index}.toml")),
            format!("[[schema]]\n{text}"),
        )
        .unwrap();
    }
    rust_source(folder.path()).map_err(|error| error.to_string())
}

#[test]
fn names_that_meet_in_rust_are_numbered() {
    let code = source(&[
        "code = 'A'\nname = 'a_b'\nfields = [{ name = 'userId' }, { name = 'user-id' }]",
        "code = 'B'\nname = 'a b'\nfields = [{ name = 'type' }, { name = 'self' }, { name = '' }]",
    ])
    .unwrap();
    let names = [
        "struct AB<",
        "struct AB2<",
        " user_id:",
        " user_id_2:",
        " r#type:",
        " self_:",
        " __:",
    ];
    for name in names {
        assert!(code.contains(name), "{name} in {code}");
    }
}

#[test]
fn a_code_has_one_meaning() {
    let first = "code = 'A'\nname = 'a'\nfields = [{ name = 'x', default = 1 }]";
    assert_eq!(source(&[first, first]), source(&[first]));
    assert!(
        source(&[first, &first.replace('1', "2")])
            .unwrap_err()
            .contains("1.toml: schema `A`: another schema")
    );
    assert!(
        source(&[&first.replace("'A'", "'CH'")])
            .unwrap_err()
            .contains("0.toml: schema `CH`: another schema")
    );
}

#[test]
fn only_arrays_and_maps_need_a_heap() {
    let with = |of: &str| {
        source(&[&format!(
            "code = 'A'\nname = 'a'\nfields = [{{ name = 'x', type = '{of}' }}]"
        )])
    };
    assert!(!with("text?").unwrap().contains("alloc"));
    assert!(with("[u8]?").unwrap().contains("extern crate alloc"));
}

#[test]
fn documentation_stays_text() {
    let code =
        source(&["code = 'A'\nname = 'a'\ndoc = \"```\\nrun()\\n```\"\nfields = []"]).unwrap();
    assert!(code.contains(r"/// \`\`\` run() \`\`\`"), "{code}");
}
