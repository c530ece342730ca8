//! Error frames: a [`Failure`] is written and read, and a codec's [`Error`] is written as one.

use core::fmt::{self, Write};

use super::message::Message;
use crate::typed::AccpSchema;
use crate::{Builder, Codec, Draft, Envelope, Error, ErrorCode, Frame, Header, Intent, Node};

/// An error frame: `fail:error`, schema `ER`. A codec [`Error`] is a [`Message`] too, and gives the same frame.
///
/// ```
/// use accp_core::profile::{Failure, Message};
/// use accp_core::{Codec, Envelope, ErrorCode, Node};
///
/// let (codec, mut nodes, mut scratch, mut out) = (Codec::new(), [Node::EMPTY; 32], [0; 128], [0; 128]);
/// let failure = Failure::new(ErrorCode::TOOL_EXEC_FAILED, "web_search timed out");
///
/// let len = failure.with_underscores().write(&codec, "agent", None, &mut nodes, &mut scratch, &mut out)?;
/// assert_eq!(&out[..len], b"@agent>fail:error{code:E4002|msg:web_search_timed_out|retry:true|schema:ER}");
///
/// let envelope = Some(Envelope::new("m2", 1, 0));
/// let len = failure.caused_by("m1").write(&codec, "agent", envelope, &mut nodes, &mut scratch, &mut out)?;
/// let frame = codec.decode(&out[..len], &mut nodes, &mut scratch)?;
/// assert_eq!(Failure::read(&frame)?, failure.caused_by("m1"));
/// # Ok::<(), accp_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Failure<'a> {
    /// What kind of failure it is.
    pub error_code: ErrorCode,
    /// What happened, in words.
    pub message: &'a str,
    /// Whether the same request may succeed later.
    pub retryable: bool,
    /// How long to wait before trying again.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub backoff_ms: Option<u64>,
    /// The id of the message that caused it. It stands in the envelope, not in the payload.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub causation_id: Option<&'a str>,
    /// Whether to write `_` for each space, as the reference program does. Reading cannot undo that.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub has_underscores: bool,
}

/// A peer may leave out the words.
#[derive(accp_derive::AccpSchema)]
#[accp(code = "ER")]
struct Payload<'a> {
    error_code: ErrorCode,
    message: Option<&'a str>,
    retryable: bool,
    backoff_ms: Option<u64>,
}

impl<'a> Failure<'a> {
    /// A failure that is retryable if its code is.
    pub const fn new(error_code: ErrorCode, message: &'a str) -> Self {
        Self {
            error_code,
            message,
            retryable: error_code.is_retryable(),
            backoff_ms: None,
            causation_id: None,
            has_underscores: false,
        }
    }

    /// Names the message that caused it, which becomes the envelope's `aid` and, unless it has one, its `cid`.
    #[must_use]
    pub const fn caused_by(mut self, msg_id: &'a str) -> Self {
        self.causation_id = Some(msg_id);
        self
    }

    /// Gives the reference program's spelling.
    #[must_use]
    pub const fn with_underscores(mut self) -> Self {
        self.has_underscores = true;
        self
    }

    /// Reads a frame on any route.
    pub fn read(frame: &'a Frame<'_, '_>) -> Result<Self, Error> {
        let payload = Payload::from_frame(frame)?;
        Ok(Self {
            retryable: payload.retryable,
            backoff_ms: payload.backoff_ms,
            causation_id: frame.envelope().and_then(|envelope| envelope.causation_id),
            ..Self::new(payload.error_code, payload.message.unwrap_or(""))
        })
    }

    /// Drafts the frame with `words` as its message.
    pub(crate) fn draft_saying(
        &self,
        words: &dyn fmt::Display,
        codec: &Codec<'a>,
        agent_id: &'a str,
        mut builder: Builder<'a>,
    ) -> Result<Draft<'a>, Error> {
        builder.begin_map();
        builder.key("error_code").display(&self.error_code);
        builder.key("message").display(words);
        builder.key("retryable").bool(self.retryable);
        if let Some(backoff_ms) = self.backoff_ms {
            builder.key("backoff_ms").unsigned(backoff_ms);
        }
        builder.end();
        let header = Header::new(agent_id, Intent::Fail, "error").with_schema("ER");
        let mut draft = builder.finish_frame(codec, &header)?;
        // The sender fills in the rest; with its id left empty, the frame cannot be written.
        let reply =
            |cause: &'a str| Envelope::new("", 0, 0).in_reply_to(&Envelope::new(cause, 0, 0));
        draft.set_envelope(self.causation_id.map(reply));
        Ok(draft)
    }
}

impl Message for Failure<'_> {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let underscore = |each: char| if each == ' ' { '_' } else { each };
        let words = fmt::from_fn(|formatter| {
            if !self.has_underscores {
                return formatter.write_str(self.message);
            }
            let mut characters = self.message.chars().map(underscore);
            characters.try_for_each(|each| formatter.write_char(each))
        });
        self.draft_saying(&words, codec, agent_id, Builder::new(nodes, scratch))
    }
}

/// A buffer that is too small has no code of its own, and is E1901 to a peer.
impl Message for Error {
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        agent_id: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let words = self.placed_cause();
        let failure = Failure::new(self.code().unwrap_or(ErrorCode::LIMIT_EXCEEDED), "");
        failure.draft_saying(&words, codec, agent_id, Builder::new(nodes, scratch))
    }
}
