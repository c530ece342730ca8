//! What a caller can choose.

use std::fmt;
use std::str::FromStr;

use accp_core::recall::Recall;

use crate::{Error, ErrorKind};

/// An API's way of writing a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// OpenAI Chat Completions.
    Chat,
    /// OpenAI Responses.
    Responses,
    /// Anthropic Messages.
    Anthropic,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Chat, Self::Responses, Self::Anthropic];

    /// The format's name, as [`FromStr`] reads it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Chat => "chat",
            Self::Responses => "responses",
            Self::Anthropic => "anthropic",
        }
    }

    /// The member of a request that holds the history.
    pub(crate) const fn history_key(self) -> &'static str {
        match self {
            Self::Responses => "input",
            Self::Chat | Self::Anthropic => "messages",
        }
    }

    /// The `type` of a part that holds text for the model.
    pub(crate) const fn text_type(self) -> &'static str {
        match self {
            Self::Responses => "input_text",
            Self::Chat | Self::Anthropic => "text",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|format| format.name() == name);
        found
            .copied()
            .ok_or_else(|| invalid("the format must be chat, responses or anthropic"))
    }
}

/// How to fold. Use the same options for every request of a conversation, or its cache is lost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The request's format. By default it is found from the body.
    pub format: Option<Format>,
    /// How many of the newest turns never leave: 1 or more, and 10 by default.
    pub keep_turns: usize,
    /// The price of a token read from the cache, where a plain one costs 1. By default, the model's.
    pub read_price: Option<f64>,
    /// The price of a token written to the cache. By default, the model's.
    pub write_price: Option<f64>,
    /// The most tokens that the whole prompt may have, by estimate. It comes before all other rules.
    pub budget: Option<usize>,
    /// In a conversation with no tools, take the user's long messages after the first for results.
    pub user_results: bool,
    /// Tools whose results are never made shorter while they are in the prompt.
    pub exact_tools: Vec<String>,
    /// Tools whose turns never leave, besides those that steer the common agents.
    pub keep_tools: Vec<String>,
    /// The recall tool's name. If the client has another tool of this name, a number is added.
    pub recall_name: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            keep_turns: 10,
            read_price: None,
            write_price: None,
            budget: None,
            user_results: false,
            exact_tools: Vec::new(),
            keep_tools: Vec::new(),
            recall_name: Recall::NAME.into(),
        }
    }
}

impl Options {
    /// Refuses values that cannot be used. Every call does this, so it only serves to fail early.
    pub fn check(&self) -> Result<(), Error> {
        let is_price = |price: f64| price.is_finite() && price >= 0.0;
        if self.keep_turns == 0 {
            return Err(invalid("at least one turn must be kept"));
        }
        if !self
            .read_price
            .into_iter()
            .chain(self.write_price)
            .all(is_price)
        {
            return Err(invalid("a price must be a number, 0 or more"));
        }
        if self.budget == Some(0) {
            return Err(invalid("a budget must be more than 0 tokens"));
        }
        if !is_tool_name(&self.recall_name) {
            return Err(invalid(
                "the recall tool's name must be 1 to 60 of A-Z, a-z, 0-9, _ and -, \
                 and start with a letter or _",
            ));
        }
        Ok(())
    }
}

/// Providers take 64 characters, and a number may be added.
fn is_tool_name(name: &str) -> bool {
    name.len() <= 60
        && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

fn invalid(cause: &str) -> Error {
    Error::new(ErrorKind::InvalidOption, cause)
}
