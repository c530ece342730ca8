//! Schema definitions as TOML files hold them. [`load_schemas`] reads a file, and
//! [`SchemaDefinition::to_toml`] writes one.

mod default;
mod field_type;
mod file;
mod read;
mod write;

use std::string::String;
use std::vec::Vec;

pub use field_type::{BadFieldType, FieldType};
pub use file::{DefinitionError, File};
pub use read::{FORMAT_VERSION, files_at, load_schemas};

use crate::{Field, Schema};

/// One schema of a definition file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SchemaDefinition {
    /// The code that frames carry.
    pub code: String,
    /// The name, for people and generated code.
    pub name: String,
    /// The author's version of the schema. It is not on the wire.
    pub version: u32,
    /// The kind of traffic that the schema is for.
    pub profile: String,
    /// What the schema is for.
    pub doc: Option<String>,
    /// The fields, in the author's order.
    pub fields: Vec<FieldDefinition>,
}

/// One field of a [`SchemaDefinition`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldDefinition {
    /// The full key.
    pub name: String,
    /// The values that the field takes. It affects neither frames nor hashes.
    pub field_type: FieldType,
    /// The short form of the key.
    pub abbrev: Option<String>,
    /// The default, as canonical ACCP text.
    pub default: Option<String>,
    /// Whether a typed writer leaves the field out when it has no value, rather than writing null.
    pub omit_none: bool,
    /// What the field means.
    pub doc: Option<String>,
}

impl FieldDefinition {
    /// A field of any type, with no short form and no default.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            field_type: FieldType::Any,
            abbrev: None,
            default: None,
            omit_none: false,
            doc: None,
        }
    }
}

impl SchemaDefinition {
    /// Version 1 of a schema of the `generic` profile, with no fields yet.
    pub fn new(code: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            name: name.into(),
            version: 1,
            profile: "generic".into(),
            doc: None,
            fields: Vec::new(),
        }
    }

    /// Calls `use_schema` with what the definition means on the wire.
    pub fn with_schema<T>(&self, use_schema: impl FnOnce(&Schema<'_>) -> T) -> T {
        let fields: Vec<Field<'_>> = (self.fields.iter())
            .map(|field| Field {
                name: &field.name,
                abbrev: field.abbrev.as_deref(),
                default: field.default.as_deref(),
            })
            .collect();
        use_schema(&Schema::new(&self.code, &fields))
    }

    /// The schema as a registry holds it.
    #[cfg(feature = "codegen")]
    pub(crate) fn packed(&self) -> String {
        let mut text = String::new();
        self.with_schema(|schema| crate::packed::pack(schema, &mut text))
            .expect("a String takes any text");
        text
    }
}
