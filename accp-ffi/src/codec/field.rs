//! Naming the field at which a conversion failed. `accp_value::named` adds the name to an error.
//!
//! A value that is there has its key on the tape. A missing one has no document, and the key that was asked for is
//! borrowed only for the look-up. So its two words hold the start of that key in place of their pointers:
//!
//! ```text
//! byte   0                        1 and on, into the other word
//!        length × 2 + IS_MISSING  the key
//! ```

use core::ptr;

use accp_core::raw::{Decoded, Fields};
use accp_core::{Error, ErrorKind, raw};

use super::value::accp_value;

/// The lowest bit of the document's word. A document is aligned, so its address never has it.
pub(super) const IS_MISSING: usize = 1;

const WORD: usize = size_of::<usize>();
/// Two words, less the byte for the length.
const MOST_KEY_BYTES: usize = 2 * WORD - 1;
/// Bounds the search for the field around an array's item, so that a loop of failures takes linear time.
const MOST_STEPS: usize = 1024;

impl accp_value {
    /// The value that a look-up of `key` did not find.
    pub(super) fn missing(key: &[u8]) -> Self {
        // A length of one more than fits says that the key is cut.
        let len = key.len().min(MOST_KEY_BYTES + 1);
        let mut words = [[0; WORD]; 2];
        let bytes = words.as_flattened_mut();
        bytes[0] = (len * 2 + IS_MISSING) as u8;
        for (slot, &byte) in bytes[1..].iter_mut().zip(key) {
            *slot = byte;
        }
        let [first, second] = words.map(usize::from_le_bytes);
        Self {
            private_document: ptr::without_provenance(first),
            private_node: ptr::without_provenance(second),
        }
    }

    /// The value that a look-up of an array's item did not find. It is called `[7]`.
    pub(super) fn missing_item(index: usize) -> Self {
        // Room for the brackets and 20 digits, filled from the end, since `fmt` would cost firmware kilobytes.
        let mut name = [b']'; 22];
        let mut start = name.len() - 1;
        let mut rest = index;
        loop {
            start -= 1;
            name[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
            if rest == 0 {
                break;
            }
        }
        name[start - 1] = b'[';
        Self::missing(&name[start - 1..])
    }

    /// The error for a value that is missing.
    #[cold]
    pub(super) fn missing_error(self) -> Error {
        let error = Error::new(ErrorKind::MissingField);
        if self.private_document.addr() & IS_MISSING == 0 {
            return error;
        }
        let words =
            [self.private_document.addr(), self.private_node.addr()].map(usize::to_le_bytes);
        let bytes = words.as_flattened();
        let len = usize::from(bytes[0]) / 2;
        let kept = &bytes[1..=len.min(MOST_KEY_BYTES)];
        // The cut may have split a character.
        let mut starts = (0..=kept.len()).rev().map(|end| &kept[..end]);
        let start = starts.find_map(|start| raw::utf8(start).ok()).unwrap_or("");
        let ellipsis = if start.len() < len { "…" } else { "" };
        let mut name = heapless::String::<{ MOST_KEY_BYTES + "…".len() }>::new();
        for part in [start, ellipsis] {
            let _always_fits = name.push_str(part);
        }
        error.about(&name)
    }

    /// Gives the error the value's key or, for an array's item, that of the field around it.
    #[cold]
    pub(super) fn named(self, error: Error) -> Error {
        let key = self.place().and_then(|(decoded, index)| {
            key_before(decoded, index).or_else(|| key_around(decoded, index))
        });
        error.about(key.unwrap_or(""))
    }
}

/// The key of the value at `index`, if that is in a map.
fn key_before<'a>(decoded: &Decoded<'a>, index: usize) -> Option<&'a str> {
    let before = index
        .checked_sub(1)
        .filter(|&before| before > decoded.root())?;
    let key = Fields::from(decoded.nodes().get(before)?);
    let text = decoded.texts()[key.source].get(key.start..key.start + key.len);
    text.filter(|_| key.is_key)
}

/// Walks from the root towards `index`, and gives the key of the last container that it entered.
fn key_around<'a>(decoded: &Decoded<'a>, index: usize) -> Option<&'a str> {
    let mut innermost = None;
    let mut at = decoded.root();
    for _ in 0..MOST_STEPS {
        if at >= index {
            break;
        }
        let end = at + Fields::from(decoded.nodes().get(at)?).extent;
        if index < end {
            innermost = key_before(decoded, at).or(innermost);
            at += 1;
        } else {
            at = end;
        }
    }
    innermost
}
