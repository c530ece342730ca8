//! The calls that an adapter's user makes.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use accp_core::adapter::{Answer, MessageId};
use accp_core::profile::{Failure, Message, split};
use accp_core::session::Stamp;
use accp_core::{Dynamic, Error};

use super::state::{Handle, accp_adapter, with_adapter};
use crate::envelopes::{accp_stamp, stamp_of};
use crate::error::{accp_error, guard};
use crate::memory::{accp_str, offer, terminated};
use crate::profile::any::accp_any;
use crate::profile::failure::checked_code;
use crate::profile::message::accp_message;
use crate::status::{ACCP_TOOL_NOT_FOUND, accp_status};

/// The id that the session gave an outgoing frame. A reply has it as its `causation_id`.
#[repr(C)]
pub struct accp_message_id {
    /// The id, ended by NUL.
    pub text: [c_char; 33],
}

fn send(adapter: Handle, message: &dyn Message, stamp: &Stamp<'_>) -> Result<MessageId, Error> {
    adapter.dispatch(
        |outbox| outbox.send(message, stamp),
        |engine, harness| with_adapter!(engine, |adapter| adapter.send(harness, message, stamp)),
    )
}

fn store(id: &MessageId, out: Option<&mut MaybeUninit<accp_message_id>>) {
    let text = terminated(id.as_str());
    offer(out, accp_message_id { text });
}

fn answer(adapter: *mut accp_adapter, call_id: u64, answer: Answer<'_>) -> Result<(), Error> {
    Handle::new(adapter)?.dispatch(
        |outbox| outbox.answer(call_id.into(), answer),
        |engine, harness| {
            with_adapter!(engine, |adapter| adapter.answer(
                harness,
                call_id.into(),
                answer
            ))
        },
    )
}

/// Sends `sync:registry`. Messages may follow at once.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_on_session_start(
    adapter: *mut accp_adapter,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        Handle::new(adapter)?.run(|engine, harness| {
            with_adapter!(engine, |adapter| adapter.on_session_start(harness))
        })
    })
}

/// Takes bytes from the peer, in pieces of any size, and acts on each frame that they complete. It takes them all,
/// also after a failure. With no bytes, it only gives up the streams that have stalled.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_receive(
    adapter: *mut accp_adapter,
    input: accp_str,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        let input = input.bytes()?;
        Handle::new(adapter)?
            .run(|engine, harness| with_adapter!(engine, |adapter| adapter.receive(harness, input)))
    })
}

/// Stamps and sends a message. `stamp` and `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_send(
    adapter: *mut accp_adapter,
    message: accp_message,
    stamp: *const accp_stamp,
    id: Option<&mut MaybeUninit<accp_message_id>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        send(Handle::new(adapter)?, &message, &stamp_of(stamp)?).map(|sent| store(&sent, id))
    })
}

/// Sends `text` in chunks of at most `max_bytes`. `id` gets the first one's id, which is also the stream's unless
/// `stamp` has a correlation id. Both may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_send_stream(
    adapter: *mut accp_adapter,
    operation: accp_str,
    text: accp_str,
    max_bytes: usize,
    stamp: *const accp_stamp,
    id: Option<&mut MaybeUninit<accp_message_id>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let adapter = Handle::new(adapter)?;
        let mut stamp = stamp_of(stamp)?;
        let mut chunks = split(operation.text()?, text.text()?, max_bytes);
        let Some(chunk) = chunks.next() else {
            return Ok(());
        };
        let first = send(adapter, &chunk, &stamp)?;
        store(&first, id);
        stamp.correlation_id = stamp.correlation_id.or(Some(first.as_str()));
        chunks.try_for_each(|chunk| send(adapter, &chunk, &stamp).map(drop))
    })
}

/// Answers a tool call with its result, which is null if it is absent. After a failure the call still waits.
/// An id that does not wait is `ACCP_OUT_OF_ORDER`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_answer(
    adapter: *mut accp_adapter,
    call_id: u64,
    result: accp_any,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        answer(
            adapter,
            call_id,
            Answer::Result(result.checked()?.unwrap_or(Dynamic::Null)),
        )
    })
}

/// As `accp_adapter_answer`, with an error frame. `ACCP_TOOL_NOT_FOUND` with no words names the tool.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_answer_failure(
    adapter: *mut accp_adapter,
    call_id: u64,
    error_code: accp_status,
    words: accp_str,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || match (error_code, words.text()?) {
        (ACCP_TOOL_NOT_FOUND, "") => answer(adapter, call_id, Answer::NotFound),
        (_, words) => answer(
            adapter,
            call_id,
            Answer::Message(&Failure::new(checked_code(error_code)?, words)),
        ),
    })
}

/// As `accp_adapter_answer`, with any message.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_answer_message(
    adapter: *mut accp_adapter,
    call_id: u64,
    message: accp_message,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        answer(adapter, call_id, Answer::Message(&message))
    })
}

/// Takes a last frame that lacks its line break, reports unfinished streams, answers open tool calls with E4002, and
/// brings a durable session's checkpoints and sidecar up to date.
#[unsafe(no_mangle)]
pub extern "C" fn accp_adapter_on_session_end(
    adapter: *mut accp_adapter,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || {
        Handle::new(adapter)?
            .run(|engine, harness| with_adapter!(engine, |adapter| adapter.on_session_end(harness)))
    })
}
