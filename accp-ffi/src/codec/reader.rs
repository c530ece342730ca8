//! Cutting a stream into frames or lone values.

use core::mem::MaybeUninit;

use accp_core::{Error, Position, StreamReader};

use super::settings::{accp_codec, accp_shape, codec_of, is_frame};
use crate::error::{accp_error, guard};
use crate::memory::{accp_buffer, accp_str, required};
use crate::opaque::{Opaque, opaque};
use crate::status::{ACCP_INCOMPLETE, ACCP_OK, accp_status};
use crate::storage::Storage;

/// Finds the frames, or the lone values, in bytes that arrive in pieces of any size. It does no I/O.
/// One thread at a time.
#[repr(C)]
pub struct accp_reader {
    private_mark: MaybeUninit<u64>,
    private_words: MaybeUninit<[usize; 24]>,
}

opaque!(accp_reader holds StreamReader<Storage>, "the reader was not initialised");

#[inline]
fn start(
    reader: &mut accp_reader,
    codec: *const accp_codec,
    shape: accp_shape,
    storage: Storage,
) -> Result<(), Error> {
    let limits = codec_of(codec)?.limits();
    let started = if is_frame(shape)? {
        StreamReader::frames(storage)
    } else {
        StreamReader::values(storage)
    };
    reader.hold(started.with_limits(limits));
    Ok(())
}

/// Starts a reader that gathers each item in `buffer`, which it borrows. Of the codec it copies `max_size`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_init(
    reader: Option<&mut accp_reader>,
    codec: *const accp_codec,
    shape: accp_shape,
    buffer: accp_buffer,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        start(
            accp_reader::emptied(reader)?,
            codec,
            shape,
            Storage::Borrowed(buffer.bytes()?),
        )
    })
}

/// Starts a reader whose buffer is on the heap, and grows up to `max_size`. End it with `accp_reader_release`.
#[cfg(feature = "host")]
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_init_growing(
    reader: Option<&mut accp_reader>,
    codec: *const accp_codec,
    shape: accp_shape,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        start(
            accp_reader::emptied(reader)?,
            codec,
            shape,
            Storage::Growing(Vec::new()),
        )
    })
}

/// Frees a growing reader's buffer. Releasing NULL, or a reader twice, does nothing.
#[cfg(feature = "host")]
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_release(reader: Option<&mut accp_reader>) {
    drop(accp_reader::take(reader));
}

/// Takes bytes of `input` until an item ends, and stores how many in `taken`. Call again with the rest.
///
/// `ACCP_OK`: decode `accp_reader_text`. `ACCP_INCOMPLETE`: all was taken, and no item has ended.
/// `ACCP_LIMIT_EXCEEDED`: an item outgrew the buffer or the limit, and is being skipped.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_advance(
    reader: Option<&mut accp_reader>,
    input: accp_str,
    taken: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    let mut has_item = false;
    let status = guard(error, || -> Result<(), Error> {
        let taken = required(taken)?.write(0);
        let mut rest = input.bytes()?;
        let outcome = accp_reader::held_mut(reader)?.advance(&mut rest);
        *taken = input.len - rest.len();
        outcome.map(|has_ended| has_item = has_ended)
    });
    if status == ACCP_OK && !has_item {
        ACCP_INCOMPLETE
    } else {
        status
    }
}

/// Says that the input is over. Returns whether `accp_reader_text` holds a last item, which had no line break.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_finish(reader: Option<&mut accp_reader>) -> bool {
    reader
        .and_then(Opaque::get_mut)
        .is_some_and(StreamReader::finish)
}

/// The item that has just ended, not yet known to be valid. It lives until the reader next advances.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_text(reader: Option<&accp_reader>) -> accp_str {
    reader
        .and_then(Opaque::get)
        .map_or(accp_str::EMPTY, |reader| reader.text().into())
}

/// Says that the item did not decode, with the error that decoding gave. A reader of frames then skips to
/// the next line that starts with `@`. A reader of lone values stops for good at a syntax error.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_reject(reader: Option<&mut accp_reader>, error: Option<&accp_error>) {
    if let Some(reader) = reader.and_then(Opaque::get_mut) {
        let unknown = Error::new(accp_core::ErrorKind::ExpectedValue);
        reader.reject(
            error
                .and_then(|error| error.error().ok())
                .unwrap_or(&unknown),
        );
    }
}

/// Whether a reader of lone values has met an error that it cannot get past.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_is_stopped(reader: Option<&accp_reader>) -> bool {
    reader
        .and_then(Opaque::get)
        .is_some_and(StreamReader::is_stopped)
}

/// A place in a stream. Lines and columns count from 1, and columns count characters.
#[repr(C)]
pub struct accp_position {
    /// The line.
    pub line: u64,
    /// The character within the line.
    pub column: u64,
}

/// Where byte `offset` of the current item stands in the stream. Give it `accp_error.offset`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_reader_position(
    reader: Option<&accp_reader>,
    offset: usize,
) -> accp_position {
    let position = reader
        .and_then(Opaque::get)
        .map_or(Position::START, |reader| {
            reader
                .position()
                .after(reader.text().get(..offset).unwrap_or(reader.text()))
        });
    accp_position {
        line: position.line,
        column: position.column,
    }
}
