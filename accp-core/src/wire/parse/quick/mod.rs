//! The quick parsers: the same tape as the plain ones give, from code that reads a block at a time.
//!
//! They name no errors and read no tables. On meeting either they return `None`, and the plain parser
//! starts afresh. They recurse, as deep as the depth limit at most, and so are for hosts only.

mod bare;
mod containers;
pub(crate) mod document;
mod json;
mod quoted;
pub(crate) mod value;
pub(crate) mod words;

use crate::wire::node::Node;
use crate::wire::output::Output;

/// Calls `$function(input, a, b, c)` through [`Wide::call`](crate::wire::scan::wide::Wide::call).
macro_rules! call_wide {
    ($function:expr, $input:expr, $a:expr, $b:expr, $c:expr) => {
        $input.call(
            $a,
            $b,
            $c,
            #[inline(always)]
            |input, a, b, c| $function(input, a, b, c),
        )
    };
}
pub(crate) use call_wide;

/// What the parsers seldom touch, kept out of their registers.
pub(crate) struct Room<'o> {
    pub(crate) scratch: Output<'o>,
    /// How many more containers may open.
    pub(crate) depth: usize,
}

/// The nodes that are not yet filled. Each parser takes what it needs from the front.
pub(crate) type Free<'t> = &'t mut [Node];
