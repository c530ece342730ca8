//! The model as C lays it out, with every identifier chosen. [`Layout::of`] makes it.

use std::boxed::Box;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::members::held_type;
use super::reserved;
use crate::generate::file_stem;
use crate::generate::names::{Case, Scope, identifier};
use crate::model::{Body, Field, Model, Type};

pub(super) struct Layout<'m> {
    pub(super) model: &'m Model,
    /// Every name that the header declares.
    pub(super) globals: Scope,
    pub(super) guard: String,
    /// The function that fills a registry.
    pub(super) register: String,
    pub(super) types: Vec<Declared<'m>>,
    pub(super) messages: Vec<Declared<'m>>,
}

/// A message, a record or an enum.
pub(super) struct Declared<'m> {
    pub(super) name: String,
    /// One for each field or variant, in the author's order. A variant without data has none.
    pub(super) slots: Vec<Option<Slot<'m>>>,
    /// One for each variant.
    pub(super) constants: Vec<String>,
}

/// A member of a struct or a union.
pub(super) struct Slot<'m> {
    pub(super) name: String,
    pub(super) held: Held<'m>,
}

/// A type where it is used.
pub(super) struct Held<'m> {
    pub(super) ty: &'m Type,
    /// The optional's value, the list's item or the map's value.
    inner: Option<Box<Held<'m>>>,
    /// The name for a map's entry, or for a list's item that has none of its own.
    pub(super) item_name: Option<String>,
}

impl<'m> Held<'m> {
    pub(super) fn inner(&self) -> &Held<'m> {
        self.inner.as_ref().expect("asked only of a container")
    }

    pub(super) fn leaf(ty: &'m Type) -> Self {
        Self {
            ty,
            inner: None,
            item_name: None,
        }
    }
}

impl<'m> Declared<'m> {
    /// The start of its macros' names.
    pub(super) fn upper(&self) -> String {
        self.name.to_ascii_uppercase()
    }

    pub(super) fn slot(&self, index: usize) -> &Slot<'m> {
        self.slots[index].as_ref().expect("it holds a value")
    }
}

/// What a name gains for its other names.
const MESSAGE_FUNCTIONS: &[&str] = &["encode", "decode", "typed"];
const MESSAGE_MACROS: &[&str] = &[
    "INIT",
    "CODE",
    "HASH",
    "VERSION",
    "MAX_PAYLOAD_LEN",
    "MAX_FRAME_LEN",
];

impl<'m> Layout<'m> {
    pub(super) fn of(model: &'m Model) -> Self {
        let mut prefix = file_stem(model);
        if prefix.split('_').next() == Some("accp") {
            // Those names are the library's.
            prefix.insert_str(0, "schema_");
        }
        let mut globals = reserved::scope();
        let guard = globals.claim(&format!("{prefix}_accp_h"), Case::UpperSnake);
        let register = globals.claim(&format!("{prefix}_register"), Case::Snake);
        let mut declare = |label: &str, lower: &[&str], upper: &[&str]| {
            let family = |stem: &str| {
                let macro_stem = stem.to_ascii_uppercase();
                let lower = lower.iter().map(|end| format!("{stem}_{end}"));
                let upper = upper.iter().map(|end| format!("{macro_stem}_{end}"));
                lower.chain(upper).collect()
            };
            let name = format!("{prefix}_{}", identifier(label, Case::Snake));
            Declared {
                name: globals.claim_family(&name, Case::Snake, family),
                slots: Vec::new(),
                constants: Vec::new(),
            }
        };
        let messages = (model.messages.iter())
            .map(|message| declare(&message.label, MESSAGE_FUNCTIONS, MESSAGE_MACROS))
            .collect();
        let types = (model.types.iter())
            .map(|named| match &named.body {
                Body::Record(_) => declare(&named.label, &[], &["INIT"]),
                Body::Enum(choices) if choices.has_data() => declare(&named.label, &["kind"], &[]),
                Body::Enum(_) => declare(&named.label, &[], &[]),
            })
            .collect();
        let mut layout = Self {
            model,
            globals,
            guard,
            register,
            types,
            messages,
        };
        layout.name_members();
        layout
    }

