//! The generated Go that is checked in, which Go's own tests and benchmarks run, is what the generator writes.
#![cfg(feature = "codegen")]

use std::fs;
use std::path::Path;

use accp_schemas::definition::File;
use accp_schemas::generate::{Language, generate};
use accp_schemas::model::Model;

#[test]
fn the_checked_in_packages_are_fresh() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for (package, schemas, name) in [
        ("go/internal/fleet", "schemas", "fleet"),
        ("benches/go/generated", "generated.toml", "generated"),
    ] {
        let folder = root.join(package);
        let mut model = Model::load(&folder.join(schemas)).unwrap();
        model.name = name.into();
        let file = generate(&model, Language::Go).unwrap().remove(0);
        let known = fs::read_to_string(folder.join(&file.name)).unwrap();
        assert!(known == file.text, "run `go generate` in {package}");
    }
}

#[test]
fn any_name_gives_a_package_that_can_be_imported_everywhere() {
    for (name, package) in [
        ("main", "mainschema"),
        ("type", "typeschema"),
        ("Fleet-linux", "fleetlinux"),
        ("a_test", "atest"),
        ("2", "n2"),
    ] {
        let text = "[[schema]]\ncode = 'A'\nname = 'a'\nfields = []";
        let model = Model::from_files(name, &[File { name, text }]).unwrap();
        let file = generate(&model, Language::Go).unwrap().remove(0);
        assert_eq!(file.name, format!("{package}.accp.go"));
        assert!(file.text.contains(&format!("\npackage {package}\n")));
    }
}
