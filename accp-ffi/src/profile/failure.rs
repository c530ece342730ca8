//! Error frames.

use accp_core::profile::Failure;
use accp_core::{Draft, Error, ErrorCode};

use super::message::{Drafting, Source, accp_message, read};
use crate::codec::document::accp_document;
use crate::error::accp_error;
use crate::growable::{Growable, growable};
use crate::memory::{accp_str, required};
use crate::status::{accp_status, code_of, invalid_argument};

pub(crate) fn checked_code(status: accp_status) -> Result<ErrorCode, Error> {
    code_of(status)
        .filter(|_| status >= 1000)
        .ok_or_else(|| invalid_argument("a protocol code is from 1000 to 9999"))
}

/// An error frame.
#[repr(C)]
pub struct accp_failure {
    /// `sizeof(accp_failure)`
    pub struct_size: usize,
    /// What happened, in words.
    pub message: accp_str,
    /// The id of the message that caused it, which stands in the envelope. Optional.
    pub causation_id: accp_str,
    /// How long to wait before trying again.
    pub backoff_ms: u64,
    /// A protocol code, such as `ACCP_TOOL_EXEC_FAILED`.
    pub error_code: accp_status,
    /// Whether the same request may succeed later. `accp_status_is_retryable` gives the usual answer.
    pub retryable: bool,
    /// Whether `backoff_ms` stands even if it is 0.
    pub has_backoff_ms: bool,
    /// Writes `_` for each space, as the reference program does. Reading cannot undo that.
    pub has_underscores: bool,
}

growable!(accp_failure);

impl Source for accp_failure {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        drafting.draft(&Failure {
            error_code: checked_code(given.error_code)?,
            message: given.message.text()?,
            retryable: given.retryable,
            backoff_ms: (given.has_backoff_ms || given.backoff_ms > 0).then_some(given.backoff_ms),
            causation_id: given.causation_id.optional()?,
            has_underscores: given.has_underscores,
        })
    }
}

/// The message `fail:error`, with schema ER.
#[unsafe(no_mangle)]
pub extern "C" fn accp_failure_as_message(failure: *const accp_failure) -> accp_message {
    accp_failure::message(failure)
}

/// Reads a frame on any route. What it gives points into the document.
#[unsafe(no_mangle)]
pub extern "C" fn accp_failure_read(
    document: Option<&accp_document>,
    failure: *mut accp_failure,
    error: Option<&mut accp_error>,
) -> accp_status {
    read(document, failure, error, |frame, _| {
        Failure::read(frame).map(|found| accp_failure {
            struct_size: size_of::<accp_failure>(),
            message: found.message.into(),
            causation_id: found.causation_id.into(),
            backoff_ms: found.backoff_ms.unwrap_or(0),
            error_code: found.error_code.number().into(),
            retryable: found.retryable,
            has_backoff_ms: found.backoff_ms.is_some(),
            has_underscores: false,
        })
    })
}

impl Source for accp_error {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        // SAFETY: the C caller vouches for the error.
        drafting.draft(required(unsafe { this.as_ref() })?.error()?)
    }
}

/// The error frame for a call's error, with its code and its cause in words. A buffer that is too small is E1901.
#[unsafe(no_mangle)]
pub extern "C" fn accp_error_as_message(error: *const accp_error) -> accp_message {
    accp_error::message(error)
}
