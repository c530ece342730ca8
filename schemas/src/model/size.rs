//! The most bytes that values take, from [`Model::max_len`]. The figures are those of the derive.

use super::types::{Body, Field, Model, Type, Variant};
use crate::SCHEMA_KEY;

/// The longest escape, `\u00xx`, stands for one byte.
const MOST_GROWTH: u64 = 6;
/// A sign, 39 digits and a point.
const DECIMAL_LEN: u64 = 41;

fn len(text: &str) -> u64 {
    text.len() as u64
}

fn quoted(bytes: u32) -> u64 {
    u64::from(bytes) * MOST_GROWTH + 2
}

/// Brackets around `count` items, with commas between them.
fn list(item: u64, count: u32) -> Option<u64> {
    (item.checked_add(1)?.checked_mul(count.into())?).checked_add(1)
}

impl Model {
    /// The most bytes that a value of this type takes, if there is a bound.
    pub fn max_len(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Any => None,
            Type::Bool => Some(len("false")),
            Type::Integer { is_signed, bits } => {
                let greatest = u128::MAX >> (u128::BITS - bits + u32::from(*is_signed));
                Some(u64::from(greatest.ilog10() + 1 + u32::from(*is_signed)))
            }
            Type::F32 => Some(len("-0.00000123456789")),
            Type::F64 => Some(len("-2.2250738585072014e-308")),
            Type::Decimal => Some(DECIMAL_LEN),
            Type::Timestamp => Some(len("9999-12-31T23:59:59.999999999Z")),
            Type::Text(bound) => bound.map(quoted),
            Type::Bytes(bound) => bound.map(|bytes| u64::from(bytes).div_ceil(3) * 4 + 2),
            Type::Nullable(inner) => self.max_len(inner),
            Type::List(item, bound) => list(self.max_len(item)?, (*bound)?),
            Type::Map {
                key,
                value,
                entries,
            } => {
                let entry = (self.max_len(value)?).checked_add(quoted((*key)?) + len(":"))?;
                list(entry, (*entries)?)
            }
            Type::Named(id) => self[*id].max_len,
        }
    }

    pub(super) fn max_body_len(&self, body: &Body) -> Option<u64> {
        match body {
            Body::Record(fields) => self.max_fields_len(fields),
            Body::Enum(choice) => (choice.variants.iter()).try_fold(0, |most, variant| {
                Some(self.max_variant_len(variant)?.max(most))
            }),
        }
    }

    pub(super) fn max_payload_len(&self, code: &str, fields: &[Field]) -> Option<u64> {
        (self.max_fields_len(fields)?).checked_add(len(SCHEMA_KEY) + len(":|") + len(code))
    }

    /// The opening brace, and each field with the separator or brace after it.
    fn max_fields_len(&self, fields: &[Field]) -> Option<u64> {
        fields.iter().try_fold(1, |total: u64, field| {
            let total = total.checked_add(len(&field.spelled_key) + len(":,"))?;
            total.checked_add(self.max_len(&field.ty)?)
        })
    }

    fn max_variant_len(&self, variant: &Variant) -> Option<u64> {
        let name = len(&variant.spelled);
        match &variant.data {
            Some(data) => self.max_len(data)?.checked_add(name + len("{:}")),
            // Standing alone, a name that starts with `@` gains quotes.
            None => Some(name + 2 * u64::from(variant.name.starts_with('@'))),
        }
    }
}
