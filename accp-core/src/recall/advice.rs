//! What to tell a model whose call has failed.

use core::fmt;

use crate::{Error, ErrorCode, ErrorKind};

/// `error`, with what to do next as its detail, unless it has such a one.
pub fn explained(error: Error) -> Error {
    let next_step = match error.kind() {
        ErrorKind::ReferenceNotFound if error.detail().is_none() => {
            "give a reference exactly as it was shown, or search with `query` alone"
        }
        ErrorKind::ReferenceExpired => {
            "it cannot be fetched any more: get it from its source again"
        }
        ErrorKind::PolicyDenied => "it may not be fetched: go on without it",
        kind if kind.code() == Some(ErrorCode::PARSE_ERROR)
            || (kind == ErrorKind::WrongType && error.subject().is_none()) =>
        {
            "the arguments are one JSON object, with a `reference` or a `query`"
        }
        _ => return error,
    };
    error.with_detail(next_step)
}

/// One line for the model: what was wrong with its call, and what to do next.
pub fn advice(error: &Error) -> impl fmt::Display + use<> {
    let error = explained(*error);
    fmt::from_fn(move |out| write!(out, "Nothing was fetched: {}.", error.cause()))
}
