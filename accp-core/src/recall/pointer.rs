//! JSON Pointers (RFC 6901), with which the recall tool names a part of a value: [`follow`] reads one, [`step`] writes.

use core::fmt::{self, Write};

use crate::{Error, ErrorKind, Value, View};

/// A longer key may not fit a page, so it is also named by its place in the map.
const LONGEST_SHOWN_KEY: usize = 64;

/// The part of `value` at `path`. The first `/` may be left out.
pub(super) fn follow<'t, 'a>(value: Value<'t, 'a>, path: &str) -> Result<Value<'t, 'a>, Error> {
    match path {
        "" => return Ok(value),
        // By the RFC this names the empty key, but models mean the whole by it.
        "/" => return Ok(child(value, "").unwrap_or(value)),
        _ => {}
    }
    let mut steps = path.strip_prefix('/').unwrap_or(path).split('/');
    steps.try_fold(value, |parent, step| {
        child(parent, step).ok_or_else(|| {
            Error::new(ErrorKind::ReferenceNotFound)
                .about(step)
                .with_detail(
                    "no such step in the path: end the path before it, to see what is there",
                )
        })
    })
}

fn child<'t, 'a>(parent: Value<'t, 'a>, step: &str) -> Option<Value<'t, 'a>> {
    let place = step.parse().ok();
    match parent.view() {
        View::Array(array) => array.get(place?),
        View::Map(map) => {
            let named = map
                .iter()
                .filter(|(key, _)| spelled(key).eq(step.chars()))
                .last();
            let placed = || {
                map.iter()
                    .nth(place?)
                    .filter(|(key, _)| is_named_by_place(key))
            };
            named.or_else(placed).map(|(_, child)| child)
        }
        _ => None,
    }
}

pub(super) fn is_named_by_place(key: &str) -> bool {
    key.is_empty() || key.len() > LONGEST_SHOWN_KEY
}

/// The text that is paged and searched for a value that is no container.
pub(crate) fn scalar_text<'a>(value: Value<'_, 'a>) -> Option<&'a str> {
    match value.view() {
        View::Text(text) | View::Reference(text) => Some(text),
        View::Number(number) => Some(number.as_str()),
        View::Bool(true) => Some("true"),
        View::Bool(false) => Some("false"),
        View::Null => Some("null"),
        View::Array(_) | View::Map(_) => None,
    }
}

fn spelled(key: &str) -> impl Iterator<Item = char> {
    let spell = |character| match character {
        '~' => [Some('~'), Some('0')],
        '/' => [Some('~'), Some('1')],
        _ => [Some(character), None],
    };
    key.chars().flat_map(spell).flatten()
}

/// `key` as one step of a path.
pub(super) fn step(key: &str) -> impl fmt::Display {
    fmt::from_fn(move |out| spelled(key).try_for_each(|character| out.write_char(character)))
}
