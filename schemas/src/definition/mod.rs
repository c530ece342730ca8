//! Schema definitions as TOML files hold them. [`load_schemas`] reads a file, and
//! [`SchemaDefinition::to_toml`] writes one.

mod default;
mod entries;
mod field_type;
mod file;
mod named;
mod read;
mod resolve;
mod value;
mod write;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

pub use field_type::{BadFieldType, FieldType};
pub use file::{DefinitionError, File};
pub use named::{NamedTypes, TypeDefinition, TypeKind, VariantDefinition};
pub use read::{FORMAT_VERSION, files_at, load_schemas};
#[doc(hidden)]
pub use value::Value;
#[doc(hidden)]
pub use write::to_toml_file;

use crate::{Field, Schema};

/// One schema of a definition file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SchemaDefinition {
    /// The code that frames carry.
    pub code: String,
    /// The name, for people and generated code.
    pub name: String,
    /// The author's version of the schema. It is not on the wire. Of one code's versions, the highest
    /// is the newest.
    pub version: u32,
    /// The kind of traffic that the schema is for.
    pub profile: String,
    /// What the schema is for.
    pub doc: Option<String>,
    /// The fields, in the author's order.
    pub fields: Vec<FieldDefinition>,
    /// The records and enums of the schema's file.
    pub types: Arc<NamedTypes>,
}

/// One field of a [`SchemaDefinition`], or of a record.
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

    /// Whether a typed writer leaves the field out when it has no value.
    pub(crate) fn may_be_left_out(&self) -> bool {
        self.omit_none || (self.field_type == FieldType::Any && self.default.is_none())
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
            types: Arc::default(),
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

    /// Whether the two have one code, but other short forms or defaults.
    pub(crate) fn differs_on_the_wire(&self, other: &Self) -> bool {
        self.code == other.code && self.packed() != other.packed()
    }

    /// Whether the two cannot stand in one registry: they differ on the wire, and neither is newer.
    #[doc(hidden)]
    pub fn clashes(&self, other: &Self) -> bool {
        self.version == other.version && self.differs_on_the_wire(other)
    }

    /// The schema as a registry holds it.
    #[doc(hidden)]
    pub fn packed(&self) -> String {
        let mut text = String::new();
        self.with_schema(|schema| crate::packed::pack(schema, &mut text))
            .expect("a String takes any text");
        text
    }
}

/// The definitions as a registry holds them: codes in their order, and the versions of each newest first.
/// Versions that are alike on the wire stand once.
#[doc(hidden)]
pub fn pack_all<'d>(definitions: impl IntoIterator<Item = &'d SchemaDefinition>) -> String {
    let mut code_places: BTreeMap<&str, usize> = BTreeMap::new();
    let mut entries = Vec::new();
    for definition in definitions {
        let code_place = *code_places.entry(&definition.code).or_insert(entries.len());
        entries.push((
            (code_place, Reverse(definition.version)),
            definition.packed(),
        ));
    }
    entries.sort_by_key(|&(order, _)| order);
    let mut seen = BTreeSet::new();
    let texts = entries.iter().map(|(_, text)| text.as_str());
    texts.filter(|&text| seen.insert(text)).collect()
}
