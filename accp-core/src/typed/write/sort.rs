//! Sorts the entries of a map after they are written, in place, for maps that do not come in order.
//!
//! The text is canonical, and each entry starts with one separator byte. Merging rotates bytes, so
//! it takes no memory, and its recursion halves.

use crate::typed::text::{Spelling, Text};
use crate::wire::grammar::{KEY_END, byte_at};
use crate::wire::output::Output;
use crate::wire::scan;
use crate::wire::skip::{closing_quote, item_end};

/// Sorts the open map whose brace is at `start`. Of equal keys the last stays.
#[inline(never)]
pub(super) fn entries(out: &mut Output<'_>, start: usize) {
    let Some(map @ [_, ..]) = out.written_mut().get_mut(start..) else {
        return;
    };
    // So that the first entry looks like the others.
    map[0] = b',';
    let mut count = 0;
    let mut at = 0;
    while at < map.len() {
        at = entry_end(map, at);
        count += 1;
    }
    sort(map, count);
    let len = drop_repeats(map);
    map[0] = b'{';
    out.truncate(start + len);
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
    while cut < bytes.len() && key(bytes, cut).compare(pivot_key).is_lt() {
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
        if end == bytes.len() || key(bytes, at).compare(key(bytes, end)).is_ne() {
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
