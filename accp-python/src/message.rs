//! Python's `AgentMessage`: [`Outgoing::of`] copies one, and [`incoming`] makes one of a frame.

use accp_core::profile::Message;
use accp_core::session::Gap;
use accp_core::{Codec, Draft, Envelope, Error, ErrorKind, Frame, Header};
use accp_core::{Intent, Node, PartialEnvelope};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use crate::classes;
use crate::error::{Exception, Raise, wrong_type};
use crate::text::utf8;
use crate::value::{Objects, Reused, Snapshot};

/// A copy of a message, which needs no GIL.
#[derive(PartialEq)]
pub(crate) struct Outgoing {
    agent_id: String,
    intent: Intent,
    operation: String,
    schema_code: Option<String>,
    payload: Snapshot,
    msg_id: Option<String>,
    sequence: Option<u64>,
    timestamp: Option<u64>,
    correlation_id: Option<String>,
    causation_id: Option<String>,
    session_id: Option<String>,
    time_to_live: Option<u64>,
}

impl Outgoing {
    pub(crate) fn of(message: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = message.py();
        if !message.is_instance(classes::agent_message(py)?)? {
            return Err(wrong_type("expected an AgentMessage", message).into());
        }
        let envelope = message.getattr(intern!(py, "envelope"))?;
        if !envelope.is_instance(classes::envelope(py)?)? {
            return Err(wrong_type("`envelope` must be an Envelope", &envelope).into());
        }
        let intent = required_text(message, intern!(py, "intent"))?;
        let unknown = || Error::new(ErrorKind::UnknownIntent).about(&intent);
        Ok(Self {
            agent_id: required_text(message, intern!(py, "agent_id"))?,
            intent: Intent::parse(&intent).ok_or_else(unknown).raise()?,
            operation: required_text(message, intern!(py, "operation"))?,
            schema_code: text(message, intern!(py, "schema_code"))?,
            payload: Snapshot::of(&message.getattr(intern!(py, "payload"))?)?,
            msg_id: text(&envelope, intern!(py, "msg_id"))?,
            sequence: number(&envelope, intern!(py, "sequence"))?,
            timestamp: number(&envelope, intern!(py, "timestamp"))?,
            correlation_id: text(&envelope, intern!(py, "correlation_id"))?,
            causation_id: text(&envelope, intern!(py, "causation_id"))?,
            session_id: text(&envelope, intern!(py, "session_id"))?,
            time_to_live: number(&envelope, intern!(py, "time_to_live"))?,
        })
    }

    pub(crate) fn likely_len(&self) -> usize {
        self.payload.likely_len()
    }

    /// Gives the message this `sid`, unless it has one.
    pub(crate) fn default_session_id(&mut self, session_id: Option<&str>) {
        if self.session_id.is_none() {
            self.session_id = session_id.map(String::from);
        }
    }

    fn partial_envelope(&self) -> Option<PartialEnvelope<'_>> {
        let mut envelope = PartialEnvelope::default();
        envelope.msg_id = self.msg_id.as_deref();
        envelope.sequence = self.sequence;
        envelope.timestamp = self.timestamp;
        envelope.correlation_id = self.correlation_id.as_deref();
        envelope.causation_id = self.causation_id.as_deref();
        envelope.session_id = self.session_id.as_deref();
        envelope.time_to_live = self.time_to_live;
        (envelope != PartialEnvelope::default()).then_some(envelope)
    }

    /// The envelope for a frame that no session stamps: whole, or else absent.
    pub(crate) fn own_envelope(&self) -> Result<Option<Envelope<'_>>, Error> {
        let envelope = self.partial_envelope().map(|partial| partial.complete());
        envelope.transpose().map_err(|error| {
            error.with_detail("without a session, an envelope needs msg_id, sequence and timestamp")
        })
    }

    pub(crate) fn draft_with<'a>(
        &'a self,
        envelope: Option<Envelope<'a>>,
        codec: &Codec<'a>,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let mut header = Header::new(&self.agent_id, self.intent, &self.operation);
        header.schema_code = self.schema_code.as_deref();
        header.envelope = envelope;
        let payload = self.payload.builder(nodes, scratch)?;
        payload.finish_frame(codec, &header)
    }

    /// The draft for a session, which fills in the envelope's required members.
    pub(crate) fn draft_to_stamp<'a>(
        &'a self,
        codec: &Codec<'a>,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        let blank = Envelope::new("", 0, 0);
        let envelope = self.partial_envelope().map(|partial| partial.or(&blank));
        self.draft_with(envelope, codec, nodes, scratch)
    }
}

impl Message for Outgoing {
    /// The message names its own sender.
    fn draft<'a>(
        &'a self,
        codec: &Codec<'a>,
        _: &'a str,
        nodes: &'a mut [Node],
        scratch: &'a mut [u8],
    ) -> Result<Draft<'a>, Error> {
        self.draft_to_stamp(codec, nodes, scratch)
    }
}

fn text(owner: &Bound<'_, PyAny>, name: &Bound<'_, PyString>) -> PyResult<Option<String>> {
    let member = owner.getattr(name)?;
    match member.cast::<PyString>() {
        Ok(text) => Ok(Some(utf8(text)?.into())),
        Err(_) if member.is_none() => Ok(None),
        Err(_) => Err(wrong_type(&format!("`{name}` must be a str"), &member).into()),
    }
}

fn required_text(owner: &Bound<'_, PyAny>, name: &Bound<'_, PyString>) -> PyResult<String> {
    let missing = || Exception::new(ErrorKind::WrongType, format!("`{name}` cannot be None"));
    text(owner, name)?.ok_or_else(missing).raise()
}

fn number(owner: &Bound<'_, PyAny>, name: &Bound<'_, PyString>) -> PyResult<Option<u64>> {
    let member = owner.getattr(name)?;
    let number = member.extract().ok();
    let number = number.filter(|_| !member.is_instance_of::<PyBool>());
    let words = || format!("`{name}` must be an int from 0 to 2**64 - 1");
    number.ok_or_else(|| Exception::new(ErrorKind::OutOfRange, words()).into())
}

/// The `AgentMessage` that `frame` holds.
pub(crate) fn incoming<'py>(
    py: Python<'py>,
    frame: &Frame<'_, '_>,
    gap: Option<Gap>,
) -> PyResult<Bound<'py, PyAny>> {
    Reused::lend(|reused| message_of(&mut Objects::new(py, &mut reused.keys), frame, gap))
}

/// As [`incoming`], for a caller that has the thread's keys already.
pub(crate) fn message_of<'py>(
    objects: &mut Objects<'_, 'py>,
    frame: &Frame<'_, '_>,
    gap: Option<Gap>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = objects.py;
    let payload = objects.of(frame.payload().as_value())?;
    let members = frame
        .envelope()
        .map(PartialEnvelope::from)
        .unwrap_or_default();
    let envelope = classes::envelope(py)?.call1((
        members.msg_id,
        members.sequence,
        members.timestamp,
        members.correlation_id,
        members.causation_id,
        members.session_id,
        members.time_to_live,
        gap.map_or(0, |gap| gap.count),
    ))?;
    classes::agent_message(py)?.call1((
        frame.agent_id(),
        frame.intent().as_str(),
        frame.operation(),
        payload,
        envelope,
        frame.schema_code(),
    ))
}
