//! JSON Pointers (RFC 6901), with which the recall tool names a part of a value.

use core::fmt::{self, Write};

use crate::{Error, ErrorKind, Value, View};

/// The part of `value` at `path`. The first `/` may be left out.
pub(super) fn follow<'t, 'a>(value: Value<'t, 'a>, path: &str) -> Result<Value<'t, 'a>, Error> {
    if path.is_empty() {
        return Ok(value);
    }
    path.strip_prefix('/')
        .unwrap_or(path)
        .split('/')
        .try_fold(value, |parent, step| {
            let by_place = |len: usize| step.parse().ok().filter(|&place: &usize| place < len);
            let child: Option<Value<'t, 'a>> = match parent.view() {
                View::Array(array) => by_place(array.len()).and_then(|place| array.get(place)),
                View::Map(map) => {
                    let named = map
                        .iter()
                        .filter(|(key, _)| spelled(key).eq(step.chars()))
                        .last();
                    // A key too long for a page is never shown, so its place must do.
                    let is_unshown =
                        |(key, _): &(&str, Value<'t, 'a>)| key.is_empty() || key.len() > 64;
                    named
                        .or_else(|| map.iter().nth(by_place(map.len())?).filter(is_unshown))
                        .map(|(_, child)| child)
                }
                _ => None,
            };
            child.ok_or_else(|| {
                Error::new(ErrorKind::ReferenceNotFound)
                    .about(step)
                    .with_detail("no such step in the path")
            })
        })
}

fn spelled(key: &str) -> impl Iterator<Item = char> {
    let spell = |character: char| match character {
        '~' => [Some('~'), Some('0')],
        '/' => [Some('~'), Some('1')],
        _ => [Some(character), None],
    };
    key.chars().flat_map(spell).flatten()
}

/// `key` as one step of a path.
pub(super) fn step(key: &str) -> impl fmt::Display {
    fmt::from_fn(move |formatter| {
        spelled(key).try_for_each(|character| formatter.write_char(character))
    })
}
