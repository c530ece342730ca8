//! Errors, and the guard that every fallible function runs in.

use core::fmt::{self, Write};
use core::mem::MaybeUninit;

use accp_core::{Error, ErrorKind};

use crate::memory::{accp_buffer, accp_str};
use crate::opaque::{Opaque, opaque};
use crate::status::{ACCP_INVALID_ARGUMENT, ACCP_OK, BadArgument, accp_status, status_of};

/// Why a call failed. A call writes it only when it fails. It holds no pointer to your memory, so it
/// may be copied and kept.
#[repr(C)]
pub struct accp_error {
    /// What the call returned.
    pub status: MaybeUninit<accp_status>,
    /// Whether `offset` is known.
    pub has_offset: MaybeUninit<bool>,
    /// The byte of the input at which the fault was found.
    pub offset: MaybeUninit<usize>,
    /// For a buffer that is too small, a length that is enough.
    pub needed: MaybeUninit<usize>,
    private_mark: MaybeUninit<u64>,
    private_words: MaybeUninit<[usize; 48]>,
}

/// The core's error, and the fuller words of a host's error where there are any.
pub(crate) struct Failure {
    pub(crate) error: Error,
    #[cfg(feature = "host")]
    words: heapless::String<{ 32 * size_of::<usize>() }>,
}

opaque!(accp_error holds Failure, "the error was not set by a call");

impl accp_error {
    /// An error that no call has set.
    pub(crate) const EMPTY: Self = Self {
        status: MaybeUninit::new(ACCP_OK),
        has_offset: MaybeUninit::new(false),
        offset: MaybeUninit::new(0),
        needed: MaybeUninit::new(0),
        private_mark: MaybeUninit::new(0),
        private_words: MaybeUninit::zeroed(),
    };

    pub(crate) fn of(error: &Error) -> Self {
        let mut this = Self::EMPTY;
        error.report(Some(&mut this));
        this
    }

    pub(crate) fn error(&self) -> Result<&Error, Error> {
        Self::held(Some(self)).map(|failure| &failure.error)
    }

    /// Replaces the core's words. Long ones lose their start, since a path stands before its cause.
    #[cfg(feature = "host")]
    pub(crate) fn explain(&mut self, words: &str) {
        const CUT: &str = "…";
        let Some(failure) = self.get_mut() else {
            return;
        };
        let excess = words
            .len()
            .saturating_sub(failure.words.capacity() - CUT.len());
        let parts = [
            if excess > 0 { CUT } else { "" },
            &words[words.ceil_char_boundary(excess)..],
        ];
        failure.words = parts.into_iter().collect();
    }
}

/// An error that can be handed to C.
pub(crate) trait Report {
    fn report(&self, out: Option<&mut accp_error>) -> accp_status;
}

impl Report for Error {
    #[cold]
    #[inline(never)]
    fn report(&self, out: Option<&mut accp_error>) -> accp_status {
        let status = status_of(self);
        if let Some(out) = out {
            let offset = self.offset().filter(|_| status != ACCP_INVALID_ARGUMENT);
            out.status.write(status);
            out.has_offset.write(offset.is_some());
            out.offset.write(offset.unwrap_or(0));
            out.needed.write(self.needed().unwrap_or(0));
            out.hold(Failure {
                error: *self,
                #[cfg(feature = "host")]
                words: heapless::String::new(),
            });
        }
        status
    }
}

/// Runs the body of an exported function. On a host, a panic becomes a status.
#[inline(always)]
pub(crate) fn guard<E: Report>(
    error: Option<&mut accp_error>,
    body: impl FnOnce() -> Result<(), E>,
) -> accp_status {
    #[cfg(not(target_os = "none"))]
    let Ok(result) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)) else {
        return report_panic(error);
    };
    #[cfg(target_os = "none")]
    let result = body();
    match &result {
        Ok(()) => ACCP_OK,
        Err(failure) => failure.report(error),
    }
}

