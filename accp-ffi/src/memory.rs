//! The caller's memory: text, buffers and arrays, checked and turned into slices, and the places for results.

use core::ffi::c_char;
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

use accp_core::{Error, Node, raw};

use crate::status::BadArgument;
use crate::uninitialised::initialise;

/// Borrowed UTF-8 text, not ended by NUL. `data` may be NULL if `len` is 0. Where a member is optional,
/// empty text means absent. Text from the library never has a NULL or dangling `data`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_str {
    pub(crate) data: *const c_char,
    pub(crate) len: usize,
}

/// Bytes that a call may write, and that need no initialising. `data` may be NULL if `size` is 0, which asks for the size needed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_buffer {
    data: *mut c_char,
    size: usize,
}

/// One slot of the tape. Its contents are private, and need no initialising.
#[repr(C)]
pub struct accp_node {
    private_words: [u32; 4],
}

const _: () = assert!(
    size_of::<accp_node>() == size_of::<Node>() && align_of::<accp_node>() == align_of::<Node>()
);

/// The memory lent to one message: a node for each key and value, and scratch for text that has
/// escapes or that a builder copies.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_workspace {
    nodes: *mut accp_node,
    node_count: usize,
    scratch: *mut c_char,
    scratch_size: usize,
}

/// Gives an empty array an address that a slice may have.
#[inline(always)]
fn array<T>(data: *mut T, len: usize) -> Result<*mut [T], BadArgument> {
    if len > isize::MAX as usize / size_of::<T>() || (data.is_null() && len > 0) {
        return Err(BadArgument::Length);
    }
    let first = NonNull::new(data).unwrap_or(NonNull::dangling());
    Ok(ptr::slice_from_raw_parts_mut(first.as_ptr(), len))
}

/// # Safety
/// `data` is NULL, or points to `len` items that stay unchanged for `'a`.
#[inline(always)]
pub(crate) unsafe fn items<'a, T>(data: *const T, len: usize) -> Result<&'a [T], Error> {
    // SAFETY: the pointer is not NULL, and the caller vouches for the rest.
    Ok(unsafe { &*array(data.cast_mut(), len)? })
}

/// The items, with arbitrary values.
///
/// # Safety
/// Any bits are a `T`. `data` is NULL, or points to room for `len` items that nothing else uses for `'a`.
#[inline(always)]
unsafe fn items_to_fill<'a, T>(data: *mut T, len: usize) -> Result<&'a mut [T], BadArgument> {
    let items = array(data.cast::<MaybeUninit<T>>(), len)?;
    // SAFETY: the pointer is not NULL, and the caller vouches for the rest.
    Ok(unsafe { initialise(&mut *items) })
}

impl accp_str {
    pub(crate) const EMPTY: Self = Self {
        data: c"".as_ptr(),
        len: 0,
    };

    #[inline]
    pub(crate) fn bytes<'a>(self) -> Result<&'a [u8], Error> {
        Ok(self.slice()?)
    }

    /// As `bytes`, with an error that takes less flash.
    #[inline]
    pub(crate) fn slice<'a>(self) -> Result<&'a [u8], BadArgument> {
        let array = array(self.data.cast::<u8>().cast_mut(), self.len)?;
        // SAFETY: the C caller keeps the text unchanged for as long as the function's documentation asks.
        Ok(unsafe { &*array })
    }

    #[inline]
    pub(crate) fn text<'a>(self) -> Result<&'a str, Error> {
        raw::utf8(self.bytes()?)
    }

    pub(crate) fn optional<'a>(self) -> Result<Option<&'a str>, Error> {
        self.text().map(|text| (!text.is_empty()).then_some(text))
    }

    pub(crate) fn or(self, default: &str) -> Result<&str, Error> {
        self.optional().map(|text| text.unwrap_or(default))
    }
}

impl From<&[u8]> for accp_str {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        if bytes.is_empty() {
            Self::EMPTY
        } else {
            Self {
                data: bytes.as_ptr().cast(),
                len: bytes.len(),
            }
        }
    }
}

impl From<&str> for accp_str {
    #[inline]
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<Option<&str>> for accp_str {
    #[inline]
    fn from(text: Option<&str>) -> Self {
        text.unwrap_or("").into()
    }
}

impl accp_buffer {
    /// The bytes, to be filled afresh: what they held is lost.
    #[inline]
    pub(crate) fn bytes<'a>(self) -> Result<&'a mut [u8], Error> {
        Ok(self.slice()?)
    }

    /// As `bytes`, with an error that takes less flash.
    #[inline]
    pub(crate) fn slice<'a>(self) -> Result<&'a mut [u8], BadArgument> {
        // SAFETY: the C caller lends the buffer, and it overlaps no other argument.
        unsafe { items_to_fill(self.data.cast(), self.size) }
    }

    pub(crate) fn after(self, len: usize) -> Self {
        Self {
            data: self.data.wrapping_add(len),
            size: self.size.saturating_sub(len),
        }
    }

    pub(crate) fn prefix(self, len: usize) -> Option<accp_str> {
        (len <= self.size).then_some(accp_str {
            data: self.data,
            len,
        })
    }

    /// Lets `write` fill the buffer, and stores the length that it returns.
    #[inline(always)]
    pub(crate) fn fill(
        self,
        len: Option<&mut MaybeUninit<usize>>,
        write: impl FnOnce(&mut [u8]) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        let len = required(len)?.write(0);
        *len = write(self.bytes()?)?;
        Ok(())
    }
}

impl accp_workspace {
    /// The nodes and the scratch, to be filled afresh: what they held is lost.
    #[inline(always)]
    pub(crate) fn lend<'a>(&self) -> Result<(&'a mut [Node], &'a mut [u8]), Error> {
        // SAFETY: the C caller lends the nodes, they overlap no other argument, and any bits are a node.
        let nodes = unsafe { items_to_fill(self.nodes.cast(), self.node_count) }?;
        // SAFETY: so it is with the scratch.
        let scratch = unsafe { items_to_fill(self.scratch.cast(), self.scratch_size) }?;
        Ok((nodes, scratch))
    }
}

#[inline(always)]
pub(crate) fn required<T>(pointer: Option<T>) -> Result<T, Error> {
    pointer.ok_or_else(|| BadArgument::Null.into())
}

/// Stores a result for which the C caller must give a place.
#[inline(always)]
pub(crate) fn give<T>(out: Option<&mut MaybeUninit<T>>, result: T) -> Result<(), Error> {
    required(out)?.write(result);
    Ok(())
}

/// Stores a result whose place may be NULL.
#[inline(always)]
pub(crate) fn offer<T>(out: Option<&mut MaybeUninit<T>>, result: T) {
    if let Some(out) = out {
        out.write(result);
    }
}

/// An array as C is given it: an empty one is NULL, not an address that leads nowhere.
#[cfg(feature = "host")]
pub(crate) fn first_or_null<T>(items: &[T]) -> *const T {
    if items.is_empty() {
        ptr::null()
    } else {
        items.as_ptr()
    }
}

/// `text`, which is shorter than `N`, and then NUL.
pub(crate) fn terminated<const N: usize>(text: &str) -> [c_char; N] {
    let mut bytes = text.bytes();
    core::array::from_fn(|_| bytes.next().unwrap_or(0) as c_char)
}
