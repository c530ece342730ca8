//! Errors in the providers' shapes: reading an upstream's refusal, and writing our own.

use std::fmt;

use accp_fold::Format;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Response, StatusCode};
use serde_json::json;

use crate::body::{self, Body};
use crate::json::{Object, quote};
use crate::parts::signature_of;

/// How OpenAI, Anthropic and compatible servers say that the context is too long.
const TOO_LONG: [&str; 7] = [
    "context_length_exceeded",
    "prompt is too long",
    "input is too long",
    "context length",
    "context limit",
    "context size",
    "context window",
];

/// How they say that reasoning does not belong to the history around it.
const STALE_THINKING: [&str; 5] = [
    "bound to a different conversation",
    "blocks in the latest assistant message cannot be modified",
    "invalid `signature` in `thinking`",
    "without its required following item",
    "without its required 'reasoning' item",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    TooLong,
    StaleThinking,
    Invalid,
}

/// Why an upstream refused a request. It displays without the message, which may quote the request.
pub(crate) struct Refusal {
    pub(crate) cause: Cause,
    error: Object<'static>,
    message: String,
}

impl Refusal {
    pub(crate) fn read(body: &str) -> Self {
        let lower_case = body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower_case.contains(phrase));
        let error = Object::or_empty(body).object("error").into_owned();
        Self {
            cause: if says(&STALE_THINKING) {
                Cause::StaleThinking
            } else if says(&TOO_LONG) {
                Cause::TooLong
            } else {
                Cause::Invalid
            },
            message: error.text("message").unwrap_or_default(),
            error,
        }
    }

    /// The place that Anthropic puts before its message, such as `messages.3.content.0`.
    fn place(&self) -> Option<&str> {
        // Another server's message could start with the user's text, such as a file's name.
        let (place, _) = self.message.split_once(':')?;
        let (member, _) = place.split_once('.')?;
        matches!(member, "messages" | "system" | "thinking" | "tools").then_some(place)
    }

    /// JSON text that only the first stale part holds: its signature in `request`, or its id.
    pub(crate) fn stale_part(&self, request: &str) -> Option<String> {
        // OpenAI: "Item 'rs_1' of type 'reasoning' was provided without…"
        if let Some(rest) = self.message.strip_prefix("Item '") {
            return Some(quote(rest.split_once('\'')?.0));
        }
        signature_at(request, self.place()?)
    }
}

/// The JSON that identifies the thinking block at a place such as `messages.3.content.0`.
fn signature_at(request: &str, place: &str) -> Option<String> {
    let (message, block) = place.strip_prefix("messages.")?.split_once(".content.")?;
    let root = Object::parse(request)?;
    let message = Object::parse(root.list("messages").get(message.parse::<usize>().ok()?)?)?;
    signature_of(message.list("content").get(block.parse::<usize>().ok()?)?)
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_name = |word: &String| {
            let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.[]".contains(&byte);
            word.len() <= 100 && word.bytes().all(is_allowed)
        };
        let members = ["type", "code", "param"].map(|key| self.error.text(key));
        let words = members.into_iter().chain([self.place().map(str::to_owned)]);
        write!(formatter, "{:?}", self.cause)?;
        words
            .flatten()
            .filter(is_name)
            .try_for_each(|word| write!(formatter, " {word}"))
    }
}

/// An error of our own, in a shape that the SDKs of both providers read.
pub(crate) fn error_response(status: StatusCode, message: &str) -> Response<Body> {
    let kind = if status.is_server_error() {
        "api_error"
    } else {
        "invalid_request_error"
    };
    let error = json!({"type": kind, "message": format!("accp: {message}")});
    json_response(status, &json!({"type": "error", "error": error}))
}

/// The provider's own error for a context that is too long, on which clients compact.
pub(crate) fn too_long(format: Format, max_bytes: usize) -> Response<Body> {
    let reason = format!("accp takes requests of at most {max_bytes} bytes");
    let body = match format {
        Format::Anthropic => json!({"type": "error", "error": {
            "type": "invalid_request_error",
            "message": format!("prompt is too long: {reason}"),
        }}),
        _ => json!({"error": {
            "type": "invalid_request_error",
            "code": "context_length_exceeded",
            "param": if format == Format::Chat { "messages" } else { "input" },
            "message": format!("Your input exceeds the context window of this model: {reason}."),
        }}),
    };
    json_response(StatusCode::BAD_REQUEST, &body)
}

fn json_response(status: StatusCode, json: &serde_json::Value) -> Response<Body> {
    let mut response = Response::new(body::whole(json.to_string()));
    *response.status_mut() = status;
    let json_type = HeaderValue::from_static("application/json");
    response.headers_mut().insert(CONTENT_TYPE, json_type);
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    fn logged(message: &str) -> String {
        Refusal::read(&json!({"error": {"message": message}}).to_string()).to_string()
    }

    #[test]
    fn a_place_in_the_request_is_logged_and_other_words_are_not() {
        assert_eq!(logged("tools.2.name: repeated"), "Invalid tools.2.name");
        assert_eq!(logged("salaries.csv: not a picture"), "Invalid");
    }

    #[test]
    fn the_joined_thinking_of_two_rounds_counts_as_stale() {
        let message = "messages.1.content.1: `thinking` or `redacted_thinking` blocks in the \
                       latest assistant message cannot be modified.";
        assert_eq!(logged(message), "StaleThinking messages.1.content.1");
    }
}
