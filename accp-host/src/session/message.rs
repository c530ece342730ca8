//! A message that owns its text.

use accp_core::{Builder, Codec, Draft, Envelope, Error, Frame, Header, Intent, Node};

use super::OwnedValue;

/// A message that borrows nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// The sender.
    pub agent_id: String,
    /// What the message is for.
    pub intent: Intent,
    /// The action that it is about.
    pub operation: String,
    /// The schema whose short forms and defaults the payload uses.
    pub schema_code: Option<String>,
    /// A map, with full keys.
    pub payload: OwnedValue,
    /// Ids and times. A session that encodes the message replaces the three required members.
    pub envelope: Option<OwnedEnvelope>,
}

impl Message {
    /// A message with an empty payload, no schema and no envelope.
    pub fn new(agent_id: impl Into<String>, intent: Intent, operation: impl Into<String>) -> Self {
        let (agent_id, operation): (String, String) = (agent_id.into(), operation.into());
        Self {
            agent_id,
            intent,
            operation,
            schema_code: None,
            payload: OwnedValue::Map(Vec::new()),
            envelope: None,
        }
    }

    /// Names the schema.
    #[must_use]
    pub fn with_schema(mut self, code: impl Into<String>) -> Self {
        self.schema_code = Some(code.into());
        self
    }

    /// Sets a field of the payload. A payload that is not a map stays as it is, and is refused when encoded.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<OwnedValue>) -> Self {
        if let OwnedValue::Map(fields) = &mut self.payload {
            fields.retain(|(other, _)| other != key);
            fields.push((key.into(), value.into()));
        }
        self
    }

    /// All but the payload.
    pub fn header(&self) -> Header<'_> {
        let mut header = Header::new(&self.agent_id, self.intent, &self.operation);
        header.schema_code = self.schema_code.as_deref();
        header.envelope = self.envelope.as_ref().map(OwnedEnvelope::as_envelope);
        header
    }

    /// Checks the message and makes it ready to be written, with or without a session.
    pub fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut builder = Builder::new(nodes, scratch);
        self.payload.build(&mut builder);
        builder.finish_frame(codec, &self.header())
    }
}

impl From<&Frame<'_, '_>> for Message {
    fn from(frame: &Frame<'_, '_>) -> Self {
        Self {
            agent_id: frame.agent_id().into(),
            intent: frame.intent(),
            operation: frame.operation().into(),
            schema_code: frame.schema_code().map(String::from),
            payload: frame.payload().as_value().into(),
            envelope: frame.envelope().map(OwnedEnvelope::from),
        }
    }
}

/// An [`Envelope`] that borrows nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnedEnvelope {
    /// `mid`
    pub msg_id: String,
    /// `seq`
    pub sequence: u64,
    /// `ts`, in Unix seconds.
    pub timestamp: u64,
    /// `cid`
    pub correlation_id: Option<String>,
    /// `aid`
    pub causation_id: Option<String>,
    /// `sid`
    pub session_id: Option<String>,
    /// `ttl`, in seconds.
    pub time_to_live: Option<u64>,
}

impl OwnedEnvelope {
    /// The borrowed form, which [`Stamp::reply_to`](super::Stamp::reply_to) takes.
    pub fn as_envelope(&self) -> Envelope<'_> {
        let mut envelope = Envelope::new(&self.msg_id, self.sequence, self.timestamp);
        envelope.correlation_id = self.correlation_id.as_deref();
        envelope.causation_id = self.causation_id.as_deref();
        envelope.session_id = self.session_id.as_deref();
        envelope.time_to_live = self.time_to_live;
        envelope
    }
}

impl From<Envelope<'_>> for OwnedEnvelope {
    fn from(envelope: Envelope<'_>) -> Self {
        Self {
            msg_id: envelope.msg_id.into(),
            sequence: envelope.sequence,
            timestamp: envelope.timestamp,
            correlation_id: envelope.correlation_id.map(String::from),
            causation_id: envelope.causation_id.map(String::from),
            session_id: envelope.session_id.map(String::from),
            time_to_live: envelope.time_to_live,
        }
    }
}
