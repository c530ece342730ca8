//! A member that may hold any value.

use accp_core::{Dynamic, Error, raw};

use crate::codec::document::accp_document;
use crate::codec::draft::accp_draft;
use crate::codec::value::accp_value;
use crate::memory::accp_str;
use crate::opaque::Opaque;
use crate::status::invalid_argument;

/// Which member of an `accp_any` holds its value.
pub type accp_source = u32;
/// None: the value is absent.
pub const ACCP_SOURCE_NONE: accp_source = 0;
/// `value`, a part of a document.
pub const ACCP_SOURCE_VALUE: accp_source = 1;
/// `text`, which is JSON. Its strings stay text.
pub const ACCP_SOURCE_JSON: accp_source = 2;
/// `text`, which is kept byte for byte as a string.
pub const ACCP_SOURCE_TEXT: accp_source = 3;
/// `draft`, a lone value.
pub const ACCP_SOURCE_DRAFT: accp_source = 4;

/// Any value, such as a tool's arguments. Make one with an `accp_any_` function; all zeros is absent. In one that
/// the library has read, use `value`, which is missing if it is absent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_any {
    /// For `ACCP_SOURCE_VALUE`.
    pub value: accp_value,
    /// For `ACCP_SOURCE_JSON` and `ACCP_SOURCE_TEXT`.
    pub text: accp_str,
    /// For `ACCP_SOURCE_DRAFT`.
    pub draft: *const accp_draft,
    /// Which of them is used.
    pub source: accp_source,
}

impl accp_any {
    /// `found` was read from `document`.
    pub(crate) fn read(document: *const accp_document, found: Option<Dynamic<'_>>) -> Self {
        let (value, source) = match found {
            Some(Dynamic::Decoded(value)) => (accp_value::new(document, value), ACCP_SOURCE_VALUE),
            _ => (accp_value::MISSING, ACCP_SOURCE_NONE),
        };
        Self {
            value,
            text: accp_str::EMPTY,
            draft: core::ptr::null(),
            source,
        }
    }

    pub(crate) fn checked<'a>(&self) -> Result<Option<Dynamic<'a>>, Error> {
        Ok(Some(match self.source {
            ACCP_SOURCE_NONE => return Ok(None),
            ACCP_SOURCE_VALUE => Dynamic::Decoded(self.value.require()?),
            ACCP_SOURCE_JSON => Dynamic::Json(self.text.text()?),
            ACCP_SOURCE_TEXT => Dynamic::Text(self.text.text()?),
            ACCP_SOURCE_DRAFT => {
                // SAFETY: the C caller vouches for the draft.
                let value = raw::value_of(accp_draft::held(unsafe { self.draft.as_ref() })?);
                Dynamic::Decoded(
                    value.ok_or_else(|| {
                        invalid_argument("the draft is a frame, not a lone value")
                    })?,
                )
            }
            _ => return Err(invalid_argument("`source` is not an ACCP_SOURCE_ constant")),
        }))
    }
}
