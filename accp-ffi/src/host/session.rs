//! A session's life, and the way into it for every call.

use core::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::{fs, io, ptr};

use accp_core::{Error, ErrorKind};
use accp_host::session::{self, Session};

use super::error::HostError;
use super::options::accp_session_options;
use super::results::Results;
use crate::error::{accp_error, guard};
use crate::growable::{Growable, growable};
use crate::memory::required;
use crate::status::{accp_status, out_of_order};

/// A conversation's state: its messages, named values, checkpoints and audit log. It owns its buffers.
///
/// A call takes effect whole or not at all. Texts and documents that it gives belong to the session, and live
/// until the session's next call has returned. One thread at a time: a call that overlaps another, as from one of
/// the session's own callbacks, gets `ACCP_OUT_OF_ORDER`.
pub struct accp_session {
    pub(super) shared: Shared,
}

/// An adapter holds the session too. After closing, it is empty.
pub(super) type Shared = Arc<Mutex<Option<OpenSession>>>;

pub(super) struct OpenSession {
    pub(super) session: Session,
    pub(super) results: Results,
    pub(super) is_in_batch: bool,
    path: Option<PathBuf>,
}

impl OpenSession {
    pub(super) fn abandon_batch(&mut self) -> Result<(), session::Error> {
        if std::mem::take(&mut self.is_in_batch) {
            self.session.abandon_batch()?;
        }
        Ok(())
    }
}

/// Never waits, since the holder may be a caller further up this thread's stack.
pub(super) fn enter<T>(mutex: &Mutex<T>) -> Result<MutexGuard<'_, T>, Error> {
    mutex.try_lock().map_err(|cause| match cause {
        TryLockError::WouldBlock => {
            out_of_order("another call is running, on another thread or around this callback")
        }
        TryLockError::Poisoned(_) => {
            Error::new(ErrorKind::Internal).with_detail("an earlier call panicked")
        }
    })
}

pub(super) fn closed() -> Error {
    out_of_order("the session is closed")
}

/// Runs the body of an exported function on an open session.
pub(super) fn call(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
    body: impl FnOnce(&mut Session, &mut Results) -> Result<(), HostError>,
) -> accp_status {
    call_on_state(session, error, |state| {
        body(&mut state.session, &mut state.results)
    })
}

/// As `call`, for a body that needs all that the handle holds.
pub(super) fn call_on_state(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
    body: impl FnOnce(&mut OpenSession) -> Result<(), HostError>,
) -> accp_status {
    guard(error, || {
        // SAFETY: the pointer is NULL or came from `accp_session_open`.
        let handle = required(unsafe { session.as_ref() })?;
        let mut state = enter(&handle.shared)?;
        body(state.as_mut().ok_or_else(closed)?)
    })
}

/// Opens a session, and stores it or else NULL. `options` may be NULL. A durable session has each call on disk
/// when it returns. A store that is newer, damaged or in use is refused, and left untouched.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_open(
    options: *const accp_session_options,
    session: Option<&mut MaybeUninit<*mut accp_session>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), HostError> {
        let out = required(session)?.write(ptr::null_mut());
        let (session, path) = match accp_session_options::optional(options)? {
            Some(options) => (options.open()?, options.path.optional()?),
            None => (Session::new(), None),
        };
        // The working directory may have changed by the time that the store is deleted.
        let path = path.map(|path| std::path::absolute(path).unwrap_or_else(|_| path.into()));
        let shared = Arc::new(Mutex::new(Some(OpenSession {
            session,
            results: Results::default(),
            is_in_batch: false,
            path,
        })));
        *out = Box::into_raw(Box::new(accp_session { shared }));
        Ok(())
    })
}

/// Frees the handle, unless a call is running, and abandons a batch that has not ended.
fn take(session: *mut accp_session) -> Result<Option<OpenSession>, HostError> {
    // SAFETY: the pointer is NULL or came from `accp_session_open`.
    let Some(handle) = (unsafe { session.as_ref() }) else {
        return Ok(None);
    };
    handle.shared.clear_poison();
    let mut open = enter(&handle.shared)?.take();
    // SAFETY: the C caller gives the handle up.
    drop(unsafe { Box::from_raw(session) });
    if let Some(open) = &mut open {
        open.abandon_batch()?;
    }
    Ok(open)
}

/// Brings the sidecar up to date, releases the store and frees the session, which may be NULL. It is freed
/// after any status but `ACCP_OUT_OF_ORDER`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_close(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), HostError> {
        match take(session)? {
            Some(open) => Ok(open.session.close()?),
            None => Ok(()),
        }
    })
}

/// As `accp_session_close`, and removes the session's store and its sidecar. A sidecar that another program
/// wrote stays.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_delete(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), HostError> {
        let Some(OpenSession {
            mut session, path, ..
        }) = take(session)?
        else {
            return Ok(());
        };
        // Publishing refuses to replace a file that is not ours.
        let sidecar = session
            .publish()
            .ok()
            .and_then(|()| session.sidecar_path().map(PathBuf::from));
        // The store is still locked here, so nobody can open what is about to go.
        for path in path.into_iter().chain(sidecar) {
            match fs::remove_file(&path) {
                Err(source) if source.kind() != io::ErrorKind::NotFound => {
                    Err(session::Error::Io { path, source })?
                }
                _ => {}
            }
        }
        Ok(())
    })
}

/// Replaces the sidecar now, if the session has one.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_publish(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| Ok(session.publish()?))
}

/// How much a session holds. Everything is numbered from 1, so a count is also the last number.
#[repr(C)]
pub struct accp_counts {
    /// `sizeof(accp_counts)`
    pub struct_size: usize,
    /// The messages encoded or decoded.
    pub messages: u64,
    /// The first so many of them are in checkpoints, and the rest are hot.
    pub checkpointed_messages: u64,
    /// The tokens of hot state.
    pub hot_tokens: u64,
    /// The pinned messages.
    pub pins: u64,
    /// The checkpoints.
    pub checkpoints: u64,
    /// The checkpoints and the roll-ups.
    pub blocks: u64,
    /// The names that have been given a value.
    pub values: u64,
    /// The audit entries made.
    pub audit_entries: u64,
    /// The first so many of them are no longer kept.
    pub audit_dropped: u64,
}

growable!(accp_counts);

/// Reads how much the session holds.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_counts(
    session: *mut accp_session,
    counts: *mut accp_counts,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        let status = session.status()?;
        let found = accp_counts {
            struct_size: size_of::<accp_counts>(),
            messages: status.messages,
            checkpointed_messages: status.checkpointed_messages,
            hot_tokens: status.hot_tokens,
            pins: status.pins,
            checkpoints: status.checkpoints,
            blocks: status.blocks,
            values: status.values,
            audit_entries: status.audit_entries,
            audit_dropped: status.audit_dropped,
        };
        Ok(found.store(counts)?)
    })
}
