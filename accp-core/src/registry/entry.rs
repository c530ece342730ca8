//! One schema as a registry holds it.

use core::fmt;

use accp_schemas::{Field, hash, packed};

use super::hash::RegistryHash;

/// A registered schema: all of it that affects frames.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RegisteredSchema<'r> {
    /// The packed code, then the packed fields.
    pub(crate) text: &'r str,
}

impl<'r> RegisteredSchema<'r> {
    /// The code that frames carry.
    #[inline]
    pub fn code(self) -> &'r str {
        packed::take_piece(&mut { self.text }).unwrap_or("")
    }

    /// The fields that have a short form or a default, sorted by name.
    #[inline]
    pub fn fields(self) -> impl Iterator<Item = Field<'r>> + Clone {
        let mut rest = self.text;
        packed::take_piece(&mut rest);
        core::iter::from_fn(move || packed::take_field(&mut rest))
    }

    /// The hash of this schema alone.
    pub fn hash(self) -> RegistryHash {
        RegistryHash(hash::of_schema(self.text))
    }
}

impl fmt::Debug for RegisteredSchema<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.code())?;
        formatter.debug_list().entries(self.fields()).finish()
    }
}
