//! A schema file is refused or means one thing: written out, it loads as the same model, which every
//! generator takes and which does not differ from itself.
#![no_main]

use accp_schemas::builtin::TABLES;
use accp_schemas::definition::{File, load_schemas, to_toml_file};
use accp_schemas::generate::{Language, generate};
use accp_schemas::model::{Model, diff};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let name = "fuzz";
    let file = File { name, text };
    let Ok(model) = Model::from_files(name, &[file]) else {
        return;
    };
    if model.messages.is_empty() {
        return;
    }
    let definitions = load_schemas(file, |key| TABLES.has_key(key)).unwrap();
    let text = &to_toml_file(&definitions).unwrap();
    let again = Model::from_files(name, &[File { name, text }]).unwrap();
    // Types that hold no other may be written in another order.
    assert_eq!(again.registry(), model.registry());
    assert_eq!(again.types.len(), model.types.len());
    assert_eq!(diff(&model, &again), []);
    for &language in Language::ALL {
        assert_eq!(generate(&model, language), generate(&model, language));
    }
});
