//! Storage for schemas that are registered at run time.

use core::fmt;

use accp_schemas::{Problem, Schema, packed};

use super::entry::RegisteredSchema;
use super::{Registry, abbreviations};
use crate::{Error, ErrorKind};

/// Room for `N` bytes of added schemas, with no heap. A schema takes 6 bytes and its code, and for
/// each field with a short form or a default, 9 bytes and those texts and the name.
///
/// ```
/// use accp_core::{Codec, Field, Node, RegistryBuffer, Schema};
///
/// let mut schemas = RegistryBuffer::<64>::new();
/// schemas.register(&Schema::new("IR", &[Field::new("severity").with_abbrev("sev").with_default("medium")]))?;
///
/// let (codec, mut nodes) = (Codec::new().with_registry(schemas.registry()), [Node::EMPTY; 8]);
/// let frame = codec.decode(b"@ops>esc:page{schema:IR}", &mut nodes, &mut [])?;
/// assert_eq!(frame.payload().require("severity")?.as_str()?, "medium");
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RegistryBuffer<const N: usize>(heapless::String<N>);

impl<const N: usize> RegistryBuffer<N> {
    /// The built-in schemas alone.
    pub const fn new() -> Self {
        Self(heapless::String::new())
    }

    /// Adds a schema. Adding the same one again changes nothing, and neither does an error.
    pub fn register(&mut self, schema: &Schema<'_>) -> Result<(), Error> {
        if !self.registry().lacks(schema)? {
            return Ok(());
        }
        self.append(schema)
    }

    /// Adds an older version of the schema that was added last, for an adapter to pick when its peer has
    /// that one. Adding the same one again changes nothing, and neither does an error.
    ///
    /// ```
    /// use accp_core::{Field, RegistryBuffer, Schema};
    ///
    /// let mut schemas = RegistryBuffer::<64>::new();
    /// schemas.register(&Schema::new("TM", &[Field::new("mode").with_default("eco")]))?;
    /// schemas.register_older(&Schema::new("TM", &[]))?;
    /// assert_eq!(schemas.registry().versions().filter(|schema| schema.code() == "TM").count(), 2);
    /// # Ok::<(), accp_core::Error>(())
    /// ```
    pub fn register_older(&mut self, schema: &Schema<'_>) -> Result<(), Error> {
        let refuse = |kind, detail| Err(Error::described(kind, schema.code, detail));
        // A built-in schema has no other version.
        if !Registry::BUILTIN.lacks(schema)? || self.registry().holds(schema) {
            Ok(())
        } else if self
            .registry()
            .versions()
            .last()
            .map(RegisteredSchema::code)
            != Some(schema.code)
        {
            refuse(
                ErrorKind::OutOfOrder,
                "add a code's versions one after another, newest first",
            )
        } else if packed::older_count(&self.0) == packed::MAX_OLDER {
            refuse(ErrorKind::StorageFull, packed::TOO_MANY_OLDER)
        } else {
            self.append(schema)
        }
    }

    fn append(&mut self, schema: &Schema<'_>) -> Result<(), Error> {
        let len = self.0.len();
        packed::pack(schema, &mut self.0).map_err(|fmt::Error| {
            self.0.truncate(len);
            Error::new(ErrorKind::StorageFull)
                .about(schema.code)
                .with_detail("the registry has no room for the schema")
        })
    }

    /// The view that a codec takes.
    pub fn registry(&self) -> Registry<'_> {
        Registry::from_packed(&self.0)
    }
}

impl Registry<'_> {
    /// Checks `schema` for adding. Returns `false` if the same one is already here.
    #[doc(hidden)]
    pub fn lacks(self, schema: &Schema<'_>) -> Result<bool, Error> {
        let invalid = |name: &str, problem: Problem| {
            Error::new(ErrorKind::InvalidSchema)
                .about(name)
                .with_detail(problem.describe())
        };
        schema.check(is_builtin_key).map_err(|mistake| {
            let field = mistake.field.and_then(|index| schema.fields.get(index));
            let name = field.map_or(schema.code, |field| field.name);
            invalid(name, mistake.problem)
        })?;
        match self.schema(schema.code) {
            None => Ok(true),
            Some(_) if self.holds(schema) => Ok(false),
            Some(_) => Err(invalid(schema.code, Problem::RepeatedCode)),
        }
    }

    fn holds(self, schema: &Schema<'_>) -> bool {
        self.versions()
            .any(|known| known.code() == schema.code && means_the_same(known, schema))
    }
}

fn is_builtin_key(key: &str) -> bool {
    abbreviations::expand(key.as_bytes())
        .or(abbreviations::shorten(key.as_bytes()))
        .is_some()
}

fn means_the_same(known: RegisteredSchema<'_>, schema: &Schema<'_>) -> bool {
    known.fields().count() == schema.fields.iter().filter(packed::affects_frames).count()
        && known.fields().all(|field| schema.fields.contains(&field))
}
