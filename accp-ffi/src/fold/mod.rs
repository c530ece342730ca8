//! Folding a request to a model's API, over `accp_host::fold`. `folded` has `accp_fold`, and `recall` the tool.
//!
//! A result is a struct that the caller allocates. Its texts are on the library's heap, behind an `Owner`.

pub mod folded;
pub mod options;
pub mod recall;

use core::ffi::c_void;
use std::any::Any;

use accp_core::{Error, ErrorKind};
use accp_host::fold;

use crate::host::error::HostError;
use crate::memory::accp_str;
use crate::status::{
    ACCP_INVALID_ARGUMENT, ACCP_LIMIT_EXCEEDED, ACCP_PARSE_ERROR, ACCP_TYPE_MISMATCH,
};

/// Keeps what a result points into, until the caller releases the result.
type Owner = Box<dyn Any>;

/// Moving a `String` or a `Vec` here leaves its items where they are.
fn keep(parts: impl Any) -> *mut c_void {
    let owner: Owner = Box::new(parts);
    Box::into_raw(Box::new(owner)).cast()
}

/// # Safety
/// `owner` is NULL or came from `keep`, and is not used again.
unsafe fn release(owner: *mut c_void) {
    if !owner.is_null() {
        // SAFETY: the caller vouches for it.
        drop(unsafe { Box::<Owner>::from_raw(owner.cast()) });
    }
}

/// The request as text. One that is too large is refused before any of it is read.
fn request_text<'a>(request: accp_str) -> Result<&'a str, HostError> {
    let bytes = request.bytes()?;
    if bytes.len() > fold::MAX_REQUEST_BYTES {
        return Err(HostError::Explained {
            status: ACCP_LIMIT_EXCEEDED,
            error: ErrorKind::TooLarge.into(),
            words: format!("the request is over {} MiB", fold::MAX_REQUEST_BYTES >> 20),
        });
    }
    str::from_utf8(bytes).map_err(|fault| {
        Error::new(ErrorKind::InvalidUtf8)
            .at(fault.valid_up_to())
            .into()
    })
}

impl From<fold::Error> for HostError {
    fn from(refusal: fold::Error) -> Self {
        let (status, kind) = match refusal.kind() {
            fold::ErrorKind::TooLarge => (ACCP_LIMIT_EXCEEDED, ErrorKind::TooLarge),
            fold::ErrorKind::NotJson => (ACCP_PARSE_ERROR, ErrorKind::ExpectedValue),
            fold::ErrorKind::InvalidOption => (ACCP_INVALID_ARGUMENT, ErrorKind::InvalidValue),
            _ => (ACCP_TYPE_MISMATCH, ErrorKind::InvalidValue),
        };
        let error = Error::new(kind);
        Self::Explained {
            status,
            error: refusal.offset().map_or(error, |offset| error.at(offset)),
            words: refusal.to_string(),
        }
    }
}