    fn name_members(&mut self) {
        let mut namer = Namer {
            members: self.globals.clone(),
            globals: &mut self.globals,
        };
        for (declared, message) in self.messages.iter_mut().zip(&self.model.messages) {
            namer.fill_struct(declared, &message.fields);
        }
        for (declared, named) in self.types.iter_mut().zip(&self.model.types) {
            let variants = match &named.body {
                Body::Record(fields) => {
                    namer.fill_struct(declared, fields);
                    continue;
                }
                Body::Enum(choices) => &choices.variants,
            };
            let mut members = namer.members.clone();
            for variant in variants {
                let own_name = identifier(&variant.name, Case::Snake);
                let constant = format!("{}_{own_name}", declared.name);
                let constant = namer.globals.claim(&constant, Case::UpperSnake);
                let slot = (variant.data.as_ref())
                    .map(|data| namer.slot(&mut members, &declared.name, &variant.name, data));
                declared.constants.push(constant);
                declared.slots.push(slot);
            }
        }
    }

    /// The name of a type that has one.
    pub(super) fn type_name(&self, ty: &Type) -> Option<String> {
        let name = match ty {
            Type::Named(id) => &self.types[id.0].name,
            _ => return library_name(ty),
        };
        Some(name.clone())
    }

    /// The name of a list's item or a map's entry.
    pub(super) fn item_name(&self, container: &Held<'_>) -> String {
        let own_name = || self.type_name(container.inner().ty);
        (container.item_name.clone().or_else(own_name))
            .expect("an item without a name was given one")
    }
}

/// The name of a type that C or `accp.h` declares.
fn library_name(ty: &Type) -> Option<String> {
    let name = match *ty {
        Type::Any | Type::Text(None) => "accp_str",
        Type::Bool => "bool",
        Type::Integer { is_signed, bits } => {
            return Some(match (is_signed, bits) {
                (true, 128) => "accp_i128".into(),
                (false, 128) => "accp_u128".into(),
                (true, _) => format!("int{bits}_t"),
                (false, _) => format!("uint{bits}_t"),
            });
        }
        Type::F32 => "float",
        Type::F64 => "double",
        Type::Decimal => "accp_decimal",
        Type::Timestamp => "accp_timestamp",
        Type::Bytes(None) => "accp_bytes",
        _ => return None,
    };
    Some(name.into())
}

struct Namer<'a> {
    globals: &'a mut Scope,
    /// What a struct's namespace starts as: in C++, a member cannot have the name of a type that it uses.
    members: Scope,
}

impl Namer<'_> {
    fn fill_struct<'m>(&mut self, declared: &mut Declared<'m>, fields: &'m [Field]) {
        let mut members = self.members.clone();
        for field in fields {
            let slot = self.slot(&mut members, &declared.name, &field.name, held_type(field));
            declared.slots.push(Some(slot));
        }
    }

    fn slot<'m>(&mut self, members: &mut Scope, owner: &str, name: &str, ty: &'m Type) -> Slot<'m> {
        let name = members.claim(name, Case::Snake);
        let held = self.held(&format!("{owner}_{name}"), ty);
        Slot { name, held }
    }

    /// `stem` names the place where the type is used.
    fn held<'m>(&mut self, stem: &str, ty: &'m Type) -> Held<'m> {
        let has_name = |ty: &Type| matches!(ty, Type::Named(_)) || library_name(ty).is_some();
        let (inner, ending) = match ty {
            Type::Nullable(inner) => (inner, None),
            Type::List(item, _) => (item, (!has_name(item)).then_some("item")),
            Type::Map { value, .. } => (value, Some("entry")),
            _ => return Held::leaf(ty),
        };
        let item_name =
            ending.map(|ending| self.globals.claim(&format!("{stem}_{ending}"), Case::Snake));
        let inner = self.held(item_name.as_deref().unwrap_or(stem), inner);
        Held {
            ty,
            inner: Some(Box::new(inner)),
            item_name,
        }
    }
}
