//! How to fold: `options_of` turns the C struct into the host's options.

use accp_core::Error;
use accp_host::fold::{Format, Options};

use crate::codec::settings::or_default;
use crate::growable::{Growable, growable};
use crate::memory::{self, accp_str};
use crate::status::invalid_argument;

/// An API's way of writing a request.
pub type accp_format = u32;
/// Whichever the request's body shows.
pub const ACCP_FORMAT_AUTO: accp_format = 0;
/// OpenAI Chat Completions.
pub const ACCP_FORMAT_CHAT: accp_format = 1;
/// OpenAI Responses.
pub const ACCP_FORMAT_RESPONSES: accp_format = 2;
/// Anthropic Messages.
pub const ACCP_FORMAT_ANTHROPIC: accp_format = 3;

const FORMATS: [(accp_format, Format); 3] = [
    (ACCP_FORMAT_CHAT, Format::Chat),
    (ACCP_FORMAT_RESPONSES, Format::Responses),
    (ACCP_FORMAT_ANTHROPIC, Format::Anthropic),
];

/// How to fold. A member that is zero takes its default, and so do all for NULL options. Use the same options for
/// every request of a conversation, or its cache is lost.
#[repr(C)]
pub struct accp_fold_options {
    /// `sizeof(accp_fold_options)`
    pub struct_size: usize,
    /// How many of the newest turns never leave: 10.
    pub keep_turns: usize,
    /// The most tokens that the whole prompt may have, by estimate. It comes before all other rules. Optional.
    pub budget: usize,
    /// The price of a token read from the cache, where a plain one costs 1. By default, the model's.
    pub read_price: f64,
    /// The price of a token written to the cache. By default, the model's.
    pub write_price: f64,
    /// Tools whose results are never made shorter while they are in the prompt.
    pub exact_tools: *const accp_str,
    /// How many there are.
    pub exact_tool_count: usize,
    /// Tools whose turns never leave, besides those that steer the common agents.
    pub keep_tools: *const accp_str,
    /// How many there are.
    pub keep_tool_count: usize,
    /// The recall tool's name: "accp_recall". If the request has another tool of this name, a number is added.
    pub recall_name: accp_str,
    /// The request's format.
    pub format: accp_format,
    /// Whether `read_price` stands even if it is 0.
    pub has_read_price: bool,
    /// Whether `write_price` stands even if it is 0.
    pub has_write_price: bool,
    /// In a conversation with no tools, takes the user's long messages after the first for results.
    pub user_results: bool,
}

growable!(accp_fold_options);

/// None for `ACCP_FORMAT_AUTO`.
pub(super) fn format_of(format: accp_format) -> Result<Option<Format>, Error> {
    match FORMATS.iter().find(|&&(constant, _)| constant == format) {
        Some(&(_, found)) => Ok(Some(found)),
        None if format == ACCP_FORMAT_AUTO => Ok(None),
        None => Err(invalid_argument(
            "the format is not an ACCP_FORMAT_ constant",
        )),
    }
}

pub(super) fn constant_of(format: Format) -> accp_format {
    let found = FORMATS.iter().find(|&&(_, known)| known == format);
    found.map_or(ACCP_FORMAT_AUTO, |&(constant, _)| constant)
}

/// Only for a pointer that is a C caller's argument.
pub(super) fn options_of(given: *const accp_fold_options) -> Result<Options, Error> {
    let mut options = Options::default();
    let Some(given) = accp_fold_options::optional(given)? else {
        return Ok(options);
    };
    let price = |price: f64, stands: bool| (stands || price != 0.0).then_some(price);
    options.format = format_of(given.format)?;
    options.keep_turns = or_default(given.keep_turns, options.keep_turns);
    options.budget = (given.budget > 0).then_some(given.budget);
    options.read_price = price(given.read_price, given.has_read_price);
    options.write_price = price(given.write_price, given.has_write_price);
    options.user_results = given.user_results;
    options.exact_tools = names(given.exact_tools, given.exact_tool_count)?;
    options.keep_tools = names(given.keep_tools, given.keep_tool_count)?;
    if let Some(name) = given.recall_name.optional()? {
        options.recall_name = name.into();
    }
    Ok(options)
}

fn names(first: *const accp_str, count: usize) -> Result<Vec<String>, Error> {
    // SAFETY: the C caller vouches for the array.
    let names = unsafe { memory::items(first, count) }?;
    names
        .iter()
        .map(|name| name.text().map(String::from))
        .collect()
}
