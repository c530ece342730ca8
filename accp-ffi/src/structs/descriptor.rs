//! The descriptors that generated code holds. They are static data, which the runtime trusts as it
//! trusts any pointer from C.
//!
//! To grow one, add members at its end, let zero mean what was done before, and take the earlier
//! size in `accp_struct_schema::checked`. The schema carries the sizes of all that it leads to.

use core::slice;

use accp_core::typed::described::{self, Keys, Text};
use accp_core::typed::support::UNKNOWN;

use super::convert::accp_conversion;
use crate::memory::accp_str;
use crate::status::BadArgument;

/// How a value lies in memory. A host has short cuts for those that also have a `convert` function.
pub type accp_layout = u8;
/// What the type's `convert` function says.
pub const ACCP_LAYOUT_CONVERTED: accp_layout = 0;
/// `bool`, with `accp_convert_bool`.
pub const ACCP_LAYOUT_BOOL: accp_layout = 1;
/// `uint8_t` to `uint64_t`
pub const ACCP_LAYOUT_UNSIGNED: accp_layout = 2;
/// `int8_t` to `int64_t`, with `accp_convert_signed`.
pub const ACCP_LAYOUT_SIGNED: accp_layout = 3;
/// `float`, with `accp_convert_f32`.
pub const ACCP_LAYOUT_F32: accp_layout = 4;
/// `double`, with `accp_convert_f64`.
pub const ACCP_LAYOUT_F64: accp_layout = 5;
/// An array of `bound` chars and one more, ended by NUL.
pub const ACCP_LAYOUT_TEXT: accp_layout = 6;
/// `accp_str`, with `accp_convert_text_view`.
pub const ACCP_LAYOUT_TEXT_VIEW: accp_layout = 7;
/// A `bool`, and an `item` at `offset`.
pub const ACCP_LAYOUT_OPTIONAL: accp_layout = 8;
/// A `size_t` count, and an array of `bound` times `item` at `offset`.
pub const ACCP_LAYOUT_LIST: accp_layout = 9;
/// A struct of `members`, which stand in the order of the wire.
pub const ACCP_LAYOUT_RECORD: accp_layout = 10;
/// The index of one of `members` in `tag_size` bytes, and that member's data, if it has a type.
pub const ACCP_LAYOUT_ENUM: accp_layout = 11;

/// The key is one of the schema's own short forms.
pub const ACCP_MEMBER_ABBREVIATED: u32 = 1;
/// The field is left out when it has no value.
pub const ACCP_MEMBER_OMITTED: u32 = 2;
/// The field is left out when it equals its default.
pub const ACCP_MEMBER_ELIDED: u32 = 4;
/// The variant stands for every name that the enum lacks.
pub const ACCP_MEMBER_CATCH_ALL: u32 = 8;
/// It is the payload's entry with the schema's code, and no field.
pub const ACCP_MEMBER_CODE: u32 = 16;

/// Describes a C type. Only generated code makes one.
#[repr(C)]
pub struct accp_type {
    /// How a value lies in memory.
    pub layout: accp_layout,
    /// For an enum, the size of its C enum.
    pub tag_size: u8,
    /// The size of a value.
    pub size: usize,
    /// The most bytes, items or entries, or `SIZE_MAX`.
    pub bound: usize,
    /// Where the value, the items or the pointer to them stands.
    pub offset: usize,
    /// What it holds. For a map, a record of the key and the value.
    pub item: *const accp_type,
    /// The fields or the variants.
    pub members: *const accp_member,
    /// How many there are.
    pub member_count: usize,
    /// One of the `accp_convert_` functions, or NULL.
    pub convert: Option<extern "C" fn(conversion: Option<&mut accp_conversion>)>,
}

/// Describes a field or a variant. Only generated code makes one. Its texts are string literals.
#[repr(C)]
pub struct accp_member {
    /// The full name.
    pub name: accp_str,
    /// What is written: a separator, the key and a colon, or the whole of a variant without data.
    pub spelled: accp_str,
    /// The default as canonical text, if there is one.
    pub default_value: accp_str,
    /// NULL for a variant without data, and for the payload's entry with the schema's code.
    pub value_type: *const accp_type,
    /// Where the value stands in its struct.
    pub offset: usize,
    /// `ACCP_MEMBER_` constants.
    pub flags: u32,
}

