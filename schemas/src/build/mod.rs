//! Rust types from schema files, for a build script.
//!
//! ```no_run
//! fn main() -> Result<(), accp_schemas::definition::DefinitionError> {
//!     accp_schemas::build::generate("schemas")
//! }
//! ```
//!
//! The crate then takes the types in with `include!(concat!(env!("OUT_DIR"), "/schemas.rs"));`.

mod names;
mod structs;

use std::ffi::OsStr;
use std::path::Path;
use std::string::String;
use std::vec::Vec;
use std::{env, format, fs, println};

use quote::quote;

use crate::Problem;
use crate::builtin::{FILES, Tables};
use crate::definition::{DefinitionError, File, SchemaDefinition, files_at, load_schemas};
use names::Names;

/// Turns a schema file, or a folder of them, into one struct for each schema and a `REGISTRY` that holds them all.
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
    let tables = Tables::load(FILES)?;
    let mut module = Module {
        known: tables.schemas.clone(),
        ..Module::default()
    };
    let path = path.as_ref();
    for path in files_at(path).map_err(|error| DefinitionError::at(path, error))? {
        let text = fs::read_to_string(&path).map_err(|error| DefinitionError::at(&path, error))?;
        let name = path.to_string_lossy();
        let file = File {
            name: &name,
            text: &text,
        };
        for definition in load_schemas(file, |key| tables.has_key(key))? {
            let is_builtin = tables
                .schemas
                .iter()
                .any(|builtin| builtin.code == definition.code);
            module.add(file, definition, is_builtin)?;
        }
    }
    let Module {
        structs, registry, ..
    } = module;
    let registry = quote! {
        /// The built-in schemas, and every schema of this module.
        #[allow(dead_code)]
        pub const REGISTRY: ::accp_core::Registry<'static> = ::accp_core::Registry::from_packed(#registry);
    };
    // A crate without a heap must not name `alloc`.
    let import = if module.needs_heap {
        "extern crate alloc as accp_alloc;\n"
    } else {
        ""
    };
    Ok(format!("{import}{structs}{registry}\n"))
}

/// The generated code so far.
#[derive(Default)]
struct Module {
    known: Vec<SchemaDefinition>,
    names: Names,
    structs: String,
    registry: String,
    needs_heap: bool,
}

impl Module {
    fn add(
        &mut self,
        file: File<'_>,
        definition: SchemaDefinition,
        is_builtin: bool,
    ) -> Result<(), DefinitionError> {
        let mut earlier = self.known.iter();
        match earlier.find(|known| known.code == definition.code) {
            Some(known) if known.packed() != definition.packed() => {
                return Err(definition.error(file, None, Problem::RepeatedCode));
            }
            Some(known) if *known == definition && !is_builtin => return Ok(()),
            Some(_) => {}
            None => self.registry.push_str(&definition.packed()),
        }
        let item = structs::emit(file, &definition, is_builtin, &mut self.names)?;
        self.structs.push_str(&format!("{}\n", item.code));
        self.needs_heap |= item.needs.heap;
        self.known.push(definition);
        Ok(())
    }
}
