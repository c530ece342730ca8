//! The largest encoded sizes, worked out at compile time. `None` means that there is no bound.

use crate::Intent;
use crate::message::envelope::MEMBERS;

/// The longest escape, `\u00xx`, stands for one byte.
const MOST_GROWTH: usize = 6;
const U64_DIGITS: usize = 20;

/// The most bytes that a frame takes before its payload, when neither name is longer than `name_len` bytes.
pub const fn max_route_len(name_len: usize) -> usize {
    let mut longest = 0;
    let mut index = 0;
    while index < Intent::ALL.len() {
        let len = Intent::ALL[index].as_str().len();
        longest = if len > longest { len } else { longest };
        index += 1;
    }
    "@>:".len() + longest + 2 * quoted(name_len)
}

/// The most bytes that an envelope takes, when no id in it is longer than `id_len` bytes.
pub const fn max_envelope_len(id_len: usize) -> usize {
    let mut len = "]".len();
    let mut index = 0;
    while index < MEMBERS.len() {
        let (key, _, is_id) = MEMBERS[index];
        len += ",:".len() + key.len() + if is_id { quoted(id_len) } else { U64_DIGITS };
        index += 1;
    }
    len
}

/// Text of `len` bytes, with its quotes and escapes.
pub(super) const fn quoted(len: usize) -> usize {
    len.saturating_mul(MOST_GROWTH).saturating_add(2)
}

/// Brackets around `count` items with commas between them.
pub(super) const fn list(item: Option<usize>, count: usize) -> Option<usize> {
    match item {
        _ if count == 0 => Some(2),
        Some(len) => sum(1, &[len.saturating_add(1).checked_mul(count)]),
        None => None,
    }
}

/// Braces around `count` entries.
pub(super) const fn map(key: Option<usize>, value: Option<usize>, count: usize) -> Option<usize> {
    list(sum(":".len(), &[key, value]), count)
}

/// `fixed` bytes and all of `parts`.
pub const fn sum(fixed: usize, mut parts: &[Option<usize>]) -> Option<usize> {
    let mut total = Some(fixed);
    while let (Some(so_far), [Some(part), rest @ ..]) = (total, parts) {
        total = so_far.checked_add(*part);
        parts = rest;
    }
    if parts.is_empty() { total } else { None }
}

/// Any one of `choices`.
pub const fn largest(mut choices: &[Option<usize>]) -> Option<usize> {
    let mut most = 0;
    while let [Some(len), rest @ ..] = choices {
        most = if *len > most { *len } else { most };
        choices = rest;
    }
    if choices.is_empty() { Some(most) } else { None }
}
