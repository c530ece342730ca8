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
///
/// It may hold several versions of a code. The newest is in use, unless an adapter has picked the one
/// that its peer has.
#[derive(Clone, Copy, Default)]
pub struct Registry<'r> {
    added: &'r str,
    /// A bit for each older version, in their order. It is set where that one stands in for the newest.
    picks: u64,
}

impl<'r> Registry<'r> {
    /// The seven built-in schemas alone.
    pub const BUILTIN: Registry<'static> = Registry::from_packed("");

    /// The version of the built-in tables, which peers exchange in their handshake.
    pub const VERSION: u32 = REGISTRY_VERSION;

    /// The registry whose added schemas are the text that [`packed`](Self::packed) gave.
    #[doc(hidden)]
    pub const fn from_packed(added: &'r str) -> Self {
        Self { added, picks: 0 }
    }

    /// The added schemas, in the form of `accp_schemas::packed`.
    #[doc(hidden)]
    pub const fn packed(self) -> &'r str {
        self.added
    }

    /// The schema in use for each code: the built-in ones, then the others as they were registered.
    pub fn schemas(self) -> impl Iterator<Item = RegisteredSchema<'r>> + Clone {
        let mut previous = "";
        self.versions()
            .filter(move |next| core::mem::replace(&mut previous, next.code()) != next.code())
            .map(move |newest| self.in_use(newest))
    }

    /// Every version of every schema. Those of one code stand together, newest first.
    #[inline]
    pub fn versions(self) -> impl Iterator<Item = RegisteredSchema<'r>> + Clone {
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

    /// The schema in use for this code.
    #[inline]
    pub fn schema(self, code: &str) -> Option<RegisteredSchema<'r>> {
        self.find(code.as_bytes())
    }

    pub(crate) fn find(self, code: &[u8]) -> Option<RegisteredSchema<'r>> {
        self.versions()
            .find(|schema| schema.code().bytes().eq(code.iter().copied()))
            .map(|newest| self.in_use(newest))
    }

    #[inline(always)]
    fn in_use(self, newest: RegisteredSchema<'r>) -> RegisteredSchema<'r> {
        match self.picks {
            0 => newest,
            _ => self.picked(newest.code()).unwrap_or(newest),
        }
    }

    /// The oldest version of `code` that has been picked.
    #[cold]
    #[inline(never)]
    fn picked(self, code: &str) -> Option<RegisteredSchema<'r>> {
        let mut picked = None;
        self.for_each_older(&mut |older, bit| {
            if self.picks & bit != 0 && older.code() == code {
                picked = Some(older);
            }
        });
        picked
    }

    /// Visits each older version, with its bit in `picks`.
    #[inline(never)]
    fn for_each_older(self, visit: &mut dyn FnMut(RegisteredSchema<'r>, u64)) {
        let mut previous = "";
        let mut bit = 1;
        for next in self.versions() {
            if core::mem::replace(&mut previous, next.code()) == next.code() {
                visit(next, bit);
                bit <<= 1;
            }
        }
    }

    /// Puts each older version that `is_wanted` in use, and returns whether any of them was not picked
    /// before. Of two picks the older counts, so two peers that follow each other's come to rest.
    pub(crate) fn pick(&mut self, is_wanted: impl Fn(RegisteredSchema<'r>) -> bool) -> bool {
        let before = *self;
        before.for_each_older(&mut |older, bit| {
            if is_wanted(older) {
                self.picks |= bit;
            }
        });
        self.picks != before.picks
    }

    /// Whether any older version is in use.
    pub(crate) fn has_picks(self) -> bool {
        self.picks != 0
    }

    /// Puts the newest version of each code in use.
    pub(crate) fn forget_picks(&mut self) {
        self.picks = 0;
    }

    /// The hash of the newest version of every schema, whatever the order of registration.
    pub fn hash(self) -> RegistryHash {
        let mut hasher = Hasher::default();
        for (short, full) in abbreviations::abbreviations() {
            hasher.piece(short.as_bytes());
            hasher.piece(full.as_bytes());
        }
        let mut previous = "";
        while let Some(next) = self
            .versions()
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
        formatter.debug_list().entries(self.versions()).finish()
    }
}
