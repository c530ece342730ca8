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

mod check;
mod error;

use std::fs;
use std::path::Path;

use accp_core::{Codec, RegisteredSchema, Registry, Schema, abbreviations};
pub use accp_schemas::definition::{
    FieldDefinition, FieldType, NamedTypes, SchemaDefinition, TypeDefinition, TypeKind,
    VariantDefinition,
};
use accp_schemas::definition::{File, files_at, load_schemas, pack_all};
use accp_schemas::model::Model;
use accp_schemas::{builtin, packed};
pub use check::TypeChecker;
pub use error::SchemaError;

/// A registry that grows: the built-in schemas, and those added to it.
///
/// Adding a schema again changes nothing if it means the same on the wire. A call that fails adds nothing.
/// Files may give one code several versions. A codec uses the highest, and an adapter that of its peer.
#[derive(Clone, Debug, Default)]
pub struct Schemas {
    packed: String,
    added: Vec<Added>,
}

#[derive(Clone, Debug)]
struct Added {
    definition: SchemaDefinition,
    /// The file that it came from. A schema from elsewhere has no version to be ranked by.
    file: Option<String>,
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
        let path = path.as_ref();
        let mut grown = self.clone();
        for path in files_at(path).map_err(|error| SchemaError::io(path, &error))? {
            let text = fs::read_to_string(&path).map_err(|error| SchemaError::io(&path, &error))?;
            grown.add_file(File {
                name: &path.to_string_lossy(),
                text: &text,
            })?;
        }
        self.adopt(grown, &path.to_string_lossy())
    }

    /// Adds the schemas in the text of a schema file. Errors call the text `name`.
    pub fn load_toml(&mut self, name: &str, text: &str) -> Result<(), SchemaError> {
        let mut grown = self.clone();
        grown.add_file(File { name, text })?;
        self.adopt(grown, name)
    }

    /// Adds a schema that the program holds, such as a derived type's. Its code serves as its name.
    pub fn register(&mut self, schema: &Schema<'_>) -> Result<(), SchemaError> {
        if self
            .registry()
            .lacks(schema)
            .map_err(SchemaError::invalid)?
        {
            let added = Added::unversioned(schema);
            self.packed += &added.definition.packed();
            self.added.push(added);
        }
        Ok(())
    }

    /// A copy of every version in `registry`. Loading more only appends to its packed text.
    #[doc(hidden)]
    pub fn from_registry(registry: Registry<'_>) -> Self {
        let added = registry
            .versions()
            .skip(Registry::BUILTIN.versions().count());
        let copy = |known: RegisteredSchema<'_>| {
            Added::unversioned(&Schema::new(known.code(), &Vec::from_iter(known.fields())))
        };
        Self {
            packed: registry.packed().into(),
            added: added.map(copy).collect(),
        }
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
        self.added.iter().map(|added| &added.definition)
    }

    /// What checks frames against the types that the files give their fields.
    pub fn type_checker(&self) -> TypeChecker {
        let definitions: Vec<SchemaDefinition> = self.definitions().cloned().collect();
        let model = Model::from_definitions("", &definitions);
        TypeChecker { model }
    }

    /// Adds a file's definitions, which [`adopt`](Self::adopt) then packs.
    fn add_file(&mut self, file: File<'_>) -> Result<(), SchemaError> {
        for definition in load_schemas(file, is_builtin_key).map_err(SchemaError::invalid)? {
            let is_new = (self.lacks(&definition))
                .map_err(|cause| SchemaError::invalid(definition.error(file, None, cause)))?;
            if is_new {
                let file = Some(file.name.into());
                self.added.push(Added { definition, file });
            }
        }
        Ok(())
    }

    /// Whether a file's definition is new here. It has passed every check but this one.
    fn lacks(&self, definition: &SchemaDefinition) -> Result<bool, String> {
        let is_own = definition.with_schema(|schema| Registry::BUILTIN.lacks(schema));
        if !is_own.map_err(|_| "a built-in schema has this code")? {
            return Ok(false);
        }
        let packed = definition.packed();
        let mut rivals = self.added.iter().filter(|known| {
            let is_ranked = known.file.is_some() && known.definition.version != definition.version;
            known.definition.code == definition.code && !is_ranked
        });
        if rivals
            .clone()
            .any(|rival| rival.definition.packed() == packed)
        {
            return Ok(false);
        }
        match rivals.next().map(|rival| &rival.file) {
            None => Ok(true),
            Some(Some(file)) => Err(format!(
                "{file} gives this code other abbreviations or defaults"
            )),
            Some(None) => Err(
                "the program gives this code other abbreviations or defaults; \
                to hold several versions, load them all from one file or folder"
                    .into(),
            ),
        }
    }

    /// Packs `grown`, which has the definitions of `source` too, and becomes it.
    fn adopt(&mut self, mut grown: Self, source: &str) -> Result<(), SchemaError> {
        grown.packed = pack_all(grown.definitions());
        if packed::older_count(&grown.packed) > packed::MAX_OLDER {
            return Err(SchemaError::invalid(format!(
                "{source}: {}",
                packed::TOO_MANY_OLDER
            )));
        }
        *self = grown;
        Ok(())
    }
}

impl Added {
    fn unversioned(schema: &Schema<'_>) -> Self {
        let mut definition = SchemaDefinition::new(schema.code, schema.code);
        for field in schema.fields {
            let mut defined = FieldDefinition::new(field.name);
            defined.abbrev = field.abbrev.map(String::from);
            defined.default = field.default.map(String::from);
            definition.fields.push(defined);
        }
        Self {
            definition,
            file: None,
        }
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
