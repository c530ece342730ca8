//! Reads requests to a model as `encode` reads documents: [`for_each_request`].

use std::process::ExitCode;

use accp_core::{Error, ErrorKind, Position};
use accp_fold::MAX_REQUEST_BYTES;

use crate::input::{Failure, Input, JsonSplitter, Splitter, Stdout};

/// Calls `handle` for each request, and stops at the first that is bad.
pub(crate) fn for_each_request(
    input: &Input,
    mut handle: impl FnMut(&str, &mut Stdout) -> Result<(), Failure>,
) -> anyhow::Result<ExitCode> {
    let splitter = RequestSplitter(JsonSplitter::up_to(MAX_REQUEST_BYTES));
    input.for_each(splitter, false, |bytes, out| {
        let not_text =
            |error: std::str::Utf8Error| Error::new(ErrorKind::InvalidUtf8).at(error.valid_up_to());
        handle(str::from_utf8(bytes).map_err(not_text)?, out)
    })
}

/// Splits as for messages, but with hints about requests.
struct RequestSplitter(JsonSplitter);

impl Splitter for RequestSplitter {
    fn advance(&mut self, input: &mut &[u8], is_last: bool) -> Result<bool, Error> {
        self.0.advance(input, is_last)
    }

    fn message(&self) -> (&[u8], Position) {
        self.0.message()
    }

    fn reject(&mut self, error: &Error) -> bool {
        self.0.reject(error)
    }

    fn hint(&self, error: &Error) -> Option<&'static str> {
        match error.kind() {
            ErrorKind::TooLarge => Some("a request may have 64 MiB"),
            _ => self.0.hint(error),
        }
    }
}
