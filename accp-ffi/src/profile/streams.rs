//! Chunks, and their reassembly.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use accp_core::profile::{Chunk, Reassembler, split};
use accp_core::{Draft, Error};

use super::message::{Drafting, Source, accp_message, read};
use crate::codec::document::accp_document;
use crate::error::{accp_error, guard};
use crate::growable::{Growable, growable};
use crate::memory::{accp_buffer, accp_str, required};
use crate::opaque::{Opaque, opaque};
use crate::status::{ACCP_INCOMPLETE, ACCP_OK, accp_status};
use crate::storage::Storage;

/// A piece of a text. A stream's chunks share a correlation id.
#[repr(C)]
pub struct accp_chunk {
    /// `sizeof(accp_chunk)`
    pub struct_size: usize,
    /// What the stream is about. It stands in the route.
    pub operation: accp_str,
    /// The piece.
    pub data: accp_str,
    /// The chunk's place, from 0.
    pub chunk_index: u32,
    /// How many chunks the stream has, or 0 if that is not known.
    pub total_chunks: u32,
    /// Whether it is the last.
    pub is_final: bool,
}

growable!(accp_chunk);

impl Source for accp_chunk {
    fn draft(this: *const Self, drafting: Drafting<'_>) -> Result<Draft<'_>, Error> {
        let given = Self::argument(this)?;
        let base = Chunk::new(
            given.operation.text()?,
            given.chunk_index,
            given.data.text()?,
        );
        drafting.draft(&Chunk {
            total_chunks: Some(given.total_chunks).filter(|&total| total > 0),
            is_final: given.is_final,
            ..base
        })
    }
}

/// The message `stream:<operation>`, with schema ST.
#[unsafe(no_mangle)]
pub extern "C" fn accp_chunk_as_message(chunk: *const accp_chunk) -> accp_message {
    accp_chunk::message(chunk)
}

/// Reads a frame on any route. What it gives points into the document.
#[unsafe(no_mangle)]
pub extern "C" fn accp_chunk_read(
    document: Option<&accp_document>,
    chunk: *mut accp_chunk,
    error: Option<&mut accp_error>,
) -> accp_status {
    read(document, chunk, error, |frame, _| {
        Chunk::read(frame).map(accp_chunk::from)
    })
}

impl From<Chunk<'_>> for accp_chunk {
    fn from(chunk: Chunk<'_>) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            operation: chunk.operation.into(),
            data: chunk.data.into(),
            chunk_index: chunk.chunk_index,
            total_chunks: chunk.total_chunks.unwrap_or(0),
            is_final: chunk.is_final,
        }
    }
}

/// Cuts `text` between characters into chunks of at most `max_bytes`, or of one character where that is longer, and
/// gives each to `visit` for as long as that returns true. Empty text is one empty chunk.
#[unsafe(no_mangle)]
pub extern "C" fn accp_chunk_split(
    operation: accp_str,
    text: accp_str,
    max_bytes: usize,
    visit: Option<extern "C" fn(context: *mut c_void, chunk: *const accp_chunk) -> bool>,
    context: *mut c_void,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let visit = required(visit)?;
        let _ = split(operation.text()?, text.text()?, max_bytes)
            .all(|chunk| visit(context, &chunk.into()));
        Ok(())
    })
}

/// Joins the chunks of up to 256 streams, which may be interleaved, out of order or repeated. A stream takes 32
/// bytes, its sender's name and its id, and each chunk 8 bytes beside its data. One thread at a time.
#[repr(C)]
pub struct accp_reassembler {
    private_mark: MaybeUninit<u64>,
    private_words: MaybeUninit<[usize; 12]>,
}

opaque!(accp_reassembler holds Reassembler<Storage>, "the reassembler was not initialised");

/// Starts a reassembler in `buffer`, which it borrows.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reassembler_init(
    reassembler: Option<&mut accp_reassembler>,
    buffer: accp_buffer,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let reassembler = accp_reassembler::emptied(reassembler)?;
        buffer
            .bytes()
            .map(|bytes| reassembler.hold(Reassembler::new(Storage::Borrowed(bytes))))
    })
}

