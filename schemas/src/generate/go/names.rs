//! The Go names and types of all that a model holds. [`Names::new`] gives each one out.

use std::format;
use std::string::String;
use std::vec::Vec;

use crate::generate::names::{Case, Scope, identifier};
use crate::model::{Body, Enum, Field, Message, Model, Type, Variant};

/// What cannot name a package that others import.
#[rustfmt::skip]
const NO_PACKAGES: &[&str] = &[
    "break", "case", "chan", "const", "continue", "default", "defer", "documentation", "else",
    "fallthrough", "for", "func", "go", "goto", "if", "import", "init", "interface", "main", "map",
    "package", "range", "return", "select", "struct", "switch", "type", "var",
];

/// Words that Go writes in capitals. Our methods end in ACCP, so that must not be among them.
#[rustfmt::skip]
const INITIALISMS: &[&str] = &[
    "api", "cpu", "dns", "html", "http", "https", "id", "ip", "json", "rpc", "sql", "ssh", "tcp",
    "tls", "ttl", "udp", "uri", "url", "uuid", "xml",
];

/// A generated package.
pub(super) struct Names<'m> {
    pub(super) package: String,
    messages: Vec<Item<'m>>,
    /// By `TypeId`.
    types: Vec<Item<'m>>,
}

/// A generated type.
pub(super) struct Item<'m> {
    pub(super) name: String,
    pub(super) doc: Option<&'m str>,
    pub(super) shape: Shape<'m>,
}

pub(super) enum Shape<'m> {
    Struct(Struct<'m>),
    Choice(Choice<'m>),
}

/// A message or a record.
pub(super) struct Struct<'m> {
    /// In the author's order.
    pub(super) members: Vec<Member<'m>>,
    /// The function that gives the defaults, if there are any.
    pub(super) constructor: Option<String>,
    pub(super) schema: Option<Schema<'m>>,
}

pub(super) struct Member<'m> {
    pub(super) name: String,
    pub(super) field: &'m Field,
}

/// A message, and the names of its constants.
pub(super) struct Schema<'m> {
    pub(super) message: &'m Message,
    pub(super) code: String,
    pub(super) hash: String,
    pub(super) version: String,
    pub(super) max_payload_len: String,
}

/// An enum. Without data it is a string, and with data a struct whose `Kind` is one.
pub(super) struct Choice<'m> {
    pub(super) definition: &'m Enum,
    /// The type of the constants.
    pub(super) kind: String,
    pub(super) arms: Vec<Arm<'m>>,
}

pub(super) struct Arm<'m> {
    pub(super) variant: &'m Variant,
    pub(super) constant: String,
    /// The field that holds the data, if there is any.
    pub(super) member: String,
}

impl<'m> Names<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        let mut scope = Scope::new(&["Register"]);
        // The types are named first, so that no constant takes a name from one.
        let labels = (model.messages.iter().map(|message| &message.label))
            .chain(model.types.iter().map(|named| &named.label));
        let mut names: Vec<String> = labels
            .map(|label| claim(&mut scope, &exported(label)))
            .collect();
        let type_names = names.split_off(model.messages.len());

        let mut messages = Vec::new();
        for (message, name) in model.messages.iter().zip(names) {
            let mut structure = Struct::new(&name, &message.fields, &mut scope);
            structure.schema = Some(Schema::new(&name, message, &mut scope));
            let doc = message.doc.as_deref();
            let shape = Shape::Struct(structure);
            messages.push(Item { name, doc, shape });
        }
        let mut types = Vec::new();
        for (named, name) in model.types.iter().zip(type_names) {
            let shape = match &named.body {
                Body::Record(fields) => Shape::Struct(Struct::new(&name, fields, &mut scope)),
                Body::Enum(definition) => Shape::Choice(Choice::new(&name, definition, &mut scope)),
            };
            let doc = named.doc.as_deref();
            types.push(Item { name, doc, shape });
        }
        Self {
            package: package(&model.name),
            messages,
            types,
        }
    }

    /// The messages, and then the types that they hold.
    pub(super) fn items(&self) -> impl Iterator<Item = &Item<'m>> {
        self.messages.iter().chain(&self.types)
    }

    /// The item that a type names.
    pub(super) fn item_of(&self, ty: &Type) -> Option<&Item<'m>> {
        match ty {
            Type::Named(id) => Some(&self.types[id.0]),
            _ => None,
        }
    }

    pub(super) fn needs_time(&self) -> bool {
        let is_time = |ty: &Type| self.spell(ty).ends_with("time.Time");
        self.items().any(|item| match &item.shape {
            Shape::Struct(Struct { members, .. }) => {
                members.iter().any(|member| is_time(&member.field.ty))
            }
            Shape::Choice(Choice { arms, .. }) => {
                arms.iter().flat_map(|arm| &arm.variant.data).any(is_time)
            }
        })
    }

    /// A type in Go.
    pub(super) fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Any => "any".into(),
            Type::Bool => "bool".into(),
            Type::Integer { bits: 128, .. } | Type::Decimal => "accp.Number".into(),
            Type::Integer { is_signed, bits } => {
                format!("{}int{bits}", if *is_signed { "" } else { "u" })
            }
            Type::F32 => "float32".into(),
            Type::F64 => "float64".into(),
            Type::Timestamp => "time.Time".into(),
            Type::Text(_) => "string".into(),
            Type::Bytes(_) => "[]byte".into(),
            Type::Nullable(inner) if has_nil(inner) => self.spell(inner),
            Type::Nullable(inner) => format!("*{}", self.spell(inner)),
            Type::List(item, _) => format!("[]{}", self.spell(item)),
            Type::Map { value, .. } => format!("map[string]{}", self.spell(value)),
            Type::Named(id) => self.types[id.0].name.clone(),
        }
    }
}

