//! Loading schema files and folders into a registry.

use std::fs;

use accp_core::{Field, Registry, RegistryBuffer, Schema};
use accp_host::schemas::{Schemas, builtin_definitions};

fn file(code: &str, default: &str) -> String {
    format!(
        "[[schema]]\ncode = '{code}'\nname = 'n'\nfields = [{{ name = 'x', default = '{default}' }}]\n"
    )
}

fn codes(schemas: &Schemas) -> Vec<&str> {
    schemas
        .definitions()
        .map(|definition| definition.code.as_str())
        .collect()
}

#[test]
fn a_folder_gives_its_visible_toml_files_by_name() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Schemas::from_paths([folder.path()])
            .unwrap_err()
            .to_string()
            .contains("no .toml file")
    );
    for (name, text) in [
        ("b.TOML", &*file("B", "b")),
        ("a.toml", &file("A", "a")),
        ("._a.toml", "?"),
        ("x.md", "?"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(
        codes(&Schemas::from_paths([folder.path(), &folder.path().join("a.toml")]).unwrap()),
        ["A", "B"]
    );
}

#[test]
fn a_clash_names_both_files_and_adds_nothing() {
    let mut schemas = Schemas::new();
    schemas.load_toml("one.toml", &file("A", "a")).unwrap();
    let hash = schemas.registry().hash();
    let error = schemas
        .load_toml("two.toml", &(file("B", "b") + &file("A", "other")))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "two.toml: schema `A`: one.toml gives this code other abbreviations or defaults"
    );
    assert!(
        schemas
            .load_toml("chat.toml", &file("CH", "a"))
            .unwrap_err()
            .to_string()
            .contains("built-in schema")
    );
    assert_eq!(
        (codes(&schemas), schemas.registry().hash()),
        (vec!["A"], hash)
    );
}

#[test]
fn a_file_that_is_missing_or_not_utf8_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let missing = Schemas::new().load(&path).unwrap_err();
    assert!(
        missing.is_io() && missing.to_string().contains("a.toml"),
        "{missing}"
    );
    fs::write(&path, b"\xff\xfe[\0").unwrap();
    let wide = Schemas::new().load(&path).unwrap_err();
    assert!(
        !wide.is_io() && wide.to_string().contains("a.toml") && wide.to_string().contains("UTF-8"),
        "{wide}"
    );
}

#[test]
fn the_hash_is_that_of_a_registry_without_a_heap() {
    let fields = [Field::new("plain"), Field::new("x").with_default("a")];
    let (mut fixed, mut registered, mut loaded) =
        (RegistryBuffer::<64>::new(), Schemas::new(), Schemas::new());
    fixed.register(&Schema::new("A", &fields)).unwrap();
    registered.register(&Schema::new("A", &fields)).unwrap();
    loaded.load_toml("a.toml", &file("A", "a")).unwrap();
    assert_eq!(
        [registered.registry().hash(), loaded.registry().hash()],
        [fixed.registry().hash(); 2]
    );
    assert_ne!(loaded.registry().hash(), Registry::BUILTIN.hash());
}

#[test]
fn the_built_in_definitions_load_and_change_nothing() {
    let mut schemas = Schemas::new();
    schemas
        .load_toml(
            "all.toml",
            &builtin_definitions()
                .iter()
                .map(|one| one.to_toml())
                .collect::<String>(),
        )
        .unwrap();
    assert_eq!(schemas.registry().hash(), Registry::BUILTIN.hash());
}

fn version(number: u32, default: &str) -> String {
    file("A", default) + &format!("version = {number}\n")
}

fn defaults(schemas: &Schemas) -> Vec<&str> {
    let versions = schemas
        .registry()
        .versions()
        .filter(|schema| schema.code() == "A");
    versions
        .flat_map(|schema| schema.fields().next()?.default)
        .collect()
}

#[test]
fn the_highest_version_is_the_newest_in_any_order() {
    let mut schemas = Schemas::new();
    for text in [
        version(2, "b"),
        file("B", "b"),
        version(4, "c"),
        version(1, "a"),
        version(3, "b"),
    ] {
        schemas.load_toml("a.toml", &text).unwrap();
    }
    assert_eq!(defaults(&schemas), ["c", "b", "a"]);
    let mut newest = Schemas::new();
    newest
        .load_toml("a.toml", &(file("A", "c") + &file("B", "b")))
        .unwrap();
    assert_eq!(schemas.registry().hash(), newest.registry().hash());
    assert!(schemas.registry().schemas().eq(newest.registry().schemas()));

    // libaccp keeps only the packed text between calls, and so no numbers to rank by.
    let mut copy = Schemas::from_registry(schemas.registry());
    copy.load_toml("a.toml", &version(1, "a")).unwrap();
    let error = copy.load_toml("a.toml", &version(5, "d")).unwrap_err();
    assert!(error.to_string().contains("one file or folder"), "{error}");
    assert_eq!(defaults(&copy), ["c", "b", "a"]);
}

#[test]
fn older_versions_have_a_limit() {
    let mut schemas = Schemas::new();
    let mut load =
        |number: u32| schemas.load_toml("a.toml", &version(number, &format!("v{number}")));
    (0..=64).try_for_each(&mut load).unwrap();
    assert!(
        load(65)
            .unwrap_err()
            .to_string()
            .contains("at most 64 older")
    );
}
