//! Rust types from schema files, for a build script.
//!
//! ```no_run
//! fn main() -> Result<(), accp_schemas::definition::DefinitionError> {
//!     accp_schemas::build::generate("schemas")
//! }
//! ```
//!
//! The crate then takes the types in with `include!(concat!(env!("OUT_DIR"), "/schemas.rs"));`.

use std::ffi::OsStr;
use std::path::Path;
use std::string::String;
use std::{env, fs, println};

use crate::definition::DefinitionError;
use crate::generate::rust;
use crate::model::Model;

/// Turns a schema file, or a folder of them, into a type for each schema, record and enum, and a
/// `REGISTRY` that holds the schemas.
///
/// The code goes to `OUT_DIR`, named after the last part of `path`: `schemas` gives `schemas.rs`, and
/// `ops/incident.toml` gives `incident.rs`. Cargo runs the script again when `path` changes.
pub fn generate(path: impl AsRef<Path>) -> Result<(), DefinitionError> {
    let path = path.as_ref();
    println!("cargo::rerun-if-changed={}", path.display());
    let source = rust_source(path)?;
    let Some(folder) = env::var_os("OUT_DIR") else {
        return Err(DefinitionError::at(
            path,
            "only a build script has an OUT_DIR",
        ));
    };
    let stem = path.file_stem().unwrap_or(OsStr::new("schemas"));
    let target = Path::new(&folder).join(stem).with_added_extension("rs");
    fs::write(&target, source).map_err(|error| DefinitionError::at(&target, error))
}

/// The code that [`generate`] writes.
pub fn rust_source(path: impl AsRef<Path>) -> Result<String, DefinitionError> {
    Model::load(path.as_ref()).map(|model| rust::source(&model))
}
