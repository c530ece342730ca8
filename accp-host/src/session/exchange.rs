//! Encoding and decoding through a session.

use accp_core::session::budget::{POLICY_BYTES, POLICY_NODES};
use accp_core::session::{self as core_session, Gap, Stamp};
use accp_core::{Codec, Draft, ErrorKind, Form, Frame, Node};

use super::host::{Attempt, written};
use super::{Error, Message, Session};

/// How one message is encoded.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct EncodeOptions<'a> {
    /// The frame's form.
    pub form: Form,
    /// The envelope's optional members.
    pub stamp: Stamp<'a>,
    /// Whether the message stays in the context for good.
    pub pins: bool,
}

impl<'a> EncodeOptions<'a> {
    /// Writes the frame in this form.
    #[must_use]
    pub const fn with_form(mut self, form: Form) -> Self {
        self.form = form;
        self
    }

    /// Adds these members to the envelope.
    #[must_use]
    pub const fn with_stamp(mut self, stamp: Stamp<'a>) -> Self {
        self.stamp = stamp;
        self
    }

    /// Pins the message.
    #[must_use]
    pub const fn pinning(mut self) -> Self {
        self.pins = true;
        self
    }
}

/// How one frame is decoded.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DecodeOptions {
    /// Whether the message stays in the context for good.
    pub pins: bool,
}

impl DecodeOptions {
    /// Pins the message.
    #[must_use]
    pub const fn pinning(mut self) -> Self {
        self.pins = true;
        self
    }
}

/// A message that a session has accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Received {
    /// The message, as the policies left it and with its references resolved.
    pub message: Message,
    /// The sequence numbers that its sender skipped just before it.
    pub gap: Option<Gap>,
}

impl Session {
    /// Records `message` under a new envelope, and returns its canonical frame.
    pub fn encode(&mut self, message: &Message) -> Result<String, Error> {
        self.encode_with(message, &EncodeOptions::default())
    }

    /// As [`encode`](Self::encode), with a choice of form, envelope members and pinning.
    pub fn encode_with(
        &mut self,
        message: &Message,
        options: &EncodeOptions<'_>,
    ) -> Result<String, Error> {
        self.encode_draft(message, options, |message, codec, nodes, scratch| {
            message.draft(&codec, nodes, scratch)
        })
    }

    /// As [`encode_with`](Self::encode_with), for a message as JSON.
    pub fn encode_json(
        &mut self,
        json: &[u8],
        options: &EncodeOptions<'_>,
    ) -> Result<String, Error> {
        self.encode_draft(json, options, |json, codec, nodes, scratch| {
            codec.draft_json(json, nodes, scratch)
        })
    }

    /// As [`encode_with`](Self::encode_with), for whatever `draft` makes of `source`. It may be called again, with
    /// larger buffers.
    pub fn encode_draft<T: ?Sized>(
        &mut self,
        source: &T,
        options: &EncodeOptions<'_>,
        mut draft: impl for<'a> FnMut(
            &'a T,
            Codec<'a>,
            &'a mut [Node],
            &'a mut [u8],
        ) -> Result<Draft<'a>, accp_core::Error>,
    ) -> Result<String, Error> {
        self.call(|attempt| {
            let draft = draft(source, attempt.codec, attempt.nodes, attempt.scratch)?;
            let loan = pinning_if(options.pins, attempt.loan);
            let len =
                attempt
                    .core
                    .encode(loan, draft, &options.stamp, options.form, attempt.out)?;
            written(attempt.out, len)
        })
    }

    /// Checks a frame's envelope, runs the policies, resolves its references and records it.
    ///
    /// A refused frame changes nothing but the audit log.
    pub fn decode(&mut self, frame: &[u8]) -> Result<Received, Error> {
        self.decode_with(frame, &DecodeOptions::default(), |frame, gap| Received {
            message: frame.into(),
            gap,
        })
    }

    /// As [`decode`](Self::decode), but gives the message as minified JSON.
    pub fn decode_to_json(&mut self, frame: &[u8]) -> Result<(String, Option<Gap>), Error> {
        let (json, gap): (Result<String, accp_core::Error>, Option<Gap>) =
            self.decode_with(frame, &DecodeOptions::default(), |decoded, gap| {
                (to_text(2 * frame.len(), |out| decoded.write_json(out)), gap)
            })?;
        Ok((json?, gap))
    }

    /// As [`decode`](Self::decode), with options, and lends the message to `read` once it is recorded.
    pub fn decode_with<T>(
        &mut self,
        frame: &[u8],
        options: &DecodeOptions,
        mut read: impl FnMut(&Frame<'_, '_>, Option<Gap>) -> T,
    ) -> Result<T, Error> {
        if self.hooked.hooks.has_policies() {
            self.reserve(POLICY_NODES, POLICY_BYTES);
        }
        self.call(|Attempt { core, loan, .. }| {
            let received = core.decode(pinning_if(options.pins, loan), frame)?;
            Ok(read(&received.frame, received.gap))
        })
    }

    /// Logs that the caller has refused `input` for a reason of its own, without decoding it here.
    pub fn refuse(&mut self, input: &[u8], error: &accp_core::Error) -> Result<(), Error> {
        self.call(|Attempt { core, loan, .. }| core.refuse(loan, input, error))
    }
}

fn pinning_if(pins: bool, loan: core_session::Loan<'_>) -> core_session::Loan<'_> {
    if pins { loan.pinning() } else { loan }
}

/// What `write` writes. The call that gave its subject is committed, so only the writing may be repeated.
fn to_text(
    likely_len: usize,
    write: impl Fn(&mut [u8]) -> Result<usize, accp_core::Error>,
) -> Result<String, accp_core::Error> {
    let mut out = vec![0; likely_len + 256];
    let len = write(&mut out).or_else(|error| {
        out.resize(error.needed().ok_or(error)?, 0);
        write(&mut out)
    })?;
    out.truncate(len);
    String::from_utf8(out).map_err(|_| ErrorKind::InvalidUtf8.into())
}
