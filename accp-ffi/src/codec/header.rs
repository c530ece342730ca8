//! All of a message but its payload.

use core::mem::MaybeUninit;

use accp_core::{Envelope, Error, ErrorKind, Header, Intent, raw};

use crate::error::{accp_error, guard};
use crate::growable::growable;
use crate::memory::{accp_str, give};
use crate::status::{BadArgument, accp_status};

/// What a message is for.
pub type accp_intent = u32;
/// Asks for an action.
pub const ACCP_INTENT_REQ: accp_intent = 0;
/// Reports success.
pub const ACCP_INTENT_DONE: accp_intent = 1;
/// Reports failure.
pub const ACCP_INTENT_FAIL: accp_intent = 2;
/// Waits for input.
pub const ACCP_INTENT_WAIT: accp_intent = 3;
/// Escalates to a higher authority.
pub const ACCP_INTENT_ESC: accp_intent = 4;
/// Asks for context to be compressed.
pub const ACCP_INTENT_COMP: accp_intent = 5;
/// Synchronises state or registries.
pub const ACCP_INTENT_SYNC: accp_intent = 6;
/// Asks for data.
pub const ACCP_INTENT_QRY: accp_intent = 7;
/// Acknowledges a message.
pub const ACCP_INTENT_ACK: accp_intent = 8;
/// Cancels a request.
pub const ACCP_INTENT_CANCEL: accp_intent = 9;
/// Carries one chunk of a stream.
pub const ACCP_INTENT_STREAM: accp_intent = 10;
/// Ends a session.
pub const ACCP_INTENT_END: accp_intent = 11;
/// Asks whether the peer is alive.
pub const ACCP_INTENT_PING: accp_intent = 12;
/// Answers a ping.
pub const ACCP_INTENT_PONG: accp_intent = 13;

/// A frame's route, schema and envelope. There is an envelope if `msg_id` is not empty.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct accp_header {
    /// `sizeof(accp_header)`, which you set also where the library fills in the rest.
    pub struct_size: usize,
    /// The sender.
    pub agent_id: accp_str,
    /// The action that the message is about.
    pub operation: accp_str,
    /// The schema whose short forms and defaults the payload uses. Optional.
    pub schema_code: accp_str,
    /// What the message is for.
    pub intent: accp_intent,
    /// Whether the envelope shows `time_to_live` even if it is 0.
    pub has_time_to_live: bool,
    /// The message's id.
    pub msg_id: accp_str,
    /// Its place among the sender's messages.
    pub sequence: u64,
    /// When it was sent, in Unix seconds. 0 means that the sender has no clock.
    pub timestamp: u64,
    /// For how many seconds it holds. 0 means for ever.
    pub time_to_live: u64,
    /// The id that a request and its replies share. Optional.
    pub correlation_id: accp_str,
    /// The id of the message that caused this one. Optional.
    pub causation_id: accp_str,
    /// The id of the session. Optional.
    pub session_id: accp_str,
}

growable!(accp_header);

/// What `check_into` fills in. As a constant it would take flash, for all its zeros.
#[inline(always)]
pub(crate) fn blank<'a>() -> Header<'a> {
    Header::new("", Intent::Req, "")
}

pub(crate) fn intent_of(intent: accp_intent) -> Result<Intent, Error> {
    Intent::ALL
        .get(intent as usize)
        .copied()
        .ok_or_else(|| Error::new(ErrorKind::UnknownIntent))
}

impl accp_header {
    pub(crate) fn checked<'a>(&self) -> Result<Header<'a>, Error> {
        let mut header = blank();
        self.check_into(&mut header)?;
        Ok(header)
    }

    /// As `checked`, into a header that is [`blank`], and with an error that takes less flash.
    pub(crate) fn check_into(&self, header: &mut Header<'_>) -> Result<(), BadArgument> {
        let text = |given: &accp_str| raw::utf8(given.slice()?).map_err(|_| BadArgument::NotUtf8);
        header.agent_id = text(&self.agent_id)?;
        header.intent = *Intent::ALL
            .get(self.intent as usize)
            .ok_or(BadArgument::Intent)?;
        header.operation = text(&self.operation)?;
        let mut msg_id = None;
        let envelope = header
            .envelope
            .insert(Envelope::new("", self.sequence, self.timestamp));
        let mut optional_texts = [
            (&self.schema_code, &mut header.schema_code),
            (&self.msg_id, &mut msg_id),
            (&self.correlation_id, &mut envelope.correlation_id),
            (&self.causation_id, &mut envelope.causation_id),
            (&self.session_id, &mut envelope.session_id),
        ];
        for (given, slot) in &mut optional_texts {
            if given.len > 0 {
                **slot = Some(text(given)?);
            }
        }
        envelope.msg_id = msg_id.unwrap_or("");
        envelope.time_to_live =
            (self.has_time_to_live || self.time_to_live > 0).then_some(self.time_to_live);
        // An envelope that lacks only its id is kept, so that the writer refuses it rather than dropping it.
        let id_bytes =
            self.msg_id.len | self.correlation_id.len | self.causation_id.len | self.session_id.len;
        if id_bytes == 0 && self.sequence | self.timestamp == 0 && envelope.time_to_live.is_none() {
            header.envelope = None;
        }
        Ok(())
    }
}

impl From<Header<'_>> for accp_header {
    #[inline(always)]
    fn from(header: Header<'_>) -> Self {
        // Where flash is scarce, one function converts each text.
        #[cfg_attr(target_os = "none", inline(never))]
        fn text(text: Option<&str>) -> accp_str {
            text.into()
        }
        const NONE: &Envelope<'_> = &Envelope::new("", 0, 0);
        let envelope = header.envelope.as_ref().unwrap_or(NONE);
        Self {
            struct_size: size_of::<Self>(),
            agent_id: text(Some(header.agent_id)),
            operation: text(Some(header.operation)),
            schema_code: text(header.schema_code),
            intent: header.intent as accp_intent,
            has_time_to_live: envelope.time_to_live.is_some(),
            msg_id: text(Some(envelope.msg_id)),
            sequence: envelope.sequence,
            timestamp: envelope.timestamp,
            time_to_live: envelope.time_to_live.unwrap_or(0),
            correlation_id: text(envelope.correlation_id),
            causation_id: text(envelope.causation_id),
            session_id: text(envelope.session_id),
        }
    }
}

/// The intent's word, such as "req", or empty text for an unknown one. The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn accp_intent_name(intent: accp_intent) -> accp_str {
    intent_of(intent).ok().map(|intent| intent.as_str()).into()
}

/// Finds the intent with this word.
#[unsafe(no_mangle)]
pub extern "C" fn accp_intent_parse(
    word: accp_str,
    intent: Option<&mut MaybeUninit<accp_intent>>,
    error: Option<&mut accp_error>,
) -> accp_status {
    guard(error, || -> Result<(), Error> {
        let word = word.text()?;
        let found =
            Intent::parse(word).ok_or_else(|| Error::new(ErrorKind::UnknownIntent).about(word))?;
        give(intent, found as accp_intent)
    })
}