/// Starts a reassembler whose buffer is on the heap, and grows up to 64 MiB. End it with `accp_reassembler_release`.
#[cfg(feature = "host")]
#[unsafe(no_mangle)]
pub extern "C" fn accp_reassembler_init_growing(
    reassembler: Option<&mut accp_reassembler>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        required(reassembler).map(|this| this.hold(Reassembler::new(Storage::Growing(Vec::new()))))
    })
}

/// Frees a growing reassembler's buffer. Releasing NULL, or a reassembler twice, does nothing.
#[cfg(feature = "host")]
#[unsafe(no_mangle)]
pub extern "C" fn accp_reassembler_release(reassembler: Option<&mut accp_reassembler>) {
    drop(accp_reassembler::take(reassembler));
}

/// Sets how many streams, and how many bytes for all of them, it holds at most.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reassembler_set_bounds(
    reassembler: Option<&mut accp_reassembler>,
    max_streams: usize,
    max_held_bytes: usize,
) {
    if let Some(reassembler) = reassembler.and_then(Opaque::get_mut) {
        reassembler.set_bounds(max_streams, max_held_bytes);
    }
}

/// Takes a chunk's frame. A stream is known by its sender and its `correlation_id`, else its `msg_id`.
///
/// `ACCP_OK`: `text` is the whole text, which lives until the reassembler next changes. `ACCP_INCOMPLETE`: a chunk is
/// missing, or this one is a repeat. `ACCP_TYPE_MISMATCH`: it contradicts another, and the stream is dropped.
/// `ACCP_LIMIT_EXCEEDED`: it does not fit, and the unfinished streams are as they were.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reassembler_accept(
    reassembler: Option<&mut accp_reassembler>,
    document: Option<&accp_document>,
    text: Option<&mut MaybeUninit<accp_str>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    let mut is_whole = false;
    let status = guard(error, || -> Result<(), Error> {
        let text = required(text)?;
        let whole =
            accp_reassembler::held_mut(reassembler)?.accept(accp_document::frame(document)?)?;
        text.write(whole.into());
        is_whole = whole.is_some();
        Ok(())
    });
    if status == ACCP_OK && !is_whole {
        ACCP_INCOMPLETE
    } else {
        status
    }
}

/// A stream that still lacks a chunk. Its texts live until the reassembler next changes.
#[repr(C)]
pub struct accp_unfinished {
    /// `sizeof(accp_unfinished)`
    pub struct_size: usize,
    /// The agent that sends it.
    pub sender: accp_str,
    /// Its correlation id.
    pub stream_id: accp_str,
    /// The lowest index that has not come.
    pub first_missing: u32,
    /// How many chunks have come.
    pub received: u32,
    /// How many it has, or 0 if no chunk has said so.
    pub total: u32,
}

growable!(accp_unfinished);

/// Reads the unfinished stream at `index`, oldest first. Returns false past the last, and for a wrong argument.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reassembler_unfinished(
    reassembler: Option<&accp_reassembler>,
    index: usize,
    stream: *mut accp_unfinished,
) -> bool {
    let Some(found) = reassembler
        .and_then(Opaque::get)
        .and_then(|held| held.unfinished().nth(index))
    else {
        return false;
    };
    let unfinished = accp_unfinished {
        struct_size: size_of::<accp_unfinished>(),
        sender: found.sender.into(),
        stream_id: found.stream_id.into(),
        first_missing: found.first_missing,
        received: found.received,
        total: found.total.unwrap_or(0),
    };
    unfinished.store(stream).is_ok()
}

/// Drops a stream, finished or not, so that its id can be used again. Returns whether it was known. The texts may be
/// those of an `accp_unfinished`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reassembler_forget(
    reassembler: Option<&mut accp_reassembler>,
    sender: accp_str,
    stream_id: accp_str,
) -> bool {
    match (
        reassembler.and_then(Opaque::get_mut),
        sender.text(),
        stream_id.text(),
    ) {
        (Some(reassembler), Ok(sender), Ok(stream_id)) => reassembler.forget(sender, stream_id),
        _ => false,
    }
}
