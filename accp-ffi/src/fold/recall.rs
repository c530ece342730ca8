//! The tool with which a model fetches what was folded: its definition, and its answers.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use accp_core::{Error, ErrorKind};
use accp_host::fold::{self, Options};

use super::options::{accp_fold_options, accp_format, format_of, options_of};
use super::{keep, release, request_text};
use crate::error::{accp_error, guard};
use crate::growable::{Growable, growable};
use crate::host::error::HostError;
use crate::memory::{accp_buffer, accp_str, required};
use crate::status::{accp_status, invalid_argument};

/// What to give the model as the result of its call. It borrows nothing, and its texts live until
/// `accp_recall_answer_release`.
#[repr(C)]
pub struct accp_recall_answer {
    /// `sizeof(accp_recall_answer)`
    pub struct_size: usize,
    /// A line that says what the page holds, then the page; or what was wrong with the call.
    pub text: accp_str,
    /// JSON for the result's `content`, or `output`: the text, with pictures where the format has them.
    pub content: accp_str,
    /// Whether the call was bad. The text then says what to do instead.
    pub is_error: bool,
    private_owner: *mut c_void,
}

growable!(accp_recall_answer);

/// Answers one call of the recall tool, given the model's `arguments` as JSON. `request` is your own, not the folded
/// one, and `options` are those that it was folded with. Bad arguments are the model's mistake, so they get an answer
/// that says so. It fails as `accp_fold` does, and `answer` is then empty.
#[unsafe(no_mangle)]
pub extern "C" fn accp_recall(
    request: accp_str,
    arguments: accp_str,
    options: *const accp_fold_options,
    answer: *mut accp_recall_answer,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), HostError> {
        accp_recall_answer::clear(answer)?;
        let found = fold::recall(
            request_text(request)?,
            arguments.text()?,
            &options_of(options)?,
        )?;
        let filled = accp_recall_answer {
            struct_size: size_of::<accp_recall_answer>(),
            text: found.text.as_str().into(),
            content: found.content.as_str().into(),
            is_error: found.is_error,
            private_owner: keep(found),
        };
        Ok(filled.store(answer)?)
    })
}

/// Frees the texts, and leaves `answer` empty. Releasing NULL, or an empty one, does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn accp_recall_answer_release(answer: *mut accp_recall_answer) {
    if let Ok(held) = accp_recall_answer::argument(answer) {
        // SAFETY: only `accp_recall` sets the owner, and it is cleared below.
        unsafe { release(held.private_owner) };
        let _size_was_checked = accp_recall_answer::clear(answer);
    }
}

/// Writes the recall tool's definition, as JSON for the `tools` of a request in this format, which cannot be
/// `ACCP_FORMAT_AUTO`. An empty `name` is "accp_recall". `accp_fold` adds the tool by itself: this is for a framework
/// that must know each tool that it runs.
#[unsafe(no_mangle)]
pub extern "C" fn accp_recall_tool(
    format: accp_format,
    name: accp_str,
    out: accp_buffer,
    len: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), HostError> {
        let len = required(len)?.write(0);
        let format = format_of(format)?
            .ok_or_else(|| invalid_argument("with no request, the format must be named"))?;
        let mut options = Options::default();
        if let Some(name) = name.optional()? {
            options.recall_name = name.into();
        }
        options.check()?;

        let tool = fold::recall_tool(format, &options.recall_name);
        let too_small = || Error::new(ErrorKind::OutputTooSmall).needing(tool.len());
        let out = out.bytes()?.get_mut(..tool.len()).ok_or_else(too_small)?;
        out.copy_from_slice(tool.as_bytes());
        *len = tool.len();
        Ok(())
    })
}
