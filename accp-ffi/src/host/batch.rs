//! Several calls on a session that take effect together, or not at all.

use super::session::{accp_session, call_on_state};
use crate::error::accp_error;
use crate::status::{accp_status, out_of_order};

/// Starts a batch, such as a turn with parallel tool calls. The calls that follow see each other's work, but nothing
/// is stored until `accp_session_commit_batch`, so hold their frames back till then. One commit is also far faster
/// than one for each call. Batches do not nest, and closing the session abandons one.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_begin_batch(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
) -> accp_status {
    call_on_state(session, error, |state| {
        if state.is_in_batch {
            return Err(out_of_order("a batch has already begun").into());
        }
        state.session.begin_batch()?;
        state.is_in_batch = true;
        Ok(())
    })
}

/// Stores all that the batch did, and ends it. After a failure none of it has taken effect.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_commit_batch(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
) -> accp_status {
    call_on_state(session, error, |state| {
        if !std::mem::take(&mut state.is_in_batch) {
            return Err(out_of_order("no batch has begun").into());
        }
        Ok(state.session.end_batch()?)
    })
}

/// Takes back all that the batch stored, and ends it. With no batch it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_abandon_batch(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
) -> accp_status {
    call_on_state(session, error, |state| Ok(state.abandon_batch()?))
}
