//! Schema files with every name looked up and every key spelled: what the generators, the export, the
//! comparison of versions and the check of values work from. [`Model::load`] makes one.

mod diff;
mod load;
mod lower;
mod size;
mod types;

pub use crate::definition::Value;
pub use diff::{Change, diff};
pub use types::{
    Body, Bound, DefaultValue, Enum, Field, Message, Model, NamedType, Presence, Type, TypeId,
    Variant, wire_order,
};
