//! What every call that can fail returns.

use accp_core::{Error, ErrorCode, ErrorKind};

use crate::memory::accp_str;

/// `ACCP_OK`, a status below 1000 that concerns only the caller, or a protocol code: 1001 is E1001.
pub type accp_status = i32;

/// Success.
pub const ACCP_OK: accp_status = 0;
/// More input is needed. This is not an error.
pub const ACCP_INCOMPLETE: accp_status = 1;
/// Call again with `accp_error.needed` nodes.
pub const ACCP_NODES_TOO_FEW: accp_status = 2;
/// Call again with `accp_error.needed` bytes of scratch.
pub const ACCP_SCRATCH_TOO_SMALL: accp_status = 3;
/// Call again with `accp_error.needed` bytes of output.
pub const ACCP_OUTPUT_TOO_SMALL: accp_status = 4;
/// A required pointer is NULL, a constant is unknown, or a `struct_size` is wrong.
pub const ACCP_INVALID_ARGUMENT: accp_status = 5;
/// The object is not ready for this call.
pub const ACCP_OUT_OF_ORDER: accp_status = 6;
/// Another process or session has the store open.
pub const ACCP_LOCKED: accp_status = 7;
/// A file cannot be read or written, or is not a sound store of a format that this version reads.
pub const ACCP_FILE_ERROR: accp_status = 8;
/// What `on_tool_call` returns to answer its call later.
pub const ACCP_LATER: accp_status = 9;
/// The text is malformed.
pub const ACCP_PARSE_ERROR: accp_status = 1001;
/// The intent is unknown.
pub const ACCP_INVALID_INTENT: accp_status = 1002;
/// The message is past a limit.
pub const ACCP_LIMIT_EXCEEDED: accp_status = 1901;
/// The schema is not registered.
pub const ACCP_UNKNOWN_SCHEMA: accp_status = 1902;
/// A value is missing, or has the wrong type or range.
pub const ACCP_TYPE_MISMATCH: accp_status = 1903;
/// The peer defines the schema differently.
pub const ACCP_REGISTRY_MISMATCH: accp_status = 1904;
/// Nothing is stored under the reference.
pub const ACCP_REF_NOT_FOUND: accp_status = 2001;
/// The value under the reference has expired.
pub const ACCP_REF_EXPIRED: accp_status = 2002;
/// The frame is past its time to live.
pub const ACCP_TIMEOUT: accp_status = 3001;
/// The frame was received before.
pub const ACCP_DUPLICATE: accp_status = 3002;
/// The tool is unknown.
pub const ACCP_TOOL_NOT_FOUND: accp_status = 4001;
/// The tool failed.
pub const ACCP_TOOL_EXEC_FAILED: accp_status = 4002;
/// A policy denies the message.
pub const ACCP_POLICY_DENIED: accp_status = 5001;
/// The library has a bug, or storage failed under an adapter.
pub const ACCP_INTERNAL_ERROR: accp_status = 9999;

/// Marks an error of the core's type as one that only a C caller can make.
const INVALID_ARGUMENT_MARK: ErrorKind = ErrorKind::Internal;
/// The core never places an internal error in the input.
const INVALID_ARGUMENT_OFFSET: usize = 0;

/// A mistake in how a function was called. `detail` says which.
#[cold]
#[inline(never)]
pub(crate) fn invalid_argument(detail: &'static str) -> Error {
    Error::new(INVALID_ARGUMENT_MARK)
        .at(INVALID_ARGUMENT_OFFSET)
        .with_detail(detail)
}

/// What is wrong with an argument, in one byte. Passing a whole error up takes flash at each step.
#[derive(Clone, Copy)]
pub(crate) enum BadArgument {
    Null,
    Length,
    StructSize,
    LaterStruct,
    NotUtf8,
    Intent,
}

impl From<BadArgument> for Error {
    #[cold]
    #[inline(never)]
    fn from(bad: BadArgument) -> Self {
        invalid_argument(match bad {
            BadArgument::Null => "a required pointer is NULL",
            BadArgument::Length => {
                "a pointer is NULL but its length is not 0, or the length is impossible"
            }
            BadArgument::StructSize => "`struct_size` is not the struct's size",
            BadArgument::LaterStruct => "a struct is for a later libaccp",
            BadArgument::NotUtf8 => return Self::new(ErrorKind::InvalidUtf8),
            BadArgument::Intent => return Self::new(ErrorKind::UnknownIntent),
        })
    }
}

