//! The short cut through a map's commonest fields: a short bare key, and a short bare value.
//!
//! It reads through a window of fixed size, which needs no bounds checks, and it reports no errors:
//! whatever it does not recognise is left to the general parser.

use super::bare;
use super::value::Parser;
use crate::wire::node::{Node, tag};
use crate::wire::scan::{self, BLOCK, KEY_END, SPECIAL};

/// A key, its colon, a value and the byte after it.
const WINDOW: usize = 2 * BLOCK + 2;

/// Whether the `len` bytes at the start of `block` can be bare text.
#[inline(always)]
fn is_bare(block: &[u8; BLOCK], len: usize) -> bool {
    block[0] != b' ' && block.get(len.wrapping_sub(1)).is_some_and(|&last| last != b' ')
}

impl Parser<'_, '_> {
    /// Reads fields of the open map, from a key on, for as long as each is plain and has a comma after it.
    /// Returns where it stopped: at a key or, with `true`, at the value of a key that it has read.
    #[inline(always)]
    pub(super) fn plain_fields(&mut self, mut at: usize) -> (usize, bool) {
        let flags: u32 = tag::BARE | tag::JSON_CLEAN | self.source;
        let room: &mut [Node] = self.tape.nodes.get_mut(self.tape.len..self.tape.floor).unwrap_or(&mut []);
        let (mut fields, mut is_at_value): (usize, bool) = (0, false);
        for [key, value] in room.as_chunks_mut().0 {
            let Some(window) = self.bytes.get(at..).and_then(<[u8]>::first_chunk::<WINDOW>) else { break };
            let Some(block) = window.first_chunk() else { break };
            let key_len: usize = scan::find_in::<KEY_END>(block);
            if window[key_len] != b':' || !is_bare(block, key_len) {
                break;
            }
            *key = Node::span(flags | tag::TEXT | tag::KEY, at, at + key_len);
            (at, is_at_value) = (at + key_len + 1, true);

            let Some(block) = window[key_len + 1..].first_chunk() else { break };
            let len: usize = scan::find_in::<SPECIAL>(block);
            if window[key_len + 1 + len] != b',' || !is_bare(block, len) {
                break;
            }
            *value = Node::span(flags | bare::kind(block, 0, len), at, at + len);
            (at, is_at_value, fields) = (at + len + 1, false, fields + 1);
        }
        self.tape.len += 2 * fields + usize::from(is_at_value);
        Node::update(self.tape.nodes, self.tape.open, |map| map.len += fields as u32);
        (at, is_at_value)
    }
}
