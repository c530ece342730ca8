//! The library's half of `accp_walk_next`, which the header compiles into the caller.
//!
//! That code reads nodes, and so names the layout that it knows. If the nodes have changed since, it is given
//! none of them, and a loop of calls in their place.

use core::ffi::c_char;
use core::ptr;

use accp_core::raw::TAPE_VERSION;

use super::document::accp_document;
use super::items::{accp_items, accp_value_descendants};
use super::value::accp_value;
use crate::memory::accp_node;

/// The layout of nodes that this header's `accp_walk_next` reads.
pub const ACCP_WALK_LAYOUT: u32 = 1;
const _: () = assert!(
    ACCP_WALK_LAYOUT == TAPE_VERSION,
    "the nodes have changed, and `accp_walk_next` in cbindgen.toml must follow"
);

/// A loop over all that a value holds, valid for as long as the document is. All zeros is an empty loop.
#[repr(C)]
pub struct accp_walk {
    private_next: *const accp_node,
    private_end: *const accp_node,
    private_document: *const accp_document,
    private_texts: [*const c_char; 4],
    private_calls: accp_items,
    private_uses_calls: bool,
}

/// For `accp_value_walk` alone.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_walk_in_layout(container: accp_value, layout: u32) -> accp_walk {
    let calls = accp_value_descendants(container);
    let readable = container.place().filter(|_| layout == ACCP_WALK_LAYOUT);
    accp_walk {
        private_next: calls.private_next,
        private_end: readable.map_or(calls.private_next, |_| calls.private_end),
        private_document: calls.private_document,
        private_texts: readable.map_or([ptr::null(); 4], |(decoded, _)| {
            decoded.texts().map(|text| text.as_ptr().cast())
        }),
        private_calls: calls,
        private_uses_calls: readable.is_none(),
    }
}
