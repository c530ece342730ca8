//! Policies and summarisers as callbacks.

use core::ffi::c_void;

use accp_core::session::{
    DenyColdReferences, DenySystemRole, Policy, Reference, SummaryRequest, Verdict,
};
use accp_core::{Error, ErrorKind, Frame};

use super::session::{accp_session, call};
use super::values::accp_tier;
use crate::codec::document::accp_document;
use crate::error::accp_error;
use crate::growable::{Growable, growable};
use crate::memory::accp_str;
use crate::status::accp_status;

/// The pointer that a C caller wants back in its callbacks.
#[derive(Clone, Copy)]
pub(super) struct Context(*mut c_void);

// SAFETY: callbacks run on whichever thread the C caller makes the call from.
unsafe impl Send for Context {}

impl Context {
    pub(super) fn new(pointer: *mut c_void) -> Self {
        Self(pointer)
    }

    pub(super) fn get(self) -> *mut c_void {
        self.0
    }
}

/// Takes the text that a callback gives back.
#[derive(Default)]
pub struct accp_sink {
    bytes: Vec<u8>,
}

impl accp_sink {
    pub(super) fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

/// Appends a copy of `text`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_sink_write(sink: Option<&mut accp_sink>, text: accp_str) {
    if let (Some(sink), Ok(bytes)) = (sink, text.bytes()) {
        sink.bytes.extend(bytes);
    }
}

/// What a summariser is asked for. Later versions may add members.
#[repr(C)]
pub struct accp_summary_request {
    /// `sizeof(accp_summary_request)`
    pub struct_size: usize,
    /// What leaves the context, as it stood there: messages for tier 1, summaries above it.
    pub text: accp_str,
    /// What the summary may take. A longer one is cut.
    pub max_tokens: usize,
    /// The tier of the new summary, 1 to 3.
    pub tier: u32,
}

pub(super) fn summariser(
    summarise: impl Fn(&accp_summary_request, &mut accp_sink) + Send,
) -> impl FnMut(&SummaryRequest<'_>) -> Option<String> + Send {
    move |request| {
        let mut sink = accp_sink::default();
        let text = request.text.into();
        let max_tokens = request.max_tokens;
        let tier = request.tier.into();
        summarise(
            &accp_summary_request {
                struct_size: size_of::<accp_summary_request>(),
                text,
                max_tokens,
                tier,
            },
            &mut sink,
        );
        String::from_utf8(sink.bytes)
            .ok()
            .filter(|summary| !summary.is_empty())
    }
}

/// A policy's answer to a message. An unknown one denies it.
pub type accp_verdict = u32;
/// The message goes on as it is.
pub const ACCP_VERDICT_PASS: accp_verdict = 0;
/// The frame in the sink goes on instead, under the original's envelope.
pub const ACCP_VERDICT_CHANGE: accp_verdict = 1;
/// The message is refused with `ACCP_POLICY_DENIED`. The first 29 bytes in the sink are the error's subject.
pub const ACCP_VERDICT_DENY: accp_verdict = 2;

/// A check on each message that a session decodes. Either callback may be NULL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_policy {
    /// `sizeof(accp_policy)`
    pub struct_size: usize,
    /// Given to the callbacks. It must outlive the session.
    pub context: *mut c_void,
    /// Judges a frame before any of its references is fetched. It may be shown one message more than once.
    pub check: Option<
        extern "C" fn(
            context: *mut c_void,
            frame: *const accp_document,
            sink: *mut accp_sink,
        ) -> accp_verdict,
    >,
    /// Whether a value may be fetched, for a message or for the recall tool. `tier` is where it is now.
    pub allows:
        Option<extern "C" fn(context: *mut c_void, tier: accp_tier, name: accp_str) -> bool>,
}

growable!(accp_policy);

// SAFETY: callbacks run on whichever thread the C caller makes the call from.
unsafe impl Send for accp_policy {}

impl Policy for accp_policy {
    fn check(&mut self, frame: &Frame<'_, '_>, out: &mut [u8]) -> Result<Verdict, Error> {
        let Some(check) = self.check else {
            return Ok(Verdict::Pass);
        };
        let mut sink = accp_sink::default();
        match check(
            self.context,
            &accp_document::lending((*frame).into()),
            &mut sink,
        ) {
            ACCP_VERDICT_PASS => Ok(Verdict::Pass),
            ACCP_VERDICT_CHANGE => {
                let len = sink.bytes.len();
                out.get_mut(..len)
                    .ok_or(Error::new(ErrorKind::OutputTooSmall).needing(len))?
                    .copy_from_slice(&sink.bytes);
                Ok(Verdict::Change(len))
            }
            _ => Err(Error::new(ErrorKind::PolicyDenied).about(&sink.text())),
        }
    }

    fn allows(&mut self, reference: Reference<'_>) -> bool {
        self.allows.is_none_or(|allows| {
            allows(
                self.context,
                reference.tier as accp_tier,
                reference.name.into(),
            )
        })
    }
}

/// Adds a copy of `policy`, to run after those added before.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_add_policy(
    session: *mut accp_session,
    policy: *const accp_policy,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        Ok(accp_policy::argument(policy).map(|policy| session.add_policy(policy))?)
    })
}

/// Adds the policy that keeps a peer from sending a system prompt: it denies a chat message whose role is `system`
/// or `developer`, or is a reference.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_deny_system_role(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        session.add_policy(DenySystemRole);
        Ok(())
    })
}

/// Adds the policy that keeps cold state from peers and from the recall tool.
#[unsafe(no_mangle)]
pub extern "C" fn accp_session_deny_cold_references(
    session: *mut accp_session,
    error: Option<&mut accp_error>,
) -> accp_status {
    call(session, error, |session, _| {
        session.add_policy(DenyColdReferences);
        Ok(())
    })
}
