//! The records and enums of a file, which its fields name as types. [`NamedTypes`] holds them.

use std::collections::BTreeMap;
use std::string::String;
use std::vec::Vec;

use super::{FieldDefinition, FieldType};

/// The records and enums of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedTypes {
    ordered: Vec<TypeDefinition>,
    places: BTreeMap<String, usize>,
}

impl NamedTypes {
    /// The type with this name.
    pub fn get(&self, name: &str) -> Option<&TypeDefinition> {
        self.ordered.get(*self.places.get(name)?)
    }

    /// Every type, each after those that it holds.
    pub fn iter(&self) -> impl Iterator<Item = &TypeDefinition> {
        self.ordered.iter()
    }

    pub(super) fn push(&mut self, definition: TypeDefinition) {
        self.places
            .insert(definition.name.clone(), self.ordered.len());
        self.ordered.push(definition);
    }
}

/// A `[[record]]` or an `[[enum]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypeDefinition {
    /// What fields call it.
    pub name: String,
    /// What it is for.
    pub doc: Option<String>,
    /// What it holds.
    pub kind: TypeKind,
}

/// What a [`TypeDefinition`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// A map with these fields, in the author's order.
    Record(Vec<FieldDefinition>),
    /// One of these values, in the author's order.
    Enum(Vec<VariantDefinition>),
}

/// One value of an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariantDefinition {
    /// The name on the wire.
    pub name: String,
    /// The type of its data, if it has any.
    pub data: Option<FieldType>,
    /// Whether a reader takes every unknown value for this one.
    pub is_catch_all: bool,
    /// What it means.
    pub doc: Option<String>,
}
