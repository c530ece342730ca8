//! Sorts the entries of a map after they are written, in place, for maps that do not come in order.
//!
//! The text is canonical, and each entry starts with one separator byte. Merging rotates bytes, so
//! it takes no memory, and its recursion halves.

use core::cmp::Ordering;

use crate::typed::text::{Spelling, Text};
use crate::wire::grammar::{KEY_END, byte_at};
use crate::wire::output::Output;
use crate::wire::scan;
use crate::wire::skip::{closing_quote, item_end};
use crate::{Error, ErrorKind};

/// Sorts the open map whose brace is at `start`. Of equal keys the last stays.
#[inline(never)]
pub(super) fn entries(out: &mut Output<'_>, start: usize) {
    let Some(map @ [_, ..]) = out.written_mut().get_mut(start..) else {
        return;
    };
    sort_all(map, b',');
    let len = close_up(map);
    out.truncate(start + len);
}

/// As [`entries`], for a map or a payload where equal keys must have equal values.
#[inline(never)]
pub(super) fn merged_entries(
    out: &mut Output<'_>,
    start: usize,
    separator: u8,
) -> Result<(), Error> {
    let Some(map @ [_, ..]) = out.written_mut().get_mut(start..) else {
        return Ok(());
    };
    sort_all(map, separator);
    let mut at = 0;
    let mut end = entry_end(map, at);
    while end < map.len() {
        let next_end = entry_end(map, end);
        let name = key(map, at);
        if compare(name, key(map, end)).is_eq() && map.get(at..end) != map.get(end..next_end) {
            let detail = "one of its values would be lost";
            return Err(Error::described(ErrorKind::RepeatedKey, name.raw, detail));
        }
        at = end;
        end = next_end;
    }
    let len = close_up(map);
    out.truncate(start + len);
    Ok(())
}

/// Sorts an open map, with `separator` in the place of its brace, so that the first entry looks like the others.
fn sort_all(map: &mut [u8], separator: u8) {
    if let Some(brace) = map.first_mut() {
        *brace = separator;
    }
    let mut count = 0;
    let mut at = 0;
    while at < map.len() {
        at = entry_end(map, at);
        count += 1;
    }
    sort(map, count);
}

/// Drops the repeats of a sorted map and puts its brace back. Returns the length that is left.
fn close_up(map: &mut [u8]) -> usize {
    let len = drop_repeats(map);
    if let Some(brace) = map.first_mut() {
        *brace = b'{';
    }
    len
}

/// In a payload, `src` and `"src"` are two keys, and the bare one comes first.
fn compare(left: Text<'_>, right: Text<'_>) -> Ordering {
    let by_quotes = left.is_escaped().cmp(&right.is_escaped());
    left.compare(right).then(by_quotes)
}

fn entry_end(bytes: &[u8], separator: usize) -> usize {
    item_end(bytes, separator + 1).0
}

/// The key of the entry whose separator is at `entry`.
fn key(bytes: &[u8], entry: usize) -> Text<'_> {
    let start = entry + 1;
    let (range, spelling) = match byte_at(bytes, start) {
        b'"' => (start + 1..closing_quote(bytes, start), Spelling::Escaped),
        _ => (start..scan::find::<KEY_END>(bytes, start), Spelling::Bare),
    };
    let raw = str::from_utf8(bytes.get(range).unwrap_or(&[])).unwrap_or("");
    Text { raw, spelling }
}

/// Where the first so many `entries` end.
fn after(bytes: &[u8], entries: usize) -> usize {
    (0..entries).fold(0, |at, _| entry_end(bytes, at))
}

/// Moves the first `len` bytes to the end. Unlike the library's rotation, this cannot panic.
pub(super) fn swap_parts(bytes: &mut [u8], len: usize) {
    if let Some((first, second)) = bytes.split_at_mut_checked(len) {
        first.reverse();
        second.reverse();
        bytes.reverse();
    }
}

fn sort(bytes: &mut [u8], count: usize) {
    let middle = after(bytes, count / 2);
    if let (2.., Some((left, right))) = (count, bytes.split_at_mut_checked(middle)) {
        sort(left, count / 2);
        sort(right, count - count / 2);
        merge(bytes, middle, count / 2);
    }
}

/// Merges the `left_count` entries before `middle` with those after it, keeping equal keys in order.
///
/// The left run's middle entry is the pivot. The lesser entries of the right run move before it, which
/// puts it in its place and leaves a smaller merge on each side: `a C e|b d` becomes `a|b C e|d`.
fn merge(bytes: &mut [u8], middle: usize, left_count: usize) {
    if left_count == 0 || middle >= bytes.len() {
        return;
    }
    let pivot = after(bytes, left_count / 2);
    let pivot_len = entry_end(bytes, pivot) - pivot;
    let pivot_key = key(bytes, pivot);
    let mut cut = middle;
    while cut < bytes.len() && compare(key(bytes, cut), pivot_key).is_lt() {
        cut = entry_end(bytes, cut);
    }
    swap_parts(bytes.get_mut(pivot..cut).unwrap_or(&mut []), middle - pivot);
    let placed = pivot + (cut - middle);
    let earlier = bytes.get_mut(..placed).unwrap_or(&mut []);
    merge(earlier, pivot, left_count / 2);
    let later = bytes.get_mut(placed + pivot_len..).unwrap_or(&mut []);
    let later_count = left_count - left_count / 2 - 1;
    merge(later, middle - pivot - pivot_len, later_count);
}

/// Of sorted entries with equal keys, keeps the last. Returns the length that is left.
fn drop_repeats(bytes: &mut [u8]) -> usize {
    let mut kept = 0;
    let mut at = 0;
    while at < bytes.len() {
        let end = entry_end(bytes, at);
        if end == bytes.len() || compare(key(bytes, at), key(bytes, end)).is_ne() {
            // Byte by byte, since `copy_within` would link a panic.
            for from in at..end {
                let byte = byte_at(bytes, from);
                if let Some(slot) = bytes.get_mut(kept) {
                    *slot = byte;
                }
                kept += 1;
            }
        }
        at = end;
    }
    kept
}