/// Describes a message. Only generated code makes one.
#[repr(C)]
pub struct accp_struct_schema {
    /// `sizeof(accp_struct_schema)`
    pub struct_size: usize,
    /// `sizeof(accp_type)`
    pub type_size: usize,
    /// `sizeof(accp_member)`
    pub member_size: usize,
    /// The code that frames carry.
    pub code: accp_str,
    /// The message's struct, as a record.
    pub payload: &'static accp_type,
    /// Whether a frame that names no schema is refused.
    pub needs_code: bool,
}

/// A descriptor's text, with so many bytes after it.
#[inline(always)]
fn literal(text: accp_str, extra: usize) -> &'static str {
    // SAFETY: the generator writes a literal of UTF-8, which is static and ends in NUL.
    unsafe { str::from_utf8_unchecked(slice::from_raw_parts(text.data.cast(), text.len + extra)) }
}

impl accp_type {
    #[inline(always)]
    pub(super) fn item(&self) -> &'static Self {
        // SAFETY: it is asked only of a type that holds others, for which the generator sets it.
        unsafe { &*self.item }
    }

    #[inline(always)]
    pub(super) fn members(&self) -> &'static [accp_member] {
        // SAFETY: it is asked only of a record or an enum, for which the generator sets both.
        unsafe { slice::from_raw_parts(self.members, self.member_count) }
    }

    /// The index of the field or variant with this name, or [`UNKNOWN`].
    #[inline(never)]
    pub(super) fn find(&self, name: &Text<'_>) -> usize {
        let is_named = |member: &accp_member| {
            !member.has(ACCP_MEMBER_CODE) && described::is(*name, member.name())
        };
        self.members().iter().position(is_named).unwrap_or(UNKNOWN)
    }
}

impl accp_member {
    #[inline(always)]
    pub(super) fn name(&self) -> &'static str {
        literal(self.name, 0)
    }

    #[inline(always)]
    pub(super) fn spelled(&self) -> &'static str {
        literal(self.spelled, 0)
    }

    /// The key and its colon.
    #[inline(always)]
    pub(super) fn key(&self) -> &'static str {
        // SAFETY: a field is spelled with a separator first, which is one byte.
        unsafe { self.spelled().get_unchecked(1..) }
    }

    #[inline(always)]
    pub(super) fn default_value(&self) -> Option<&'static str> {
        (self.default_value.len > 0).then(|| literal(self.default_value, 0))
    }

    /// The default with its NUL, which ends a bare value as a separator would.
    #[inline(always)]
    pub(super) fn ended_default(&self) -> Option<&'static str> {
        (self.default_value.len > 0).then(|| literal(self.default_value, 1))
    }

    #[inline(always)]
    pub(super) fn value_type(&self) -> Option<&'static accp_type> {
        // SAFETY: the generator writes NULL, or the address of a static.
        unsafe { self.value_type.as_ref() }
    }

    #[inline(always)]
    pub(super) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

impl accp_struct_schema {
    #[inline(always)]
    pub(super) fn checked(schema: Option<&'static Self>) -> Result<&'static Self, BadArgument> {
        let schema = schema.ok_or(BadArgument::Null)?;
        if schema.struct_size == size_of::<Self>()
            && schema.type_size == size_of::<accp_type>()
            && schema.member_size == size_of::<accp_member>()
        {
            return Ok(schema);
        }
        Err(BadArgument::LaterStruct)
    }

    #[inline(always)]
    pub(super) fn code(&self) -> &'static str {
        literal(self.code, 0)
    }
}

impl Keys for accp_struct_schema {
    fn find(&self, name: Text<'_>) -> usize {
        self.payload.find(&name)
    }

    fn expand(&self, short: &str) -> Option<&'static str> {
        let is_short_for = |member: &&accp_member| {
            member.has(ACCP_MEMBER_ABBREVIATED)
                && matches!(member.key().as_bytes(), [key @ .., _colon] if key == short.as_bytes())
        };
        let member = self.payload.members().iter().find(is_short_for)?;
        Some(member.name())
    }

    #[inline(always)]
    fn needs_code(&self) -> bool {
        self.needs_code
    }

    #[inline(always)]
    fn code(&self) -> Option<&'static str> {
        Some(self.code())
    }
}
