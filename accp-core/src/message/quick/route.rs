//! Reads a route of bare names.

use crate::message::frame::PAYLOAD;
use crate::message::intent::Intent;
use crate::wire::grammar::NAME_END;
use crate::wire::node::{Node, tag};
use crate::wire::parse::quick::words::{Words, word};
use crate::wire::scan::wide::{BLOCK, Wide};

static INTENTS: Words<{ Intent::ALL.len() }> = {
    let mut words: [u64; Intent::ALL.len()] = [0; Intent::ALL.len()];
    let mut index = 0;
    while index < words.len() {
        assert!(
            Intent::ALL[index].as_str().len() < size_of::<u64>(),
            "a longer word could start with this intent"
        );
        (words[index], index) = (word(Intent::ALL[index].as_str().as_bytes()), index + 1);
    }
    Words::new(words)
};

/// Returns the places of `>`, `:` and the payload's brace, and the intent's place in [`Intent::ALL`].
#[inline(always)]
pub(crate) fn marks(input: &Wide<'_>) -> Option<([usize; 3], usize)> {
    let others = u64::from(input.block(0).having::<NAME_END>())
        | u64::from(input.block(BLOCK).having::<NAME_END>()) << BLOCK;
    // The four marks are `@ > : {`, and no two may touch. One that is missing counts as lane 64.
    let mut marks = others & !1;
    let [arrow, colon, brace]: [usize; 3] = [(); 3].map(|()| {
        let lane = marks.trailing_zeros() as usize;
        marks &= marks.wrapping_sub(1);
        lane
    });
    let found = [
        input.byte(0),
        input.byte(arrow),
        input.byte(colon),
        input.byte(brace),
    ];
    (found == *b"@>:{" && arrow > 1 && brace > colon + 1).then_some(())?;
    Some((
        [arrow, colon, brace],
        INTENTS.position(input.block(arrow + 1).word(colon - arrow - 1))?,
    ))
}

/// Returns the place of the payload's brace.
#[inline(always)]
pub(super) fn read(input: &Wide<'_>, nodes: &mut [Node; PAYLOAD]) -> Option<usize> {
    let ([arrow, colon, brace], intent) = marks(input)?;
    let name =
        |start: usize, end: usize| -> Node { Node::span(tag::TEXT | tag::JSON_CLEAN, start, end) };
    *nodes = [
        Node {
            link: intent as u32,
            ..name(1, arrow)
        },
        name(colon + 1, brace),
        Node::EMPTY,
    ];
    Some(brace)
}
