//! The whole structure of a type, as constants. Each [`Encode`](super::Encode) type has an [`Outline`],
//! and a [`JsonSchema`] holds the outermost one. None of it is linked unless that is printed.

use super::Encode;
use super::shape::Shape;
use crate::Dynamic;

/// A type's whole structure as JSON Schema (2020-12), with full keys. With the feature `alloc`, `Display`
/// gives the document.
///
/// A field is `required` just when reading fails without it.
///
/// ```
/// # use accp_core::AccpSchema;
/// #[derive(AccpSchema)]
/// struct Lamp { on: bool, name: Option<heapless::String<8>> }
///
/// let document: serde_json::Value = serde_json::from_str(&Lamp::JSON_SCHEMA.to_string())?;
/// assert_eq!(document["required"], serde_json::json!(["on"]));
/// assert_eq!(document["properties"]["name"]["maxLength"], 8);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "alloc"), allow(dead_code))]
pub struct JsonSchema(pub(super) &'static Outline);

impl JsonSchema {
    /// The schema of any type that a field may hold.
    pub const fn of<T: Encode + ?Sized>() -> Self {
        Self(const { &T::OUTLINE })
    }
}

/// What a type holds. A bound of `None` is no bound.
#[derive(Clone, Copy, Debug)]
pub enum Outline {
    /// All that a shape says of a scalar. Any other shape stands for any value.
    Scalar(Shape),
    /// An integer of this shape, but not zero.
    NonZero(Shape),
    /// Base64 text of at most so many letters.
    Bytes(Option<usize>),
    /// A time by RFC 3339.
    Timestamp,
    /// Null, or this.
    Nullable(&'static Outline),
    /// Items, with the least and the greatest count.
    List(&'static Outline, usize, Option<usize>),
    /// Items that differ, with the greatest count.
    Set(&'static Outline, Option<usize>),
    /// Each item, and how many must be there.
    Tuple(&'static [Outline], usize),
    /// Keys, values, and the greatest count.
    Map(&'static Outline, &'static Outline, Option<usize>),
    /// Just this text.
    Word(&'static str),
    /// A map of known keys.
    Object(Object),
    /// Variants of which a value fits one.
    OneOf(&'static [Outline]),
    /// Variants of which a value may fit several.
    AnyOf(&'static [Outline]),
    /// A derived type. It is behind a function because it may hold itself, as a constant cannot.
    Named(fn() -> Named),
}

impl Outline {
    /// Any value.
    pub const ANY: Self = Self::Scalar(Shape::Any);
}

/// A derived type.
#[derive(Clone, Copy, Debug)]
pub struct Named {
    /// Tells it from others of its name, such as the same type with other parameters.
    pub id: &'static str,
    /// Its schema's name, or its own in snake case.
    pub name: &'static str,
    /// What it is for.
    pub doc: Option<&'static str>,
    /// What it holds.
    pub body: &'static Outline,
}

/// A struct, or a variant that is written as a map.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    /// The fields that have a key.
    pub members: &'static [Member],
    /// Those that are flattened.
    pub parts: &'static [Outline],
    /// Whether other keys are refused.
    pub is_closed: bool,
}

/// One key of an [`Object`].
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// The full key.
    pub name: &'static str,
    /// What it means.
    pub doc: Option<&'static str>,
    /// Its value.
    pub value: Outline,
    /// Whether reading fails without it.
    pub is_required: bool,
    /// What it is when it is missing, if the schema says.
    pub default: Option<Dynamic<'static>>,
}

impl Member {
    /// A required key with no doc.
    pub const fn new(name: &'static str, value: Outline) -> Self {
        Self {
            name,
            doc: None,
            value,
            is_required: true,
            default: None,
        }
    }
}
