//! Schemas from C data. `accp_registry_add` packs each into the caller's storage, where a codec reads it.

use core::fmt;
use core::mem::MaybeUninit;

use accp_core::{Error, ErrorKind, Field, RegisteredSchema, Registry, Schema};
use accp_schemas::{MAX_PAYLOAD_FIELDS, packed};

use crate::error::{CountingWriter, accp_error, guard};
use crate::memory::{self, accp_buffer, accp_str, give};
use crate::opaque::{Opaque, opaque};
use crate::status::accp_status;

/// The built-in schemas and your own, in storage that you lend. It needs no freeing. Threads may share it
/// once nothing more is added. Functions that only read one take NULL for the built-in schemas alone.
#[repr(C)]
pub struct accp_registry {
    private_mark: MaybeUninit<u64>,
    private_words: MaybeUninit<[usize; 8]>,
}

pub(crate) struct Packed {
    storage: accp_buffer,
    added: Registry<'static>,
}

opaque!(accp_registry holds Packed, "the registry was not initialised");

/// One payload field of a schema.
#[repr(C)]
pub struct accp_field {
    /// The full key.
    pub name: accp_str,
    /// The key's short form in this schema's frames. Optional.
    pub abbreviation: accp_str,
    /// The value that is left out on the wire, as canonical ACCP text such as `medium` or `[]`. Optional.
    pub default_value: accp_str,
}

/// Six hex digits and a NUL, which change with anything that changes a frame's meaning.
#[repr(C)]
pub struct accp_hash {
    /// The digits.
    pub digits: [core::ffi::c_char; 7],
}

/// The fields are converted on the stack, of which a microcontroller has little.
const MOST_FIELDS: usize = if cfg!(target_os = "none") {
    16
} else {
    MAX_PAYLOAD_FIELDS
};

impl accp_registry {
    #[inline]
    pub(crate) fn view(this: Option<&Self>) -> Result<Registry<'static>, Error> {
        if this.is_none() {
            Ok(Registry::BUILTIN)
        } else {
            Self::held(this).map(|packed| packed.added)
        }
    }
}

impl Packed {
    #[cfg(feature = "host")]
    pub(crate) fn view(&self) -> Registry<'static> {
        self.added
    }

    /// Appends packed schemas.
    pub(crate) fn append(&mut self, schemas: impl fmt::Display) -> Result<(), Error> {
        let used = self.added.packed().len();
        let len = CountingWriter::write(self.storage.after(used).bytes()?, schemas).len + used;
        let all = self
            .storage
            .prefix(len)
            .ok_or(Error::new(ErrorKind::OutputTooSmall).needing(len))?;
        self.added = Registry::from_packed(all.text()?);
        Ok(())
    }

    pub(crate) fn add(&mut self, schema: &Schema<'_>) -> Result<(), Error> {
        if self.added.lacks(schema)? {
            self.append(fmt::from_fn(|out| packed::pack(schema, out)))
        } else {
            Ok(())
        }
    }
}

/// Starts a registry in `storage`, with a copy of the schemas in `from`, which may be NULL. A schema takes
/// 6 bytes and its code, and for each field with a short form or a default, 9 bytes and its three texts.
#[unsafe(no_mangle)]
pub extern "C" fn accp_registry_init(
    registry: Option<&mut accp_registry>,
    storage: accp_buffer,
    from: Option<&accp_registry>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let registry = accp_registry::emptied(registry)?;
        let mut packed = Packed {
            storage,
            added: Registry::BUILTIN,
        };
        packed
            .append(accp_registry::view(from)?.packed())
            .map(|()| registry.hold(packed))
    })
}

/// Checks a schema and copies it in. Adding the same one again changes nothing, and neither does a failure.
/// `ACCP_OUTPUT_TOO_SMALL` gives the storage needed. On bare metal a schema has at most 16 fields here.
#[unsafe(no_mangle)]
pub extern "C" fn accp_registry_add(
    registry: Option<&mut accp_registry>,
    code: accp_str,
    fields: *const accp_field,
    field_count: usize,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        let mut converted: heapless::Vec<Field<'_>, MOST_FIELDS> = heapless::Vec::new();
        // SAFETY: the C caller vouches for the array.
        for given in unsafe { memory::items(fields, field_count) }? {
            let mut field = Field::new(given.name.text()?);
            field.abbrev = given.abbreviation.optional()?;
            field.default = given.default_value.optional()?;
            converted
                .push(field)
                .map_err(|_| Error::new(ErrorKind::TooManyFields))?;
        }
        accp_registry::held_mut(registry)?.add(&Schema::new(code.text()?, &converted))
    })
}

/// The version of the built-in tables, which peers exchange in their handshake.
#[unsafe(no_mangle)]
pub extern "C" fn accp_registry_version() -> u32 {
    Registry::VERSION
}

/// The hash of the schema with this code or, if `code` is empty, of the whole registry.
#[unsafe(no_mangle)]
pub extern "C" fn accp_registry_hash(
    registry: Option<&accp_registry>,
    code: accp_str,
    hash: Option<&mut MaybeUninit<accp_hash>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let registry = accp_registry::view(registry)?;
        let found = match code.optional()? {
            Some(code) => registry
                .schema(code)
                .ok_or(Error::new(ErrorKind::UnknownSchema).about(code))?
                .hash(),
            None => registry.hash(),
        };
        let digits = memory::terminated(found.as_str());
        give(hash, accp_hash { digits })
    })
}

/// The code of the schema at `index`, the built-in ones first, or empty text past the last. It points into
/// the registry's storage.
#[unsafe(no_mangle)]
pub extern "C" fn accp_registry_code(registry: Option<&accp_registry>, index: usize) -> accp_str {
    accp_registry::view(registry)
        .ok()
        .and_then(|view| view.schemas().nth(index))
        .map(RegisteredSchema::code)
        .into()
}
