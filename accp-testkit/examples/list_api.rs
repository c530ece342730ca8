//! Lists the public items of our crates, one a line, from rustdoc's JSON.
//!
//!     list_api JSON_FOLDER RELEASED_FOLDER OUT_FOLDER CRATE...
//!
//! Every type is named by a path that a user can write, so moving it between private modules
//! changes no line. A type that a user cannot name is `_`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

const OUR_PREFIX: &str = "accp_";
const UNNAMEABLE: &str = "_";
/// Rustdoc's kinds for the items of a module whose names start with a capital.
const DECLARED_KINDS: [&str; 7] = [
    "struct",
    "enum",
    "union",
    "trait",
    "type_alias",
    "constant",
    "static",
];
/// The methods of derived traits say nothing that their `impl` line does not.
const DERIVED_METHODS: [&str; 5] = ["clone", "eq", "fmt", "cmp", "partial_cmp"];

struct Item {
    line: String,
    /// For a type or a constant, the path at which it is defined, which may be private.
    defined_at: Option<String>,
}

/// For each path of a type, public or not, the one by which the lists name it.
type Names = HashMap<String, String>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [json_folder, released_folder, out_folder, crates @ ..] = &arguments[..] else {
        return Err("usage: list_api JSON_FOLDER RELEASED_FOLDER OUT_FOLDER CRATE...".into());
    };
    let mut items = BTreeMap::new();
    let mut released = String::new();
    for name in crates {
        let json = format!("{json_folder}/{name}.json");
        items.insert(name, read_items(json.as_ref())?);
        // A new crate has no list yet.
        released +=
            &fs::read_to_string(format!("{released_folder}/{name}.txt")).unwrap_or_default();
    }
    let names = choose_names(items.values().flatten(), &released);
    for (name, items) in &items {
        let mut seen = HashSet::new();
        let list: String = items
            .iter()
            .map(|item| with_public_paths(item, &names) + "\n")
            .filter(|line| is_promised(line) && seen.insert(line.clone()))
            .collect();
        fs::write(format!("{out_folder}/{name}.txt"), list)?;
    }
    Ok(())
}

fn read_items(json: &Path) -> Result<Vec<Item>, Box<dyn Error>> {
    let rustdoc: Value = serde_json::from_slice(&fs::read(json)?)?;
    let defined_at = |id: u32| {
        let summary = &rustdoc["paths"][id.to_string()];
        let segments = summary["path"].as_array()?.iter().filter_map(Value::as_str);
        let is_declared = DECLARED_KINDS.contains(&summary["kind"].as_str()?);
        is_declared.then(|| segments.collect::<Vec<_>>().join("::"))
    };
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .omit_auto_trait_impls(true)
        .build()?;
    let items = api.items().map(|item| Item {
        line: item.to_string(),
        defined_at: defined_at(item.id().0),
    });
    Ok(items.collect())
}

/// A type with several public paths keeps the one that the released lists use most, or else takes
/// the shortest.
fn choose_names<'a>(items: impl Iterator<Item = &'a Item>, released: &str) -> Names {
    let mut public_paths: HashMap<&str, Vec<&str>> = HashMap::new();
    for item in items {
        if let Some(defined_at) = &item.defined_at
            && let Some((_, path, _)) = split_at_path(&item.line)
        {
            public_paths.entry(defined_at).or_default().push(path);
        }
    }
    let mut names = Names::new();
    for (defined_at, mut paths) in public_paths {
        paths.sort_by_cached_key(|&path| {
            let uses = released.matches(path).count();
            (std::cmp::Reverse(uses), path.len(), path)
        });
        for &path in paths.iter().chain([&defined_at]) {
            names.insert(path.into(), paths[0].into());
        }
    }
    names
}

fn with_public_paths(item: &Item, names: &Names) -> String {
    // A declaration keeps its own path, so that each public path of a type has its line.
    let mut is_subject = item.defined_at.is_some() || item.line.starts_with("pub use ");
    let mut line = String::new();
    let mut rest = item.line.as_str();
    while let Some((before, path, after)) = split_at_path(rest) {
        line += before;
        match split_after_type(path) {
            Some((type_path, member)) if !is_subject => {
                line += names.get(type_path).map_or(UNNAMEABLE, String::as_str);
                line += member;
            }
            _ => line += path,
        }
        is_subject = false;
        rest = after;
    }
    line + rest
}

/// The text before the first path into one of our crates, that path, and the text after it.
fn split_at_path(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_at(text.find(OUR_PREFIX)?);
    let is_in_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    let run = rest.split(|letter| !is_in_path(letter)).next()?;
    // The colon of `Trait: Bound` is not the path's.
    let (path, after) = rest.split_at(run.trim_end_matches(':').len());
    Some((before, path, after))
}

/// `accp_core::Form::Compact` is `accp_core::Form` and `::Compact`.
fn split_after_type(path: &str) -> Option<(&str, &str)> {
    let capital = path.find(|letter: char| letter.is_ascii_uppercase())?;
    let name_len = path[capital..].split("::").next()?.len();
    Some(path.split_at(capital + name_len))
}

fn is_promised(line: &str) -> bool {
    let is_derived = DERIVED_METHODS
        .iter()
        .any(|name| line.contains(&format!("::{name}(&self")));
    let is_of_unnameable_type = ["pub fn _", " for _"]
        .iter()
        .any(|mark| line.contains(mark));
    !is_derived && !is_of_unnameable_type
}
