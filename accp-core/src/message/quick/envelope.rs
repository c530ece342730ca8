//! Reads an envelope of known keys and bare values, with [`read`].

use crate::digits;
use crate::message::envelope::{MEMBERS, REQUIRED};
use crate::message::frame::number_node;
use crate::wire::grammar::SPECIAL;
use crate::wire::node::{Node, tag};
use crate::wire::parse::quick::require;
use crate::wire::parse::quick::value::ShortKey;
use crate::wire::parse::quick::words::{Words, word};
use crate::wire::parse::value::BARE;
use crate::wire::scan::wide::Wide;

pub(super) const NODES: usize = MEMBERS.len();

static KEYS: Words<NODES> = {
    let mut words = [0; NODES];
    let mut index = 0;
    while index < NODES {
        words[index] = word(MEMBERS[index].0.as_bytes());
        index += 1;
    }
    Words::new(words)
};

/// Starts at the opening bracket, and returns where the closing one ends.
#[inline(always)]
pub(super) fn read(input: &Wide<'_>, mut at: usize, nodes: &mut [Node; NODES]) -> Option<usize> {
    *nodes = [Node::EMPTY; NODES];
    // One bit for each member that has been read.
    let mut seen: u32 = 0;
    loop {
        let key = ShortKey::at(input, at + 1)?;
        let member = KEYS.position(key.block.word(key.len))?;
        let start = key.node().range().end + 1;
        let (end, next) = input.find::<SPECIAL>(start);
        let value = input.bytes().get(start..end)?;
        require(seen & (1 << member) == 0 && accp_schemas::spelling::has_bare_ends(value))?;
        let &(.., is_id) = MEMBERS.get(member)?;
        *nodes.get_mut(member)? = if is_id {
            Node::span(tag::TEXT | BARE, start, end)
        } else {
            let number = digits::parse(value).filter(|_| !matches!(value, [b'0', _, ..]))?;
            number_node(number)
        };
        at = end;
        seen |= 1 << member;
        if next != b',' {
            return (next == b']' && seen.trailing_ones() as usize >= REQUIRED).then_some(end + 1);
        }
    }
}