impl<'m> Struct<'m> {
    fn new(name: &str, fields: &'m [Field], package: &mut Scope) -> Self {
        let mut scope = Scope::default();
        let member = |field: &'m Field| Member {
            name: claim(&mut scope, &exported(&field.name)),
            field,
        };
        let has_defaults = fields.iter().any(|field| field.default_text().is_some());
        Self {
            members: fields.iter().map(member).collect(),
            constructor: has_defaults.then(|| claim(package, &format!("New{name}"))),
            schema: None,
        }
    }

    /// The members in the order of a map's keys.
    pub(super) fn by_name(&self) -> Vec<&Member<'m>> {
        let mut members: Vec<_> = self.members.iter().collect();
        members.sort_by_key(|member| &member.field.name);
        members
    }

    /// The members in the order of a payload or else of a map. `None` stands for the schema's code.
    pub(super) fn on_the_wire(&self) -> Vec<Option<&Member<'m>>> {
        let Some(schema) = &self.schema else {
            return self.by_name().into_iter().map(Some).collect();
        };
        let member_of = |field: &Field| {
            let mut members = self.members.iter();
            members.find(|member| member.field.name == field.name)
        };
        let fields = schema.message.wire_order().into_iter();
        fields.map(|field| field.and_then(member_of)).collect()
    }
}

impl<'m> Schema<'m> {
    fn new(name: &str, message: &'m Message, package: &mut Scope) -> Self {
        let mut constant = |suffix: &str| claim(package, &format!("{name}{suffix}"));
        Self {
            message,
            code: constant("Code"),
            hash: constant("Hash"),
            version: constant("Version"),
            max_payload_len: constant("MaxPayloadLen"),
        }
    }
}

impl<'m> Choice<'m> {
    fn new(name: &str, definition: &'m Enum, package: &mut Scope) -> Self {
        let kind = match definition.has_data() {
            true => claim(package, &format!("{name}Kind")),
            false => name.into(),
        };
        let mut members = Scope::new(&["Kind"]);
        let arm = |variant: &'m Variant| Arm {
            variant,
            constant: claim(package, &format!("{name}{}", exported(&variant.name))),
            member: claim(&mut members, &exported(&variant.name)),
        };
        Self {
            definition,
            kind,
            arms: definition.variants.iter().map(arm).collect(),
        }
    }
}

/// Whether the Go type has a nil of its own, and so needs no pointer to be null.
pub(super) fn has_nil(ty: &Type) -> bool {
    matches!(
        ty,
        Type::Any | Type::Bytes(_) | Type::List(..) | Type::Map { .. }
    )
}

/// Without underscores, since Go would build a file named after `fleet_linux` only there.
fn package(name: &str) -> String {
    let package = identifier(name, Case::Snake).replace('_', "");
    match NO_PACKAGES.contains(&package.as_str()) {
        true => package + "schema",
        false => package,
    }
}

fn claim(scope: &mut Scope, name: &str) -> String {
    scope.claim_identifier(name, Case::UpperCamel)
}

/// `device_id` gives `DeviceID`.
fn exported(text: &str) -> String {
    let word = |word: &str| match INITIALISMS.contains(&word) {
        true => word.to_ascii_uppercase(),
        false => Case::UpperCamel.apply(word),
    };
    identifier(text, Case::Snake).split('_').map(word).collect()
}
