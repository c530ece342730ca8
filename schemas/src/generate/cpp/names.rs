//! Every identifier of the generated header, and the C++ type for each of the model's.

use std::format;
use std::string::String;
use std::vec::Vec;

use crate::generate::c::reserved;
use crate::generate::names::{Case, Scope};
use crate::model::{Body, Field, Model, Type};

/// Names in the global namespace that a file is likely to have too.
const GLOBALS: &str = "
    abs accp access alarm clock div exit free index link log main pause pipe posix random read remove
    rename round select shapes signal sleep stat std sync system time tm write";

/// What a message has beside its fields.
const MESSAGE_MEMBERS: &[&str] = &[
    "decode",
    "encode",
    "max_payload_len",
    "schema_code",
    "schema_hash",
    "schema_version",
    "typed",
];

pub(super) struct Names<'m> {
    pub(super) model: &'m Model,
    pub(super) namespace: String,
    pub(super) types: Vec<Declared>,
    pub(super) messages: Vec<Declared>,
}

/// A message, a record or an enum.
pub(super) struct Declared {
    pub(super) name: String,
    /// Its fields or its enumerators or, for an enum with data, the struct of each variant.
    pub(super) members: Vec<String>,
}

fn claim_all<'a>(mut scope: Scope, names: impl Iterator<Item = &'a String>) -> Vec<String> {
    names.map(|name| scope.claim(name, Case::Snake)).collect()
}

fn field_names(fields: &[Field], kept: &[&str]) -> Vec<String> {
    let mut scope = reserved::scope();
    scope.reserve(kept);
    claim_all(scope, fields.iter().map(|field| &field.name))
}

impl<'m> Names<'m> {
    pub(super) fn of(model: &'m Model) -> Self {
        let mut outside = reserved::scope();
        outside.reserve(&Vec::from_iter(GLOBALS.split_whitespace()));
        let mut inside = reserved::scope();
        let messages = (model.messages.iter())
            .map(|message| Declared {
                name: inside.claim(&message.label, Case::UpperCamel),
                members: field_names(&message.fields, MESSAGE_MEMBERS),
            })
            .collect();
        let type_names: Vec<String> = (model.types.iter())
            .map(|named| inside.claim(&named.label, Case::UpperCamel))
            .collect();
        let mut types = Vec::new();
        for (name, named) in type_names.into_iter().zip(&model.types) {
            let members = match &named.body {
                Body::Record(fields) => field_names(fields, &[]),
                Body::Enum(choices) => {
                    let variants = choices.variants.iter().map(|variant| &variant.name);
                    let own_struct =
                        |variant| inside.claim(&format!("{name} {variant}"), Case::UpperCamel);
                    match choices.has_data() {
                        true => variants.map(own_struct).collect(),
                        false => claim_all(reserved::scope(), variants),
                    }
                }
            };
            types.push(Declared { name, members });
        }
        Self {
            model,
            namespace: outside.claim(&model.name, Case::Snake),
            types,
            messages,
        }
    }

    /// The type that users see.
    pub(super) fn value_type(&self, ty: &Type) -> String {
        match ty {
            Type::Any => "accp::AnyText".into(),
            Type::Bool => "bool".into(),
            Type::Integer { is_signed, bits } => match (is_signed, bits) {
                (true, 128) => "accp::I128".into(),
                (false, 128) => "accp::U128".into(),
                (true, _) => format!("std::int{bits}_t"),
                (false, _) => format!("std::uint{bits}_t"),
            },
            Type::F32 => "float".into(),
            Type::F64 => "double".into(),
            Type::Decimal => "accp::Decimal".into(),
            Type::Timestamp => "accp::Timestamp".into(),
            Type::Text(_) => "std::string".into(),
            Type::Bytes(_) => "std::vector<std::uint8_t>".into(),
            Type::Nullable(inner) => format!("std::optional<{}>", self.value_type(inner)),
            Type::List(item, _) => format!("std::vector<{}>", self.value_type(item)),
            Type::Map { value, .. } => format!("std::map<std::string, {}>", self.value_type(value)),
            Type::Named(id) => self.types[id.0].name.clone(),
        }
    }
}
