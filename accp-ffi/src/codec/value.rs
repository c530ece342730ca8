//! Reading one decoded value.

use core::mem::MaybeUninit;
use core::ptr;

use accp_core::raw::{self, Decoded, Fields};
use accp_core::{Error, ErrorKind, Node, Value};

use super::digits;
use super::document::accp_document;
use super::field::IS_MISSING;
use crate::error::{accp_error, guard};
use crate::memory::{accp_buffer, accp_node, accp_str, give};
use crate::opaque::Opaque;
use crate::status::{ACCP_OK, accp_status};

/// What a value holds.
pub type accp_kind = u32;
/// No value: a look-up found nothing.
pub const ACCP_KIND_MISSING: accp_kind = 0;
/// Null.
pub const ACCP_KIND_NULL: accp_kind = 1;
/// False.
pub const ACCP_KIND_FALSE: accp_kind = 2;
/// True.
pub const ACCP_KIND_TRUE: accp_kind = 3;
/// A number, kept as it was spelled until you ask for a type.
pub const ACCP_KIND_NUMBER: accp_kind = 4;
/// A string.
pub const ACCP_KIND_TEXT: accp_kind = 5;
/// A reference to session state, such as `$warm.x`.
pub const ACCP_KIND_REFERENCE: accp_kind = 6;
/// An array, or a table read as one.
pub const ACCP_KIND_ARRAY: accp_kind = 7;
/// A map, or a keyed table read as one.
pub const ACCP_KIND_MAP: accp_kind = 8;

/// A place in a document, passed by value and valid for as long as the document is. All zeros is a missing
/// value, which every function accepts, so look-ups can be chained and checked once. The error then names the
/// first key that was not found.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_value {
    pub(super) private_node: *const accp_node,
    pub(super) private_document: *const accp_document,
}

trait Integer: TryFrom<u64> + TryFrom<i64> + TryFrom<u128> + TryFrom<i128> {}
impl Integer for i64 {}
impl Integer for u64 {}

impl accp_value {
    pub(crate) const MISSING: Self = Self {
        private_node: ptr::null(),
        private_document: ptr::null(),
    };

    /// `value` is one of the document's.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn new(document: *const accp_document, value: Value<'_, '_>) -> Self {
        Self {
            private_node: ptr::from_ref(raw::node_of(value)).cast(),
            private_document: document,
        }
    }

    /// The document, and the node's index in it.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn place(self) -> Option<(&'static Decoded<'static>, usize)> {
        if self.private_document.addr() & IS_MISSING != 0 {
            return None;
        }
        // SAFETY: the pointer is NULL or came from this library, and the C caller keeps the document in place.
        let decoded = unsafe { self.private_document.as_ref() }?.get()?;
        let first = decoded.nodes().as_ptr();
        let distance = self.private_node.addr().wrapping_sub(first.addr());
        Some((decoded, distance / size_of::<Node>()))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn get(self) -> Option<Value<'static, 'static>> {
        self.place()
            .and_then(|(decoded, index)| decoded.value(index))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn require(self) -> Result<Value<'static, 'static>, Error> {
        self.get().ok_or_else(|| self.missing_error())
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn fields(self) -> Option<Fields> {
        self.get().map(|value| raw::node_of(value).into())
    }

    /// What `find` finds in this value, or else `missing`. A value that is itself missing stays as it is.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn look_up(
        self,
        find: impl FnOnce(Value<'static, 'static>) -> Option<Value<'static, 'static>>,
        missing: impl FnOnce() -> Self,
    ) -> Self {
        match self.get().map(find) {
            Some(Some(found)) => Self::new(self.private_document, found),
            Some(None) => missing(),
            None => self,
        }
    }

    /// The quick way to up to 16 plain digits, on processors whose words hold eight at once.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn short_integer(self) -> Option<u64> {
        let (decoded, index) = self.place().filter(|_| cfg!(target_pointer_width = "64"))?;
        let fields: Fields = decoded.nodes().get(index)?.into();
        let text = decoded.texts()[fields.source]
            .as_bytes()
            .get(..fields.start + fields.len)?;
        digits::trailing(text, fields.len).filter(|_| kind_of(&fields) == ACCP_KIND_NUMBER)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn read_integer<T: Integer>(
        self,
        out: Option<&mut MaybeUninit<T>>,
        error: Option<&mut accp_error>,
    ) -> accp_status {
        let short = self
            .short_integer()
            .and_then(|number| T::try_from(number).ok());
        match (short, out) {
            (Some(number), Some(out)) => {
                out.write(number);
                ACCP_OK
            }
            (_, out) => self.read_any_integer(out, error),
        }
    }

    /// As it cannot unwind, the short path jumps to it and saves no register.
    #[inline(never)]
    extern "C" fn read_any_integer<T: Integer>(
        self,
        out: Option<&mut MaybeUninit<T>>,
        error: Option<&mut accp_error>,
    ) -> accp_status {
        self.read(out, error, Value::as_integer)
    }

    /// The body of each `accp_value_as_` function.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn read<T>(
        self,
        out: Option<&mut MaybeUninit<T>>,
        error: Option<&mut accp_error>,
        convert: impl FnOnce(Value<'static, 'static>) -> Result<T, Error>,
    ) -> accp_status {
        let is_reported = error.is_some();
        guard(error, || match convert(self.require()?) {
            Ok(converted) => give(out, converted),
            Err(refusal) if is_reported => Err(self.named(refusal)),
            Err(refusal) => Err(refusal),
        })
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn kind_of(fields: &Fields) -> accp_kind {
    // The core numbers its kinds in the same order, from null.
    ACCP_KIND_NULL + fields.kind
}

/// What the value holds.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_kind(value: accp_value) -> accp_kind {
    value
        .fields()
        .map_or(ACCP_KIND_MISSING, |fields| kind_of(&fields))
}

