//! All of a message but its payload.

use super::envelope::{EmptyText, Envelope, not_empty};
use super::intent::Intent;
use crate::wire::output::Output;
use crate::wire::write::text;

/// The members of a message as JSON.
pub(crate) mod member {
    pub(crate) const AGENT_ID: &str = "agent_id";
    pub(crate) const INTENT: &str = "intent";
    pub(crate) const OPERATION: &str = "operation";
    pub(crate) const SCHEMA_CODE: &str = "schema_code";
    pub(crate) const PAYLOAD: &str = "payload";
    pub(crate) const ENVELOPE: &str = "envelope";
}

/// Who sends a message, what for, and under which schema and envelope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header<'a> {
    /// The sender. Any text but the empty one.
    pub agent_id: &'a str,
    /// What the message is for.
    pub intent: Intent,
    /// The action that it is about. Any text but the empty one.
    pub operation: &'a str,
    /// The schema whose short forms and defaults the payload uses.
    pub schema_code: Option<&'a str>,
    /// Ids and times. A prompt leaves them off.
    pub envelope: Option<Envelope<'a>>,
}

impl<'a> Header<'a> {
    /// A header with no schema and no envelope.
    pub const fn new(agent_id: &'a str, intent: Intent, operation: &'a str) -> Self {
        Self {
            agent_id,
            intent,
            operation,
            schema_code: None,
            envelope: None,
        }
    }

    /// Names the schema.
    #[must_use]
    pub const fn with_schema(mut self, code: &'a str) -> Self {
        self.schema_code = Some(code);
        self
    }

    /// Adds an envelope.
    #[must_use]
    pub const fn with_envelope(mut self, envelope: Envelope<'a>) -> Self {
        self.envelope = Some(envelope);
        self
    }

    /// Writes the frame up to its payload's opening brace.
    #[inline]
    pub(crate) fn write_route(&self, out: &mut Output<'_>) -> Result<(), EmptyText> {
        not_empty(self.agent_id, member::AGENT_ID)?;
        not_empty(self.operation, member::OPERATION)?;
        out.push(b'@');
        text::name(out, self.agent_id.as_bytes());
        out.push(b'>');
        out.extend(self.intent.as_bytes());
        out.push(b':');
        text::name(out, self.operation.as_bytes());
        out.push(b'{');
        Ok(())
    }

    /// Writes the frame from its payload's closing brace on.
    #[inline]
    pub(crate) fn write_end(&self, out: &mut Output<'_>) -> Result<(), EmptyText> {
        out.push(b'}');
        self.envelope
            .as_ref()
            .map_or(Ok(()), |envelope| envelope.write(out))
    }
}
