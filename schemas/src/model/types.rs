//! The parts of a [`Model`].

use std::boxed::Box;
use std::ops::Index;
use std::string::String;
use std::vec::Vec;

use crate::definition::Value;
use crate::spelling::PayloadKey;

/// The messages and types of a schema file, or of a folder of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// Any text, for the names of files, prefixes and packages.
    pub name: String,
    /// Each stands after all that it holds.
    pub types: Vec<NamedType>,
    /// In the files' order.
    pub messages: Vec<Message>,
    pub(super) registry: String,
}

impl Model {
    /// The schemas as a registry holds them, with the newest version of each code first.
    pub fn registry(&self) -> String {
        self.registry.clone()
    }
}

impl Index<TypeId> for Model {
    type Output = NamedType;

    fn index(&self, id: TypeId) -> &NamedType {
        &self.types[id.0]
    }
}

/// A place in [`Model::types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub usize);

/// A record or an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedType {
    /// Its name, with a version after it if a newer file gives that name to another type.
    pub label: String,
    /// What it is for.
    pub doc: Option<String>,
    /// What it holds.
    pub body: Body,
    /// The most bytes that a value takes, if there is a bound.
    pub max_len: Option<u64>,
}

/// What a [`NamedType`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    /// At least one field, in the author's order.
    Record(Vec<Field>),
    /// One of several values.
    Enum(Enum),
}

/// The values of an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enum {
    /// At least one, in the author's order.
    pub variants: Vec<Variant>,
    /// The place of the variant that every unknown one is read as. It has no data.
    pub catch_all: Option<usize>,
}

impl Enum {
    /// Whether any variant has data.
    pub fn has_data(&self) -> bool {
        self.variants.iter().any(|variant| variant.data.is_some())
    }
}

/// One value of an [`Enum`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// The name on the wire.
    pub name: String,
    /// What it means.
    pub doc: Option<String>,
    /// The type of its data.
    pub data: Option<Type>,
    /// The name as it is written: as text, or with data as a key.
    pub spelled: String,
}

/// One version of a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Its name, with its version after it if a newer version has that name too.
    pub label: String,
    /// The name in the file.
    pub name: String,
    /// The code that frames carry.
    pub code: String,
    /// The author's version.
    pub version: u32,
    /// The kind of traffic that it is for.
    pub profile: String,
    /// What it is for.
    pub doc: Option<String>,
    /// Six hex digits, by which the handshake names this version.
    pub hash: String,
    /// Whether no message with this code has a higher version.
    pub is_newest: bool,
    /// Whether every registry has this code.
    pub is_builtin: bool,
    /// Whether it has short forms of its own, so that a frame must name it.
    pub needs_code: bool,
    /// In the author's order.
    pub fields: Vec<Field>,
    /// The most bytes that the payload takes with its braces, if there is a bound.
    pub max_payload_len: Option<u64>,
}

impl Message {
    /// The fields in the order in which they are written. `None` stands for the schema's code.
    pub fn wire_order(&self) -> Vec<Option<&Field>> {
        let mut entries: Vec<_> = self.fields.iter().map(Some).chain([None]).collect();
        entries.sort_by_key(|entry| entry.map_or(PayloadKey::SCHEMA, Field::sort_key));
        entries
    }
}

/// The fields of a record in the order in which they are written.
pub fn wire_order(fields: &[Field]) -> Vec<&Field> {
    let mut sorted: Vec<&Field> = fields.iter().collect();
    sorted.sort_by_key(|field| field.sort_key());
    sorted
}

/// A field of a message or a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// The full key.
    pub name: String,
    /// What it means.
    pub doc: Option<String>,
    /// The values that it takes.
    pub ty: Type,
    /// When it is written, and what it is when it is missing.
    pub presence: Presence,
    /// The schema's own short form.
    pub abbrev: Option<String>,
    /// The key that is written, without quotes: in a payload, any short form.
    pub key: String,
    /// Whether the name is itself a short form or `schema`, and so means this field only in quotes.
    pub is_shadowed: bool,
    /// The bytes before the colon.
    pub spelled_key: String,
}

impl Field {
    /// The default as it is written, if there is one.
    pub fn default_text(&self) -> Option<&str> {
        match &self.presence {
            Presence::Default(default) => Some(&default.text),
            _ => None,
        }
    }

    fn sort_key(&self) -> PayloadKey<'_> {
        PayloadKey {
            text: &self.key,
            shadowed: self.is_shadowed,
        }
    }
}

/// When a [`Field`] is written, and what it is when it is missing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It is always written, and must be there.
    Required,
    /// None is written as `~`, and a missing field is none.
    Nullable,
    /// None is left out, and a missing field is none. For `any`, `~` is a value and not none.
    Omitted,
    /// A missing field is this. A payload leaves it out, but a record writes it.
    Default(DefaultValue),
}

/// The default of a [`Field`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefaultValue {
    /// As it is written.
    pub text: String,
    /// Taken apart.
    pub value: Value,
}

/// The most bytes, items or entries, if there is a limit.
pub type Bound = Option<u32>;

/// The values that a field takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// Any value.
    Any,
    /// A boolean.
    Bool,
    /// A whole number.
    Integer {
        /// Whether it can be negative.
        is_signed: bool,
        /// 8, 16, 32, 64 or 128.
        bits: u32,
    },
    /// A float of 32 bits.
    F32,
    /// A float of 64 bits.
    F64,
    /// An exact number.
    Decimal,
    /// A moment, to the nanosecond.
    Timestamp,
    /// Text, bounded in bytes of UTF-8.
    Text(Bound),
    /// Bytes, which are written in base64.
    Bytes(Bound),
    /// Null, or a type that is not itself nullable.
    Nullable(Box<Type>),
    /// A list.
    List(Box<Type>, Bound),
    /// A map whose keys are text.
    Map {
        /// The most bytes in a key.
        key: Bound,
        /// The type of the values.
        value: Box<Type>,
        /// The most entries.
        entries: Bound,
    },
    /// A record or an enum.
    Named(TypeId),
}