/// As `guard`, for a body that reports the core's errors where they stand, and so copies none.
#[inline(always)]
pub(crate) fn guard_in_place(
    mut error: Option<&mut accp_error>,
    body: impl FnOnce(Option<&mut accp_error>) -> Result<accp_status, BadArgument>,
) -> accp_status {
    let lent = error.as_deref_mut();
    #[cfg(not(target_os = "none"))]
    let Ok(outcome) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| body(lent))) else {
        return report_panic(error);
    };
    #[cfg(target_os = "none")]
    let outcome = body(lent);
    outcome.unwrap_or_else(|bad| Error::from(bad).report(error))
}

#[cfg(not(target_os = "none"))]
fn report_panic(error: Option<&mut accp_error>) -> accp_status {
    Error::new(ErrorKind::Internal)
        .with_detail("libaccp panicked, which is a bug")
        .report(error)
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "host")]
        if !self.words.is_empty() {
            return formatter.write_str(&self.words);
        }
        match (status_of(&self.error), self.error.kind()) {
            (ACCP_INVALID_ARGUMENT, _) => write!(
                formatter,
                "invalid argument: {}",
                self.error.detail().unwrap_or("")
            ),
            (_, ErrorKind::OutOfOrder) => self.error.cause().fmt(formatter),
            _ => self.error.fmt(formatter),
        }
    }
}

/// Takes whole characters for as long as they fit, and counts them all.
pub(crate) struct CountingWriter<'a> {
    buffer: &'a mut [u8],
    pub(crate) stored: usize,
    pub(crate) len: usize,
}

impl<'a> CountingWriter<'a> {
    pub(crate) fn write(buffer: &'a mut [u8], text: impl fmt::Display) -> Self {
        let mut writer = Self {
            buffer,
            stored: 0,
            len: 0,
        };
        let _ = write!(writer, "{text}");
        writer
    }
}

impl Write for CountingWriter<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if let Some(buffer) = self.buffer.get_mut(self.len..) {
            let fitting = text.floor_char_boundary(buffer.len());
            buffer
                .iter_mut()
                .zip(text.bytes().take(fitting))
                .for_each(|(slot, byte)| *slot = byte);
            self.stored += fitting;
        }
        self.len += text.len();
        Ok(())
    }
}

/// Writes the error in words, with its code and offset, as `snprintf` does: the text is cut to fit and
/// ended by NUL, and its whole length is returned. Of the codec's calls, only this and the next link formatting code.
#[unsafe(no_mangle)]
pub extern "C" fn accp_error_message(error: Option<&accp_error>, out: accp_buffer) -> usize {
    match accp_error::held(error) {
        Ok(failure) => print(out, failure),
        Err(_) => print(out, &"no error"),
    }
}

/// Writes where in a generated struct the error is, such as `readings[2].sensor`, as `accp_error_message` writes. It
/// holds 29 bytes, and `…` stands for outer steps past that. For other errors it is the subject.
#[unsafe(no_mangle)]
pub extern "C" fn accp_error_path(error: Option<&accp_error>, out: accp_buffer) -> usize {
    let failure = accp_error::held(error).ok();
    match failure.and_then(|failure| failure.error.path()) {
        Some(path) => print(out, &path),
        None => print(out, &""),
    }
}

/// Writes as `snprintf` does.
fn print(out: accp_buffer, text: &dyn fmt::Display) -> usize {
    let out = out.bytes().unwrap_or(&mut []);
    let buffer: &mut [u8] = out.split_last_mut().map_or(&mut [], |(_, buffer)| buffer);
    let CountingWriter { stored, len, .. } = CountingWriter::write(buffer, text);
    if let Some(end) = out.get_mut(stored) {
        *end = 0;
    }
    len
}

/// The kind of fault in a few words, without its particulars. The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn accp_error_cause(error: Option<&accp_error>) -> accp_str {
    match accp_error::held(error) {
        Ok(Failure { error, .. }) if status_of(error) == ACCP_INVALID_ARGUMENT => {
            error.detail().into()
        }
        Ok(Failure { error, .. }) => error.kind().describe().into(),
        Err(_) => accp_str::EMPTY,
    }
}

/// The first 29 bytes of the field, key or code that the error is about, or empty text. It points into `error`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_error_subject(error: Option<&accp_error>) -> accp_str {
    accp_error::held(error)
        .ok()
        .and_then(|failure| failure.error.subject())
        .into()
}
