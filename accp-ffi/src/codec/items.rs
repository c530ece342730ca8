//! Loops over arrays and maps: one item to a call, or many.

use core::hint::select_unpredictable;
use core::mem::MaybeUninit;
use core::ptr;

use accp_core::Node;
use accp_core::raw::Fields;

use super::document::accp_document;
use super::value::{accp_kind, accp_value, kind_of};
use crate::error::accp_error;
use crate::memory::{accp_node, accp_str};
use crate::opaque::Opaque;
use crate::status::accp_status;

/// A loop over what an array or a map holds, valid for as long as the document is. All zeros is an empty loop.
#[repr(C)]
pub struct accp_items {
    pub(super) private_next: *const accp_node,
    pub(super) private_end: *const accp_node,
    pub(super) private_document: *const accp_document,
    private_descends: bool,
}

/// One item, with all that is known of it without a conversion.
#[repr(C)]
pub struct accp_item {
    /// Its key, which is empty in an array.
    pub key: accp_str,
    /// A string, a reference, or the spelling of a number. For other kinds it is empty.
    pub text: accp_str,
    /// The item, for the `accp_value_` functions.
    pub value: accp_value,
    /// What it holds.
    pub kind: accp_kind,
    /// How many items an array or a map holds, and 0 for other kinds.
    pub count: u32,
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn start(container: accp_value, descends: bool) -> accp_items {
    let container = match container.get() {
        Some(_) => container,
        // One that is missing may hold a key in place of its pointers.
        None => accp_value::MISSING,
    };
    // A container's items are the nodes after its own. Any other value spans one node, so its loop is empty.
    let extent = container.fields().map_or(1, |fields| fields.extent);
    accp_items {
        private_next: container.private_node.wrapping_add(1),
        private_end: container.private_node.wrapping_add(extent),
        private_document: container.private_document,
        private_descends: descends,
    }
}

/// Starts a loop over an array's items. Any other value is refused, as by `accp_value_as_bool`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_array(
    value: accp_value,
    out: Option<&mut MaybeUninit<accp_items>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, |found| {
        found.as_array().map(|_| start(value, false))
    })
}

/// Starts a loop over a map's entries, in the order of the text. Any other value is refused.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_as_map(
    value: accp_value,
    out: Option<&mut MaybeUninit<accp_items>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    value.read(out, error, |found| {
        found.as_map().map(|_| start(value, false))
    })
}

/// Starts a loop over whatever a value holds, for code that walks values of every kind: a scalar or a missing value
/// gives no items and no error. Where you expect an array or a map, use `accp_value_as_array` or `accp_value_as_map`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_items(container: accp_value) -> accp_items {
    start(container, false)
}

/// As `accp_value_items`, at every depth: an array or a map is followed by its own `count` items, each with theirs.
#[unsafe(no_mangle)]
pub extern "C" fn accp_value_descendants(container: accp_value) -> accp_items {
    start(container, true)
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn text_of(texts: &[&str; 4], fields: &Fields, has_text: bool) -> accp_str {
    let len = select_unpredictable(has_text, fields.len, 0);
    let data = texts[fields.source].as_ptr().wrapping_add(fields.start);
    accp_str {
        data: select_unpredictable(len == 0, accp_str::EMPTY.data, data.cast()),
        len,
    }
}

/// The kinds of items cannot be predicted, so nothing here branches on them.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn read(items: &mut accp_items, out: *mut accp_item, capacity: usize, descends: bool) -> usize {
    let document = items.private_document;
    // SAFETY: the pointer is NULL or came from this library, and the C caller keeps the document in place.
    let Some(decoded) = unsafe { document.as_ref() }.and_then(Opaque::get) else {
        return 0;
    };
    let mut next: *const Node = items.private_next.cast();
    let end: *const Node = items.private_end.cast();
    let mut stored = 0;
    while next < end && stored < capacity {
        // SAFETY: the node lies within the container.
        let first = Fields::from(unsafe { &*next });
        // In a map, the value is the node after its key.
        let node = next.wrapping_add(usize::from(first.is_key));
        // SAFETY: a key is always followed by its value.
        let fields = Fields::from(unsafe { &*node });
        let item = accp_item {
            key: text_of(decoded.texts(), &first, !ptr::eq(next, node)),
            text: text_of(decoded.texts(), &fields, fields.has_text),
            value: accp_value {
                private_node: node.cast(),
                private_document: document,
            },
            kind: kind_of(&fields),
            count: select_unpredictable(fields.is_container, fields.len as u32, 0),
        };
        // SAFETY: the C caller lends room for `capacity` items.
        unsafe { out.add(stored).write(item) };
        next = node.wrapping_add(if descends { 1 } else { fields.extent });
        stored += 1;
    }
    items.private_next = next.cast();
    stored
}

/// Reads the next item, or returns false if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn accp_items_next(items: Option<&mut accp_items>, item: *mut accp_item) -> bool {
    items.is_some_and(|items| !item.is_null() && read(items, item, 1, items.private_descends) > 0)
}

/// Reads the next items into `out`, and returns how many. Fewer than `capacity` means that the loop has ended.
/// It serves a binding whose calls are dear. C itself reads a whole message faster with `accp_value_walk`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_items_read(
    items: Option<&mut accp_items>,
    out: *mut accp_item,
    capacity: usize,
) -> usize {
    match items {
        Some(items) if !out.is_null() && items.private_descends => read(items, out, capacity, true),
        Some(items) if !out.is_null() => read(items, out, capacity, false),
        _ => 0,
    }
}
