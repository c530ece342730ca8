//! Reads a route of bare names: [`read`] for a tape, and [`marks`] for derived types too.

use crate::message::frame::PAYLOAD;
use crate::message::intent::Intent;
use crate::wire::grammar::NAME_END;
use crate::wire::node::{Node, tag};
use crate::wire::parse::quick::words::{Words, word};
use crate::wire::scan::wide::Wide;

static INTENTS: Words<{ Intent::ALL.len() }> = {
    let mut words = [0; Intent::ALL.len()];
    let mut index = 0;
    while index < words.len() {
        assert!(
            Intent::ALL[index].as_str().len() < size_of::<u64>(),
            "a longer word could start with this intent"
        );
        words[index] = word(Intent::ALL[index].as_str().as_bytes());
        index += 1;
    }
    Words::new(words)
};

/// Returns the places of `>`, `:` and the payload's brace, and the intent's place in
/// [`Intent::ALL`].
#[inline(always)]
pub(crate) fn marks(input: &Wide<'_>) -> Option<([usize; 3], usize)> {
    // One bit for each byte that ends a name. After the `@` in lane 0 they must be `>`, `:` and
    // `{`: `@a>req:op{` leaves lanes 2, 6 and 9. One that is missing counts as lane 64.
    let mut marks = input.having_in_two::<NAME_END>(0) & !1;
    let [arrow, colon, brace] = [(); 3].map(|()| {
        let lane = marks.trailing_zeros() as usize;
        // Clears the lowest mark.
        marks &= marks.wrapping_sub(1);
        lane
    });
    let found = [0, arrow, colon, brace].map(|at| input.byte(at));
    (found == *b"@>:{" && arrow > 1 && brace > colon + 1).then_some(())?;
    let intent = input.block(arrow + 1).word(colon - arrow - 1);
    Some(([arrow, colon, brace], INTENTS.position(intent)?))
}

/// Returns the place of the payload's brace.
#[inline(always)]
pub(super) fn read(input: &Wide<'_>, nodes: &mut [Node; PAYLOAD]) -> Option<usize> {
    let ([arrow, colon, brace], intent) = marks(input)?;
    let name = |start: usize, end: usize| Node::span(tag::TEXT | tag::JSON_CLEAN, start, end);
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