/// How many items an array or a map holds, and 0 for any other value.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_count(value: accp_value) -> usize {
    value
        .fields()
        .filter(|fields| fields.is_container)
        .map_or(0, |fields| fields.len)
}

/// The value under `key`, the last if it stands twice. It is missing if `map` is no map or lacks the key.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_get(map: accp_value, key: accp_str) -> accp_value {
    let Ok(key) = key.bytes() else {
        return accp_value::MISSING;
    };
    let find = |map: Value<'static, 'static>| {
        let entries = map.as_map().ok()?.iter();
        let (_, value) = entries.filter(|(name, _)| name.as_bytes() == key).last()?;
        Some(value)
    };
    map.look_up(find, || accp_value::missing(key))
}

/// The item at `index`, or a missing value. It steps over the items before it, so loop with `accp_value_items`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_at(array: accp_value, index: usize) -> accp_value {
    array.look_up(
        |array| array.as_array().ok()?.get(index),
        || accp_value::missing_item(index),
    )
}

/// Reads a boolean. As with each `accp_value_as_` function, another kind or a missing value is `ACCP_TYPE_MISMATCH`
/// and leaves `out` alone. The error names the value's key or, for an array's item, the key of the array.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_bool(
    value: accp_value,
    out: Option<&mut MaybeUninit<bool>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, Value::as_bool)
}

/// Reads a string, with its escapes resolved. It lives as long as the document's input and workspace.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_text(
    value: accp_value,
    out: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, |value| value.as_str().map(accp_str::from))
}

/// Reads a reference, such as `$warm.x`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_reference(
    value: accp_value,
    out: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, |value| value.as_reference().map(accp_str::from))
}

/// Reads a number as it was spelled, so that no digit is lost.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_number(
    value: accp_value,
    out: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, |value| {
        value.as_number().map(|number| number.as_str().into())
    })
}

/// Reads a number that is exactly whole, such as `10`, `10.0` or `1e1`. One that does not fit is refused.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_int64(
    value: accp_value,
    out: Option<&mut MaybeUninit<i64>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read_integer(out, error)
}

/// Reads a number that is exactly whole, such as `10`, `10.0` or `1e1`. One that does not fit is refused.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_uint64(
    value: accp_value,
    out: Option<&mut MaybeUninit<u64>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read_integer(out, error)
}

/// Reads an integer from `least` to `most`, as for a narrower type. Another is refused.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_int_between(
    value: accp_value,
    least: i64,
    most: i64,
    out: Option<&mut MaybeUninit<i64>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, |value| match value.as_integer()? {
        number if (least..=most).contains(&number) => Ok(number),
        _ => Err(value.locate(ErrorKind::OutOfRange.into())),
    })
}

/// Reads the nearest double. A number that would become infinite, or become zero, is refused.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_double(
    value: accp_value,
    out: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, Value::as_f64)
}

/// Reads the nearest float. A number that would become infinite, or become zero, is refused.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_float(
    value: accp_value,
    out: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, Value::as_f32)
}

/// Writes the value as minified JSON. A reference becomes a string.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_write_json(
    value: accp_value,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        out.fill(len, |out| value.require()?.write_json(out))
    })
}
