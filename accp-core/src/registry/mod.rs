//! The schemas that a codec knows, and the short forms of keys.
//!
//! A [`Registry`] is a view of packed text: the built-in schemas, which `build.rs` generates, and
//! those that `owned` adds. The codec looks a frame's code up with [`Registry::find`].

pub(crate) mod abbreviations;
pub(crate) mod entry;
pub(crate) mod hash;
pub(crate) mod owned;

use core::fmt;

use accp_schemas::hash::Hasher;
use accp_schemas::{REGISTRY_VERSION, packed};

use entry::RegisteredSchema;
use hash::RegistryHash;

include!(concat!(env!("OUT_DIR"), "/schemas.rs"));

/// A view of the built-in schemas and of those added to a
/// [`RegistryBuffer`](crate::RegistryBuffer).
#[derive(Clone, Copy, Default)]
pub struct Registry<'r> {
    added: &'r str,
}

impl<'r> Registry<'r> {
    /// The seven built-in schemas alone.
    pub const BUILTIN: Registry<'static> = Registry { added: "" };

    /// The version of the built-in tables, which peers exchange in their handshake.
    pub const VERSION: u32 = REGISTRY_VERSION;

    /// The registry whose added schemas are the text that [`packed`](Self::packed) gave.
    #[doc(hidden)]
    pub const fn from_packed(added: &'r str) -> Self {
        Self { added }
    }

    /// The added schemas, in the form of `accp_schemas::packed`.
    #[doc(hidden)]
    pub const fn packed(self) -> &'r str {
        self.added
    }

    /// Every schema: the built-in ones, then the others as they were registered.
    #[inline]
    pub fn schemas(self) -> impl Iterator<Item = RegisteredSchema<'r>> + Clone {
        let mut builtin = BUILTIN_SCHEMAS;
        let mut added = self.added;
        core::iter::from_fn(move || {
            let rest = if builtin.is_empty() {
                &mut added
            } else {
                &mut builtin
            };
            packed::take_piece(rest).map(|text| RegisteredSchema { text })
        })
    }

    /// The schema with this code.
    #[inline]
    pub fn schema(self, code: &str) -> Option<RegisteredSchema<'r>> {
        self.find(code.as_bytes())
    }

    pub(crate) fn find(self, code: &[u8]) -> Option<RegisteredSchema<'r>> {
        self.schemas()
            .find(|schema| schema.code().bytes().eq(code.iter().copied()))
    }

    /// The hash of the whole registry, whatever the order of registration.
    pub fn hash(self) -> RegistryHash {
        let mut hasher = Hasher::default();
        for (short, full) in abbreviations::abbreviations() {
            hasher.piece(short.as_bytes());
            hasher.piece(full.as_bytes());
        }
        let mut previous = "";
        while let Some(next) = self
            .schemas()
            .filter(|next| next.code() > previous)
            .min_by_key(|next| next.code())
        {
            hasher.piece(next.text.as_bytes());
            previous = next.code();
        }
        RegistryHash(hasher.finish())
    }
}

impl fmt::Debug for Registry<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.schemas()).finish()
    }
}
