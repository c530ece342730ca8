//! Walking an array or a map, with one call for each item.

use core::hint::select_unpredictable;
use core::ptr;

use accp_core::Node;
use accp_core::raw::{Decoded, Fields};

use super::document::accp_document;
use super::value::{accp_kind, accp_value, kind_of};
use crate::memory::{accp_node, accp_str};
use crate::opaque::Opaque;

/// A loop over an array or a map, valid for as long as the document is.
#[repr(C)]
pub struct accp_items {
    private_next: *const accp_node,
    private_end: *const accp_node,
    private_document: *const accp_document,
    private_has_keys: bool,
}

/// One item, with all that is known of it without a conversion.
#[repr(C)]
pub struct accp_item {
    /// Its key, which is empty in an array.
    pub key: accp_str,
    /// A string, a reference, or the spelling of a number. For other kinds it is unspecified.
    pub text: accp_str,
    /// The item, for the `accp_value_` functions.
    pub value: accp_value,
    /// What it holds.
    pub kind: accp_kind,
}

/// Starts a loop over an array's items or a map's entries, in the order of the text. Other values have none.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_items(container: accp_value) -> accp_items {
    let (extent, has_keys): (usize, bool) = container.fields().map_or((1, false), |found| (found.extent, found.is_map));
    accp_items {
        private_next: container.private_node.wrapping_add(1),
        private_end: container.private_node.wrapping_add(extent),
        private_document: container.private_document,
        private_has_keys: has_keys,
    }
}

#[inline(always)]
fn text_of(decoded: &Decoded<'_>, fields: &Fields) -> accp_str {
    // A container's numbers are not a place in a text.
    let len: usize = if fields.is_container { 0 } else { fields.len };
    let data: *const u8 = decoded.texts()[fields.source].as_ptr().wrapping_add(fields.start);
    accp_str { data: select_unpredictable(len == 0, accp_str::EMPTY.data, data.cast()), len }
}

/// Reads the next item, or returns false if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn accp_items_next(items: Option<&mut accp_items>, item: Option<&mut accp_item>) -> bool {
    let (Some(items), Some(item)) = (items, item) else { return false };
    if items.private_next >= items.private_end {
        return false;
    }
    // SAFETY: the pointer came from this library, and the C caller keeps the document in place.
    let Some(decoded) = unsafe { items.private_document.as_ref() }.and_then(Opaque::get) else { return false };
    let first: *const Node = items.private_next.cast();
    let node: *const Node = first.wrapping_add(usize::from(items.private_has_keys));
    // SAFETY: both lie within the container, since a key is always followed by its value.
    let (key, fields): (Fields, Fields) = unsafe { ((&*first).into(), (&*node).into()) };
    items.private_next = node.wrapping_add(fields.extent).cast();
    item.key = if ptr::eq(first, node) { accp_str::EMPTY } else { text_of(decoded, &key) };
    item.text = text_of(decoded, &fields);
    item.value = accp_value { private_node: node.cast(), private_document: items.private_document };
    item.kind = kind_of(&fields);
    true
}
