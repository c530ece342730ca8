//! Schema files, loaded at run time.
//!
//! ```
//! use accp_host::{Workspace, schemas::Schemas};
//!
//! let mut schemas = Schemas::new();
//! schemas.load_toml("incident.toml", r#"
//!     [[schema]]
//!     code = "IR"
//!     name = "incident_report"
//!     fields = [{ name = "severity", type = "text", abbrev = "sev", default = "medium" }]
//! "#)?;
//!
//! let mut workspace = Workspace::new();
//! let json = workspace.frame_to_json(&schemas.codec(), b"@ops>esc:page{schema:IR}")?;
//! assert!(json.contains(r#""severity":"medium""#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;

use std::fs;
use std::path::Path;

use accp_core::{Codec, Registry, Schema, abbreviations};
pub use accp_schemas::definition::{FieldDefinition, FieldType, SchemaDefinition};
use accp_schemas::definition::{File, files_at, load_schemas};
use accp_schemas::{builtin, packed};
pub use error::SchemaError;

/// A registry that grows: the built-in schemas, and those added to it.
///
/// Adding a schema again changes nothing if it means the same on the wire. A call that fails adds nothing.
#[derive(Clone, Debug, Default)]
pub struct Schemas {
    packed: String,
    /// Each added definition, and where it came from.
    added: Vec<(SchemaDefinition, String)>,
}

impl Schemas {
    /// The built-in schemas alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// The built-in schemas, and those that [`load`](Self::load) finds at each path.
    pub fn from_paths(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, SchemaError> {
        let mut schemas = Self::new();
        paths.into_iter().try_for_each(|path| schemas.load(path))?;
        Ok(schemas)
    }

    /// Adds the schemas of a file, or of each `.toml` file directly in a folder.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<(), SchemaError> {
        let path: &Path = path.as_ref();
        let mut grown = self.clone();
        for path in files_at(path).map_err(|error| SchemaError::io(path, &error))? {
            let text = fs::read_to_string(&path).map_err(|error| SchemaError::io(&path, &error))?;
            grown.add_file(File {
                name: &path.to_string_lossy(),
                text: &text,
            })?;
        }
        *self = grown;
        Ok(())
    }

    /// Adds the schemas in the text of a schema file. Errors call the text `name`.
    pub fn load_toml(&mut self, name: &str, text: &str) -> Result<(), SchemaError> {
        let mut grown = self.clone();
        grown.add_file(File { name, text })?;
        *self = grown;
        Ok(())
    }

    /// Adds a schema that the program holds, such as a derived type's. Its code serves as its name.
    pub fn register(&mut self, schema: &Schema<'_>) -> Result<(), SchemaError> {
        let mut definition = SchemaDefinition::new(schema.code, schema.code);
        for field in schema.fields {
            let mut defined = FieldDefinition::new(field.name);
            defined.abbrev = field.abbrev.map(String::from);
            defined.default = field.default.map(String::from);
            definition.fields.push(defined);
        }
        self.add(definition, "the program")
            .map_err(SchemaError::invalid)
    }

    /// The view that a codec takes.
    pub fn registry(&self) -> Registry<'_> {
        Registry::from_packed(&self.packed)
    }

    /// A codec with these schemas and the default limits.
    pub fn codec(&self) -> Codec<'_> {
        Codec::new().with_registry(self.registry())
    }

    /// The definitions that were added, in that order.
    pub fn definitions(&self) -> impl Iterator<Item = &SchemaDefinition> {
        self.added.iter().map(|(definition, _)| definition)
    }

    fn add_file(&mut self, file: File<'_>) -> Result<(), SchemaError> {
        for definition in load_schemas(file, is_builtin_key).map_err(SchemaError::invalid)? {
            // The file has passed every check but the one against the schemas that are here.
            if self.add(definition.clone(), file.name).is_err() {
                let cause: String = match self
                    .added
                    .iter()
                    .find(|(known, _)| known.code == definition.code)
                {
                    Some((_, origin)) => {
                        format!("{origin} gives this code other abbreviations or defaults")
                    }
                    None => "a built-in schema has this code".into(),
                };
                return Err(SchemaError::invalid(definition.error(file, None, cause)));
            }
        }
        Ok(())
    }

    fn add(&mut self, definition: SchemaDefinition, origin: &str) -> Result<(), accp_core::Error> {
        if definition.with_schema(|schema| self.registry().lacks(schema))? {
            definition
                .with_schema(|schema| packed::pack(schema, &mut self.packed))
                .expect("a String takes any text");
            self.added.push((definition, origin.into()));
        }
        Ok(())
    }
}

/// The definitions of the built-in schemas.
pub fn builtin_definitions() -> Vec<SchemaDefinition> {
    load_schemas(builtin::FILES.schemas, is_builtin_key)
        .expect("the core was generated from this file")
}

fn is_builtin_key(key: &str) -> bool {
    abbreviations().any(|(short, full)| key == short || key == full)
}
