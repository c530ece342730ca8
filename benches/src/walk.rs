//! Reads every value of a decoded message, the same way in each library.
//!
//! A text or a key counts its length and one, and any other scalar counts one. Numbers are
//! converted, since the peers have done that while parsing.

use std::hint::black_box;

use accp_core::{Frame, Value, View};
use simd_json::{Node, StaticNode};
use sonic_rs::ValueRef;

fn text(text: &str) -> u64 {
    text.len() as u64 + 1
}

fn number<T>(value: T) -> u64 {
    black_box(value);
    1
}

pub(crate) fn frame(frame: &Frame<'_, '_>) -> u64 {
    let route = text(frame.agent_id()) + text(frame.intent().as_str()) + text(frame.operation());
    route + frame.schema_code().map_or(0, text) + accp(frame.payload().as_value())
}

/// What the names of a message's own members count, which only JSON has.
pub(crate) fn member_names(message: &serde_json::Value) -> u64 {
    message
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| text(name))
        .sum()
}

/// Straight along the tape, as for simd-json.
fn accp(value: Value<'_, '_>) -> u64 {
    let read = |value: Value<'_, '_>| -> u64 {
        match value.view() {
            View::Text(string) | View::Reference(string) => text(string),
            View::Number(digits) => match digits.to_integer::<i64>() {
                Ok(integer) => number(integer),
                Err(_) => number(digits.to_f64().ok()),
            },
            View::Null | View::Bool(_) => 1,
            View::Array(_) | View::Map(_) => 0,
        }
    };
    value.descend().map(read).sum()
}

#[inline(always)]
pub(crate) fn sonic(value: &sonic_rs::Value) -> u64 {
    match value.as_ref() {
        ValueRef::String(string) => text(string),
        ValueRef::Number(value) => number(value),
        ValueRef::Null | ValueRef::Bool(_) => 1,
        ValueRef::Array(items) => sonic_array(items),
        ValueRef::Object(entries) => sonic_object(entries),
    }
}

fn sonic_array(items: &sonic_rs::Array) -> u64 {
    items.iter().map(sonic).sum()
}

fn sonic_object(entries: &sonic_rs::Object) -> u64 {
    entries
        .iter()
        .map(|(key, value)| text(key) + sonic(value))
        .sum()
}

/// simd-json's fastest way: straight along its tape.
pub(crate) fn simd(tape: &[Node<'_>]) -> u64 {
    let read = |node: &Node<'_>| -> u64 {
        match node {
            Node::String(string) => text(string),
            Node::Static(StaticNode::Null | StaticNode::Bool(_)) => 1,
            Node::Static(value) => number(*value),
            Node::Array { .. } | Node::Object { .. } => 0,
        }
    };
    tape.iter().map(read).sum()
}

pub(crate) fn serde(value: &serde_json::Value) -> u64 {
    match value {
        serde_json::Value::String(string) => text(string),
        serde_json::Value::Array(items) => items.iter().map(serde).sum(),
        serde_json::Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| text(key) + serde(value))
            .sum(),
        scalar => number(scalar),
    }
}
