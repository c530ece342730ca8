//! `accp_fold`, and what it gives.

use core::ffi::c_void;

use accp_host::fold::{self, Folded};

use super::options::{accp_fold_options, accp_format, constant_of, options_of};
use super::{keep, release, request_text};
use crate::error::{accp_error, guard};
use crate::growable::{Growable, growable};
use crate::host::error::HostError;
use crate::memory::{accp_str, first_or_null};
use crate::status::accp_status;

/// An HTTP header to send. If you send one of this name already, join the values with a comma.
#[repr(C)]
pub struct accp_http_header {
    /// In lower case.
    pub name: accp_str,
    /// One item of the header's list.
    pub value: accp_str,
}

/// A request to send in place of yours, and a report of what was done. Tokens are estimates, of the whole prompt.
/// It borrows nothing, and its texts live until `accp_folded_release`.
#[repr(C)]
pub struct accp_folded {
    /// `sizeof(accp_folded)`
    pub struct_size: usize,
    /// The body.
    pub request: accp_str,
    /// What must be sent with the body, or NULL.
    pub headers: *const accp_http_header,
    /// How many there are.
    pub header_count: usize,
    /// The recall tool's name, if the body lists it. Answer its calls with `accp_recall`.
    pub recall_name: accp_str,
    /// The tokens that you would have sent.
    pub tokens_before: usize,
    /// The tokens of the folded request.
    pub tokens_after: usize,
    /// The replies of the model in the request.
    pub turns: usize,
    /// How many of them have left the prompt.
    pub folded_turns: usize,
    /// The checkpoints made in the conversation so far. While this stays the same, each request starts with the one
    /// before.
    pub checkpoints: usize,
    /// The turns that are still in the prompt, but whose thinking a checkpoint has cost the model.
    pub turns_without_reasoning: usize,
    /// The price of reading from the cache that the decisions rest on.
    pub read_price: f64,
    /// The price of writing to it.
    pub write_price: f64,
    /// The format that was named or found.
    pub format: accp_format,
    /// Whether what cannot leave is more than the budget.
    pub is_over_budget: bool,
    private_owner: *mut c_void,
}

growable!(accp_folded);

impl From<Folded<'_>> for accp_folded {
    fn from(folded: Folded<'_>) -> Self {
        let report = folded.report;
        let request = folded.request.into_owned();
        let to_c = |header: &fold::Header| accp_http_header {
            name: header.name.into(),
            value: header.value.into(),
        };
        let headers: Vec<_> = folded.headers.iter().map(to_c).collect();
        Self {
            struct_size: size_of::<Self>(),
            request: request.as_str().into(),
            headers: first_or_null(&headers),
            header_count: headers.len(),
            recall_name: folded.recall_name.as_deref().into(),
            tokens_before: report.tokens_before,
            tokens_after: report.tokens_after,
            turns: report.turns,
            folded_turns: report.folded_turns,
            checkpoints: report.checkpoints,
            turns_without_reasoning: report.turns_without_reasoning,
            read_price: report.prices.read,
            write_price: report.prices.write,
            format: constant_of(folded.format),
            is_over_budget: report.is_over_budget,
            private_owner: keep((request, headers, folded.recall_name)),
        }
    }
}

/// Makes a request to a model's API shorter, and leaves out nothing that `accp_recall` cannot give back. Keep your
/// history as it was, and fold all of it for each request. It keeps no state. `options` may be NULL.
///
/// `ACCP_PARSE_ERROR`: the body is not JSON. `ACCP_TYPE_MISMATCH`: it is no request of the format.
/// `ACCP_LIMIT_EXCEEDED`: it is over 64 MiB. After a failure `folded` is empty.
#[unsafe(no_mangle)]
pub extern "C" fn accp_fold(
    request: accp_str,
    options: *const accp_fold_options,
    folded: *mut accp_folded,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), HostError> {
        accp_folded::clear(folded)?;
        let found = fold::fold(request_text(request)?, &options_of(options)?)?;
        Ok(accp_folded::from(found).store(folded)?)
    })
}

/// Frees the texts, and leaves `folded` empty. Releasing NULL, or an empty one, does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn accp_folded_release(folded: *mut accp_folded) {
    if let Ok(held) = accp_folded::argument(folded) {
        // SAFETY: only `accp_fold` sets the owner, and it is cleared below.
        unsafe { release(held.private_owner) };
        let _size_was_checked = accp_folded::clear(folded);
    }
}