#[cold]
#[inline(never)]
pub(crate) fn out_of_order(detail: &'static str) -> Error {
    Error::new(ErrorKind::OutOfOrder).with_detail(detail)
}

pub(crate) fn status_of(error: &Error) -> accp_status {
    match error.kind() {
        INVALID_ARGUMENT_MARK if error.offset() == Some(INVALID_ARGUMENT_OFFSET) => {
            ACCP_INVALID_ARGUMENT
        }
        ErrorKind::NodesTooFew => ACCP_NODES_TOO_FEW,
        ErrorKind::ScratchTooSmall => ACCP_SCRATCH_TOO_SMALL,
        ErrorKind::OutputTooSmall => ACCP_OUTPUT_TOO_SMALL,
        ErrorKind::OutOfOrder => ACCP_OUT_OF_ORDER,
        _ => error
            .code()
            .map_or(ACCP_INTERNAL_ERROR, |code| code.number().into()),
    }
}

/// The most general cause that has the status which a callback returned.
pub(crate) fn kind_of(status: accp_status) -> ErrorKind {
    match status {
        ACCP_PARSE_ERROR => ErrorKind::ExpectedValue,
        ACCP_INVALID_INTENT => ErrorKind::UnknownIntent,
        ACCP_LIMIT_EXCEEDED
        | ACCP_NODES_TOO_FEW
        | ACCP_SCRATCH_TOO_SMALL
        | ACCP_OUTPUT_TOO_SMALL => ErrorKind::TooLarge,
        ACCP_UNKNOWN_SCHEMA => ErrorKind::UnknownSchema,
        ACCP_TYPE_MISMATCH => ErrorKind::InvalidValue,
        ACCP_REGISTRY_MISMATCH => ErrorKind::RegistryMismatch,
        ACCP_REF_NOT_FOUND => ErrorKind::ReferenceNotFound,
        ACCP_REF_EXPIRED => ErrorKind::ReferenceExpired,
        ACCP_TIMEOUT => ErrorKind::Expired,
        ACCP_DUPLICATE => ErrorKind::Duplicate,
        ACCP_TOOL_NOT_FOUND => ErrorKind::ToolNotFound,
        ACCP_TOOL_EXEC_FAILED => ErrorKind::ToolFailed,
        ACCP_POLICY_DENIED => ErrorKind::PolicyDenied,
        _ => ErrorKind::Internal,
    }
}

pub(crate) fn code_of(status: accp_status) -> Option<ErrorCode> {
    u16::try_from(status).ok().and_then(ErrorCode::from_number)
}

/// The status's name, such as "PARSE_ERROR", or empty text for an unknown one. The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn accp_status_name(status: accp_status) -> accp_str {
    match status {
        ACCP_OK => "OK".into(),
        ACCP_INCOMPLETE => "INCOMPLETE".into(),
        ACCP_NODES_TOO_FEW => "NODES_TOO_FEW".into(),
        ACCP_SCRATCH_TOO_SMALL => "SCRATCH_TOO_SMALL".into(),
        ACCP_OUTPUT_TOO_SMALL => "OUTPUT_TOO_SMALL".into(),
        ACCP_INVALID_ARGUMENT => "INVALID_ARGUMENT".into(),
        ACCP_OUT_OF_ORDER => "OUT_OF_ORDER".into(),
        ACCP_LOCKED => "LOCKED".into(),
        ACCP_FILE_ERROR => "FILE_ERROR".into(),
        ACCP_LATER => "LATER".into(),
        _ => code_of(status).and_then(ErrorCode::name).into(),
    }
}

/// Whether the status is a protocol code after which the same request may succeed.
#[unsafe(no_mangle)]
pub extern "C" fn accp_status_is_retryable(status: accp_status) -> bool {
    code_of(status).is_some_and(ErrorCode::is_retryable)
}
