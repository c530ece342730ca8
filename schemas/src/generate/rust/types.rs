//! The Rust type of each of the model's types, from [`RustTypes::of`].

use std::format;
use std::string::String;
use std::vec::Vec;

use super::names::{claim, scope};
use crate::generate::names::Case;
use crate::model::{Body, Field, Model, Presence, Type};

const HEAPLESS: &str = "::accp_core::heapless";
const TYPED: &str = "::accp_core::typed";
/// What the generated module calls `alloc`.
pub(super) const ALLOC: &str = "accp_alloc";

/// The generated types, each with its lifetime if it borrows.
pub(super) struct RustTypes {
    pub(super) messages: Vec<String>,
    pub(super) named: Vec<String>,
    borrowers: Vec<bool>,
}

impl RustTypes {
    pub(super) fn new(model: &Model) -> Self {
        let mut scope = scope();
        let mut name = |label: &str| claim(&mut scope, label, Case::UpperCamel);
        let messages: Vec<String> = (model.messages.iter())
            .map(|message| name(&message.label))
            .collect();
        let mut types = Self {
            messages: Vec::new(),
            named: Vec::new(),
            borrowers: Vec::new(),
        };
        for named in &model.types {
            let borrows = held_types(&named.body).iter().any(|ty| types.borrows(ty));
            types.named.push(with_lifetime(name(&named.label), borrows));
            types.borrowers.push(borrows);
        }
        for (name, message) in messages.into_iter().zip(&model.messages) {
            let borrows = message.fields.iter().any(|field| types.borrows(&field.ty));
            types.messages.push(with_lifetime(name, borrows));
        }
        types
    }

    pub(super) fn of_field(&self, field: &Field) -> String {
        match (&field.ty, &field.presence) {
            // Nothing is known of such a field, not even that it is there.
            (Type::Any, Presence::Omitted) => self.of(&Type::Nullable(Type::Any.into())),
            (ty, _) => self.of(ty),
        }
    }

    pub(super) fn of(&self, ty: &Type) -> String {
        let list = |item: &str, bound: Option<u32>| match bound {
            Some(most) => format!("{HEAPLESS}::Vec<{item}, {most}>"),
            None => format!("{ALLOC}::vec::Vec<{item}>"),
        };
        match ty {
            Type::Any => format!("{TYPED}::Any<'a>"),
            Type::Bool => "bool".into(),
            Type::Integer { is_signed, bits } => {
                format!("{}{bits}", if *is_signed { 'i' } else { 'u' })
            }
            Type::F32 => "f32".into(),
            Type::F64 => "f64".into(),
            Type::Decimal => format!("{TYPED}::Decimal"),
            Type::Timestamp => format!("{TYPED}::Timestamp"),
            Type::Text(None) => "&'a str".into(),
            Type::Text(Some(most)) => format!("{HEAPLESS}::String<{most}>"),
            Type::Bytes(bound) => format!("{TYPED}::Bytes<{}>", list("u8", *bound)),
            Type::Nullable(inner) => format!("::core::option::Option<{}>", self.of(inner)),
            Type::List(item, bound) => list(&self.of(item), *bound),
            Type::Map {
                key,
                value,
                entries,
            } => {
                let pair = format!("{}, {}", self.of(&Type::Text(*key)), self.of(value));
                match entries {
                    Some(most) => format!("{HEAPLESS}::LinearMap<{pair}, {most}>"),
                    None => format!("{ALLOC}::collections::BTreeMap<{pair}>"),
                }
            }
            Type::Named(id) => self.named[id.0].clone(),
        }
    }

    fn borrows(&self, ty: &Type) -> bool {
        match ty {
            Type::Any | Type::Text(None) | Type::Map { key: None, .. } => true,
            Type::Nullable(inner) | Type::List(inner, _) | Type::Map { value: inner, .. } => {
                self.borrows(inner)
            }
            Type::Named(id) => self.borrowers[id.0],
            _ => false,
        }
    }
}

fn with_lifetime(name: String, borrows: bool) -> String {
    if borrows { name + "<'a>" } else { name }
}

fn held_types(body: &Body) -> Vec<&Type> {
    match body {
        Body::Record(fields) => fields.iter().map(|field| &field.ty).collect(),
        Body::Enum(choice) => (choice.variants.iter())
            .flat_map(|variant| &variant.data)
            .collect(),
    }
}

/// Whether any type of the model needs `alloc`.
pub(super) fn needs_heap(model: &Model) -> bool {
    fn allocates(ty: &Type) -> bool {
        match ty {
            Type::Bytes(None) | Type::List(_, None) | Type::Map { entries: None, .. } => true,
            Type::Nullable(inner) | Type::List(inner, _) | Type::Map { value: inner, .. } => {
                allocates(inner)
            }
            _ => false,
        }
    }
    let fields = model.messages.iter().flat_map(|message| &message.fields);
    let held = model.types.iter().flat_map(|named| held_types(&named.body));
    fields.map(|field| &field.ty).chain(held).any(allocates)
}
