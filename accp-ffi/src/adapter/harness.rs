//! The callbacks, and what they are given.

use core::ffi::c_void;

use accp_core::adapter::{Answer, Harness, Incoming, Outbox, Reply};
use accp_core::profile::ToolCall;
use accp_core::{Dynamic, Error, ErrorKind};

use super::state::{Handle, accp_adapter};
use crate::codec::document::accp_document;
use crate::envelopes::{accp_gap, accp_stamp};
use crate::error::accp_error;
use crate::growable::growable;
use crate::memory::accp_str;
use crate::opaque::Opaque;
use crate::profile::conversation::accp_tool_call;
use crate::status::{ACCP_LATER, ACCP_OK, accp_status, kind_of};

/// A message that the session has accepted. Later versions may add members.
#[repr(C)]
pub struct accp_incoming {
    /// `sizeof(accp_incoming)`
    pub struct_size: usize,
    /// The message, as the policies left it and with its references resolved. It has an envelope.
    pub document: *const accp_document,
    /// The stamp of a reply to it.
    pub reply_stamp: *const accp_stamp,
    /// The frame as it arrived, without its line break.
    pub raw: accp_str,
    /// The whole text of a stream. `document` is then the chunk that completed it.
    pub stream: accp_str,
    /// The sequence numbers that its sender skipped just before it.
    pub gap: accp_gap,
    /// Names a tool call until it is answered. It is 0 for any other message, and is never given out twice.
    pub call_id: u64,
    /// Whether there is a `stream`, which may be empty.
    pub has_stream: bool,
}

/// An adapter's callbacks. Only `on_message_out` is required. Those that are given the adapter may send and answer
/// through it, and the frames go out when they return. Any other call on it from a callback is `ACCP_OUT_OF_ORDER`.
///
/// A callback that fails returns a protocol code. If that came from a call to which it passed `error`, the peer
/// learns the cause too.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_harness {
    /// `sizeof(accp_harness)`
    pub struct_size: usize,
    /// Given to the callbacks. It must outlive the adapter.
    pub context: *mut c_void,
    /// Sends one frame, which ends with its line break.
    pub on_message_out: Option<extern "C" fn(context: *mut c_void, frame: accp_str)>,
    /// Takes any message but a handshake, a ping, a tool call or a chunk of an unfinished stream. A failure goes to
    /// the peer as its error frame.
    pub on_message_in: Option<
        extern "C" fn(
            context: *mut c_void,
            adapter: *mut accp_adapter,
            message: *const accp_incoming,
            error: *mut accp_error,
        ) -> accp_status,
    >,
    /// Runs a tool, and answers `request->call_id` now or, if it returns `ACCP_LATER`, at any time. After `ACCP_OK`
    /// with no answer the result is null. `ACCP_TOOL_NOT_FOUND` goes to the peer as E4001, and any other failure as
    /// E4002. Without this callback no tool is found.
    pub on_tool_call: Option<
        extern "C" fn(
            context: *mut c_void,
            adapter: *mut accp_adapter,
            request: *const accp_incoming,
            call: *const accp_tool_call,
            error: *mut accp_error,
        ) -> accp_status,
    >,
    /// Learns that the frame `raw`, which may not be UTF-8, was refused or, with nothing in `raw`, that a stream was
    /// given up. The adapter has told the peer.
    pub on_error:
        Option<extern "C" fn(context: *mut c_void, error: *const accp_error, raw: accp_str)>,
    /// The time in Unix seconds, or 0 for no clock, so that nothing expires. The default is the system's time for
    /// `accp_adapter_open`, and no clock for `accp_adapter_init`.
    /// It serves the session too, during the adapter's calls.
    pub now: Option<extern "C" fn(context: *mut c_void) -> u64>,
}

growable!(accp_harness);

/// The callbacks for one call on an adapter.
pub(crate) struct Callbacks {
    pub(super) table: accp_harness,
    pub(super) handle: Handle,
}

impl Callbacks {
    /// Runs a callback, during which calls on the adapter go to `outbox`. Returns whether it put off its answer.
    fn deliver(
        &self,
        message: &Incoming<'_>,
        call_id: u64,
        outbox: &mut Outbox<'_>,
        callback: &dyn Fn(&accp_incoming, *mut accp_error) -> accp_status,
    ) -> Result<bool, Error> {
        let document = accp_document::lending(message.frame.into());
        let stamp = message.reply_stamp().into();
        let incoming = accp_incoming {
            struct_size: size_of::<accp_incoming>(),
            document: &document,
            reply_stamp: &stamp,
            raw: message.raw.into(),
            stream: message.stream.into(),
            gap: message.gap.into(),
            call_id,
            has_stream: message.stream.is_some(),
        };
        let mut error = accp_error::EMPTY;
        let status = self
            .handle
            .lending(outbox, || callback(&incoming, &mut error));
        // SAFETY: it started as `ACCP_OK`.
        let error_status = unsafe { error.status.assume_init() };
        match (status, error.get()) {
            (ACCP_OK | ACCP_LATER, _) => Ok(status == ACCP_LATER),
            (_, Some(failure)) if error_status == status => Err(failure.error),
            _ => Err(kind_of(status).into()),
        }
    }
}

impl Harness for Callbacks {
    fn on_message_out(&mut self, frame: &[u8]) {
        if let Some(on_message_out) = self.table.on_message_out {
            on_message_out(self.table.context, frame.into());
        }
    }

    fn on_message_in(
        &mut self,
        message: &Incoming<'_>,
        outbox: &mut Outbox<'_>,
    ) -> Result<(), Error> {
        let Some(on_message_in) = self.table.on_message_in else {
            return Ok(());
        };
        let context = self.table.context;
        let adapter = self.handle.pointer();
        self.deliver(message, 0, outbox, &|message, error| {
            on_message_in(context, adapter, message, error)
        })
        .map(drop)
    }

    fn on_tool_call(&mut self, call: &ToolCall<'_>, reply: &mut Reply<'_>) -> Result<(), Error> {
        let on_tool_call = self.table.on_tool_call.ok_or(ErrorKind::ToolNotFound)?;
        let context = self.table.context;
        let adapter = self.handle.pointer();
        let run = |request: &accp_incoming, error: *mut accp_error| -> accp_status {
            on_tool_call(
                context,
                adapter,
                request,
                &accp_tool_call::of(request.document, call),
                error,
            )
        };
        let id = reply.later();
        if self.deliver(reply.request(), id.into(), reply.outbox(), &run)? {
            return Ok(());
        }
        match reply.answer(Answer::Result(Dynamic::Null)) {
            // The callback has answered.
            Err(error) if error.kind() == ErrorKind::OutOfOrder => Ok(()),
            outcome => outcome,
        }
    }

    fn now(&mut self) -> u64 {
        self.table.now.map_or(0, |now| now(self.table.context))
    }

    fn on_error(&mut self, error: &Error, raw: &[u8]) {
        if let Some(on_error) = self.table.on_error {
            on_error(self.table.context, &accp_error::of(error), raw.into());
        }
    }
}
